"""A node's edited rows, as revisions of the way that its file wrote them."""

from __future__ import annotations

from collections.abc import Mapping

from bncore.formats.yaml.layout import Data, Entry, Raw, flow_list, revision
from bncore.formats.yaml.matching import Origins, fields_of, origins
from bncore.formats.yaml.numbers import complement, spell, spell_lone
from bncore.formats.yaml.tree import Items, Pairs, Scalar, Value
from bncore.network import Network
from bncore.node import YES_NO, Array, Node
from bncore.text import parse_number


class NodeChange:
    """A node before and after. `renamed` gives the new name of each node that remains."""

    def __init__(
        self, before: Network, after: Network, old: Node, new: Node, renamed: Mapping[str, str]
    ) -> None:
        self.before, self.after, self.old, self.new = before, after, old, new
        self.states = origins(old.states, new.states)
        self.in_place = self.states == list(range(len(old.states)))
        self.old_parent_states = [before[parent].states for parent in old.parents]
        self.new_parent_states = [after[parent].states for parent in new.parents]
        # For each new parent: its old axis, and the old position of each of its states.
        axes = {renamed.get(parent): axis for axis, parent in enumerate(old.parents)}
        self.axes = [axes.get(parent) for parent in new.parents]
        self.parent_states: list[Origins] = [
            [] if axis is None else origins(self.old_parent_states[axis], states)
            for axis, states in zip(self.axes, self.new_parent_states, strict=True)
        ]

    def row(self, written: Value, old: Array, new: Array) -> Data:
        """A row in the form that it had, where each untouched number keeps its spelling."""
        same = self.in_place and old.tolist() == new.tolist()
        if isinstance(written, Pairs):
            return self._by_state(written, new, same)
        if same and (isinstance(written, Items) or self.old.states == self.new.states):
            return written
        if isinstance(written, Scalar):
            return self._lone(written, new)
        like = getattr(written.items[0], "text", "")
        entries = [
            Entry(None, _cell(None if was is None else written.items[was], chance, like), was)
            for was, chance in zip(self.states, new.tolist(), strict=True)
        ]
        return revision(written, entries)

    def _lone(self, written: Scalar, new: Array) -> Data:
        if set(self.new.states) == set(YES_NO):
            row = new if self.new.states == YES_NO else new[::-1]
            if [parse_number(written.text), complement(written.text)] == row.tolist():
                return written
            if text := spell_lone(row, written.text):
                return Raw(text)
        return flow_list([_cell(written, chance) for chance in new.tolist()])

    def _by_state(self, written: Pairs, new: Array, same: bool) -> Data:
        now = {self.old.states[was]: at for at, was in enumerate(self.states) if was is not None}
        entries, like = [], ""
        for was, (state, cell) in enumerate(fields_of(written).items()):
            like = getattr(cell, "text", "")
            if (at := now.get(state)) is not None:
                data = cell if same else _cell(cell, float(new[at]))
                entries.append(Entry(self.new.states[at], data, was))
        present = {entry.key for entry in entries}
        for state, chance in zip(self.new.states, new.tolist(), strict=True):
            if chance and state not in present:
                entries.append(Entry(state, Raw(spell(chance, like))))
        return revision(written, entries)


def _cell(written: Value | None, chance: float, like: str = "") -> Data:
    if not isinstance(written, Scalar):
        return Raw(spell(chance, like))
    return written if parse_number(written.text) == chance else Raw(spell(chance, written.text))
