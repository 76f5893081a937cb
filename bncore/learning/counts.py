"""Counting cases, and turning counts into tables."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bncore.errors import Error
from bncore.learning.blocks import Mask
from bncore.learning.cases import Cases, totals
from bncore.network import Network
from bncore.node import Array, Indices, Node, NoisyMax
from bncore.progress import checkpoint

LARGEST_PSEUDO_COUNT = 1e15
_CELLS_AT_ONCE = 1 << 21


def parameters(node: Node) -> Array:
    """A table's rows; or a noisy node's leak, then a row for each state of each parent."""
    if node.noisy:
        return np.vstack([node.noisy.leak, *node.noisy.effects])
    return node.table.reshape(-1, len(node.states))


def with_parameters(node: Node, rows: Array) -> Node:
    if node.noisy:
        leak, *effects = np.split(rows, np.cumsum([1, *node.shape[:-1]])[:-1])
        return replace(node, cpt=NoisyMax(leak[0], tuple(effects)))
    return replace(node, cpt=rows.reshape(node.shape))


def normalised(rows: Array) -> Array:
    """Each row over its sum. A row of zeros becomes uniform."""
    sums = rows.sum(axis=-1, keepdims=True)
    uniform = np.full(rows.shape, 1 / rows.shape[-1])
    np.divide(rows, sums, out=uniform, where=sums > 0)
    return uniform


def entry_numbers(states: Indices, family: Sequence[int], sizes: Sequence[int]) -> Indices:
    """Each case's place in a table over the family, where the last member runs fastest."""
    small = math.prod(sizes[member] for member in family) < 2**15
    numbers: Indices = np.zeros(states.shape[1], dtype=np.int16 if small else np.int64)
    for member in family:
        numbers *= sizes[member]
        numbers += states[member]
    return numbers


def count_family(cases: Cases, family: Sequence[int], sizes: Sequence[int]) -> Array:
    """The counts over the family, with an axis for each member. No member may be blank."""
    shape = [sizes[member] for member in family]
    numbers = entry_numbers(cases.states, family, sizes)
    return totals(numbers, cases.weights, math.prod(shape)).reshape(shape)


def count_available(network: Network, cases: Cases, position: int) -> Array:
    """A plain node's counts, as rows, from the cases in which its family has no blank."""
    family = [*network.parents[position], position]
    own = Cases(cases.states[family], cases.lines, cases.weights)
    own = own[own.complete]
    counts = count_family(own, range(len(family)), network.nodes[position].shape)
    return counts.reshape(-1, network.sizes[position])


class _Distinct:
    """Collects cases, and merges equal ones whenever their number has doubled."""

    def __init__(self) -> None:
        self._parts: list[Cases] = []

    def add(self, cases: Cases) -> None:
        self._parts += [cases] if len(cases) else []
        if self._parts and sum(map(len, self._parts[1:])) > len(self._parts[0]):
            self._parts = [Cases.joined(self._parts).merged()]

    def merged(self) -> Cases | None:
        return Cases.joined(self._parts).merged() if self._parts else None


class Tally:
    """Counts complete rows as they stream past, and keeps only the distinct others, for EM.

    A cause's own effect is never seen, so with noisy nodes the `complete` rows are kept too.
    """

    def __init__(self, network: Network, parts: Iterable[Cases]) -> None:
        self.network = network
        self.counts = [np.zeros_like(parameters(node)) for node in network]
        self.total = 0.0
        self.seen = np.zeros(len(network), dtype=bool)
        self.noisy = [position for position, node in enumerate(network) if node.noisy]
        self._complete, self._incomplete = _Distinct(), _Distinct()
        waiting: list[Cases] = []
        for part in parts:
            waiting.append(part)
            if sum(one.states.size for one in waiting) >= _CELLS_AT_ONCE:
                self._add(Cases.joined(waiting))
                waiting.clear()
        if waiting:
            self._add(Cases.joined(waiting))
        self.complete, self.incomplete = self._complete.merged(), self._incomplete.merged()

    def _add(self, cases: Cases) -> None:
        if cases.weights is not None:
            cases = cases[cases.weights > 0]
        self.total += cases.total
        self.seen |= cases.seen
        if not (complete := cases.complete).all():
            self._incomplete.add(cases[~complete])
            cases = cases[complete]
        if self.noisy:
            self._complete.add(cases)
        for position, counts in enumerate(self.counts if len(cases) else ()):
            checkpoint()
            if not self.network.nodes[position].noisy:
                family = (*self.network.parents[position], position)
                counts += count_family(cases, family, self.network.sizes).reshape(counts.shape)


@dataclass(frozen=True)
class Prior:
    """What is believed before the data: a pseudo-count for each entry, and the old tables' worth.

    `smoothing` defaults to 1, or to 0 where the old tables have a `weight`, in cases a row.
    """

    smoothing: float | None = None
    weight: float = 0.0

    def __post_init__(self) -> None:
        for name, value in (("smoothing", self.pseudo_count), ("prior weight", self.weight)):
            if not 0 <= value <= LARGEST_PSEUDO_COUNT:
                raise Error(f"the {name} must be a number from 0 to 1e15, not {value:g}")

    @property
    def pseudo_count(self) -> float:
        return float(not self.weight) if self.smoothing is None else self.smoothing


class Estimator:
    """Turns one node's counts into its parameters. Entries that are not `allowed` stay zero."""

    def __init__(self, node: Node, prior: Prior) -> None:
        self.old = parameters(node)
        self.allowed: Mask = np.asarray((self.old > 0) | (not prior.weight))
        if node.noisy:
            no_cause = self.old[:, :-1].sum(axis=1) == 0
            no_cause[0] = False
            self.allowed[no_cause, :-1] = False
        self.pseudo_counts = prior.weight * self.old + prior.pseudo_count * self.allowed
        self.flat = normalised(self.allowed.astype(np.float64))

    def estimate(self, counts: Array) -> Array:
        weights = counts * self.allowed + self.pseudo_counts
        sums, rows = weights.sum(axis=1, keepdims=True), self.flat.copy()
        np.divide(weights, sums, out=rows, where=sums > 0)
        return rows


def log_score(counts: Array, rows: Array) -> float:
    """The sum of count x log chance, over the entries whose chance is above zero."""
    return float(np.vdot(counts, np.log(rows, out=np.zeros_like(rows), where=rows > 0)))
