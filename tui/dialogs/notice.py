"""Text to read, which scrolls."""

from __future__ import annotations

from collections.abc import Callable

from tui.dialogs.base import STEPS, Dialog
from tui.draw.text import Row, wrap
from tui.panes.base import FAR, clamp, position_caption

_SCROLL = STEPS | {"j": 1, "k": -1, "space": 10, "g": -FAR, "home": -FAR, "G": FAR, "end": FAR}


class Notice(Dialog):
    """`content` is text, or a function from a width to rows."""

    most_width = 124

    def __init__(self, title: str, content: str | Callable[[int], list[Row]]) -> None:
        super().__init__(title)
        self._content = content
        self._rows: list[Row] = []
        self._width = self._top = self._room = 0

    def key(self, key: str) -> None:
        if key in _SCROLL:
            self._top = clamp(self._top + _SCROLL[key], 0, len(self._rows) - self._room)
        elif key in ("enter", "q", "?"):
            self.close()

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "scroll"), ("Space", "page")] * (self._room < len(self._rows)) + [
            ("Esc", "close")
        ]

    def caption(self) -> Row:
        return position_caption(self._top, self._room, len(self._rows))

    def body(self, width: int, height: int) -> list[Row]:
        if width != self._width:
            content, self._width = self._content, width
            self._rows = (
                wrap(content, width, indent=4) if isinstance(content, str) else content(width)
            )
        self._room = min(height, len(self._rows))
        self._top = clamp(self._top, 0, len(self._rows) - self._room)
        return self._rows[self._top : self._top + self._room]
