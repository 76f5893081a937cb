"""Running totals of weights, overall and for each state."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from bncore.network import Network
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.sampling.draws import States, row_index

_JOINT_STATES = 255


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
        self._packs: list[tuple[list[int], tuple[int, ...]]] = []
        for node in sorted(nodes, key=network.sizes.__getitem__):
            size = network.sizes[node]
            members, shape = self._packs[-1] if self._packs else ([], ())
            if 0 < len(shape) < 8 and math.prod(shape) * size <= _JOINT_STATES:
                self._packs[-1] = [*members, node], (*shape, size)
            else:
                self._packs.append(([node], (size,)))
        offsets = network.offsets
        spans = (range(offsets[n], offsets[n + 1]) for members, _ in self._packs for n in members)
        self._places = np.array([place for span in spans for place in span], np.intp)

    def add(self, states: States, log_weights: Array, chain_of: Indices) -> None:
        weights, shrink = self.weights.add(log_weights)
        chains = len(self.sums)
        self.chain_totals = self.chain_totals * shrink + np.bincount(chain_of, weights, chains)
        even = bool(weights.min() == weights.max())
        squared = np.square(weights)
        sums, squares = [np.zeros((chains, 0))], [np.zeros((1, 0))]
        for members, shape in self._packs:
            checkpoint()
            joint = row_index(states, members, shape).astype(np.intp)
            width = math.prod(shape)
            lanes = joint + chain_of * width if chains > 1 else joint
            sums.append(_count(lanes, None if even else weights, chains, shape))
            if not even:
                squares.append(_count(joint, squared, 1, shape))
        added = np.concatenate(sums, axis=1)
        self.sums *= shrink
        self.squares *= shrink**2
        self.sums[:, self._places] += added * weights[0] if even else added
        self.squares[self._places] += (
            added.sum(axis=0) * squared[0] if even else np.concatenate(squares, axis=1)[0]
        )


def _count(joint: Indices, weights: Array | None, chains: int, shape: tuple[int, ...]) -> Array:
    totals = np.bincount(joint, weights, chains * math.prod(shape)).reshape(chains, -1)
    return totals @ _membership(shape) if len(shape) > 1 else totals.astype(float)


@cache
def _membership(shape: tuple[int, ...]) -> Array:
    """A row for each joint state, with a 1 at each member's own state."""
    states = np.indices(shape).reshape(len(shape), -1)
    return np.hstack([np.eye(size)[own] for size, own in zip(shape, states, strict=True)])
