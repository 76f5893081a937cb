"""One Gibbs sweep over many chains. Units that share no factor are redrawn together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.sampling.blocking import Unit
from bncore.sampling.draws import draw_from, exponentiate
from bncore.sampling.factors import Factor

_STEP_ENTRIES = 4096


class _Term(NamedTuple):
    """One factor as a unit sees it: where each move lies, and the strides of the other rows."""

    places: Indices
    others: list[tuple[int, int]]


class _Step:
    """Redraws some units, each from its chances given its Markov blanket."""

    def __init__(self, units: Sequence[tuple[Unit, list[_Term]]], rows: Mapping[int, int]) -> None:
        terms = [term for _, own in units for term in own]
        width = max(unit.moves.shape[1] for unit, _ in units)
        self._starts = np.cumsum([0, *(len(own) for _, own in units[:-1])])
        self._places = np.zeros((width, len(terms), 1), np.intp)
        depth = max(len(term.others) for term in terms)
        links = np.zeros((2, depth, len(terms)), np.intp)
        for column, (places, others) in enumerate(terms):
            self._places[: len(places), column, 0] = places
            for level, (row, stride) in enumerate(others):
                links[0, level, column], links[1, level, column] = row, stride
        self._others, self._strides = links[0], links[1, :, :, None]
        self._padding = np.zeros((width, len(units), 1))
        self._rows = np.array([rows[name] for unit, _ in units for name in unit.variables])
        self._owners = np.repeat(range(len(units)), [len(unit.variables) for unit, _ in units])
        self._moves = np.zeros((len(self._rows), width), np.intp)
        for column, (unit, _) in enumerate(units):
            self._padding[unit.moves.shape[1] :, column] = -np.inf
            self._moves[self._owners == column, : unit.moves.shape[1]] = unit.moves
        self._move_rows = np.arange(len(self._rows))[:, None] * width

    def run(self, values: Indices, logs: Array, rng: np.random.Generator) -> None:
        base = np.add.reduce(values.take(self._others, axis=0) * self._strides)
        terms = logs.take(self._places + base, mode="wrap")
        scores = np.add.reduceat(terms, self._starts, axis=1) + self._padding
        chosen = draw_from(exponentiate(scores)[0], rng)
        values[self._rows] = self._moves.take(self._move_rows + chosen.take(self._owners, axis=0))


class Sweep:
    """`rows` says which row of the chains' values each variable has."""

    def __init__(self, factors: Sequence[Factor], units: Sequence[Unit]) -> None:
        names = (name for unit in units for name in unit.variables)
        self.rows = {name: row for row, name in enumerate(names)}
        self._logs = np.concatenate([[], *(factor.logs.ravel() for factor in factors)])
        owner = {name: number for number, unit in enumerate(units) for name in unit.variables}
        terms: list[list[_Term]] = [[] for _ in units]
        neighbours: list[set[int]] = [set() for _ in units]
        start = 0
        for factor in factors:
            checkpoint()
            touched = {owner[name] for name in factor.scope}
            for number in touched:
                terms[number].append(self._term(factor, start, units[number]))
                neighbours[number] |= touched
            start += factor.logs.size
        self._steps = []
        for group in _groups(units, terms, neighbours):
            checkpoint()
            self._steps.append(_Step([(units[n], terms[n]) for n in group], self.rows))

    def _term(self, factor: Factor, start: int, unit: Unit) -> _Term:
        places = np.full(unit.moves.shape[1], start)
        others = []
        for axis, name in enumerate(factor.scope):
            stride = math.prod(factor.logs.shape[axis + 1 :])
            member = self.rows[name] - self.rows[unit.variables[0]]
            if 0 <= member < len(unit.variables):
                places += unit.moves[member] * stride
            else:
                others.append((self.rows[name], stride))
        return _Term(places, others)

    def run(self, values: Indices, rng: np.random.Generator) -> None:
        for step in self._steps:
            checkpoint()
            step.run(values, self._logs, rng)


def _groups(
    units: Sequence[Unit], terms: Sequence[list[_Term]], neighbours: Sequence[set[int]]
) -> list[list[int]]:
    """Colour the units so that neighbours differ; then group those of a colour and a like size."""
    colours: dict[int, int] = {}
    groups: list[list[int]] = []
    filling: dict[tuple[int, int], tuple[list[int], int]] = {}
    for number in sorted(range(len(units)), key=lambda number: -len(neighbours[number])):
        taken = {colours.get(other) for other in neighbours[number]}
        colours[number] = next(colour for colour in itertools.count() if colour not in taken)
        moves = units[number].moves.shape[1]
        key = colours[number], max(2, (moves - 1).bit_length())
        group, entries = filling.get(key, ([], _STEP_ENTRIES))
        if entries >= _STEP_ENTRIES:
            group, entries = [], 0
            groups.append(group)
        group.append(number)
        filling[key] = group, entries + moves * len(terms[number])
    return groups
