"""Painting rows through Textual's Line API, resending only what changed."""

from __future__ import annotations

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.draw.ascii import to_ascii
from tui.draw.text import Row, row_width
from tui.theme import look

_SHOWS_ON_BLANKS = {"reverse", "underline", "strike"}


@lru_cache(maxsize=256)
def _style(words: tuple[str, ...]) -> Style:
    return Style.parse(" ".join(words) or "none")


def to_strip(row: Row, theme: str, ascii_only: bool) -> Strip:
    """Each change of style costs bytes, so blanks join the span before them."""
    runs: list[tuple[str, tuple[str, ...]]] = []
    for text, style in row:
        words = look(style, theme)
        if runs and (
            runs[-1][1] == words
            or not text
            or (text.isspace() and _SHOWS_ON_BLANKS.isdisjoint(words + runs[-1][1]))
        ):
            runs[-1] = (runs[-1][0] + text, runs[-1][1])
        else:
            runs.append((text, words))
    shown = to_ascii if ascii_only else str
    return Strip([Segment(shown(text), _style(words)) for text, words in runs])


class Tile(Widget):
    """A full-height column of the screen.

    Textual resends a dirty row from its widget's left edge, so the screen is cut into tiles
    where the panes meet, and only the rows that differ are marked, up to their last change.
    """

    DEFAULT_CSS = "Tile { height: 100%; width: 0; }"
    ALLOW_SELECT = False

    def __init__(self, theme: str, ascii_only: bool) -> None:
        super().__init__()
        self._theme, self._ascii_only = theme, ascii_only
        self._rows: list[Row] = []
        self._strips: dict[int, tuple[Row, Strip]] = {}
        self._cells = 0

    def show(self, rows: list[Row], cells: int) -> None:
        old, self._rows = self._rows, rows
        if cells != self._cells or len(rows) != len(old):
            self._cells = self.styles.width = cells
            self.refresh()
            return
        changed = [
            Region(0, y, cells - _same_tail(row, old[y]), 1)
            for y, row in enumerate(rows)
            if row != old[y]
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else []
        if y not in self._strips or self._strips[y][0] != row:
            self._strips[y] = row, to_strip(row, self._theme, self._ascii_only)
        return self._strips[y][1]

    def render_lines(self, crop: Region) -> list[Strip]:
        """A tile has no border or padding, so Textual's own styling pass is skipped."""
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]


def _same_tail(row: Row, old: Row) -> int:
    """How many cells at the end of both rows are alike."""
    alike = 0
    while alike < min(len(row), len(old)) and row[-1 - alike] == old[-1 - alike]:
        alike += 1
    return row_width(row[len(row) - alike :])
