"""Running totals of weights, overall and for each state."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bncore.network import Network
from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling.draws import States, row_index

Pairs = NDArray[np.complex128]

_JOINT_STATES = 1024


class Weights:
    """Totals are kept as multiples of the heaviest weight yet, `exp(peak)`, so none underflows."""

    def __init__(self) -> None:
        self.count = self.accepted = 0
        self.peak = -math.inf
        self.total = self.squares = 0.0

    @classmethod
    def of(cls, log_weights: Array) -> Weights:
        weights = cls()
        weights.add(log_weights)
        return weights

    def add(self, log_weights: Array) -> tuple[Array, float]:
        """The weights on the new scale, and what earlier totals must be multiplied by."""
        self.count += len(log_weights)
        self.accepted += int(np.count_nonzero(log_weights > -np.inf))
        peak = max(self.peak, float(log_weights.max(initial=-np.inf)))
        if peak == -math.inf:
            return np.zeros(len(log_weights)), 1.0
        weights, shrink = np.exp(log_weights - peak), math.exp(self.peak - peak)
        self.peak = peak
        self.total = self.total * shrink + float(weights.sum())
        self.squares = self.squares * shrink**2 + float(np.square(weights).sum())
        return weights, shrink

    @property
    def effective(self) -> float:
        """Kish's effective sample size."""
        return self.total**2 / self.squares if self.accepted else 0.0

    @property
    def log_total(self) -> float:
        return self.peak + math.log(self.total) if self.accepted else -math.inf


class Tally:
    """`sums` and `squares` total the weights, and their squares, of each chain and state.

    Counting costs more than drawing, so a few nodes at a time are counted as one joint state.
    """

    def __init__(self, network: Network, nodes: Sequence[int], chains: int) -> None:
        self.weights = Weights()
        self.sums = np.zeros((chains, network.offsets[-1]))
        self.squares = np.zeros(network.offsets[-1])
        self.chain_totals = np.zeros(chains)
        most = _JOINT_STATES if chains == 1 else _JOINT_STATES // 16
        self._packs: list[tuple[list[int], tuple[int, ...]]] = []
        for node in sorted(nodes, key=network.sizes.__getitem__):
            size = network.sizes[node]
            members, shape = self._packs[-1] if self._packs else ([], ())
            if shape and math.prod(shape) * size <= most:
                self._packs[-1] = [*members, node], (*shape, size)
            else:
                self._packs.append(([node], (size,)))
        offsets = network.offsets
        spans = (range(offsets[n], offsets[n + 1]) for members, _ in self._packs for n in members)
        self._places = np.array([place for span in spans for place in span], np.intp)

    def add(self, states: States, log_weights: Array) -> None:
        """Sample i counts for chain `i % chains`."""
        weights, shrink = self.weights.add(log_weights)
        # A weight and its square travel as one complex number, so one pass totals both.
        both = np.empty(len(weights), complex)
        both.real = weights
        np.square(weights, out=both.imag)
        chains = len(self.sums)
        chain_of = np.arange(len(weights)) % chains if chains > 1 else None
        added = [np.zeros((chains, 0), complex)]
        for members, shape in self._packs:
            checkpoint()
            joint, width = row_index(states, members, shape), math.prod(shape)
            totals = np.zeros(chains * width, complex)
            np.add.at(totals, joint if chain_of is None else chain_of * width + joint, both)
            added.append(_by_member(totals.reshape(chains, width), shape))
        totals = np.concatenate(added, axis=1)
        self.sums *= shrink
        self.sums[:, self._places] += totals.real
        self.squares *= shrink**2
        self.squares[self._places] += totals.imag.sum(axis=0)
        if chain_of is not None:
            self.chain_totals = self.chain_totals * shrink + np.bincount(chain_of, weights, chains)


def _by_member(totals: Pairs, shape: tuple[int, ...]) -> Pairs:
    """From totals for each joint state to totals for each state of each member."""
    if len(shape) == 1:
        return totals
    pairs = totals.view(float).reshape(len(totals), -1, 2)
    by_state: Array = _membership(shape) @ pairs
    return by_state.view(complex)[..., 0]


@lru_cache(maxsize=256)
def _membership(shape: tuple[int, ...]) -> Array:
    """A row for each state of each member, with a 1 at each joint state that includes it."""
    states = np.indices(shape).reshape(len(shape), -1)
    rows = [np.arange(size)[:, None] == own for size, own in zip(shape, states, strict=True)]
    return np.vstack(rows).astype(float)
