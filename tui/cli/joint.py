"""`bntui joint`: the table of all worlds, and a question answered from it."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from tui.cli import common, output

if TYPE_CHECKING:
    from bncore import Network
    from bncore.working import Joint


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_network(parser)
    parser.add_argument(
        "query",
        metavar="NODE[=STATE]",
        nargs="?",
        help="what to ask (default: the first state of the first target, or of the first node)",
    )
    common.add_findings(parser)
    parser.add_argument(
        "--world",
        metavar="STATES",
        help="show one world's product, as in A=x,B=y; any node not named takes its likeliest "
        "state, given its parents",
    )
    parser.add_argument(
        "--matching", action="store_true", help="list only the worlds that fit the findings"
    )
    common.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from dataclasses import replace

    from bncore.working import Joint
    from tui.draw.joint import all_worlds, numbers_text, one_world
    from tui.draw.working.page import printed
    from tui.draw.working.words import Results

    network, findings = common.load_case(args)
    joint = Joint(network, *_asked(network, args.query), findings)
    listing = joint.fits and args.world is None
    if args.json:
        output.print_json(
            _counts(network) | (_table(joint, args) if listing else _world(joint, args))
        )
        return
    if listing:
        page = all_worlds(joint, Results(), args.matching)
    else:
        page = one_world(joint, joint.world(joint.chosen_world(args.world)), Results())
    page = replace(page, notes=[f"{numbers_text(network)}.", *page.notes])
    output.print_rows(printed(page, output.page_width(), page.size, None))


def _asked(network: Network, query: str | None) -> tuple[str, str | None]:
    from bncore import Error
    from bncore.working.joint import parse_query

    if not len(network):
        raise Error("this network has no nodes")
    return parse_query(network, query) if query else ((*network.targets, *network.names)[0], None)


def _counts(network: Network) -> dict[str, object]:
    return {"parameters": network.parameters, "joint_parameters": network.joint_parameters}


def _table(joint: Joint, args: argparse.Namespace) -> dict[str, object]:
    import math

    from tui.draw.joint import listed_worlds

    every = range(len(joint.network))
    worlds = [
        {
            "states": dict(joint.question.assignment(every, joint.states(at))),
            "probability": math.exp(joint.log_chances[at]),
            "weight": float(joint.weights[at]),
            "matches_query": bool(joint.matches_query[at]),
        }
        for at in listed_worlds(joint, args.matching).tolist()
    ]
    return {
        "worlds": worlds,
        "log10_evidence": joint.log_evidence / math.log(10),
        "value": float(joint.posterior[joint.state]),
    }


def _world(joint: Joint, args: argparse.Namespace) -> dict[str, object]:
    world = joint.world(joint.chosen_world(args.world))
    entries = [
        {"node": entry.node, "state": entry.state, "given": dict(entry.given), "value": entry.value}
        for entry in world.entries
    ]
    return {"entries": entries, "probability": world.chance}
