"""All the small joins of one level as a single list of terms, to spare numpy's cost per call."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.exact.layout import Layout
from bncore.node import Indices
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact.plan import Plan

# The three tensors of a join.
_LEFT, _RIGHT, _RESULT = range(3)
# Longer bundles are cut up, so that their terms stay in the cache.
MOST_TERMS = 2**14


class Bundle(NamedTuple):
    """memory[targets[slot]] = the sum of memory[first] x values[second] over that slot's terms.

    The memory is the values on the way forward, and the slopes on the way back.
    """

    first: Indices
    second: Indices
    slots: Indices
    targets: Indices


class Bundles:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._levels: list[list[int]] = [[] for _ in range(max(plan.levels.values(), default=0))]
        for at, level in plan.levels.items():
            self._levels[level - 1].append(at)

    @cached_property
    def forward(self) -> list[Bundle]:
        return [own for level in self._levels for own in self._bundle(level, forward=True)]

    @cached_property
    def reverse(self) -> list[Bundle]:
        """Down to the slopes of the weights."""
        levels = [*reversed(self._levels), list(range(self._plan.structure.weighed))]
        return [own for level in levels for own in self._bundle(level, forward=False)]

    @cached_property
    def to_tables(self) -> list[Bundle]:
        """The slopes of the tables, which posteriors can do without."""
        return self._bundle(self._plan.small_tables, forward=False)

    def _bundle(self, tensors: list[int], forward: bool) -> list[Bundle]:
        """What works out these tensors' values from their operands, or their slopes from above."""
        plan, starts = self._plan, self._plan.starts
        bundles, parts, offsets, size = [], [], [], 0
        for tensor in tensors:
            at = tensor if forward else plan.parent.get(tensor, -1)
            if at not in plan.levels:
                continue
            left, right, layout = plan.joins[at]
            if forward:
                roles, first, second = (_LEFT, _RIGHT, _RESULT), left, right
            elif tensor == left:
                roles, first, second = (_RESULT, _RIGHT, _LEFT), at, right
            else:
                roles, first, second = (_RESULT, _LEFT, _RIGHT), at, left
            parts.append(_terms(layout, roles))
            offsets.append((starts[first], starts[second], starts[tensor], plan.entries[tensor]))
            size += parts[-1].shape[1]
            if size > MOST_TERMS:
                bundles.append(_assemble(parts, offsets))
                parts, offsets, size = [], [], 0
        return [*bundles, _assemble(parts, offsets)] if parts else bundles


def _assemble(parts: list[Indices], offsets: list[tuple[int, int, int, int]]) -> Bundle:
    checkpoint()
    shifts = np.array(offsets).T
    starts, entries = shifts[2].copy(), shifts[3]
    shifts[2] = entries.cumsum() - entries
    places = np.concatenate(parts, axis=1, dtype=np.intp)
    places += shifts[:3].repeat([part.shape[1] for part in parts], axis=1)
    targets = (starts - shifts[2]).repeat(entries)
    return Bundle(places[0], places[1], places[2], targets + np.arange(len(targets)))


@lru_cache(maxsize=4096)
def _terms(layout: Layout, roles: tuple[int, int, int]) -> Indices:
    """For each term of a join, its entry in each of the three tensors, in the order of `roles`."""
    if roles != (_LEFT, _RIGHT, _RESULT):
        return _terms(layout, (_LEFT, _RIGHT, _RESULT)).take(roles, axis=0)
    entries = np.arange(layout.entries)
    starts = np.array((*layout.operand_starts(entries), entries))
    steps = np.multiply.outer((layout.left[2], layout.right[1], 0), np.arange(layout.summed))
    return np.reshape(starts[:, None, :] + steps[:, :, None], (3, -1)).astype(np.int16)
