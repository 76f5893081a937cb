"""A small network as on a whiteboard: boxes in layers, with arrows between them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tui.draw.graph import lines, wires
from tui.draw.graph.boxes import Box, box_rows
from tui.draw.graph.fitting import best_plan
from tui.draw.graph.layers import Layers
from tui.draw.graph.scene import Scene
from tui.draw.text import Row

Cell = tuple[int, int]


@dataclass
class _Stroke:
    """One cell of a wire, with the arrows that it carries. An arrowhead has no directions."""

    parent: int
    directions: int = 0
    children: set[int] = field(default_factory=set)


@dataclass
class Whiteboard:
    """The geometry, which stays put as the findings change. Cells are (row, column)."""

    boxes: dict[int, Box]
    width: int
    height: int
    exits: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    strokes: dict[Cell, _Stroke] = field(default_factory=dict)

    def rows(self, scene: Scene) -> list[Row]:
        pieces: list[list[tuple[int, int, Row]]] = [[] for _ in range(self.height)]
        for node, box in self.boxes.items():
            for at, row in enumerate(box_rows(scene, node, box, self.exits[node]), box.top):
                pieces[at].append((box.left, box.width, row))
        for (at, column), stroke in self.strokes.items():
            cut = scene.cut.issuperset(stroke.children)
            style = scene.arrow_style(stroke.parent, stroke.children)
            if stroke.directions:
                span = (lines.sign(stroke.directions, cut), style)
            else:
                span = (lines.CUT, "error") if cut else ("▼", style)
            pieces[at].append((column, 1, [span]))
        return [_joined(own) for own in pieces]


def _joined(pieces: list[tuple[int, int, Row]]) -> Row:
    row: Row = []
    used = 0
    for column, cells, piece in sorted(pieces):
        row += [(" " * (column - used), ""), *piece] if column > used else piece
        used = column + cells
    return lines.merged(row)


def whiteboard(
    scene: Scene, cells: int, rows: int | None = None, tangled: bool = False
) -> Whiteboard | None:
    """The clearest drawing that fits, if there is one. Only the scene's shapes are used.

    Unless `tangled` is allowed, a drawing with so many crossings that lanes would be easier to
    follow does not count.
    """
    plan = best_plan(scene, cells, rows, tangled)
    if plan is None:
        return None
    board = Whiteboard(plan.boxes(), plan.width, plan.tops[-1])
    for (channel, tracks), (top, next_top) in zip(plan.channels, pairwise(plan.tops), strict=False):
        for wire in channel:
            start = top
            if wire.item in board.boxes:
                start = board.boxes[wire.item].bottom + 1
                board.exits[wire.item].add(wire.top)
            _draw(board, plan.layers, wire, start, next_top - 1 - tracks + wire.track, next_top - 1)
    return board


def _draw(
    board: Whiteboard, layers: Layers, wire: wires.Wire, start: int, track: int, last: int
) -> None:
    """Add a wire that runs from row `start`, along row `track`, to row `last`."""
    own: dict[Cell, _Stroke] = defaultdict(lambda: _Stroke(layers.source[wire.item]))
    for end, column in wire.ends.items():
        bend = track if column != wire.top else start
        way = 1 if column > wire.top else -1
        path = [
            *((at, wire.top) for at in range(start - 1, bend)),
            *((bend, at) for at in range(wire.top, column, way)),
            *((at, column) for at in range(bend, last + 2)),
        ]
        for before, cell, after in zip(path, path[1:], path[2:], strict=False):
            own[cell].directions |= _toward(cell, before) | _toward(cell, after)
            own[cell].children |= layers.heads[end]
        if not layers.is_pass(end):
            own[last, column].directions = 0
    for cell, stroke in own.items():
        # Where two wires cross, the upright one is drawn unbroken.
        if cell not in board.strokes or stroke.directions == lines.UPRIGHT:
            board.strokes[cell] = stroke


def _toward(cell: Cell, other: Cell) -> int:
    if cell[0] != other[0]:
        return lines.DOWN if other[0] > cell[0] else lines.UP
    return lines.RIGHT if other[1] > cell[1] else lines.LEFT
