"""Adding, renaming, describing and removing nodes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType

import numpy as np

from bncore.editing.arrows import without_parent
from bncore.editing.carrying import check_size, children, new_name, rebuilt
from bncore.errors import Error
from bncore.formats.problems import one_line, paragraphs
from bncore.network import Network
from bncore.node import YES_NO, Node


def empty_network(name: str = "") -> Network:
    return Network((), one_line(name))


def describe_network(
    network: Network, name: str | None = None, about: str | None = None
) -> Network:
    return replace(
        network,
        name=network.name if name is None else one_line(name),
        about=network.about if about is None else paragraphs(about),
    )


def add_node(
    network: Network, name: str, states: Sequence[str] = YES_NO, parents: Sequence[str] = ()
) -> Network:
    """A new last node, whose states are equally likely in every row."""
    name = new_name(name, network.index, "a node")
    if not states:
        raise Error(f"{name} needs at least one state")
    sources = [network.find(parent) for parent in parents]
    shape = (*(len(source.states) for source in sources), len(states))
    check_size(name, shape)
    own = tuple(state.strip() for state in states)
    names = tuple(source.name for source in sources)
    return network.with_node(Node(name, own, names, np.full(shape, 1 / len(own))))


def rename_node(network: Network, node: str, name: str) -> Network:
    old = network.find(node)
    if name.strip() == old.name:
        return network
    name = new_name(name, network.index, "a node")
    changed: dict[str, Node | None] = {old.name: replace(old, name=name)}
    for child in children(network, old):
        parents = tuple(name if parent == old.name else parent for parent in child.parents)
        changed[child.name] = replace(child, parents=parents)
    return rebuilt(
        network,
        changed,
        lambda found: found._replace(node=name) if found.node == old.name else found,
    )


def remove_node(network: Network, node: str) -> Network:
    """Its arrows go as in `remove_arrow`, and findings on it are dropped."""
    old = network.find(node)
    changed: dict[str, Node | None] = {old.name: None}
    for child in children(network, old):
        changed[child.name] = without_parent(child, old.name)
    return rebuilt(network, changed, lambda found: None if found.node == old.name else found)


def describe_node(
    network: Network,
    node: str,
    *,
    label: str | None = None,
    about: str | None = None,
    cost: float | EllipsisType | None = ...,
    observable: bool | None = None,
) -> Network:
    """Change what is passed, and leave the rest. `cost=None` takes the cost away."""
    old = network.find(node)
    if cost is not ... and cost is not None and not 0 <= cost < math.inf:
        raise Error("a cost must be 0 or more")
    return network.with_node(
        replace(
            old,
            label=old.label if label is None else one_line(label),
            about=old.about if about is None else paragraphs(about),
            cost=old.cost if cost is ... else cost,
            observable=old.observable if observable is None else observable,
        )
    )
