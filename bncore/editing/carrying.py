"""What all structural edits share: checks on names and sizes, and taking findings along."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from bncore import limits
from bncore.errors import Error, LimitExceeded
from bncore.evidence import Finding
from bncore.formats.builder import MOST_PARENTS
from bncore.network import Network
from bncore.node import Node
from bncore.text import CONTROL_CHARACTERS

# No scenario can have this name.
_CURRENT = ""


def new_name(typed: str, taken: Collection[str], what: str) -> str:
    name = typed.strip()
    if not name or CONTROL_CHARACTERS.search(name):
        raise Error(f"{what} needs a name, with no control character in it")
    if name in taken:
        raise Error(f"there is already {what} named {name}")
    return name


def check_size(name: str, shape: Sequence[int]) -> None:
    """Refuse a plain table of this shape before it is allocated."""
    if len(shape) - 1 > MOST_PARENTS:
        limit = f"{MOST_PARENTS} parents"
    elif math.prod(shape) > limits.TABLE_ENTRIES:
        limit = f"{limits.TABLE_ENTRIES:,} entries"
    else:
        return
    raise LimitExceeded(
        f"the table of {name} would pass the limit of {limit}; a noisy node has none"
    )


def rebuilt(
    network: Network,
    changed: dict[str, Node | None],
    carry: Callable[[Finding], Finding | None] = lambda finding: finding,
) -> Network:
    """Replace or drop nodes by their old names. Targets follow, and findings go through `carry`."""
    nodes = {node.name: changed.get(node.name, node) for node in network}
    return replace(
        network,
        nodes=tuple(filter(None, nodes.values())),
        targets=tuple(node.name for name in network.targets if (node := nodes[name])),
        scenarios={
            name: tuple(filter(None, map(carry, findings)))
            for name, findings in network.scenarios.items()
        },
    )


def children(network: Network, node: Node) -> list[Node]:
    return [network.nodes[child] for child in network.children[network.index[node.name]]]


def carry_findings(
    network: Network, findings: Iterable[Finding], edit: Callable[[Network], Network]
) -> tuple[Network, tuple[Finding, ...]]:
    """Apply an edit, and take these findings through it as it takes the scenarios."""
    if not (findings := tuple(findings)):
        return edit(network), ()
    holding = network.with_scenarios({**network.scenarios, _CURRENT: findings})
    edited = edit(holding)
    if edited is holding:
        return network, findings
    scenarios = dict(edited.scenarios)
    findings = scenarios.pop(_CURRENT)
    return edited.with_scenarios(scenarios), findings
