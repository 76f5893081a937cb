"""Slopes of the log of the evidence's chance in every number of the network."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bncore.exact import noisy
from bncore.exact.algebra import PLAIN
from bncore.exact.passes import Pass
from bncore.network import Network
from bncore.node import Array, Node

# The slope in an entry of 0 has no upper bound, but has to stay a number.
_LARGEST_LOG = 690.0
_offsets: WeakKeyDictionary[Network, tuple[int, ...]] = WeakKeyDictionary()


class NoisyGradient(NamedTuple):
    """A number for each parameter of a noisy node."""

    leak: Array
    effects: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class Gradients:
    """d ln P(evidence) / d entry, with each entry taken as a free number.

    Node i lies at `flat[offsets[i]:offsets[i + 1]]`. For a node that has no finding on or below
    it, slopes are the same along each row; past the memory budget they are given as 0.
    """

    network: Network
    flat: Array
    offsets: Sequence[int]
    log10_evidence: float

    def __getitem__(self, name: str) -> Array | NoisyGradient:
        node = self.network.find(name)
        position = self.network.index[node.name]
        return shaped(node, self.flat[self.offsets[position] : self.offsets[position + 1]])


def parameter_arrays(node: Node) -> tuple[Array, ...]:
    return (node.table,) if node.noisy is None else (node.noisy.leak, *node.noisy.effects)


def parameter_offsets(network: Network) -> tuple[int, ...]:
    if network not in _offsets:
        sizes = (sum([array.size for array in parameter_arrays(node)]) for node in network)
        _offsets[network] = (0, *accumulate(sizes))
    return _offsets[network]


def shaped(node: Node, flat: Array) -> Array | NoisyGradient:
    """Views of the node's stretch of numbers, in the shapes of its parameters."""
    if node.noisy is None:
        return flat.reshape(node.shape)
    rows = flat.reshape(-1, len(node.states))
    ends = list(accumulate(map(len, node.noisy.effects), initial=1))
    return NoisyGradient(rows[0], tuple(map(rows.__getitem__, map(slice, ends, ends[1:]))))


def add_slopes(
    solved: Pass, flat: Array, offsets: Sequence[int], positions: Iterable[int] | None = None
) -> None:
    """Add the slopes of a complete model's tables, after a reverse pass to their leaves."""
    model = solved.model
    is_direct = solved.algebra is PLAIN and model.places is None
    for position in model.nodes if positions is None else positions:
        leaves = model.leaves[position]
        if position in solved.forced:
            continue
        if is_direct and len(leaves) == 1:
            flat[offsets[position] : offsets[position + 1]] += solved.leaf(
                solved.slopes, leaves[0]
            ).ravel()
            continue
        target = shaped(
            model.network.nodes[position], flat[slice(*offsets[position : position + 2])]
        )
        for leaf in leaves:
            factor = model.factors[leaf - len(model.nodes)]
            slopes = solved.leaf(solved.slopes, leaf)
            if solved.algebra is not PLAIN:
                slopes = np.exp(np.minimum(slopes, _LARGEST_LOG))
            slopes = model.restore(factor.variables, np.asarray(slopes))
            if not isinstance(target, NoisyGradient):
                target += slopes
            elif factor.link == noisy.LEAK:
                target.leak[...] += slopes
            elif factor.link is not None:
                target.effects[factor.link][...] += noisy.effect_slopes(slopes)
