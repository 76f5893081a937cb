"""The one widget: the whole screen, on Textual's Line API."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.draw.text import Row, row_width
from tui.repaint import difference
from tui.theme import look


@lru_cache(maxsize=256)
def _style(style: str, theme: str) -> Style:
    return Style.parse(" ".join(look(style, theme)) or "none")


class Canvas(Widget):
    """Textual paints it whole at the start, on a resize and on resuming. Between those, only
    the cells that changed are sent, through `write`."""

    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, theme: str, write: Callable[[str], None]) -> None:
        super().__init__()
        self._theme, self._write = theme, write
        self._rows: list[Row] = []

    def show(self, rows: list[Row]) -> None:
        old, self._rows = self._rows, rows
        if not old or len(old) != len(rows) or row_width(old[0]) != row_width(rows[0]):
            self.refresh()
        elif changes := difference(old, rows, self._theme):
            self._write(changes)

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else []
        return Strip(Segment(text, _style(style, self._theme)) for text, style in row).simplify()

    def render_lines(self, crop: Region) -> list[Strip]:
        """There is no border or padding, so Textual's own styling pass and cache are skipped."""
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]
