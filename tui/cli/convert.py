"""`bntui convert IN OUT`."""

from __future__ import annotations

import argparse
import os

from bncore import Error, formats
from bncore.text import count, listing
from tui.cli.common import load_network
from tui.cli.output import note, progress


def arguments(parser: argparse.ArgumentParser) -> None:
    endings = (entry.extensions[0] for entry in formats.FORMATS.values() if entry.writer)
    parser.add_argument("network", metavar="IN", help="a file, or a name from `bntui list`")
    parser.add_argument(
        "output",
        metavar="OUT",
        help=f"the file to write, ending in {listing(endings, 'or')}; add .gz to compress it",
    )


def run(args: argparse.Namespace) -> None:
    title = formats.writer_for(args.output).title
    output = os.path.expanduser(args.output)
    if os.path.exists(output) and formats.locate(args.network).samefile(output):
        raise Error(f"{args.output} is the input too; choose another name, so that nothing is lost")
    with progress("converting"):
        network = load_network(args.network)
        remarks = formats.save(network, output)
    for remark in remarks:
        note(f"note: {remark}")
    note(f"wrote {args.output}: {count(len(network), 'node')} as {title}")
