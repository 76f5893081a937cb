"""BIC scores of families, from complete cases."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bncore import limits
from bncore.learning.cases import Cases, totals
from bncore.learning.counts import count_family, entry_numbers
from bncore.node import Array, Indices
from bncore.progress import checkpoint

_PACKED_BYTES = 256 * 10**6
_BYTE_FULL = 255


class Family(NamedTuple):
    """A family's score, and its change as each node joins or leaves the parents."""

    score: float
    changes: Array


def _x_log_x(counts: Array) -> Array:
    return counts * np.log(np.maximum(counts, 1e-300))


def _log_likelihood(counts: Array) -> float:
    return float(_x_log_x(counts).sum() - _x_log_x(counts.sum(axis=-1)).sum())


class Scorer:
    """BIC is the log-likelihood less half of ln(cases) for each parameter, so higher is better.

    Each row counts `scale` times its weight.
    """

    def __init__(self, cases: Cases, sizes: tuple[int, ...], scale: float = 1.0) -> None:
        self.cases = cases
        self.sizes = sizes
        self.scale = scale
        self.price = math.log(max(cases.total * scale, 2)) / 2
        self.families: dict[tuple[int, frozenset[int]], Family] = {}
        self._size_array = np.array(sizes)
        self._offsets = np.cumsum([0, *sizes])
        self._packed = None
        if cases.weights is None and len(cases) * sum(sizes) <= _PACKED_BYTES and max(sizes) < 64:
            self._packed = self._pack()

    def _pack(self) -> Indices:
        """A byte for each state of each node, 1 where the case has it, eight to a word."""
        flags = np.zeros((-(-self._offsets[-1] // 8) * 8, len(self.cases)), dtype=bool)
        for states, start, size in zip(self.cases.states, self._offsets, self.sizes, strict=False):
            flags[start : start + size] = states == np.arange(size, dtype=states.dtype)[:, None]
        self._totals = np.count_nonzero(flags, axis=1)
        return np.ascontiguousarray(flags.T).view(np.uint64)

    def family(self, child: int, parents: frozenset[int]) -> Family:
        if (child, parents) not in self.families:
            checkpoint()
            self.families[child, parents] = self._score(child, sorted(parents))
        return self.families[child, parents]

    def total(self, parents: Sequence[frozenset[int]]) -> float:
        return sum(self.family(child, own).score for child, own in enumerate(parents))

    def _score(self, child: int, parents: list[int]) -> Family:
        members = [*parents, child]
        shape = [self.sizes[member] for member in members]
        numbers = entry_numbers(self.cases.states, members, self.sizes)
        counts = totals(numbers, self.cases.weights, math.prod(shape)) * self.scale
        fit = _log_likelihood(counts.reshape(shape))
        cost = self.price * math.prod(shape[:-1]) * (shape[-1] - 1)
        extra_costs = cost * (self._size_array - 1)
        # No parent can do more than explain the child fully, so dearer ones need no counting.
        worthwhile = (extra_costs < -fit) & (extra_costs > 0)
        worthwhile &= self._size_array * len(counts) <= limits.TABLE_ENTRIES
        worthwhile[members] = False
        changes = np.full(len(self.sizes), -np.inf)
        if worthwhile.any():
            fits = self._fits_with_each(members, numbers, counts, worthwhile)
            changes[worthwhile] = (fits - fit - extra_costs)[worthwhile]
        for axis, parent in enumerate(parents):
            without = _log_likelihood(counts.reshape(shape).sum(axis=axis))
            changes[parent] = without - fit + cost * (1 - 1 / shape[axis])
        return Family(fit - cost, changes)

    def _fits_with_each(
        self, members: list[int], numbers: Indices, counts: Array, wanted: Indices
    ) -> Array:
        """The child's log-likelihood with each wanted node as one more parent."""
        if self._packed is None:
            fits = np.zeros(len(self.sizes))
            for other in np.flatnonzero(wanted).tolist():
                checkpoint()
                joint = count_family(self.cases, [other, *members], self.sizes)
                fits[other] = _log_likelihood(joint * self.scale)
            return fits
        sizes = np.rint(counts / self.scale).astype(np.intp)
        joint = self._count_all(self._packed, numbers, sizes).astype(np.float64) * self.scale
        rows = joint.reshape(-1, self.sizes[members[-1]], joint.shape[1]).sum(axis=1)
        by_state = _x_log_x(joint).sum(axis=0) - _x_log_x(rows).sum(axis=0)
        return np.add.reduceat(by_state[: self._offsets[-1]], self._offsets[:-1])

    def _count_all(self, packed: Indices, numbers: Indices, sizes: Indices) -> Indices:
        """For each entry of the family's table, how many of its cases have each node's states.

        The cases are sorted by entry and added as words, in runs too short to overflow a byte.
        The commonest entry is found by subtraction.
        """
        largest = int(sizes.argmax())
        order = np.argsort(numbers.astype(np.min_scalar_type(len(sizes) - 1)), kind="stable")
        skipped = int(sizes[:largest].sum())
        order = np.concatenate([order[:skipped], order[skipped + sizes[largest] :]])
        sizes[largest] = 0
        joint = np.zeros((len(sizes), len(self._totals)), dtype=np.intp)
        if len(order):
            entries = np.flatnonzero(sizes)
            firsts = (np.cumsum(sizes) - sizes)[entries]
            cuts = np.union1d(firsts, np.arange(0, len(order), _BYTE_FULL))
            runs = np.add.reduceat(packed.take(order, axis=0), cuts, axis=0).view(np.uint8)
            joint[entries] = np.add.reduceat(runs, np.searchsorted(cuts, firsts), 0, np.intp)
        joint[largest] = self._totals - joint.sum(axis=0)
        return joint
