"""`bntui compare`: scenarios side by side with the prior."""

from __future__ import annotations

import argparse

import bncore
from bncore.analysis import Comparison, compare
from bncore.analysis.comparison import with_now
from bncore.text import count
from tui.cli.common import add_case, load_case, whole_number
from tui.cli.output import note, print_json, print_rows, progress
from tui.draw.comparison import comparison_table, in_reading_order, troubles


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    add = parser.add_argument
    add("scenarios", metavar="SCENARIO", nargs="*", help="default: all; -e adds one named now")
    add("-k", type=whole_number(1), default=20, help="how many nodes to list (default: 20)")


def run(args: argparse.Namespace) -> int:
    network, findings = load_case(args)
    names = [network.find_scenario(name) for name in args.scenarios or network.scenarios]
    scenarios = with_now(network, names, findings)
    if not scenarios:
        raise bncore.Error("this network has no scenarios; save some in the app, or use -e")
    with progress("comparing scenarios"):
        comparison = compare(bncore.Engine(network, args.memory), scenarios)
    if args.json:
        print_json(_as_json(comparison))
    else:
        differences = in_reading_order(comparison, network.targets)
        print_rows(comparison_table(comparison, differences[: args.k], network.targets, None))
        if len(differences) > args.k:
            note(f"{count(len(differences) - args.k, 'more node')}; -k lists more")
    for trouble in troubles(comparison):
        note(f"bntui: {trouble}")
    return 1 if troubles(comparison) else 0


def _as_json(comparison: Comparison) -> dict[str, object]:
    scenarios = {
        column.name: {
            "findings": list(map(str, column.findings)),
            "log10_evidence": column.beliefs.log10_evidence if column.beliefs else None,
            "posteriors": dict(column.beliefs) if column.beliefs else None,
        }
        for column in comparison.columns
    }
    differences = [one._asdict() for one in comparison.differences]
    return {"prior": dict(comparison.prior), "scenarios": scenarios, "differences": differences}
