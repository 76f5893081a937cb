"""Where information can flow, given the findings. Every question here takes linear time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bncore.errors import Error
from bncore.evidence import Evidence, Findings
from bncore.network import Network

Visit = tuple[int, bool]
"""A node, and whether the walk entered it along an arrow (that is, from a parent)."""


@dataclass(frozen=True, eq=False)
class Flow:
    """What the findings do to the graph, by node position.

    `known` nodes block chains and forks. `heard` nodes have a finding of any kind but `do`, and
    open the colliders at and above them. `cut` nodes have lost their incoming arrows.
    """

    network: Network
    known: frozenset[int] = frozenset()
    heard: frozenset[int] = frozenset()
    cut: frozenset[int] = frozenset()

    @classmethod
    def of(cls, network: Network, findings: Findings = None, given: Iterable[str] = ()) -> Flow:
        """`given` names more nodes to take as observed, whatever their states."""
        evidence = Evidence.of(network, findings)
        named = frozenset(positions(network, given))
        cut = frozenset(evidence.interventions)
        heard = named.union(evidence.log_weights, evidence.beliefs)
        return cls(network, named | cut | _settled(evidence), heard, cut)

    def parents(self, node: int) -> Sequence[int]:
        return () if node in self.cut else self.network.parents[node]

    def children(self, node: int) -> Sequence[int]:
        children = self.network.children[node]
        return [child for child in children if child not in self.cut] if self.cut else children

    @cached_property
    def openers(self) -> dict[int, int]:
        """For each node that would be an open collider, the nearest finding at or below it."""
        openers = {node: node for node in sorted(self.heard)}
        queue = deque(openers)
        while queue:
            node = queue.popleft()
            for parent in self.parents(node):
                if parent not in openers:
                    openers[parent] = openers[node]
                    queue.append(parent)
        return openers

    def passes(self, node: int, collider: bool) -> bool:
        return node in self.openers if collider else node not in self.known

    def onward(self, visit: Visit) -> Iterator[Visit]:
        """The steps that keep a walk open."""
        node, from_parent = visit
        if self.passes(node, collider=from_parent):
            yield from ((parent, False) for parent in self.parents(node))
        if self.passes(node, collider=False):
            yield from ((child, True) for child in self.children(node))

    def connected(self, start: int) -> set[int]:
        """The unknown nodes that an open path joins to `start`, by the Bayes ball."""
        seen = {(start, False)}
        frontier = list(seen)
        while frontier:
            for visit in self.onward(frontier.pop()):
                if visit not in seen:
                    seen.add(visit)
                    frontier.append(visit)
        return {node for node, _ in seen} - self.known - {start}

    def blanket(self, node: int) -> set[int]:
        children = self.children(node)
        partners = (parent for child in children for parent in self.parents(child))
        return {*self.parents(node), *children, *partners} - {node}

    def names(self, nodes: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.network.names[node] for node in sorted(nodes))


def _settled(evidence: Evidence) -> set[int]:
    """Nodes that their findings leave one state: `Alarm!=no` says as much as `Alarm=yes`."""
    possible = {node: logs > -np.inf for node, logs in evidence.log_weights.items()}
    for node, held in evidence.beliefs.items():
        possible[node] = (held > 0) & possible.get(node, True)
    return {node for node, states in possible.items() if np.count_nonzero(states) <= 1}


def positions(network: Network, names: Iterable[str]) -> list[int]:
    """Where these nodes are, without repeats. A lone name stands for a list of one."""
    names = [names] if isinstance(names, str) else names
    return list(dict.fromkeys(network.index[network.find(name).name] for name in names))


def pair(network: Network, first: str, second: str) -> tuple[int, int]:
    ends = positions(network, [first, second])
    if len(ends) == 1:
        raise Error(f"independence takes two different nodes, not {network.names[ends[0]]} twice")
    return ends[0], ends[1]


def d_separated(
    network: Network, first: str, second: str, findings: Findings = None, given: Iterable[str] = ()
) -> bool:
    """Whether the two nodes are independent given the findings, whatever the tables hold."""
    start, end = pair(network, first, second)
    return end not in Flow.of(network, findings, given).connected(start)


def markov_blanket(network: Network, node: str, findings: Findings = None) -> tuple[str, ...]:
    """The node's parents, its children and their other parents, once `do` has cut its arrows."""
    flow = Flow.of(network, findings)
    return flow.names(flow.blanket(*positions(network, node)))


def can_affect(
    network: Network, target: str, findings: Findings = None, given: Iterable[str] = ()
) -> tuple[str, ...]:
    """The nodes whose observation could still change the target's posterior."""
    evidence = Evidence.of(network, findings)
    flow = Flow.of(network, evidence.findings, given)
    [position] = positions(network, target)
    return () if position in evidence.beliefs else flow.names(flow.connected(position))
