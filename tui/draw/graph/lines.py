"""The signs that arrows are drawn with."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from tui.draw.text import Row, Span

UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
UPRIGHT, LEVEL = UP | DOWN, LEFT | RIGHT
CUT = "╳"

_SOLID = {
    UPRIGHT: "│",
    LEVEL: "─",
    DOWN | RIGHT: "╭",
    DOWN | LEFT: "╮",
    UP | RIGHT: "╰",
    UP | LEFT: "╯",
    UPRIGHT | RIGHT: "├",
    UPRIGHT | LEFT: "┤",
    LEVEL | DOWN: "┬",
    LEVEL | UP: "┴",
    # Heavy, like a soldered joint: a plain cross would be taken for a crossing.
    LEVEL | UPRIGHT: "╋",
}
_DASHED = _SOLID | {UPRIGHT: "╎", LEVEL: "╌"}


def sign(directions: int, cut: bool = False) -> str:
    """The sign for a cell that a line leaves in these directions."""
    return (_DASHED if cut else _SOLID)[directions]


def merged(spans: Iterable[Span]) -> Row:
    """Neighbours of one style as one span."""
    runs = groupby(spans, key=lambda span: span[1])
    return [("".join(text for text, _ in run), style) for style, run in runs]
