"""`bntui [NETWORK]`: the app or, without a terminal, the posteriors."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bncore import Error, limits
from bncore.text import suggest
from tui import settings
from tui.cli import COMMANDS, common, configure, output

if TYPE_CHECKING:
    from bncore import Finding
    from bncore.formats import Source


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network",
        metavar="NETWORK",
        nargs="?",
        help="a file, or a name from `bntui list` (default: burglary)",
    )
    common.add_findings(parser)
    common.add_memory(parser)
    parser.add_argument("--no-mouse", action="store_true", help="leave the mouse to the terminal")


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"


def run(args: argparse.Namespace) -> int | None:
    from bncore.formats import bundled, open_source

    name = args.network or "burglary"
    if name.isalpha() and name not in bundled() and not os.path.exists(name):
        hint = suggest(name, [*bundled(), *COMMANDS])
        if hint.removeprefix("did you mean ").removesuffix("?") in COMMANDS:
            raise Error(f"there is no command, file or bundled network {name!r}; {hint}")
    if not has_terminal():
        query = configure(argparse.ArgumentParser(), "query").parse_args(["--", name])
        query.evidence, query.scenario, query.memory = args.evidence, args.scenario, args.memory
        return int(query.run(query) or 0)
    source = open_source(name)
    findings = common.given_findings(source.network, args)
    open_app(source, findings, memory=args.memory, mouse=not args.no_mouse)
    return None


def open_app(
    source: Source,
    findings: Sequence[Finding] = (),
    first_command: str = "",
    memory: int = limits.DEFAULT_MEMORY,
    mouse: bool = True,
) -> None:
    """Run the app until the user leaves. `first_command` is a `:` line."""
    import gc

    # Importing Textual makes many objects and no garbage.
    gc.disable()
    from tui import terminal
    from tui.app import BntuiApp

    chosen = settings.load()
    chosen = chosen._replace(ascii=output.ascii_only(), mouse=mouse and chosen.mouse)
    app = BntuiApp(source, chosen, memory)
    app.session.begin(findings, first_command)
    gc.freeze()
    gc.enable()
    terminal.run(app)
