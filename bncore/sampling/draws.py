"""Drawing one variable for a whole block of samples at once."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bncore.node import Array, Indices
from bncore.progress import checkpoint

# A block of samples: for each variable drawn so far, its state in every sample.
States = dict[int, Indices]
Uniforms = NDArray[np.uint32]

# Whole numbers below this stand in for uniforms, so a chance is off by 2.4e-10 at most.
SCALE = 2**31
_FINE_BITS = 15
_LONG_BLOCK = 4096
_MOST_PAIRED = 32
_MOST_COMPARED = 12
_CHUNK = 1 << 18
_ONLY_ROW = np.zeros(1, np.intp)


def generator(seed: int, *stream: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64([seed, *stream]))


def restart(rng: np.random.Generator, words: NDArray[np.uint64]) -> None:
    """Begin a stream from four random words, far more cheaply than a new generator would."""
    rng.bit_generator.state = {
        "bit_generator": "SFC64",
        "state": {"state": words},
        "has_uint32": 0,
        "uinteger": 0,
    }


def uniforms(rng: np.random.Generator, count: int) -> Uniforms:
    halves = rng.bit_generator.random_raw((count + 1) // 2).view(np.uint32)[:count]
    halves >>= 1
    return halves


def state_type(size: int) -> type[np.integer[Any]]:
    """The narrowest type that holds `size` itself."""
    return np.uint8 if size < 1 << 8 else np.uint16 if size < 1 << 16 else np.int64


def row_index(states: States, variables: Sequence[int], sizes: Sequence[int]) -> Indices:
    """Each sample's row in a table over these variables, the last running fastest."""
    if len(variables) < 2:
        return states[variables[0]] if variables else _ONLY_ROW
    index = states[variables[0]].astype(state_type(math.prod(sizes)))
    for variable, size in zip(variables[1:], sizes[1:], strict=True):
        index *= size
        index += states[variable]
    return index


class TableDraw:
    """Draws from a table that has the variable's own axis first, then one for each of `given`.

    Columns need not sum to 1. A state whose entry is 0 is never drawn.
    """

    def __init__(self, given: Sequence[int], table: Array) -> None:
        self._given = given
        self._sizes = table.shape[1:]
        columns = table.reshape(len(table), -1)
        self._edges = np.empty(columns.shape, np.uint32)
        step = _CHUNK // len(table) + 1
        for start in range(0, columns.shape[1], step):
            checkpoint()
            totals = np.add.accumulate(columns[:, start : start + step])
            totals /= np.maximum(totals[-1], 1e-300)
            self._edges[:, start : start + step] = totals * SCALE + 0.5
        self._edges[-1] = SCALE
        self._paired: NDArray[np.uint32] | None = None

    def draw(self, states: States, count: int, rng: np.random.Generator) -> Indices:
        rows = row_index(states, self._given, self._sizes)
        if count < _LONG_BLOCK or self._rough is None:
            return self.states_at(rows, uniforms(rng, count))
        edges, choices = self._rough
        if not len(edges):
            assert choices is not None
            return choices.take(rows, mode="wrap") if self._given else choices.repeat(count)
        # Random bits cost most. Sixteen nearly always decide, and the rest are drawn on a tie.
        chance = rng.bit_generator.random_raw((count + 3) // 4).view(np.uint16)[:count]
        near = self._near(edges, rows)
        drawn = _count_true(chance > near)
        if choices is not None:
            drawn = choices.take(rows.astype(np.intp) * (len(edges) + 1) + drawn, mode="wrap")
        for tie in (chance == near).ravel().nonzero()[0].tolist():
            at = tie % count
            whole = chance.item(at) << _FINE_BITS | rng.bit_generator.random_raw() >> 49
            drawn[at] = bisect_right(self._edges[:, rows[at % len(rows)]].tolist(), whole)
        return drawn

    def _near(self, edges: NDArray[np.uint16], rows: Indices) -> NDArray[np.uint16]:
        """Each sample's edges. In a short table, one look-up serves two samples."""
        width = edges.shape[1]
        if width > _MOST_PAIRED or rows.itemsize > 1 or len(rows) % 2:
            return edges.take(rows, axis=1, mode="wrap")
        if self._paired is None:
            both = np.empty((len(edges), width, width, 2), np.uint16)
            both[..., 0], both[..., 1] = edges[:, :, None], edges[:, None]
            self._paired = both.reshape(len(edges), -1).view(np.uint32)
        two = np.ascontiguousarray(rows).view("<u2")
        pairs = (two & 0xFF) * width + (two >> 8)
        near: NDArray[np.uint32] = self._paired.take(pairs, axis=1, mode="wrap")
        return near.view(np.uint16)

    def states_at(self, rows: Indices, chance: Uniforms) -> Indices:
        """The state in whose stretch of its row each uniform falls."""
        if len(self._edges) > _MOST_COMPARED:
            return self._bisect(rows, chance)
        return _count_true(chance >= self._edges[:-1].take(rows, axis=1, mode="wrap"))

    @cached_property
    def _rough(self) -> tuple[NDArray[np.uint16], Indices | None] | None:
        """The edges' top 16 bits. If rows are mostly zeros, just those of the possible states,
        with a list of those states. None where the table is too large or too wide for this.
        """
        edges, choices = self._edges, None
        if edges.size > _CHUNK:
            return None
        possible = np.diff(edges, axis=0, prepend=np.uint32(0)) > 0
        most = int(possible.sum(axis=0).max())
        if most > _MOST_COMPARED:
            return None
        if most == 1 or most + 1 < len(edges) or len(edges) > _MOST_COMPARED:
            order = np.argsort(~possible, axis=0, kind="stable")[:most]
            edges = np.take_along_axis(np.where(possible, edges, SCALE), order, axis=0)
            choices = order.T.ravel().astype(state_type(len(possible)))
        return np.minimum(edges[:-1] >> _FINE_BITS, 0xFFFF).astype(np.uint16), choices

    def _bisect(self, rows: Indices, chance: Uniforms) -> Indices:
        size, width = self._edges.shape
        edges = self._edges.ravel()
        drawn = np.zeros(len(chance), state_type(size))
        place = rows.astype(np.intp)
        for bit in reversed(range((size - 1).bit_length())):
            # A look past the last state is clipped to the last edge, which nothing passes.
            passed = chance >= edges[((1 << bit) - 1) * width :].take(place, mode="clip")
            drawn += drawn
            drawn += passed
            if bit:
                place = place + passed * (width << bit)
        return drawn


def _count_true(passed: NDArray[np.bool_]) -> Indices:
    ones = passed.view(np.uint8)
    if len(ones) in (1, 2):
        total: Indices = ones[0] if len(ones) == 1 else ones[0] + ones[1]
    else:
        total = np.add.reduce(ones, dtype=np.uint8)
    return total


def exponentiate(logs: Array) -> tuple[Array, Array]:
    """`exp(logs - peak)` and `peak`, which is the largest along the first axis, kept finite."""
    peak = np.maximum(np.maximum.reduce(logs), -1e300)
    return np.exp(logs - peak), peak


def log(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(values)


def draw_from(chances: Array, rng: np.random.Generator) -> Indices:
    """A choice along the first axis, in proportion to `chances`, which this overwrites."""
    for state in range(1, len(chances)):
        chances[state] += chances[state - 1]
    chance = rng.random(chances.shape[1:]) * chances[-1]
    drawn: Indices = np.add.reduce(chance >= chances[:-1], dtype=state_type(len(chances)))
    return drawn
