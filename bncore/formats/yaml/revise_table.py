"""A plain node's edited table, as a revision of the one in its file."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from bncore.formats.yaml import writer as fresh
from bncore.formats.yaml.layout import Data, Entry, Group, Raw, aligned_map, flow_list, revision
from bncore.formats.yaml.matching import Changes
from bncore.formats.yaml.numbers import spell_rows
from bncore.formats.yaml.revise_rows import NodeChange
from bncore.formats.yaml.runs import Run
from bncore.formats.yaml.tables import root_row, row_key
from bncore.formats.yaml.tree import Items, Pairs, Value, is_blank, rows_of
from bncore.node import Indices
from bncore.progress import checkpoint

Mask = NDArray[np.bool_]

_ROWS_POLLED = 1000


def revised_table(change: NodeChange, fields: Mapping[str, Value]) -> Changes:
    """The changes to the node's `table` and `otherwise`."""
    table, otherwise = fields.get("table"), fields.get("otherwise")
    if isinstance(table, Items) and (run := table.run) and _same_layout(change):
        return {"table": _revised_run(change, table, run)}
    rows = _Rows(change, table)
    if not change.new.parents:
        first = rows.written[0][1] if 0 in rows.written else otherwise
        assert first is not None
        return {"table": rows.revised(first, 0), "otherwise": None}
    if isinstance(table, Items) and change.old.parents:
        return {"table": rows.listed(table)}
    changes: Changes = {}
    needed = np.ones(change.new.row_count, bool)
    if otherwise is not None:
        changes["otherwise"], needed = rows.otherwise(otherwise)
    if isinstance(table, Pairs) and change.old.parents:
        entries = rows.keyed([key for key, _ in table.entries], needed)
        changes["table"] = revision(table, entries) if entries or not table.entries else None
    elif entries := rows.keyed([], needed):
        changes["table"] = aligned_map(entries)
    return changes


def _same_layout(change: NodeChange) -> bool:
    """Whether each row and cell is where it was."""
    places = [change.axes, change.states, *change.parent_states]
    same_places = all(own == list(range(len(own))) for own in places)
    return same_places and change.old.shape == change.new.shape


def _revised_run(change: NodeChange, table: Items, run: Run) -> Group:
    """Only the rows that changed are unpacked."""
    old, new = (node.table.reshape(-1, run.width) for node in (change.old, change.new))
    changed = np.flatnonzero((old != new).any(axis=1)).tolist()
    written = rows_of(run, changed)
    entries = []
    for at, row in enumerate(changed):
        checkpoint()
        entries.append(Entry(None, change.row(written[at], old[row], new[row]), at))
    return Group(entries, is_map=False, flow=False, original=table, only=written)


def _written_rows(change: NodeChange, table: Value | None) -> dict[int, tuple[int, Value]]:
    """For each row of the old table that is written out: its place there, and its value."""
    if table is None or is_blank(table):
        return {}
    if not change.old.parents:
        return {0: (0, root_row(table))}
    if isinstance(table, Items):
        return dict(enumerate(enumerate(table.items)))
    assert isinstance(table, Pairs)
    positions = [{state: at for at, state in enumerate(own)} for own in change.old_parent_states]
    rows = {}
    for place, (key, value) in enumerate(table.entries):
        row = 0
        for own, state in zip(positions, row_key(key, len(positions)), strict=True):
            row = row * len(own) + own[state]
        rows[row] = place, value
    return rows


def _row_origins(change: NodeChange) -> Indices:
    """For each new row, the old row that it comes from. Negative for a parent's new state."""
    origin = np.zeros(1, np.int64)
    for axis, states, size in zip(
        change.axes, change.parent_states, change.new.shape, strict=False
    ):
        stride = 0 if axis is None else math.prod(change.old.shape[axis + 1 : -1])
        steps = [-change.old.row_count if was is None else was * stride for was in states]
        origin = np.add.outer(origin, steps or [0] * size).ravel()
    return origin


class _Rows:
    def __init__(self, change: NodeChange, table: Value | None) -> None:
        self.change = change
        self.old = change.old.table.reshape(-1, len(change.old.states))
        self.new = change.new.table.reshape(-1, len(change.new.states))
        self.written = _written_rows(change, table)
        self.origin = _row_origins(change)
        self.was_written = np.isin(self.origin, list(self.written))
        self.untouched = np.zeros(len(self.new), bool)
        if change.old.states == change.new.states:
            self.untouched |= (self.old[np.maximum(self.origin, 0)] == self.new).all(axis=1)

    def revised(self, written: Value, row: int) -> Data:
        if self.untouched[row]:
            return written
        return self.change.row(written, self.old[max(self.origin[row], 0)], self.new[row])

    def listed(self, table: Items) -> Data:
        novel = iter(spell_rows(self.new[self.origin < 0], yes_no=False))
        entries, last = [], -1
        for row, was in enumerate(self.origin.tolist()):
            if was < 0:
                entries.append(Entry(None, Raw(next(novel))))
            else:
                data = self.revised(table.items[was], row)
                entries.append(Entry(None, data, None if was == last else was))
                last = was
        return revision(table, entries)

    def otherwise(self, written: Value) -> tuple[Data | None, Mask]:
        """The row for all others, and the rows that it does not stand for."""
        unlisted = np.flatnonzero((self.origin >= 0) & ~self.was_written)
        if not len(unlisted):
            still_fits = self.change.old.states == self.change.new.states
            return written if still_fits else None, np.ones(len(self.new), bool)
        before = self.old[self.origin[unlisted[0]]]
        if self.untouched[unlisted].any():
            usual = before
        else:
            votes = Counter(map(tuple, self.new[unlisted[:_ROWS_POLLED]].tolist()))
            usual = np.array(votes.most_common(1)[0][0])
        return self.change.row(written, before, usual), (self.new != usual).any(axis=1)

    def keyed(self, keys: list[Value], needed: Mask) -> list[Entry]:
        """Rows stay in the order that they were written. A new one follows the row before it."""
        change = self.change
        same_parents = change.axes == list(range(len(change.old.parents)))
        same_keys = same_parents and change.old_parent_states == change.new_parent_states
        novel = iter(fresh.row_data(change.new, self.new[needed & ~self.was_written]))
        by_place: dict[int, list[Entry]] = defaultdict(list)
        place = -1
        rows = np.flatnonzero(needed | self.was_written)
        for row, was in zip(rows.tolist(), self.origin[rows].tolist(), strict=True):
            if was not in self.written:
                by_place[place].append(Entry(self.key(row), next(novel)))
                continue
            own_place, written = self.written[was]
            if own_place in by_place or not keys:
                by_place[place].append(Entry(self.key(row), self.revised(written, row)))
            else:
                place = own_place
                key = keys[place] if same_keys else self.key(row, keys[place])
                by_place[place].append(Entry(key, self.revised(written, row), place))
        return [entry for place in sorted(by_place) for entry in by_place[place]]

    def key(self, row: int, written: Value | None = None) -> Data:
        positions = self.change.new.row_states(row)
        states = [own[at] for own, at in zip(self.change.new_parent_states, positions, strict=True)]
        if written is not None and list(row_key(written, len(states))) == states:
            return written
        return flow_list(states) if isinstance(written, Items) else fresh.key_data(states)
