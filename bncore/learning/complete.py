"""Cases with no blank need no inference, however tangled the network: each family stands alone."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bncore.learning.blocks import Mask
from bncore.learning.cases import Cases, totals
from bncore.learning.counts import parameters
from bncore.network import Network
from bncore.node import Array, Indices, Node
from bncore.progress import checkpoint


def posteriors_given_the_rest(network: Network, states: Indices, target: int) -> Array:
    """A row for each case, in which only the target is blank. An impossible one is all 0."""
    logs = np.zeros((network.sizes[target], states.shape[1]))
    each_state = np.arange(network.sizes[target])[:, None]
    for position, node in enumerate(network):
        checkpoint()
        members = (*network.parents[position], position)
        family = [each_state if member == target else states[member] for member in members]
        with np.errstate(divide="ignore"):
            logs += np.log(_entries(node, family))
    largest = logs.max(axis=0)
    chances = np.exp(logs - np.where(largest > -np.inf, largest, 0))
    return np.asarray(chances / np.maximum(chances.sum(axis=0), 1)).T


def _entries(node: Node, family: list[Indices]) -> Array:
    if not node.noisy:
        return np.asarray(node.table[tuple(family)])
    *parents, own = np.broadcast_arrays(*family)
    rows = np.broadcast_to(node.rows(parents), (*own.shape, len(node.states)))
    return np.take_along_axis(rows, own[..., None], axis=-1)[..., 0]


class Effects(NamedTuple):
    """The log-likelihood and the counts are over the `possible` cases."""

    counts: Array
    log_likelihood: float
    possible: Mask


def expected_effects(network: Network, position: int, cases: Cases) -> Effects:
    """How often the leak and each cause of a noisy node are expected to have had each effect.

    No effect was more severe than the state seen, and at least one was as severe.
    """
    node = network.nodes[position]
    rows, size = parameters(node), len(node.states)
    at_most = np.cumsum(rows[:, ::-1], axis=1)[:, ::-1]
    firsts = np.cumsum([0, 1, *node.shape[:-1]])[:-1, None]
    parents = cases.states[list(network.parents[position])]
    active = firsts + np.vstack([np.zeros(len(cases), dtype=np.intp), parents])
    entries = active * size + cases.states[position]
    reach = _ratio(rows, at_most)
    with np.errstate(divide="ignore"):
        any_reach = -np.expm1(np.log1p(-reach).take(entries).sum(axis=0))
        logs = np.log(at_most).take(entries).sum(axis=0) + np.log(any_reach)
    possible = logs > -np.inf
    weights = cases.multiplicities * possible
    reached = np.minimum(_ratio(reach.take(entries), any_reach), 1)
    hits, misses = (
        totals(entries.ravel(), (share * weights).ravel(), rows.size).reshape(rows.shape)
        for share in (reached, 1 - reached)
    )
    hits[:, 1:] += rows[:, 1:] * np.cumsum(_ratio(misses[:, :-1], at_most[:, 1:]), axis=1)
    return Effects(hits, float(logs[possible] @ weights[possible]), possible)


def _ratio(above: Array, below: Array) -> Array:
    ratios = np.zeros(above.shape)
    np.divide(above, below, out=ratios, where=below > 1e-250)
    return ratios
