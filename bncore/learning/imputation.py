"""Filling blanks by Gibbs sampling, all rows at once, for structural EM."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bncore import graph
from bncore.learning.cases import Cases
from bncore.learning.counts import count_family, entry_numbers, normalised
from bncore.node import Array, Indices
from bncore.progress import checkpoint

_WANTED_ROWS = 20_000
_MOST_COPIES = 50


class Imputation:
    """Several completed copies of each case, whose counts stand in for the expected counts."""

    def __init__(self, cases: Cases, sizes: tuple[int, ...], rng: np.random.Generator) -> None:
        self.copies = min(max(_WANTED_ROWS // len(cases), 2), _MOST_COPIES)
        self.cases = cases[np.tile(np.arange(len(cases)), self.copies)]
        self.sizes = sizes
        self.rng = rng
        self.blanks = [np.flatnonzero(states < 0) for states in self.cases.states]
        for states, blank in zip(self.cases.states, self.blanks, strict=True):
            states[blank] = rng.choice(states[states >= 0], len(blank))

    def resample(self, parents: Sequence[frozenset[int]], sweeps: int) -> None:
        """Alternate between tables from the completed cases, and blanks from the tables."""
        families = [[*sorted(own), child] for child, own in enumerate(parents)]
        children = graph.reverse([family[:-1] for family in families])
        for _ in range(sweeps):
            logs = [self._log_table(family) for family in families]
            for node, blank in enumerate(self.blanks):
                checkpoint()
                if len(blank):
                    blanket = (node, *children[node])
                    chances = sum(self._along(logs[at], families[at], node) for at in blanket)
                    self.cases.states[node, blank] = self._draw(np.asarray(chances))

    def _log_table(self, family: list[int]) -> Array:
        counts = count_family(self.cases, family, self.sizes) / self.copies
        return np.log(normalised(counts + 0.1))

    def _along(self, logs: Array, family: list[int], node: int) -> Array:
        """For each case where the node is blank, the table's entry under each of its states."""
        others = [member for member in family if member != node]
        states = self.cases.states[np.ix_(np.array(others, dtype=np.intp), self.blanks[node])]
        rows = entry_numbers(states, range(len(others)), [self.sizes[at] for at in others])
        return np.moveaxis(logs, family.index(node), 0).reshape(self.sizes[node], -1)[:, rows]

    def _draw(self, logs: Array) -> Indices:
        totals = np.cumsum(np.exp(logs - logs.max(axis=0)), axis=0)
        drawn: Indices = (totals[:-1] < self.rng.random(logs.shape[1]) * totals[-1]).sum(axis=0)
        return drawn
