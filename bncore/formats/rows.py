"""Checking one node's rows: their numbers, in any form, and their sums."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from bncore.formats import sums
from bncore.formats.drafts import Row
from bncore.formats.numbers import plain_numbers
from bncore.formats.problems import Problems, shortened
from bncore.formats.sums import Sums
from bncore.node import YES_NO, Array
from bncore.progress import checkpoint
from bncore.text import count, listing, parse_number

# Each state's position.
States = Mapping[str, int]

_ROWS_AT_ONCE = 4096


class Rescaled(NamedTuple):
    """How many of a node's rows were visibly off 1, and the sum that was furthest."""

    node: str
    rows: int
    total: float


class RowChecker:
    """Rows with a fault are reported and stand in as uniform, so that the rest get checked too."""

    def __init__(self, problems: Problems, rule: Sums, node: str, states: States) -> None:
        self.problems = problems
        self.rule = rule
        self.node = node
        self.states = states
        self.size = len(states)
        self.rescaled: list[Rescaled] = []

    def _problem(self, row: str, message: str, line: int, hint: str = "") -> None:
        place = ", ".join(filter(None, (shortened(self.node), row)))
        self.problems.problem(f"{place}: {message}", line, hint)

    def _rows(self, rows: Sequence[Row], name_at: Callable[[int], str]) -> Array:
        values = np.empty((len(rows), self.size))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            checkpoint()
            cells = [row.cells for row in rows[start : start + _ROWS_AT_ONCE]]
            lists = cast(list[list[str]], cells)
            plain = set(map(type, cells)) <= {list, tuple} and set(map(len, lists)) == {self.size}
            numbers = plain_numbers(list(chain.from_iterable(lists))) if plain else None
            if numbers is not None:
                values[start : start + len(cells)] = numbers.reshape(-1, self.size)
                continue
            for position in range(start, start + len(cells)):
                values[position] = self._row(rows[position], position, name_at) or 1 / self.size
        return self._normalised(values, rows.__getitem__, name_at)

    def _row(self, row: Row, position: int, name_at: Callable[[int], str]) -> list[float] | None:
        """The numbers of a row in any of its forms."""

        def problem(message: str, hint: str = "") -> None:
            self._problem(name_at(position), message, row.line, hint)

        cells = row.cells
        if cells is None:
            return None
        numbers = []
        for cell in _written(row):
            if (number := parse_number(cell)) is None:
                problem(f"{shortened(cell)!r} is not a number", _number_hint(cell))
                return None
            numbers.append(number)
        if isinstance(cells, str):
            if self.states.keys() != set(YES_NO):
                problem("a lone number needs the states yes and no", self._list_hint(cells))
            elif not 0 <= numbers[0] <= 1:
                problem(f"{cells} is not between 0 and 1", _percent_hint(numbers[0]))
            else:
                return [numbers[0] if state == "yes" else 1 - numbers[0] for state in self.states]
        elif isinstance(cells, Mapping):
            unknown = [state for state in cells if state not in self.states]
            if not unknown:
                by_state = dict(zip(cells, numbers, strict=True))
                return [by_state.get(state, 0.0) for state in self.states]
            for state in unknown:
                hint = self.problems.suggest(state, self.states)
                problem(f"there is no state {shortened(state)!r}", hint)
        elif len(numbers) == self.size:
            return numbers
        else:
            problem(
                f"{count(len(numbers), 'number')} for {count(self.size, 'state')}",
                self._list_hint(",".join(cells)),
            )
        return None

    def _list_hint(self, written: str) -> str:
        if written.split(",")[::2] == ["0"] * self.size:
            return "write decimals with a point, not a comma"
        return f"give a number for each of {listing(self.states)}"

    def _normalised(
        self, values: Array, row_at: Callable[[int], Row], name_at: Callable[[int], str]
    ) -> Array:
        """Rescale in place the rows that the rule allows, and report the others."""
        with np.errstate(over="ignore", invalid="ignore"):
            totals = values @ np.ones(self.size)
        gaps = np.abs(totals - 1)
        # As integers, the floats that are negative or -0.0 are below zero.
        if not len(values) or (gaps.max() <= sums.EXACT and values.view(np.int64).min() >= 0):
            return values
        values += 0.0  # no negative zeros
        if self.rule is not Sums.TYPED:
            # A program that takes the rest of a row from 1 can end a hair below zero.
            values[(values < 0) & (values >= -sums.EXACT)] = 0
        widest = {Sums.TYPED: sums.NEGLIGIBLE, Sums.EXPORTED: sums.WIDEST_GAP}.get(self.rule, 1e308)
        suspects = (values < 0).any(axis=1) | ~(gaps <= widest) | (totals == 0)
        for position in np.flatnonzero(suspects).tolist():
            row = row_at(position)
            if fault := self._fault(row, values[position], float(totals[position])):
                hint = _percent_hint(totals[position]) if self.rule is Sums.TYPED else ""
                self._problem(name_at(position), fault, row.line, hint)
                values[position], totals[position], gaps[position] = 1 / self.size, 1, 0
        if self.rule is not Sums.TYPED and (off := np.count_nonzero(gaps > sums.WORTH_A_NOTE)):
            self.rescaled.append(Rescaled(self.node, int(off), float(totals[gaps.argmax()])))
        values /= np.where(gaps > sums.EXACT, totals, 1)[:, None]
        return values

    def _fault(self, row: Row, values: Array, total: float) -> str:
        if values.min() < 0:
            return f"the chance {values.min():g} is negative"
        close = self.rule is Sums.TYPED and abs(total - 1) <= sums.WIDEST_GAP
        if close and sums.rounding_explains(_written(row), total):
            return ""
        return f"the chances sum to {total:.9g}, not 1"


def _written(row: Row) -> Sequence[str]:
    if isinstance(row.cells, Mapping):
        return list(row.cells.values())
    return [row.cells] if isinstance(row.cells, str) else row.cells or []


def _number_hint(cell: str) -> str:
    if parse_number(cell.replace(",", ".", 1)) is not None:
        return f"write decimals with a point, not a comma: {cell.replace(',', '.')}"
    words = cell.replace(",", " ").split()
    if 1 < len(words) < 20 and all(parse_number(word) is not None for word in words):
        return f"a list needs brackets and commas: [{', '.join(words)}]"
    return "write a number as 0.05, 5e-2, 5% or 1/20"


def _percent_hint(value: float) -> str:
    return "a percentage needs its % sign" if 2 <= value <= 101 else ""
