"""A node and its table, plain or noisy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bncore import limits
from bncore.errors import Error, LimitExceeded
from bncore.text import CONTROL_CHARACTERS, match_name, suggest

Array = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]

YES_NO = ("yes", "no")


def _checked_rows(values: ArrayLike, owner: str) -> Array:
    """A read-only copy whose last axis holds distributions."""
    try:
        rows = np.atleast_1d(np.asarray(values, dtype=np.float64))
    except (TypeError, ValueError):
        raise Error(f"{owner}: a table is an array of numbers") from None
    if rows.flags.writeable or not rows.flags.c_contiguous:
        rows = rows.copy()
        rows.flags.writeable = False
    sums = rows.reshape(-1, rows.shape[-1]) @ np.ones(rows.shape[-1]) if rows.size else None
    if sums is None or not (rows.min() >= 0 and np.abs(sums - 1).max() <= 1e-9):
        raise Error(f"{owner}: each row must hold chances that sum to 1")
    return rows


@dataclass(frozen=True, eq=False)
class NoisyMax:
    """Independent causes, of which the most severe effect wins. Noisy-OR is the yes/no case.

    States run from most severe to "off". `effects[i][s]` is what parent i alone does in its
    state s, without the leak; a state that is no cause has all of its row on "off".
    """

    leak: Array
    effects: tuple[Array, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "leak", _checked_rows(self.leak, "the leak"))
        effects = tuple(_checked_rows(effect, "a cause") for effect in self.effects)
        object.__setattr__(self, "effects", effects)
        if any(effect.shape[1:] != self.leak.shape for effect in effects):
            raise Error("a cause needs one chance for each state, as the leak has")

    @property
    def causes(self) -> list[tuple[int, int]]:
        """(parent position, parent state) of each row that has an effect."""
        return [
            (position, int(state))
            for position, effect in enumerate(self.effects)
            for state in np.flatnonzero(effect[:, :-1].any(axis=1))
        ]

    def rows(self, parent_states: Sequence[Indices | int]) -> Array:
        """Combine the effects by sums of products alone, so that tiny chances stay exact."""
        rows = self.leak
        for effect, states in zip(self.effects, parent_states, strict=True):
            own = effect[states]
            rows = rows * (own + _milder(own)) + _milder(rows) * own
        return rows


def _milder(rows: Array) -> Array:
    """For each state, the total chance of the states after it."""
    tails = np.zeros_like(rows)
    tails[..., :-1] = np.cumsum(rows[..., :0:-1], axis=-1)[..., ::-1]
    return tails


@dataclass(frozen=True, eq=False)
class Node:
    """An immutable node. A plain `cpt` has an axis for each parent, then one for the node.

    `bins` holds the inner edges that map a numeric column to the states: state i takes
    `bins[i - 1] <= x < bins[i]`.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpt: Array | NoisyMax
    label: str = ""
    about: str = ""
    cost: float | None = None
    observable: bool = True
    bins: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", tuple(self.states))
        object.__setattr__(self, "parents", tuple(self.parents))
        for name in (self.name, *self.states):
            if not name or CONTROL_CHARACTERS.search(name):
                raise Error(f"{name!r} cannot be a name: it is empty or holds a control character")
        for kind, names in (("state", self.states), ("parent", self.parents)):
            if len(set(names)) < len(names):
                raise Error(f"{self.name} has the same {kind} twice")
        if not isinstance(self.cpt, NoisyMax):
            object.__setattr__(self, "cpt", _checked_rows(self.cpt, self.name))
        if len(self.shape) != len(self.parents) + 1 or self.shape[-1] != len(self.states):
            raise Error(f"{self.name}: the table needs an axis for each parent, then its states")

    @property
    def noisy(self) -> NoisyMax | None:
        return self.cpt if isinstance(self.cpt, NoisyMax) else None

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The shape of the full table, which a noisy node need never build."""
        if isinstance(self.cpt, NoisyMax):
            return (*(len(effect) for effect in self.cpt.effects), len(self.cpt.leak))
        return self.cpt.shape

    @cached_property
    def row_count(self) -> int:
        return math.prod(self.shape[:-1])

    @property
    def parameters(self) -> int:
        """How many free numbers define the node."""
        rows = len(self.cpt.causes) + 1 if isinstance(self.cpt, NoisyMax) else self.row_count
        return rows * (len(self.states) - 1)

    @cached_property
    def table(self) -> Array:
        """The full table. A noisy node is expanded, within the limit on entries."""
        if not isinstance(self.cpt, NoisyMax):
            return self.cpt
        if math.prod(self.shape) > limits.TABLE_ENTRIES:
            raise LimitExceeded(
                f"the full table of {self.name} would pass the limit of "
                f"{limits.TABLE_ENTRIES:,} entries"
            )
        return _checked_rows(self.cpt.rows(np.indices(self.shape[:-1], sparse=True)), self.name)

    def rows(self, parent_states: Sequence[Indices | int]) -> Array:
        """The rows for these states of the parents, without expanding a noisy node."""
        if isinstance(self.cpt, NoisyMax):
            return self.cpt.rows(parent_states)
        return np.asarray(self.cpt[tuple(parent_states)])

    def row_states(self, row: int) -> tuple[int, ...]:
        """The parents' states in this row of the table, where the last parent runs fastest."""
        states = []
        for size in reversed(self.shape[:-1]):
            row, state = divmod(row, size)
            states.append(state)
        return tuple(reversed(states))

    def find_state(self, typed: str) -> str:
        """The state that the user means, in any letter case where that is unambiguous."""
        state = match_name(typed, self.states)
        if state is None:
            raise Error(f"{self.name} has no state {typed!r}; {suggest(typed, self.states)}")
        return state
