"""One line of typed text. Its cursor does not blink: that would cost bytes at rest."""

from __future__ import annotations

import re

from tui.draw.text import Row, crop, printable, width

_LONGEST = 20_000


class Line:
    """With `selected`, the first thing typed replaces the text."""

    def __init__(self, text: str = "", selected: bool = False) -> None:
        self.set(text)
        self.selected = selected and bool(text)

    def set(self, text: str) -> None:
        self.text, self.at, self.selected = text, len(text), False

    def insert(self, text: str) -> None:
        if self.selected:
            self.set("")
        text = printable(text)[: max(_LONGEST - len(self.text), 0)]
        self.text = self.text[: self.at] + text + self.text[self.at :]
        self.at += len(text)

    def key(self, key: str) -> bool:
        """True if the key was one for editing."""
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
            return True
        before, after = self.text[: self.at], self.text[self.at :]
        edits = {
            "backspace": ("", "") if self.selected else (before[:-1], after),
            "delete": ("", "") if self.selected else (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", self.text),
            "ctrl+a": ("", self.text),
            "end": (self.text, ""),
            "ctrl+e": (self.text, ""),
        }
        if key == "ctrl+w":
            edits[key] = (re.sub(r"^\W*\w*", "", before[::-1])[::-1], after)
        if key not in edits:
            return False
        before, after = edits[key]
        self.text, self.at, self.selected = before + after, len(before), False
        return True

    def draw(self, cells: int, focused: bool = True) -> Row:
        if not focused:
            return [(self.text, "")]
        before, after = self.text[: self.at], self.text[self.at :] + " "
        row = [(before, "underline" * self.selected), (after[0], "cursor"), (after[1:], "")]
        return crop(row, max(width(before) + 2 - cells, 0), cells)
