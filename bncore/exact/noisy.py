"""A noisy node as a chain of small factors: the leak, then each cause in turn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bncore.node import Array, Indices, Node, NoisyMax

LEAK = -1


def link_table(node: Node, link: int) -> Array:
    """P(worst effect after this cause | the parent's state, worst effect before it)."""
    assert node.noisy is not None
    if link == LEAK:
        return node.noisy.leak
    effect = node.noisy.effects[link]
    states = np.arange(len(node.states))
    table = effect[:, None, :] * (states < states[:, None])
    table[:, states, states] = np.cumsum(effect[:, ::-1], axis=1)[:, ::-1]
    return table


def effect_slopes(link_slopes: Array) -> Array:
    """Slopes in a cause's own effects, from the slopes in its link."""
    states = np.arange(link_slopes.shape[-1])
    slopes: Array = link_slopes[:, states[:, None], np.minimum.outer(states, states)].sum(axis=1)
    return slopes


def possible_states(noisy: NoisyMax, parents: Sequence[Indices | None]) -> NDArray[np.bool_]:
    """A state can occur if some source gives it, and every source can give one as mild."""
    pairs = zip(noisy.effects, parents, strict=True)
    effects = [(effect if live is None else effect[live]).max(axis=0) for effect, live in pairs]
    sources = np.array([noisy.leak, *effects]) > 0
    as_mild = np.logical_or.accumulate(sources[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(np.any(sources, axis=0) & as_mild.all(axis=0))
