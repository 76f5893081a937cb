"""The arguments that many commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

import bncore
from bncore import limits
from bncore.text import parse_number, parse_size, parse_whole
from tui.cli.output import note

if TYPE_CHECKING:
    from bncore import Finding, Network


def whole_number(least: int) -> Callable[[str], int]:
    """An argument type that also takes `100,000` and `100_000`."""

    def parse(text: str) -> int:
        number = parse_whole(text)
        if number is None or number < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return number

    return parse


def chance(text: str) -> float:
    """An argument type for `0.2`, `20%` or `1/5`."""
    value = parse_number(text)
    if value is None or not 0 <= value <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a chance such as 0.2 or 20%")
    return value


def _size(text: str) -> int:
    size = parse_size(text)
    if not size:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 500MB or 2GB")
    return size


def add_network(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NETWORK", help="a file, or a name from `bntui list`")


def add_findings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-e",
        "--evidence",
        metavar="FINDING",
        action="append",
        default=[],
        help="Node=state, Node!=state, do(Node=state), likelihood(Node=0.8:0.1) or "
        "belief(Node=0.8:0.2); repeat for more",
    )
    parser.add_argument("--scenario", metavar="NAME", help="start from a saved scenario")


def add_memory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--memory",
        metavar="SIZE",
        type=_size,
        default=limits.DEFAULT_MEMORY,
        help="the memory budget of inference (default: 2GB)",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_case(parser: argparse.ArgumentParser) -> None:
    """NETWORK, -e, --scenario, --memory and --json."""
    for add in (add_network, add_findings, add_memory, add_json):
        add(parser)


def load_network(name: str) -> Network:
    network = bncore.load(name)
    for remark in network.notes:
        note(f"note: {remark}")
    return network


def given_findings(network: Network, args: argparse.Namespace) -> tuple[Finding, ...]:
    """The scenario's findings, then those of -e, which replace the scenario's on their node."""
    from bncore.evidence import parse_findings, resolve

    typed = [finding for text in args.evidence for finding in parse_findings(network, text)]
    saved = network.scenarios[network.find_scenario(args.scenario)] if args.scenario else ()
    replaced = {finding.node for finding in typed if finding.fixes_state}
    return resolve(network, [*(one for one in saved if one.node not in replaced), *typed])


def load_case(args: argparse.Namespace) -> tuple[Network, tuple[Finding, ...]]:
    network = load_network(args.network)
    return network, given_findings(network, args)
