"""Nodes and tables as a file states them, before anything is checked."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bncore.node import Array

# Numbers as written: in state order, by state, or alone as the chance of yes.
Cells = Sequence[str] | Mapping[str, str] | str


class Row(NamedTuple):
    """`key` has a state of each parent, or None for any. `cells` is None if already reported."""

    key: Sequence[str | None]
    cells: Cells | None
    line: int


class Flat(NamedTuple):
    """Every number end to end, the last parent fastest. `locate` gives the line of an entry."""

    values: Array
    line: int
    child_slowest: bool = False
    locate: Callable[[int], int] | None = None


class Keyed(NamedTuple):
    """Rows in any order. `otherwise` fills in those that are not listed."""

    rows: Sequence[Row]
    line: int
    otherwise: Row | Flat | None = None


class Listed(NamedTuple):
    """Every row, the last parent fastest. Their keys are not read."""

    rows: Sequence[Row]
    line: int


class Certain(NamedTuple):
    """The one state that each row makes certain, the last parent fastest."""

    states: Sequence[str]
    line: int


class Noisy(NamedTuple):
    """Each cause has the key (parent, state). A missing leak never fires."""

    causes: Sequence[Row]
    line: int
    leak: Row | None = None


Table = Flat | Keyed | Listed | Certain | Noisy


@dataclass
class Draft:
    """A node. With no `table`, or no `states`, its reader has already reported why."""

    name: str
    line: int
    states: Sequence[str] | None = None
    parents: Sequence[str] = ()
    table: Table | None = None
    label: str = ""
    about: str = ""
    cost: float | None = None
    observable: bool = True
    bins: Sequence[float] = ()
    states_line: int | None = None
    parents_line: int | None = None
