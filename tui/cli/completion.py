"""`bntui completion`: tab completion of commands, options, networks, nodes and findings."""

from __future__ import annotations

import argparse
import os
from typing import Any

import argcomplete

from bncore import Error
from bncore.formats import bundled, load
from bncore.text import quote
from tui.cli import COMMANDS, app_parser, configure


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    parser.epilog = 'To switch it on, put this in ~/.bashrc: eval "$(bntui completion bash)"'


def run(args: argparse.Namespace) -> None:
    print(argcomplete.shellcode(["bntui"], shell=args.shell))


def answer_shell() -> None:
    """The shell runs the command with the line so far in its environment. This never returns."""
    line = os.environ.get("COMP_LINE", "")
    words = (line + "x").split()
    if len(words) > 2 and words[1] in COMMANDS:
        parser = argparse.ArgumentParser()
        configure(parser.add_subparsers().add_parser(words[1]), words[1])
    else:
        parser = configure(app_parser(), "start")
    argcomplete.autocomplete(
        parser, always_complete_options=False, default_completer=_Values(len(words) <= 2)
    )


class _Values(argcomplete.completers.FilesCompleter):
    def __init__(self, first_word: bool) -> None:
        super().__init__()
        self._commands = list(COMMANDS) * first_word

    def __call__(self, prefix: str, **context: Any) -> list[str]:
        kind, typed = context["action"].metavar, context["parsed_args"]
        if kind == "NETWORK":
            return [*self._commands, *bundled(), *super().__call__(prefix)]
        if kind == "NAME" and not hasattr(typed, "network"):
            from bncore.lessons import bundled_lessons

            return [*(lesson.name for lesson in bundled_lessons()), *super().__call__(prefix)]
        if kind not in ("NODE", "TARGET", "A", "B", "FINDING", "NODE=STATE", "NAME", "SCENARIO"):
            return list(super().__call__(prefix))
        try:
            network = load(os.path.expanduser(getattr(typed, "network", None) or "burglary"))
        except Error:
            return []
        if kind in ("NAME", "SCENARIO"):
            return list(network.scenarios)
        if kind in ("FINDING", "NODE=STATE"):
            return [
                f"{quote(node.name)}={quote(state)}" for node in network for state in node.states
            ]
        return list(network.names)
