"""One node as a box with its bars inside."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from tui.draw.graph.lines import merged
from tui.draw.graph.scene import Scene
from tui.draw.text import Row, fit, row_width

# Borders and their padding, beside a state's row and beside the title.
AROUND_ROW = 4
AROUND_TITLE = 8
_LEAST_BAR = 4


class Box(NamedTuple):
    """A place on the board. `label` is the width of the column of states.

    A `flat` box is a single row in brackets, for a space too low for borders.
    """

    left: int
    top: int
    width: int
    states: int
    label: int
    flat: bool = False

    @property
    def bottom(self) -> int:
        return self.top if self.flat else self.top + self.states + 1

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


def box_rows(scene: Scene, node: int, box: Box, exits: Collection[int]) -> list[Row]:
    """`exits` are the board's columns at which arrows leave the lower edge."""
    selected = node == scene.selected
    corners, level, upright, port = ("╔╗╚╝", *"═║╤") if selected else ("╭╮╰╯", *"─│┬")
    style = "bold focus" if selected else "up" if node in scene.fixed else "border"
    if box.flat:
        return [_flat_row(scene, node, box, style)]
    title = scene.title(node, box.width - AROUND_ROW)
    before, odd = divmod(box.width - AROUND_ROW - row_width(title), 2)
    rows = [
        [
            (corners[0] + level * before + " ", style),
            *title,
            (" " + level * (before + odd) + corners[1], style),
        ]
    ]
    cells = box.width - AROUND_ROW
    for state in scene.shown_states(node, box.states):
        inside = fit(scene.state_row(node, state, box.label, cells), cells)
        rows.append(merged([(upright + " ", style), *inside, (" " + upright, style)]))
    edge = (port if box.left + at in exits else level for at in range(1, box.width - 1))
    return [*rows, [(corners[2] + "".join(edge) + corners[3], style)]]


def _flat_row(scene: Scene, node: int, box: Box, style: str) -> Row:
    cells = box.width - 3
    title = scene.title(node, cells - box.label - 1 - _LEAST_BAR - scene.number_width)
    [state] = scene.shown_states(node, 1)
    cells -= row_width(title)
    inside = fit(scene.state_row(node, state, box.label, cells), cells)
    opening, closing = "><" if node == scene.selected else "[]"
    return [(opening, style), *title, (" ", ""), *inside, (closing, style)]
