"""Adding and removing arrows."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import numpy as np

from bncore.editing.carrying import check_size
from bncore.editing.cells import tidy
from bncore.errors import Error
from bncore.network import Network
from bncore.node import Array, Node, NoisyMax


def no_effect(causes: int, states: int) -> Array:
    """Rows of a noisy node that have all of their chance on "off"."""
    return np.tile(np.arange(states) == states - 1, (causes, 1)).astype(float)


def add_arrow(network: Network, parent: str, child: str) -> Network:
    """The new parent starts with no effect, so no posterior moves until its rows are edited."""
    source, node = network.find(parent), network.find(child)
    if source.name in node.parents:
        raise Error(f"there is already an arrow {source.name} -> {node.name}")
    if path := _path(network, node.name, source.name):
        raise Error(f"the arrow would close a cycle: {' -> '.join([source.name, *path])}")
    cpt: Array | NoisyMax
    if isinstance(node.cpt, NoisyMax):
        effect = no_effect(len(source.states), len(node.states))
        cpt = NoisyMax(node.cpt.leak, (*node.cpt.effects, effect))
    else:
        check_size(node.name, (len(source.states), *node.shape))
        cpt = np.repeat(node.cpt[..., None, :], len(source.states), axis=-2)
    return network.with_node(replace(node, parents=(*node.parents, source.name), cpt=cpt))


def remove_arrow(network: Network, parent: str, child: str) -> Network:
    """Rows that differed only in this parent are averaged. A noisy node loses its causes."""
    source, node = network.find(parent), network.find(child)
    if source.name not in node.parents:
        raise Error(f"there is no arrow {source.name} -> {node.name}")
    return network.with_node(without_parent(node, source.name))


def without_parent(node: Node, parent: str) -> Node:
    axis = node.parents.index(parent)
    parents = node.parents[:axis] + node.parents[axis + 1 :]
    if isinstance(node.cpt, NoisyMax):
        effects = node.cpt.effects[:axis] + node.cpt.effects[axis + 1 :]
        return replace(node, parents=parents, cpt=NoisyMax(node.cpt.leak, effects))
    low, high = node.cpt.min(axis), node.cpt.max(axis)
    return replace(node, parents=parents, cpt=np.where(low == high, low, tidy(node.cpt.mean(axis))))


def _path(network: Network, start: str, end: str) -> list[str]:
    """A shortest way along the arrows, or an empty list."""
    first, last = network.index[start], network.index[end]
    toward = {last: last}
    frontier = deque([last])
    while frontier and first not in toward:
        child = frontier.popleft()
        for parent in network.parents[child]:
            if parent not in toward:
                toward[parent] = child
                frontier.append(parent)
    if first not in toward:
        return []
    path = [first]
    while path[-1] != last:
        path.append(toward[path[-1]])
    return [network.names[position] for position in path]
