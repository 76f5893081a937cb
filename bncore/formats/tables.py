"""Checking one node's table against its states and its parents'."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bncore.formats import sums
from bncore.formats.drafts import Certain, Draft, Flat, Keyed, Listed, Noisy, Row, Table
from bncore.formats.numbers import plain_numbers
from bncore.formats.problems import Problems, shortened
from bncore.formats.sums import Sums
from bncore.node import YES_NO, Array, NoisyMax
from bncore.progress import checkpoint
from bncore.text import count, listing, parse_number

# Each state's position.
States = Mapping[str, int]
Mask = NDArray[np.bool_]

_ROWS_AT_ONCE = 4096


class Rescaled(NamedTuple):
    """How many of a node's rows were visibly off 1, and the sum that was furthest."""

    node: str
    rows: int
    total: float


class TableChecker:
    """Rows with a fault are reported and stand in as uniform, so that the rest get checked too."""

    def __init__(
        self, problems: Problems, rule: Sums, draft: Draft, states: States, parents: list[States]
    ) -> None:
        self.problems = problems
        self.rule = rule
        self.draft = draft
        self.states = states
        self.parents = parents
        self.size = len(states)
        self.sizes = tuple(map(len, parents))
        self.rescaled: list[Rescaled] = []

    def checked(self, table: Table) -> Array | NoisyMax | None:
        if isinstance(table, Noisy):
            return self._noisy(table)
        if isinstance(table, Keyed):
            rows = self._keyed(table)
        elif isinstance(table, Listed):
            rows = self._listed(table)
        elif isinstance(table, Certain):
            rows = self._certain(table)
        else:
            rows = self._flat(table)
        if rows is None:
            return None
        rows.flags.writeable = False
        return rows.reshape(*self.sizes, self.size)

    def _problem(self, row: str, message: str, line: int, hint: str = "") -> None:
        place = ", ".join(filter(None, (shortened(self.draft.name), row)))
        self.problems.problem(f"{place}: {message}", line, hint)

    def _key_at(self, position: int) -> list[str]:
        key = []
        for states in reversed(self.parents):
            position, state = divmod(position, len(states))
            key.append(next(islice(states, state, None)))
        return key[::-1]

    def _name_at(self, position: int) -> str:
        return _row_name(self._key_at(position))

    def _has_every_row(self, found: int, line: int) -> bool:
        needed = math.prod(self.sizes)
        if found != needed:
            self._problem("", f"the table has {count(found, 'row')}, and needs {needed:,}", line)
        return found == needed

    def _flat(self, table: Flat) -> Array | None:
        height = math.prod(self.sizes)
        if len(table.values) != height * self.size:
            found = count(len(table.values), "number")
            needed = f"{height * self.size:,} ({count(height, 'row')} of {self.size:,})"
            self._problem("", f"the table has {found}, and needs {needed}", table.line)
            return None
        if table.child_slowest:
            values, step = table.values.reshape(self.size, height).T.copy(), 1
        else:
            values, step = table.values.reshape(height, self.size), self.size

        def row_at(position: int) -> Row:
            return Row((), None, table.locate(position * step) if table.locate else table.line)

        return self._normalised(values, row_at, self._name_at)

    def _listed(self, table: Listed) -> Array | None:
        if not self._has_every_row(len(table.rows), table.line):
            return None
        return self._rows(table.rows, self._name_at)

    def _certain(self, table: Certain) -> Array | None:
        if not self._has_every_row(len(table.states), table.line):
            return None
        for state in dict.fromkeys(table.states):
            if state not in self.states:
                self._unknown_state("", self.draft.name, state, self.states, table.line)
        values = np.zeros((len(table.states), self.size))
        values[np.arange(len(values)), [self.states.get(state, 0) for state in table.states]] = 1
        return values

    def _keyed(self, table: Keyed) -> Array | None:
        rows = table.rows
        values = self._rows(rows, lambda position: _row_name(rows[position].key))
        positions = self._positions(rows)
        filled = np.zeros(math.prod(self.sizes), bool)
        if isinstance(table.otherwise, Flat):
            whole = self._flat(table.otherwise)
        elif table.otherwise:
            default = self._rows([table.otherwise], lambda _: "the row for all others")
            whole = np.tile(default, (len(filled), 1))
        else:
            whole = np.empty((len(filled), self.size))
        if positions is not None:
            filled[positions] = True
        if whole is None:
            return None
        if positions is not None and np.count_nonzero(filled) == len(rows):
            whole[positions] = values
        elif not self._place_each(rows, values, whole, filled):
            return None
        if table.otherwise is None and not filled.all():
            self._missing_rows(filled, table.line)
            return None
        return whole

    def _positions(self, rows: Sequence[Row]) -> Sequence[int] | None:
        """Where each row belongs, if every key is plainly right."""
        keys = [row.key for row in rows]
        if set(map(len, keys)) != {len(self.parents)}:
            return None
        positions = np.zeros(len(keys), np.intp)
        for axis, states in enumerate(self.parents):
            checkpoint()
            try:
                column = [states[key[axis]] for key in keys]  # type: ignore[index]
            except KeyError:
                return None
            positions *= len(states)
            positions += column
        return cast(Sequence[int], positions)

    def _place_each(self, rows: Sequence[Row], values: Array, whole: Array, filled: Mask) -> bool:
        """Place the rows one at a time, those with "any state" first so that the others win."""
        first_lines: dict[tuple[int | None, ...], int] = {}
        table, marks = whole.reshape(*self.sizes, self.size), filled.reshape(self.sizes)
        sound = True
        for position in sorted(range(len(rows)), key=lambda at: None not in rows[at].key):
            checkpoint()
            row = rows[position]
            states = self._key_states(row)
            if states is None:
                sound = False
            elif states in first_lines:
                message = f"the row is repeated; it is first on line {first_lines[states]}"
                self._problem(_row_name(row.key), message, row.line)
            else:
                first_lines[states] = row.line
                where = tuple(slice(None) if state is None else state for state in states)
                table[where], marks[where] = values[position], True
        return sound

    def _key_states(self, row: Row) -> tuple[int | None, ...] | None:
        name = _row_name(row.key)
        if len(row.key) != len(self.parents):
            wanted = f"a state for each parent: {listing(self.draft.parents)}"
            message = f"the row needs {wanted}" if self.parents else "the node has no parents"
            self._problem(name, message, row.line)
            return None
        found = []
        for parent, states, state in zip(self.draft.parents, self.parents, row.key, strict=True):
            if state is None or state in states:
                found.append(None if state is None else states[state])
            else:
                self._unknown_state(name, parent, state, states, row.line)
        return tuple(found) if len(found) == len(row.key) else None

    def _unknown_state(self, row: str, node: str, state: str, states: States, line: int) -> None:
        message = f"{shortened(node)} has no state {shortened(state)!r}"
        self._problem(row, message, line, self.problems.suggest(state, states))

    def _missing_rows(self, filled: Mask, line: int) -> None:
        if not self.parents:
            self._problem("", "the table is empty", line)
            return
        missing = len(filled) - int(np.count_nonzero(filled))
        first = np.flatnonzero(~filled[: len(filled) - missing + 4])[:4]
        keys = [f"({', '.join(self._key_at(int(position)))})" for position in first]
        keys += [f"{missing - 4:,} more"] * (missing > 4)
        verdict = "missing row" if missing == 1 else "missing rows"
        self._problem("", f"{verdict} {listing(keys)}, for {listing(self.draft.parents)}", line)

    def _noisy(self, table: Noisy) -> NoisyMax:
        off = np.zeros(self.size)
        off[-1] = 1
        leak = self._rows([table.leak], lambda _: "the leak")[0] if table.leak else off
        names = ["cause {}={}".format(*row.key) for row in table.causes]
        values = self._rows(table.causes, names.__getitem__)
        axes = {parent: axis for axis, parent in enumerate(self.draft.parents)}
        effects = [np.tile(off, (size, 1)) for size in self.sizes]
        seen = set()
        for row, name, effect in zip(table.causes, names, values, strict=True):
            parent, state = cast(Sequence[str], row.key)
            if parent not in axes:
                self._problem(name, f"{parent} is not one of its parents", row.line)
            elif state not in self.parents[axes[parent]]:
                self._unknown_state(name, parent, state, self.parents[axes[parent]], row.line)
            elif (parent, state) in seen:
                self._problem(name, "the cause is repeated", row.line)
            else:
                effects[axes[parent]][self.parents[axes[parent]][state]] = effect
            seen.add((parent, state))
        return NoisyMax(leak, tuple(effects))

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
        if not len(values) or (gaps.max() <= sums.EXACT and not np.signbit(values).any()):
            return values
        values += 0.0  # no negative zeros
        widest = {Sums.TYPED: sums.NEGLIGIBLE, Sums.EXPORTED: sums.WIDEST_GAP}.get(self.rule, 1e308)
        suspects = (values < 0).any(axis=1) | ~(gaps <= widest) | (totals == 0)
        for position in np.flatnonzero(suspects).tolist():
            row = row_at(position)
            if fault := self._fault(row, values[position], float(totals[position])):
                self._problem(name_at(position), fault, row.line, _percent_hint(totals[position]))
                values[position], totals[position], gaps[position] = 1 / self.size, 1, 0
        if self.rule is not Sums.TYPED and (off := np.count_nonzero(gaps > sums.WORTH_A_NOTE)):
            self.rescaled.append(Rescaled(self.draft.name, int(off), float(totals[gaps.argmax()])))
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


def _row_name(key: Sequence[str | None]) -> str:
    return f"row ({shortened(', '.join(state or '*' for state in key), 200)})" if key else ""


def _number_hint(cell: str) -> str:
    if parse_number(cell.replace(",", ".", 1)) is not None:
        return f"write decimals with a point, not a comma: {cell.replace(',', '.')}"
    words = cell.replace(",", " ").split()
    if 1 < len(words) < 20 and all(parse_number(word) is not None for word in words):
        return f"a list needs brackets and commas: [{', '.join(words)}]"
    return "write a number as 0.05, 5e-2, 5% or 1/20"


def _percent_hint(value: float) -> str:
    return "a percentage needs its % sign" if 2 <= value <= 101 else ""
