"""A line to type, with completion."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from tui.dialogs.base import Dialog
from tui.dialogs.line import Line
from tui.dialogs.picker import Choice, listed
from tui.draw.text import Row, clip
from tui.panes.base import scrolled

# A completion is the whole new text, or that and a remark.
Completions = Sequence[str | tuple[str, str]]

_MOST_SHOWN = 6


class Prompt(Dialog):
    """Tab goes through the completions; the arrows go through them too, or up through `past`."""

    at_bottom = True

    def __init__(
        self,
        title: str,
        submit: Callable[[str], object],
        text: str = "",
        complete: Callable[[str], Completions] | None = None,
        explain: str = "",
        sign: str = ">",
        past: Sequence[str] = (),
    ) -> None:
        super().__init__(title, explain)
        self.line = Line(text)
        self._submit, self._complete, self._sign = submit, complete, sign
        self._past, self._recalled = past, len(past)
        self._suggest()

    def _suggest(self) -> None:
        found = self._complete(self.line.text) if self._complete else ()
        self._found = [(one, "") if isinstance(one, str) else one for one in found]
        self._cursor, self._top = -1, 0

    def key(self, key: str) -> None:
        typed = self.line.text
        if key == "enter":
            self.finish(lambda: self._submit(typed.strip()))
        elif key == "up" and self._cursor < 0 and self._past:
            self._recalled = max(self._recalled - 1, 0)
            self.line.set(self._past[self._recalled])
            self._suggest()
        elif key in ("tab", "down", "shift+tab", "up") and self._found:
            moved = self._cursor + 1 if key in ("tab", "down") else max(self._cursor, 0) - 1
            self._cursor = moved % len(self._found)
            self.line.set(self._found[self._cursor][0])
            if len(self._found) == 1:
                self._suggest()
        elif self.line.key(key) and self.line.text != typed:
            self._suggest()

    def paste(self, text: str) -> None:
        self.line.insert(re.sub(r",? *[\r\n]+", ", ", text.strip()))
        self._suggest()

    def hints(self) -> list[tuple[str, str]]:
        return [("Tab", "complete")] * bool(self._complete) + super().hints()

    def caption(self) -> Row:
        more = len(self._found) - _MOST_SHOWN
        return [(f"{len(self._found):,} choices", "dim")] if more > 0 else []

    def body(self, width: int, height: int) -> list[Row]:
        room = min(height - 1, _MOST_SHOWN)
        self._top = scrolled(self._top, max(self._cursor, 0), len(self._found), max(room, 1))
        shown = self._found[self._top : self._top + room]
        choices = [Choice(clip(text, 400), self.close, remark) for text, remark in shown]
        rows = listed(choices, self._cursor - self._top, width)
        return [*rows, [(f"{self._sign} ", "key"), *self.line.draw(width - 2)]]
