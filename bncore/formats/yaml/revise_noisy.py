"""A noisy node's edited leak and causes, as a revision of those in its file."""

from __future__ import annotations

from bncore.formats.yaml import writer as fresh
from bncore.formats.yaml.layout import Data, Entry, aligned_map, revision
from bncore.formats.yaml.matching import Changes, fields_of, revised_fields
from bncore.formats.yaml.revise_rows import NodeChange
from bncore.formats.yaml.tables import cause_key
from bncore.formats.yaml.tree import Pairs, Value
from bncore.node import NoisyMax

# The parent's position and its state's, and the entry that writes that cause.
Cause = tuple[tuple[int, int], Entry]


def revised_noisy(
    change: NodeChange, body: Pairs, old: NoisyMax, new: NoisyMax
) -> tuple[Data, tuple[str, ...]]:
    """The leak and the causes, and the parents that those causes imply."""
    fields = fields_of(body)
    changes: Changes = {}
    if "leak" in fields:
        changes["leak"] = change.row(fields["leak"], old.leak, new.leak)
    elif new.leak[:-1].any():
        (changes["leak"],) = fresh.row_data(change.new, new.leak[None])
    causes = _remaining_causes(change, fields["causes"], old, new)
    for position, state in sorted(set(new.causes).difference(cause for cause, _ in causes)):
        names = change.new.parents[position], change.new_parent_states[position][state]
        (row,) = fresh.row_data(change.new, new.effects[position][state][None])
        earlier = (at + 1 for at, (cause, _) in enumerate(causes) if cause[0] <= position)
        entry = Entry(fresh.cause_text(*names), row)
        causes.insert(max(earlier, default=0), ((position, state), entry))
    entries = [entry for _, entry in causes]
    if isinstance(fields["causes"], Pairs):
        changes["causes"] = revision(fields["causes"], entries)
    elif entries:
        changes["causes"] = aligned_map(entries)
    implied = fresh.parents_implied(change.new.parents, [cause for cause, _ in causes])
    return revised_fields(body, changes, ("leak", "causes")), implied


def _remaining_causes(
    change: NodeChange, written: Value, old: NoisyMax, new: NoisyMax
) -> list[Cause]:
    now = {}
    for position, axis in enumerate(change.axes):
        for state, was in enumerate(change.parent_states[position]):
            if axis is not None and was is not None:
                names = change.old.parents[axis], change.old_parent_states[axis][was]
                now[names] = position, state, old.effects[axis][was]
    causes = []
    for place, (text, value) in enumerate(fields_of(written).items()):
        if found := now.get(cause_key(text, change.before.__contains__)):
            position, state, before = found
            names = change.new.parents[position], change.new_parent_states[position][state]
            if cause_key(text, change.after.__contains__) != names:
                text = fresh.cause_text(*names)
            row = change.row(value, before, new.effects[position][state])
            causes.append(((position, state), Entry(text, row, place)))
    return causes
