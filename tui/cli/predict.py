"""`bntui predict`: each row of a file, with the posteriors of the targets."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext

from bncore import files
from tui.cli import cases
from tui.cli.common import add_findings, add_memory, add_network, load_case
from tui.cli.output import progress


def arguments(parser: argparse.ArgumentParser) -> None:
    add_network(parser)
    cases.add_data(parser)
    parser.add_argument("targets", metavar="TARGET", nargs="+", help="a node to predict")
    parser.add_argument(
        "-o", "--output", metavar="CSV", default="-", help="write here instead of to stdout"
    )
    add_findings(parser)
    add_memory(parser)


def run(args: argparse.Namespace) -> None:
    from bncore.learning import predict

    network, findings = load_case(args)
    cases.refuse_overwriting(args.output, args.network, "the network")
    cases.refuse_overwriting(args.output, args.data, "the file of cases")
    data, read, to_stdout = cases.data_of(args), cases.read_options(args), args.output == "-"
    on_screen = to_stdout and sys.stdout.isatty()
    with (
        nullcontext() if on_screen else progress("predicting"),
        predict(
            network, data, args.targets, findings=findings, read=read, memory=args.memory
        ) as rows,
        nullcontext(sys.stdout.buffer) if to_stdout else files.replacing(args.output) as stream,
    ):
        for text in rows.csv():
            stream.write((_harmless(text) if on_screen else text).encode())
        stream.flush()
    cases.note_reading(rows.reading)


def _harmless(text: str) -> str:
    """The other columns may hold control characters, which a terminal would obey."""
    from tui.draw.text import printable

    return "\n".join(map(printable, text.split("\n")))
