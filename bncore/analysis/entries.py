"""Table entries end to end, and what happens to a row when one moves."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bncore.exact.gradients import Gradients, parameter_arrays
from bncore.network import Network
from bncore.node import Array


class Entry(NamedTuple):
    """One number that defines a node.

    In a noisy node, `given` is the one cause whose effect this is, and is empty for the leak.
    """

    node: str
    given: dict[str, str]
    state: str
    value: float
    noisy: bool = False

    def __str__(self) -> str:
        given = ", ".join(f"{parent}={state}" for parent, state in self.given.items())
        if self.noisy:
            return f"{self.node}={self.state} from {given or 'the leak'}"
        return f"P({self.node}={self.state}{' | ' if given else ''}{given})"


class Entries:
    """The entries of some nodes. When one moves, the rest of its row co-varies in proportion.

    Where an entry is 1, the rest of its row has no proportions, and shares equally.
    """

    def __init__(self, network: Network, positions: Sequence[int]) -> None:
        self.network = network
        self.positions = positions
        self.nodes = [network.nodes[position] for position in positions]
        arrays = [parameter_arrays(node) for node in self.nodes]
        counts = [sum([array.size for array in own]) for own in arrays]
        sizes = np.array([len(node.states) for node in self.nodes])
        self.offsets = [0, *accumulate(counts)]
        self.values = np.concatenate([array.ravel() for own in arrays for array in own])
        self._widths = np.repeat(sizes, counts // sizes)
        self._starts = np.cumsum(self._widths) - self._widths
        # The rest of a row is summed directly for its one large entry: 1 - entry would lose it.
        self._large = np.flatnonzero(self.values > 0.75)
        self._rows_of_large = np.searchsorted(self._starts, self._large, side="right") - 1
        self._small = self.values.copy()
        self._small[self._large] = 0
        self._rests = np.add.reduceat(self._small, self._starts)[self._rows_of_large]

    def select(self, gradients: Gradients) -> Array:
        flat, offsets = gradients.flat, gradients.offsets
        return np.concatenate([flat[offsets[at] : offsets[at + 1]] for at in self.positions])

    def covaried(self, gradient: Array) -> Array:
        """From slopes with each entry moving alone, to slopes with its row following."""
        sums = np.add.reduceat(gradient * self._small, self._starts)
        rest_means = sums[self._rows_of_large] / np.where(self._rests > 0, self._rests, 1)
        own = gradient[self._large]
        if (certain := self._rests == 0).any():
            rest = gradient.copy()
            rest[self._large] = 0
            rows = self._rows_of_large[certain]
            totals = np.add.reduceat(rest, self._starts)[rows]
            rest_means[certain] = totals / np.maximum(self._widths[rows] - 1, 1)
        sums[self._rows_of_large] += own * self.values[self._large]
        slopes: Array = gradient - np.repeat(sums, self._widths)
        slopes /= 1 - self._small
        slopes[self._large] = own - rest_means
        return slopes

    def row_totals(self, values: Array) -> Array:
        """For each entry, the sum over its row."""
        return np.repeat(np.add.reduceat(values, self._starts), self._widths)

    def adjustable(self, mirrors: bool = True) -> NDArray[np.bool_]:
        """Which entries are parameters. A row of two is one parameter, and its mirror image."""
        chosen = np.ones(len(self.values), dtype=bool)
        chosen[self._starts[self._widths == 1]] = False
        if not mirrors:
            chosen[self._starts[self._widths == 2] + 1] = False
        for node, start in zip(self.nodes, self.offsets, strict=False):
            if node.noisy:
                start += len(node.states)
                for effect in node.noisy.effects:
                    causes = effect[:, :-1].sum(axis=1) > 0
                    causes[0] |= not causes.any()  # a cause whose strength is 0
                    chosen[start : start + effect.size] &= np.repeat(causes, len(node.states))
                    start += effect.size
        return chosen

    def __getitem__(self, place: int) -> Entry:
        position = bisect_right(self.offsets, place) - 1
        node = self.nodes[position]
        row, state = divmod(place - self.offsets[position], len(node.states))
        if node.noisy:
            causes = [(name, own) for name in node.parents for own in self.network[name].states]
            given = dict([causes[row - 1]] if row else [])
        else:
            states = zip(node.parents, node.row_states(row), strict=True)
            given = {name: self.network[name].states[own] for name, own in states}
        value = float(self.values[place])
        return Entry(node.name, given, node.states[state], value, node.noisy is not None)
