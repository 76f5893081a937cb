"""The `bntui` command. Each subcommand is a module with `arguments(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from importlib import import_module

from bncore import Error, __version__
from bncore.text import suggest

COMMANDS = {
    "list": "list the bundled networks",
    "new": "write a commented starter file",
    "check": "find a network's errors, its size and the cost of exact inference",
    "query": "print posteriors",
    "ask": "answer any joint or conditional, such as P(A=x, B | C=z)",
    "next": "rank what to observe next",
    "why": "show each finding's effect, and any conflict",
    "best": "find the likeliest joint states",
    "sensitivity": "rank the table entries that matter most",
    "compare": "set scenarios side by side",
    "report": "write the case as Markdown",
    "independent": "test two nodes for d-separation",
    "joint": "print the table of all worlds",
    "explain": "show the working, step by step",
    "draw": "draw the graph as text",
    "lesson": "list, take or check lessons",
    "convert": "write a network in another format",
    "simulate": "sample cases as CSV",
    "learn": "learn tables or arrows from cases",
    "predict": "add posteriors to each row of a file of cases",
    "evaluate": "cross-validate a prediction",
    "completion": "print the tab-completion script for a shell",
}


def app_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:13}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="bntui",
        usage="bntui [NETWORK] [options]\n       bntui COMMAND ...",
        description="Explore a discrete Bayesian network in the terminal. In the app, ? is help.",
        epilog=f"commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bntui {__version__}")
    return parser


def configure(parser: argparse.ArgumentParser, name: str) -> argparse.ArgumentParser:
    """Give the parser a command's arguments. Only now is that command's module imported."""
    module = import_module(f"tui.cli.{name}")
    module.arguments(parser)
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")
    parser.set_defaults(run=module.run, usage_error=parser.error)
    return parser


def _parse(argv: list[str]) -> argparse.Namespace:
    if argv and argv[0] in COMMANDS:
        name, *rest = argv
        summary = COMMANDS[name]
        parser = argparse.ArgumentParser(
            f"bntui {name}", description=f"{summary[0].upper()}{summary[1:]}."
        )
        return configure(parser, name).parse_intermixed_args(rest)
    parser = configure(app_parser(), "start")
    args, extra = parser.parse_known_intermixed_args(argv)
    if args.network in COMMANDS and not os.path.isfile(args.network):
        parser.error(f"options go after the command: bntui {args.network} ...")
    if extra and args.network and not os.path.exists(args.network) and extra[0][:1] != "-":
        parser.error(f"there is no command {args.network!r}; {suggest(args.network, COMMANDS)}")
    return parser.parse_intermixed_args(argv) if extra else args


def program() -> int:
    """The installed command: `main`, in a process of its own that it may tune."""
    # The products are small: BLAS threads only add start-up time and compete with the keys.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "_ARGCOMPLETE" in os.environ:
        import_module("tui.cli.completion").answer_shell()
    # Imports make many objects and no garbage, and at the end there is no point in looking.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    return status


def main(argv: list[str] | None = None) -> int:
    from tui.cli import output

    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        output.prepare(args.ascii)
        status = args.run(args)
        sys.stdout.flush()
    except Error as error:
        output.note(f"bntui: {error}")
        return 1
    except MemoryError:
        output.note("bntui: the machine ran out of memory; try a smaller --memory")
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes stdout again on exit, and would then complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        output.note(f"bntui: {error.filename or 'cannot write the output'}: {error.strerror}")
        return 1
    return int(status or 0)
