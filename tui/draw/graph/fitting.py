"""Choosing the layers and the sizes of boxes that make the clearest whiteboard in a space."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from bncore.progress import checkpoint
from tui.draw.graph import placing, wires
from tui.draw.graph.boxes import AROUND_ROW, AROUND_TITLE, Box
from tui.draw.graph.layers import Layers, arrange, depths
from tui.draw.graph.scene import Scene
from tui.draw.text import width

MOST_NODES = 40
MOST_ARROWS = 80
_MOST_CROSSINGS = 10
# Up to this size there is time to compare layerings, and flat boxes still read well.
_FEW_NODES = 12


class _Breadth(NamedTuple):
    """Cells for a bar, at most for a name and a state, and between boxes; and if boxes match."""

    bar: int
    name: int
    label: int
    gap: int
    even: bool
    penalty: float
    flat: bool = False


class _Height(NamedTuple):
    """Rows at most for a node of two states and of more, and at least between layers."""

    binary: int
    states: int
    gap: int
    penalty: float


# From generous to tight. A penalty of 1 is as bad as one bent arrow.
_BREADTHS = (
    _Breadth(16, 32, 16, 6, True, 0),
    _Breadth(12, 32, 16, 4, True, 0.3),
    _Breadth(9, 28, 14, 3, True, 0.8),
    _Breadth(7, 24, 12, 2, False, 2.5),
    _Breadth(4, 18, 9, 1, False, 6),
    _Breadth(10, 20, 12, 4, False, 20, flat=True),
    _Breadth(6, 16, 8, 3, False, 21, flat=True),
    _Breadth(4, 14, 6, 2, False, 23, flat=True),
)
_HEIGHTS = (
    _Height(2, 8, 3, 0),
    _Height(2, 6, 2, 0.2),
    _Height(1, 4, 2, 2),
    _Height(1, 3, 1, 4),
    _Height(1, 1, 1, 8),
)
_FLAT_HEIGHTS = (_Height(1, 1, 3, 0), _Height(1, 1, 2, 0), _Height(1, 1, 1, 2))
_PER_CROSSING = 2
_PER_LAYER = 2


@dataclass(frozen=True)
class Plan:
    """Columns by item, the wires under each layer with their count of tracks, and the rows."""

    scene: Scene
    layers: Layers
    breadth: _Breadth
    height: _Height
    left: list[int]
    widths: list[int]
    channels: list[tuple[list[wires.Wire], int]]

    def state_rows(self, node: int) -> int:
        size = self.scene.network.sizes[node]
        return min(size, self.height.binary if size == 2 else self.height.states)

    @cached_property
    def tops(self) -> list[int]:
        """The first row of each layer, and then the height of the whole."""
        tops = [0]
        flat = self.breadth.flat
        # A flat box has no edge to show an exit on, so a stem comes before any bend.
        gaps = [max(n + 1 + (flat and n > 0), self.height.gap) for _, n in self.channels]
        for row, gap in zip(self.layers.rows, [*gaps, 0], strict=True):
            tallest = max(self.state_rows(item) for item in row if not self.layers.is_pass(item))
            tops.append(tops[-1] + tallest + (0 if flat else 2) + gap)
        return tops

    @property
    def width(self) -> int:
        return max(map(sum, zip(self.left, self.widths, strict=True)))

    @property
    def penalty(self) -> float:
        every = [wire for channel, _ in self.channels for wire in channel]
        bends = sum(column != wire.top for wire in every for column in wire.ends.values())
        shape = _PER_CROSSING * self.layers.crossings() + _PER_LAYER * len(self.layers.rows)
        return bends + shape + self.breadth.penalty + self.height.penalty

    def boxes(self) -> dict[int, Box]:
        return {
            node: Box(
                self.left[node],
                top,
                self.widths[node],
                self.state_rows(node),
                min(self.scene.label_width(node), self.breadth.label),
                self.breadth.flat,
            )
            for row, top in zip(self.layers.rows, self.tops, strict=False)
            for node in row
            if not self.layers.is_pass(node)
        }


def best_plan(scene: Scene, cells: int, rows: int | None, tangled: bool) -> Plan | None:
    network = scene.network
    if not 0 < len(network) <= MOST_NODES or network.arrows > MOST_ARROWS:
        return None
    layerings = _layerings(scene, cells, rows)
    if not tangled:
        layerings = takewhile(lambda layers: layers.crossings() <= _MOST_CROSSINGS, layerings)
    groups = (list(_plans(scene, layers, cells, rows)) for layers in layerings)
    compared = 2 if len(network) <= _FEW_NODES else 1
    plans = (plan for group in islice(filter(None, groups), compared) for plan in group)
    return min(plans, key=lambda plan: plan.penalty, default=None)


def _layerings(scene: Scene, cells: int, rows: int | None) -> Iterator[Layers]:
    """The natural layers, then ever narrower and deeper ones."""
    network = scene.network
    narrowest = min(_box_width(scene, at, one) for at in range(len(network)) for one in _BREADTHS)
    tried = None
    for abreast in range(max(min((cells + 1) // (narrowest + 1), len(network)), 2), 1, -1):
        depth = depths(network, abreast)
        if rows is not None and _least_height(depth) > rows:
            return
        if depth != tried:
            tried = depth
            yield arrange(network, depth)


def _least_height(depth: list[int]) -> int:
    """A row for each arrowhead, and for each box one or, unless it may be flat, three."""
    return (max(depth) + 1) * (2 if len(depth) <= _FEW_NODES else 4) - 1


def _plans(scene: Scene, layers: Layers, cells: int, rows: int | None) -> Iterator[Plan]:
    """For each breadth that fits, the most generous height that does."""
    for breadth in _BREADTHS:
        if breadth.flat and (rows is None or layers.nodes > _FEW_NODES):
            return
        heights = _FLAT_HEIGHTS if breadth.flat else _HEIGHTS
        widths = [_box_width(scene, node, breadth) for node in range(layers.nodes)]
        if breadth.even:
            widths = [max(widths)] * len(widths)
        widths += [1] * (len(layers.source) - layers.nodes)
        if placing.least_width(layers, widths, breadth.gap) > cells:
            continue
        checkpoint()
        left = placing.place(layers, widths, breadth.gap, cells)
        try:
            channels = [wires.route(layers, at, left, widths) for at in range(len(layers.rows) - 1)]
        except wires.Crowded:
            continue
        plans = (Plan(scene, layers, breadth, one, left, widths, channels) for one in heights)
        fitting = (p for p in plans if p.width <= cells and (rows is None or p.tops[-1] <= rows))
        if plan := next(fitting, None):
            yield plan
        elif layers.nodes > _FEW_NODES and rows is not None:
            return  # Narrower boxes seldom save a row, and each try keeps a key waiting.


def _box_width(scene: Scene, node: int, breadth: _Breadth) -> int:
    network = scene.network
    row = min(scene.label_width(node), breadth.label) + 1 + breadth.bar + scene.number_width
    title = min(width(network.names[node]), breadth.name)
    ports = 2 * len(network.parents[node])
    if breadth.flat:
        row += title + 3
    # An odd width has a middle column for the arrow.
    return max(row + AROUND_ROW, title + AROUND_TITLE, ports + AROUND_ROW) | 1
