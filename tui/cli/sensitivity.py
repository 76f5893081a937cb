"""`bntui sensitivity`: the table entries that matter most to a target."""

from __future__ import annotations

import argparse

import bncore
from bncore.analysis import Parameter, Sensitivity, sensitivity
from tui.cli.common import add_case, chance, load_case, whole_number
from tui.cli.output import page_width, print_json, print_rows, print_text, progress
from tui.draw.sensitivity import curve_chart, nothing_found, reach_table, summary, tornado


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    add = parser.add_argument
    add("target", metavar="NODE=STATE", help="the posterior in question")
    add("-k", type=whole_number(1), default=20, help="how many entries to list (default: 20)")
    add("--reach", metavar="P", type=chance, help="list single changes that bring the target to P")
    add("--spread", metavar="D", type=chance, help="rank by the swing as each entry moves by ±D")
    add("--curve", metavar="N", type=whole_number(1), help="also draw the Nth entry's curve")


def run(args: argparse.Namespace) -> None:
    if args.reach is not None and args.spread is not None:
        args.usage_error("choose one of --reach and --spread")
    if args.curve and args.json:
        args.usage_error("choose one of --curve and --json")
    network, findings = load_case(args)
    with progress("weighing table entries"):
        found = sensitivity(bncore.Engine(network, args.memory), args.target, findings)
        listed = found.ranked(args.k, goal=args.reach, spread=args.spread, mirrors=args.json)
    if args.json:
        print_json({"parameters": [_as_json(one) for one in listed]})
    else:
        _print(found, [one for one in listed if one.slope], args)


def _print(found: Sensitivity, listed: list[Parameter], args: argparse.Namespace) -> None:
    if args.curve and args.curve > len(listed):
        raise bncore.Error(f"there is no entry {args.curve} to draw: the list has {len(listed)}")
    if not listed:
        print_text(nothing_found(found, args.reach))
        return
    print_rows([summary(found, args.reach, args.spread)])
    if args.reach is None:
        print_rows(tornado(listed, found.probability, args.spread, page_width(), cut=False))
    else:
        print_rows(reach_table(listed, page_width(), cut=False))
    if args.curve:
        print_rows([[], *curve_chart(found, listed[args.curve - 1], min(page_width(), 72), 14)])


def _as_json(one: Parameter) -> dict[str, object]:
    entry = one.entry
    keys = {"node": entry.node, "given": entry.given, "state": entry.state, "value": entry.value}
    reached = {} if one.new_value is None else {"new_value": one.new_value}
    return {**keys, "slope": one.slope, **reached}
