"""`bntui best`: the likeliest joint states."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import bncore
from bncore.analysis import best_explanations
from tui.cli.common import add_case, load_case, whole_number
from tui.cli.output import page_width, print_json, print_rows, progress
from tui.draw.explanations import coverage, explanation_matrix, explanation_rows

if TYPE_CHECKING:
    from bncore.exact import Best


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    add = parser.add_argument
    add("nodes", metavar="NODE", nargs="*", help="explain just these, with the rest summed out")
    add("-k", type=whole_number(1), default=5, help="how many to list (default: 5)")
    add("--all", action="store_true", help="print every node's state in each explanation")


def run(args: argparse.Namespace) -> None:
    network, findings = load_case(args)
    nodes = [name for typed in args.nodes for name in network.find_all(typed)]
    with progress("searching for explanations"):
        found = best_explanations(bncore.Engine(network, args.memory), findings, nodes, args.k)
    if args.json:
        print_json({"explanations": [_as_json(one) for one in found.best]})
        return
    print_rows([[(f"Best explanations, {found.label}; {coverage(found)}", "heading")]])
    if args.all:
        print_rows(explanation_matrix(found, None))
    else:
        print_rows(row for block in explanation_rows(found, page_width()) for row in block)
        print_rows([[(found.legend, "dim")]] if found.legend else [])


def _as_json(one: Best) -> dict[str, object]:
    tiny = {"log10_probability": one.log10_probability} if one.log10_probability < -300 else {}
    return {"states": one.states, "probability": one.probability, **tiny}
