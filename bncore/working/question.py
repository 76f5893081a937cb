"""A question as the textbooks pose it, and the table entries from which it is answered.

Chances are kept as natural logs, so that a product of thousands of entries is still right.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from bncore import graph
from bncore.errors import ImpossibleEvidence
from bncore.evidence import Evidence, Findings, Kind, resolve
from bncore.exact import Engine
from bncore.limits import DEFAULT_MEMORY
from bncore.network import Network
from bncore.node import Array, Indices
from bncore.progress import checkpoint

Assignment = tuple[tuple[str, str], ...]


class Entry(NamedTuple):
    """P(node=state | given), or, where `is_weight`, how far a finding supports that state."""

    node: str
    state: str
    given: Assignment
    value: float
    is_weight: bool = False


class World(NamedTuple):
    """A state for each node, and the entries whose product is its chance."""

    entries: tuple[Entry, ...]

    @property
    def log_chance(self) -> float:
        return math.fsum(log(entry.value) for entry in self.entries)

    @property
    def chance(self) -> float:
        return math.exp(self.log_chance)


def log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def logs_of(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(values))


def log_sum(logs: Array, axis: int | None = None) -> Array:
    """The log of a sum, from the logs of its terms."""
    largest = logs.max(axis=axis, keepdims=True)
    largest = np.where(largest > -np.inf, largest, 0.0)
    return np.asarray(logs_of(np.exp(logs - largest).sum(axis=axis)) + largest.squeeze(axis))


class Question:
    """P(node | findings). Nodes are known by position in `network`, where each `do` has acted.

    A node in `fixed` has one possible state. `weights` holds what the findings say of each state
    of a node, wherever that is more than "it is in its fixed state".
    """

    def __init__(
        self, network: Network, node: str, findings: Findings = None, memory: int = DEFAULT_MEMORY
    ) -> None:
        self.original = network
        self.engine = Engine(network, memory)
        self.findings = resolve(network, findings)
        self.node = network.find(node)
        self.query = network.index[self.node.name]
        held = any(finding.kind is Kind.BELIEF for finding in self.findings)
        plain = self.engine.belief_weights(self.findings) if held else self.findings
        evidence = Evidence(network, tuple(plain))
        self.network = evidence.intervened
        self.weights = {at: np.exp(logs) for at, logs in evidence.log_weights.items()}
        self.reported = frozenset(self.weights)
        self.fixed = {at: 0 for at, size in enumerate(network.sizes) if size == 1}
        self.fixed |= evidence.interventions
        for at, weights in list(self.weights.items()):
            allowed = np.flatnonzero(weights)
            if not len(allowed):
                self.refuse_as_impossible()
            if len(allowed) == 1:
                self.fixed.setdefault(at, int(allowed[0]))
            if at != self.query and at in self.fixed and weights[self.fixed[at]] == 1:
                del self.weights[at]
        self.fixed.pop(self.query, None)
        self._kept: tuple[int, ...] = ()

    def keeping(self, names: Iterable[str]) -> Question:
        """The same question, with these nodes summed out even where they cannot matter."""
        positions = (self.network.index[self.network.find(name).name] for name in names)
        spare = set(positions).difference(self.relevant, self.fixed)
        if not spare:
            return self
        wider = copy.copy(self)
        wider._kept = (*self._kept, *spare)
        del wider.relevant
        for derived in ("hidden", "dropped"):
            vars(wider).pop(derived, None)
        return wider

    @cached_property
    def relevant(self) -> tuple[int, ...]:
        """The query, the findings and their ancestors. Any other table would sum to 1."""
        kept = graph.reachable(self.network.parents, [self.query, *self.reported, *self._kept])
        return tuple(at for at in self.network.order if at in kept)

    @cached_property
    def hidden(self) -> tuple[int, ...]:
        """The nodes that must be summed out, parents first."""
        return tuple(at for at in self.relevant if at != self.query and at not in self.fixed)

    @cached_property
    def dropped(self) -> tuple[str, ...]:
        """The nodes that cannot matter, since neither query nor finding lies below them."""
        return self.names(sorted(set(range(len(self.network))).difference(self.relevant)))

    def names(self, positions: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.network.names[at] for at in positions)

    def assignment(self, positions: Iterable[int], states: Mapping[int, int]) -> Assignment:
        nodes = self.network.nodes
        return tuple((nodes[at].name, nodes[at].states[states[at]]) for at in positions)

    def scope(self, position: int) -> tuple[int, ...]:
        """The nodes of this node's table that are still free to vary."""
        family = (*self.network.parents[position], position)
        return tuple(at for at in family if at not in self.fixed)

    def table(self, position: int) -> Array:
        """The part of the node's table that agrees with the fixed states, over its scope."""
        checkpoint()
        parents = self.network.parents[position]
        free = [at for at in parents if at not in self.fixed]
        grid = np.indices([self.network.sizes[at] for at in free], sparse=True)
        states: dict[int, Indices | int] = dict(zip(free, grid, strict=True))
        rows = self.network.nodes[position].rows(
            [states[at] if at in states else self.fixed[at] for at in parents]
        )
        return np.asarray(rows[..., self.fixed[position]]) if position in self.fixed else rows

    def entry(self, position: int, states: Mapping[int, int]) -> Entry:
        node, parents = self.network.nodes[position], self.network.parents[position]
        value = float(node.rows([states[at] for at in parents])[states[position]])
        given = self.assignment(parents, states)
        return Entry(node.name, node.states[states[position]], given, value)

    def weight(self, position: int, state: int) -> Entry:
        node = self.network.nodes[position]
        return Entry(node.name, node.states[state], (), float(self.weights[position][state]), True)

    def world(self, positions: Sequence[int], states: Mapping[int, int]) -> World:
        """The entries of these nodes in these states, and then the weights of their findings."""
        entries = [self.entry(at, states) for at in positions]
        weights = [self.weight(at, states[at]) for at in positions if at in self.weights]
        return World((*entries, *weights))

    def refuse_as_impossible(self) -> NoReturn:
        """The engine can name just those findings that clash."""
        self.engine.posteriors(self.findings, [self.node.name])
        raise ImpossibleEvidence(self.findings)


def lay_out(logs: Array, scope: Sequence[int], wider: Sequence[int]) -> Array:
    """A table over `scope`, with its axes ready to broadcast over those of `wider`."""
    axes = [wider.index(at) for at in scope]
    shape = [1] * len(wider)
    for axis, size in zip(axes, logs.shape, strict=True):
        shape[axis] = size
    return logs.transpose(sorted(range(len(axes)), key=axes.__getitem__)).reshape(shape)


def states_at(cell: int, scope: Sequence[int], sizes: Sequence[int]) -> dict[int, int]:
    """The states in this cell of a table over `scope`, where the last node runs fastest."""
    states = {}
    for at in reversed(scope):
        cell, states[at] = divmod(cell, sizes[at])
    return states
