"""Turning a plain table into independent causes, and back."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from bncore.editing.carrying import check_size
from bncore.editing.cells import tidy
from bncore.editing.states import reorder_states
from bncore.network import Network
from bncore.node import YES_NO, Array, NoisyMax


def make_noisy(network: Network, node: str) -> Network:
    """Read the leak from the mildest row, and each cause from the row where it alone differs.

    A table that was a noisy-OR or noisy-MAX comes back as it was; any other is only approximated.
    """
    if network.find(node).noisy:
        return network
    if network.find(node).states == YES_NO[::-1]:
        network = reorder_states(network, node, YES_NO)
    old = network.find(node)
    at_most = np.cumsum(old.table[..., ::-1], axis=-1)[..., ::-1]
    mildest = np.unravel_index(at_most.sum(axis=-1).argmax(), old.shape[:-1])
    effects = tuple(
        _effect(at_most[(*mildest[:axis], slice(None), *mildest[axis + 1 :])], at_most[mildest])
        for axis in range(len(old.parents))
    )
    return network.with_node(replace(old, cpt=NoisyMax(old.table[mildest], effects)))


def _effect(with_cause: Array, leak: Array) -> Array:
    """Both give the chance of each state or a milder one. Independent causes multiply those."""
    own = np.divide(with_cause, leak, out=np.ones_like(with_cause), where=leak > 0)
    own[:, 0] = 1
    own[own > 1 - 1e-15] = 1
    own = np.minimum.accumulate(own, axis=1)
    return tidy(own - np.pad(own[:, 1:], ((0, 0), (0, 1))))


def make_plain(network: Network, node: str) -> Network:
    """Write out the full table of a noisy node, so that its rows can differ freely."""
    old = network.find(node)
    if not old.noisy:
        return network
    check_size(old.name, old.shape)
    return network.with_node(replace(old, cpt=tidy(np.minimum(old.table, 1))))
