"""`bntui independent`: whether two nodes are d-separated, and why."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import bncore
from tui.cli import common, output

if TYPE_CHECKING:
    from bncore.independence import Comparison, Path


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_case(parser)
    parser.add_argument("first", metavar="A", help="a node")
    parser.add_argument("second", metavar="B", help="another node")
    parser.add_argument(
        "--given",
        metavar="NODE",
        action="append",
        default=[],
        help="take this node as observed, in any state; repeat for more",
    )
    parser.add_argument(
        "--paths",
        metavar="N",
        type=common.whole_number(1),
        default=5,
        help="list at most this many paths (default: 5)",
    )
    parser.add_argument("--no-numbers", action="store_true", help="use the graph alone")


def run(args: argparse.Namespace) -> None:
    from bncore import independence
    from tui.draw import independence as draw

    network, findings = common.load_case(args)
    given = _given(network, args.given)
    found = independence.separation(network, args.first, args.second, findings, given, args.paths)
    blanket = independence.markov_blanket(network, found.first, findings)
    reach = independence.can_affect(network, found.first, findings, given)
    numbers = None
    try:
        if not args.no_numbers:
            with output.progress("inference"):
                engine = bncore.Engine(network, memory=args.memory)
                numbers = independence.compare(engine, found.first, found.second, findings, given)
    except bncore.LimitExceeded as error:
        output.note(f"note: the numbers are left out: {error}")
    if args.json:
        output.print_json(
            {
                "independent": found.independent,
                "paths": [_path_json(path) for path in found.paths],
                "all_paths_listed": found.complete,
                "numbers": _numbers_json(numbers) if numbers else None,
                "markov_blanket": blanket,
                "can_affect": reach,
            }
        )
        return
    cells = output.page_width()
    sections = [
        draw.verdict_rows(found, [*given, *map(str, findings)], cells),
        draw.path_rows(found, cells),
        draw.number_rows(network, numbers, found.independent, cells) if numbers else [],
        draw.reach_rows(found.first, blanket, reach, cells),
    ]
    output.print_rows([row for rows in sections if rows for row in (*rows, [])][:-1])


def _given(network: bncore.Network, typed: list[str]) -> list[str]:
    """Each value is a name, or several with commas between."""
    try:
        return list(dict.fromkeys(name for text in typed for name in network.find_all(text)))
    except bncore.Error as error:
        if finding := next((text for text in typed if "=" in text), None):
            raise bncore.Error(f"{error}\n--given takes no state; write -e {finding}") from None
        raise


def _path_json(path: Path) -> dict[str, object]:
    from dataclasses import asdict

    block = path.blocked_at
    return {
        "nodes": path.nodes,
        "text": str(path),
        "open": path.open,
        "blocked_at": block.node if block else None,
        "junctions": [asdict(junction) for junction in path.junctions],
    }


def _numbers_json(numbers: Comparison) -> list[dict[str, object]]:
    return [
        {"given": case.given, "joint": case.joint.tolist(), "product": case.product.tolist()}
        for case in numbers.cases
    ]
