"""`bntui check`: errors, size, and the cost of exact inference."""

from __future__ import annotations

import argparse

from bncore.exact import Engine
from bncore.text import format_size
from tui.cli import common, output
from tui.draw.text import columns


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_network(parser)
    common.add_memory(parser)
    common.add_json(parser)


def run(args: argparse.Namespace) -> None:
    network = common.load_network(args.network)
    with output.progress("planning"):
        cost = Engine(network, args.memory).cost
    if args.json:
        sizes = ("arrows", "parameters", "joint_parameters", "log10_worlds")
        facts = {"nodes": len(network)} | {key: getattr(network, key) for key in sizes}
        output.print_json(facts | {"exact_memory": cost.memory, "exact_fits": cost.fits})
        return
    joint = network.joint_parameters
    joint_text = f"about 10^{network.log10_worlds:.0f}" if joint is None else f"{joint:,}"
    size, budget = format_size(cost.memory), format_size(args.memory)
    exact = f"needs {size} of the {budget} budget"
    if not cost.fits:
        exact = f"needs {size} or more, past the {budget} budget; wide questions are sampled"
    lines = [
        ("nodes", f"{len(network):,}"),
        ("arrows", f"{network.arrows:,}"),
        ("parameters", f"{network.parameters:,}, against {joint_text} for the full joint"),
        ("exact inference", exact),
    ]
    title = [(network.name or args.network, "bold"), (": no errors", "")]
    output.print_rows([title, *columns(([(key, "dim"), (text, "")] for key, text in lines), "<<")])
