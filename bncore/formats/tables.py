"""Checking one node's table against its states and its parents'."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice
from typing import cast

import numpy as np
from numpy.typing import NDArray

from bncore.formats.drafts import Certain, Draft, Flat, Keyed, Listed, Noisy, Row, Table
from bncore.formats.problems import Problems, shortened
from bncore.formats.rows import RowChecker, States
from bncore.formats.sums import Sums
from bncore.node import Array, NoisyMax
from bncore.progress import checkpoint
from bncore.text import count, listing

Mask = NDArray[np.bool_]


class TableChecker(RowChecker):
    def __init__(
        self, problems: Problems, rule: Sums, draft: Draft, states: States, parents: list[States]
    ) -> None:
        super().__init__(problems, rule, draft.name, states)
        self.draft = draft
        self.parents = parents
        self.sizes = tuple(map(len, parents))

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
        """Place the rows one at a time, and let a row refine an earlier one for "any state"."""
        first_lines: dict[tuple[int | None, ...], int] = {}
        table, marks = whole.reshape(*self.sizes, self.size), filled.reshape(self.sizes)
        sound = True
        for position, row in enumerate(rows):
            checkpoint()
            states = self._key_states(row)
            if states is None:
                sound = False
            elif states in first_lines:
                message = f"the row is repeated; it is first on line {first_lines[states]}"
                self._problem(_row_name(row.key), message, row.line)
            else:
                first_lines[states] = row.line
                where = tuple(slice(None) if state is None else state for state in states)
                if None in states and marks[where].any():
                    self._problem(_row_name(row.key), "it overlaps an earlier row", row.line)
                    return False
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


def _row_name(key: Sequence[str | None]) -> str:
    return f"row ({shortened(', '.join(state or '*' for state in key), 200)})" if key else ""
