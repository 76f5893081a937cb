"""`bntui report`: the case as Markdown."""

from __future__ import annotations

import argparse
from pathlib import Path

import bncore
from bncore.analysis.reporting import report, write_report
from tui.cli.common import add_case, load_case
from tui.cli.output import ascii_only, print_json, print_text, progress
from tui.draw.numbers import chance


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    add = parser.add_argument
    add("targets", metavar="TARGET", nargs="*", help="the nodes in question (default: the file's)")
    add("-o", "--output", metavar="FILE.md", default="-", help="write to this file")


def run(args: argparse.Namespace) -> None:
    if args.output != "-" and args.json:
        args.usage_error("choose one of -o and --json")
    network, findings = load_case(args)
    targets = [name for typed in args.targets for name in network.find_all(typed)]
    engine, title = bncore.Engine(network, args.memory), network.name or Path(args.network).name
    with progress("writing the report"):
        text = report(engine, findings, targets, title=title, chance=chance)
    if args.output != "-":
        write_report(args.output, text)
    elif args.json:
        print_json({"markdown": text})
    else:
        # Character references keep every name whole where only ASCII can be printed.
        print_text(text.encode("ascii", "xmlcharrefreplace").decode() if ascii_only() else text)
