"""Changing the numbers of one row."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bncore.errors import Error
from bncore.network import Network
from bncore.node import Array, Node, NoisyMax
from bncore.ratios import small_ratio
from bncore.text import count, listing

# Which row is meant: a state of each parent. In a noisy node, one cause, or none for the leak.
Given = Mapping[str, str]

_MOST_TIDIED = 20_000


def as_typed(value: float) -> Fraction:
    """The number that a person means by this float: 1/10 for 0.1, and 1/3 for 0.333..."""
    ratio = small_ratio(float(value), 10**6)
    return Fraction(*ratio) if ratio else Fraction(repr(float(value)))


def tidy(rows: Array) -> Array:
    """Clear away the last digit's noise, as in 0.30000000000000004."""
    if rows.size > _MOST_TIDIED:
        return rows
    short = np.array([float(f"{value:.10g}") for value in rows.flat]).reshape(rows.shape)
    return np.where(np.abs(short - rows) <= 1e-14 * rows, short, rows)


def covary(row: Array, position: int, value: float) -> Array:
    """The row with one entry set. The others keep their proportions, or share alike if all 0."""
    if not 0 <= value <= 1:
        raise Error(f"a chance lies between 0 and 1, and {value:g} does not")
    if len(row) == 1 and value != 1:
        raise Error("the only state of a node has the chance 1")
    if value == row[position]:
        return row
    others = [as_typed(chance) for chance in np.delete(row, position)]
    shares = others if any(others) else [Fraction(1)] * len(others)
    scale = (1 - as_typed(value)) / sum(shares)
    return np.insert([float(share * scale) for share in shares], position, value + 0.0)


def get_row(network: Network, node: str, given: Given) -> Array:
    found = network.find(node)
    rows, index = _locate(network, found, given)
    return np.asarray(rows[index])


def set_cell(network: Network, node: str, given: Given, state: str, value: float) -> Network:
    """Set P(node = state | given). The rest of the row follows in proportion."""
    found = network.find(node)
    position = found.states.index(found.find_state(state))
    return _with_row(network, found, given, covary(get_row(network, node, given), position, value))


def set_row(network: Network, node: str, given: Given, chances: Sequence[float]) -> Network:
    """Set a whole row, in state order. It must sum to 1."""
    found = network.find(node)
    if len(chances) != len(found.states):
        needed = count(len(found.states), "number")
        raise Error(f"a row of {found.name} needs {needed}: {listing(found.states)}")
    if not all(0 <= chance <= 1 for chance in chances):
        raise Error("a chance lies between 0 and 1")
    total = math.fsum(chances)
    if abs(total - 1) > 1e-6:
        raise Error(f"the chances sum to {total:.9g}, not 1")
    row = np.array(chances, float) / (total if abs(total - 1) > 1e-14 else 1)
    return _with_row(network, found, given, row + 0.0)


def _locate(network: Network, node: Node, given: Given) -> tuple[Array, tuple[int, ...]]:
    """The array that holds the row, and the row's index in it."""
    states = {}
    for name, state in given.items():
        parent = network.find(name)
        if parent.name not in node.parents:
            raise Error(f"{parent.name} is not a parent of {node.name}")
        states[parent.name] = parent.states.index(parent.find_state(state))
    if not isinstance(node.cpt, NoisyMax):
        if missing := [parent for parent in node.parents if parent not in states]:
            raise Error(f"a row of {node.name} needs a state of {listing(missing)}")
        return node.cpt, tuple(states[parent] for parent in node.parents)
    if not states:
        return node.cpt.leak, ()
    if len(states) > 1:
        raise Error(f"{node.name} is noisy: name one cause, or none for the leak")
    ((cause, position),) = states.items()
    return node.cpt.effects[node.parents.index(cause)], (position,)


def _with_row(network: Network, node: Node, given: Given, row: Array) -> Network:
    rows, index = _locate(network, node, given)
    if np.array_equal(rows[index], row):
        return network
    edited = rows.copy()
    edited[index] = row
    edited.flags.writeable = False
    if not isinstance(node.cpt, NoisyMax):
        return network.with_node(replace(node, cpt=edited))
    if not given:
        return network.with_node(replace(node, cpt=NoisyMax(edited, node.cpt.effects)))
    # Causes may share one array, so the place is found by name.
    axis = node.parents.index(network.find(next(iter(given))).name)
    effects = (*node.cpt.effects[:axis], edited, *node.cpt.effects[axis + 1 :])
    return network.with_node(replace(node, cpt=NoisyMax(node.cpt.leak, effects)))
