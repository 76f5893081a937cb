"""`bntui why`: each finding's effect on a target, and the conflict among them."""

from __future__ import annotations

import argparse

import bncore
from bncore.analysis import why
from tui.cli.common import add_case, load_case
from tui.cli.output import page_width, print_json, print_rows, progress
from tui.draw.reasons import conflict_lines, impact_table, standing


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument("target", metavar="NODE=STATE", help="the answer to explain")


def run(args: argparse.Namespace) -> None:
    network, findings = load_case(args)
    with progress("leaving out each finding"):
        reasons = why(bncore.Engine(network, args.memory), args.target, findings)
    if args.json:
        impacts = [{"finding": str(one.finding), "without": one.without} for one in reasons.impacts]
        print_json({"impacts": impacts, "conflict": reasons.conflict})
    elif findings:
        table = impact_table(reasons, page_width())
        print_rows([standing(reasons), *table, *conflict_lines(reasons)])
    else:
        print_rows([standing(reasons), [("There are no findings to weigh; add some with -e.", "")]])
