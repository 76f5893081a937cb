"""A node's table, plain or noisy, made ready for drawing and weighing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bncore.node import Array, Indices, Node, NoisyMax
from bncore.sampling.draws import SCALE, States, TableDraw, log, row_index, state_type, uniforms

_GROUP_ROWS = 255


class Causes(NamedTuple):
    """Some parents of a noisy node, and their joint hazards: an axis of levels, then one each.

    The hazard of a level is -ln P(a milder state | this state or a milder one). Hazards add up
    over causes, so the full table is never needed, and tiny chances lose no digits.
    """

    parents: tuple[int, ...]
    hazards: Array


def cause_groups(noisy: NoisyMax, parents: Sequence[int], most_rows: int) -> Iterator[Causes]:
    """All the causes, in groups with small tables. The first group has the leak."""
    rows = np.concatenate([noisy.leak[None], *noisy.effects]).T
    milder = np.add.accumulate(rows[:0:-1])[::-1]
    with np.errstate(divide="ignore", over="ignore"):
        hazards = np.log1p(rows[:-1] / np.where(rows[:-1] > 0, milder, 1))
    group: list[int] = []
    sizes: list[int] = []
    joint, start = hazards[:, :1], 1
    for parent, effect in zip(parents, noisy.effects, strict=True):
        size = len(effect)
        if group and joint.shape[1] * size > most_rows:
            yield Causes(tuple(group), joint.reshape(len(joint), *sizes))
            group, sizes, joint = [], [], np.zeros((len(joint), 1))
        own = hazards[:, None, start : start + size]
        joint = (joint[:, :, None] + own).reshape(len(joint), joint.shape[1] * size)
        group.append(parent)
        sizes.append(size)
        start += size
    yield Causes(tuple(group), joint.reshape(len(joint), *sizes))


def log_chances(hazards: Array) -> Array:
    """The log of each state's chance, along the first axis."""
    logs = np.zeros((len(hazards) + 1, *hazards.shape[1:]))
    logs[:-1] = log(-np.expm1(-hazards))
    logs[1:] -= np.add.accumulate(hazards)
    return logs


class PlainTable:
    def __init__(self, table: Array, parents: Sequence[int]) -> None:
        self._parents = parents
        self._table = table
        self._logs: dict[int, Array] = {}

    @cached_property
    def _draw(self) -> TableDraw:
        table = self._table
        return TableDraw(self._parents, table.transpose(-1, *range(table.ndim - 1)))

    def draw(self, states: States, count: int, rng: np.random.Generator) -> Indices:
        return self._draw.draw(states, count, rng)

    def log_chance(self, states: States, state: int) -> Array:
        if state not in self._logs:
            self._logs[state] = log(self._table[..., state].ravel())
        rows = row_index(states, self._parents, self._table.shape[:-1])
        return self._logs[state].take(rows, mode="wrap")

    def highest_chance(self, state: int) -> float:
        return float(self._table[..., state].max())


class NoisyTable:
    def __init__(self, noisy: NoisyMax, parents: Sequence[int]) -> None:
        self._groups = list(cause_groups(noisy, parents, _GROUP_ROWS))

    def _hazards(self, states: States) -> Array:
        total = np.zeros((1, 1))
        for parents, hazards in self._groups:
            rows = row_index(states, parents, hazards.shape[1:])
            total = total + hazards.reshape(len(hazards), -1).take(rows, axis=1, mode="wrap")
        return total

    def draw(self, states: States, count: int, rng: np.random.Generator) -> Indices:
        hazards = self._hazards(states)
        for level in range(1, len(hazards)):
            hazards[level] += hazards[level - 1]
        milder = uniforms(rng, count) < np.exp(-hazards) * SCALE
        drawn: Indices = np.add.reduce(milder, dtype=state_type(len(hazards) + 1))
        return drawn

    def log_chance(self, states: States, state: int) -> Array:
        hazards = self._hazards(states)
        passed: Array = -hazards[:state].sum(axis=0)
        return passed if state == len(hazards) else passed + log(-np.expm1(-hazards[state]))

    def highest_chance(self, state: int) -> float:
        return 1.0


def prepare(node: Node, parents: Sequence[int]) -> PlainTable | NoisyTable:
    if node.noisy is None:
        return PlainTable(node.table, parents)
    if len(node.states) == 1:
        return PlainTable(np.ones(1), ())
    return NoisyTable(node.noisy, parents)
