"""The arrows between two layers.

A wire leaves one parent and ends at one or more of its children. No two wires use the same
column or neighbouring ones, so they can meet only by crossing at a right angle.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from tui.draw.graph.layers import Layers


class Crowded(Exception):
    """A box has no free column left for one of its arrows."""


@dataclass
class Wire:
    """From column `top` under `item`, along its `track`, to a column above each of `ends`."""

    item: int
    top: int
    ends: dict[int, int] = field(default_factory=dict)
    track: int = 0

    @property
    def span(self) -> range:
        columns = (self.top, *self.ends.values())
        return range(min(columns), max(columns) + 1)


def route(
    layers: Layers, level: int, left: Sequence[int], widths: Sequence[int]
) -> tuple[list[Wire], int]:
    """The wires below this layer, and how many tracks they need."""
    wires = _Ports(layers, level, left, widths).wires()
    bent = _stacked([wire for wire in wires if len(wire.span) > 1])
    for at, wire in enumerate(bent):
        span = wire.span
        over = (w for w in bent[:at] if w.span.start <= span.stop and span.start <= w.span.stop)
        wire.track = max((other.track + 1 for other in over), default=0)
    return wires, max((wire.track + 1 for wire in bent), default=0)


def _stacked(wires: list[Wire]) -> list[Wire]:
    """Top to bottom, each put where it crosses the fewest of those before it."""

    def crossings(upper: Wire, lower: Wire) -> int:
        span = lower.span
        return (lower.top in upper.span) + sum(end in span for end in upper.ends.values())

    stack: list[Wire] = []
    for wire in wires:
        costs = [0]
        for other in stack:
            costs.append(costs[-1] + crossings(other, wire) - crossings(wire, other))
        stack.insert(costs.index(min(costs)), wire)
    return stack


class _Ports:
    """Hands out the columns at which wires leave and enter."""

    def __init__(
        self, layers: Layers, level: int, left: Sequence[int], widths: Sequence[int]
    ) -> None:
        self._layers = layers
        self._upper = [item for item in layers.rows[level] if layers.below[item]]
        items = [*self._upper, *layers.rows[level + 1]]
        inset = {item: 0 if layers.is_pass(item) else 2 for item in items}
        self._edge = {
            item: range(left[item] + inset[item], left[item] + widths[item] - inset[item])
            for item in items
        }
        self._taken = {left[item] for item in items if layers.is_pass(item)}
        self._entries: dict[tuple[int, int], int] = {}

    def wires(self) -> list[Wire]:
        """Straight drops choose their columns first, then the wires that bend."""
        wires, bending = [], []
        for item in self._upper:
            below = self._layers.below[item]
            drops = [end for end in below if self._straight(item, end)]
            if len(drops) == len(below) or len(drops) == 1:
                for end in drops:
                    if columns := self._straight(item, end):
                        column = self._take(columns, (columns[0] + columns[-1]) / 2)
                        self._entries[item, end] = column
                        wires.append(Wire(item, column, {end: column}))
            if any((item, end) not in self._entries for end in below):
                bending.append(item)
        for item in bending:
            wire = next((wire for wire in wires if wire.item == item), None)
            ends = [end for end in self._layers.below[item] if (item, end) not in self._entries]
            if wire is None:
                wire = Wire(item, self._take(self._free(item), self._middle(item)))
                wires.append(wire)
            for end in ends:
                wire.ends[end] = self._entries[item, end] = self._entry(item, end)
        return wires

    def _middle(self, item: int) -> float:
        return (self._edge[item][0] + self._edge[item][-1]) / 2

    def _free(self, item: int) -> list[int]:
        if self._layers.is_pass(item):
            return list(self._edge[item])
        return [at for at in self._edge[item] if self._taken.isdisjoint((at - 1, at, at + 1))]

    def _straight(self, item: int, end: int) -> list[int]:
        """The columns in which a line can drop from one to the other without bending."""
        chooser = end if self._layers.is_pass(end) else item
        both = (self._edge[item], self._edge[end])
        return [at for at in self._free(chooser) if all(at in edge for edge in both)]

    def _take(self, columns: list[int], wanted: float) -> int:
        if not columns:
            raise Crowded
        column = min(columns, key=lambda at: abs(at - wanted))
        self._taken.add(column)
        return column

    def _entry(self, item: int, end: int) -> int:
        """Arrows enter a box evenly spaced, and in the order of their parents."""
        edge = self._edge[end]
        parents = sorted(self._layers.above[end], key=self._middle)
        rank = parents.index(item)
        wanted = edge[0] + (len(edge) - 1) * (rank + 0.5) / len(parents)
        for at, parent in enumerate(parents):
            if (parent, end) in self._entries:
                bound = self._entries[parent, end] + 2 * (rank - at)
                wanted = max(wanted, bound) if at < rank else min(wanted, bound)
        return self._take(self._free(end), wanted)
