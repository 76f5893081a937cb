"""`bntui next`: what to observe next."""

from __future__ import annotations

import argparse

import bncore
from bncore.analysis import next_observations
from tui.cli.common import add_case, load_case, whole_number
from tui.cli.output import print_json, print_rows, print_text, progress
from tui.draw.ranking import MOST_OUTCOMES, nothing_to_observe, ranking_summary, ranking_table


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    add = parser.add_argument
    add("targets", metavar="TARGET", nargs="*", help="the nodes in question (default: the file's)")
    add("-k", type=whole_number(1), help="how many to list (default: 10, or all with --json)")
    add("--skip", metavar="NODE", action="append", default=[], help="a node you cannot observe")
    add("--leaves", action="store_true", help="only nodes without children")
    add("--ignore-costs", action="store_true", help="rank by bits alone")
    add("--separately", action="store_true", help="sum over the targets, taken one at a time")


def run(args: argparse.Namespace) -> None:
    network, findings = load_case(args)
    targets = [name for typed in args.targets for name in network.find_all(typed)]
    if not (targets or network.targets):
        args.usage_error("name a TARGET: this network has none of its own")
    engine = bncore.Engine(network, args.memory)
    with progress("weighing what to observe"):
        ranking = next_observations(
            engine,
            targets or network.targets,
            findings,
            skip=[name for typed in args.skip for name in network.find_all(typed)],
            leaves_only=args.leaves,
            by_cost=not args.ignore_costs,
            separately=args.separately,
        )
        useful = [] if args.json else [one for one in ranking.candidates if one.bits]
        rows = [(one, ranking.outcomes(one.node, MOST_OUTCOMES)) for one in useful[: args.k or 10]]
    if args.json:
        listed = ranking.candidates[: args.k]
        print_json({"ranking": [{"node": one.node, "bits": one.bits} for one in listed]})
    elif rows:
        print_rows([[(ranking_summary(ranking), "heading")], *ranking_table(ranking, rows)])
    else:
        print_text(nothing_to_observe(ranking))
