"""`bntui simulate`: cases drawn from the network, as CSV."""

from __future__ import annotations

import argparse
import gzip
import os
import sys

from bncore import Error, files
from bncore.sampling import fresh_seed, simulate_csv
from bncore.text import count
from tui.cli.common import add_findings, add_memory, add_network, chance, load_case, whole_number
from tui.cli.output import note, progress


def arguments(parser: argparse.ArgumentParser) -> None:
    add_network(parser)
    add = parser.add_argument
    add("-n", type=whole_number(0), required=True, help="how many cases to draw")
    add("--seed", metavar="S", type=whole_number(0), help="the same seed gives the same cases")
    add("-o", "--output", metavar="CSV", default="-", help="write here; .gz compresses")
    add(
        "--blank",
        "--missing",
        metavar="SHARE",
        type=chance,
        default=0.0,
        help="leave this share of the cells empty, at random",
    )
    add_findings(parser)
    add_memory(parser)


def run(args: argparse.Namespace) -> None:
    network, findings = load_case(args)
    seed = fresh_seed() if args.seed is None else args.seed
    chunks = simulate_csv(network, args.n, findings, seed, args.blank, args.memory)
    if args.output == "-":
        sys.stdout.buffer.writelines(chunks)
        if args.seed is None:
            sys.stdout.buffer.flush()
            note(f"drew {count(args.n, 'case')} with seed {seed}")
        return
    paths = args.network, args.output
    if all(map(os.path.exists, paths)) and os.path.samefile(*paths):
        raise Error(f"{args.output} is the network itself; choose another file for the cases")
    with progress("drawing cases"), files.replacing(args.output) as stream:
        if args.output.lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:
                packed.writelines(chunks)
        else:
            stream.writelines(chunks)
    note(f"wrote {count(args.n, 'case')} to {args.output}, with seed {seed}")
