"""A few labelled fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tui.dialogs.base import Dialog
from tui.dialogs.line import Line
from tui.draw.text import Row, crop, pad, row_width, width, wrap
from tui.panes.base import position_caption, scrolled


class Field(NamedTuple):
    """Typed text, or with `options` one of those. `help` shows while the cursor is on it."""

    label: str
    value: str = ""
    options: Sequence[str] = ()
    help: str = ""


class Form(Dialog):
    """Enter submits the values of all fields, in order."""

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[list[str]], object],
        explain: str = "",
    ) -> None:
        super().__init__(title, explain)
        self.fields = fields
        self.lines = [Line(field.value, selected=True) for field in fields]
        self.cursor = self._top = self._rows = 0
        self._submit = submit

    @property
    def values(self) -> list[str]:
        return [line.text.strip() for line in self.lines]

    def key(self, key: str) -> None:
        line, options = self.lines[self.cursor], self.fields[self.cursor].options
        if key == "enter":
            self.finish(lambda: self._submit(self.values))
        elif key in ("down", "tab", "up", "shift+tab"):
            self.cursor = (self.cursor + (1 if key in ("down", "tab") else -1)) % len(self.fields)
        elif not options:
            line.key(key)
        elif key in ("left", "right", "space"):
            at = options.index(line.text) if line.text in options else 0
            line.set(options[(at + (-1 if key == "left" else 1)) % len(options)])
        else:
            line.set(next((one for one in options if one.startswith(key)), line.text))

    def paste(self, text: str) -> None:
        if not self.fields[self.cursor].options:
            self.lines[self.cursor].insert(text.strip())

    def click_body(self, row: int) -> None:
        if 0 <= row < self._rows:
            self.cursor = self._top + row

    def hints(self) -> list[tuple[str, str]]:
        change = [("←→", "change")] * bool(self.fields[self.cursor].options)
        return [("↑↓", "field"), *change, *super().hints()]

    def caption(self) -> Row:
        return position_caption(self._top, self._rows, len(self.fields))

    def body(self, width: int, height: int) -> list[Row]:
        texts = {field.help for field in self.fields if field.help}
        tallest = max((len(wrap(text, width)) + 1 for text in texts), default=0)
        tallest = min(tallest, height // 2)
        self._rows = min(len(self.fields), max(height - tallest, 1))
        self._top = scrolled(self._top, self.cursor, len(self.fields), self._rows)
        rows = [self._field(at, width) for at in range(self._top, self._top + self._rows)]
        advice = [[], *wrap(self.fields[self.cursor].help, width, "dim"), *[[]] * tallest]
        return rows + advice[:tallest]

    def _field(self, at: int, cells: int) -> Row:
        field, line, here = self.fields[at], self.lines[at], at == self.cursor
        size = min(max(width(other.label) for other in self.fields), cells // 2)
        label = (f"{'>' if here else ' '} {pad(field.label, size)}  ", "bold" * here)
        if not field.options:
            return [label, *line.draw(cells - size - 4, here)]
        row: Row = []
        end = 0
        for option in field.options:
            chosen = option == line.text
            style = ("cursor" if here else "bold") if chosen else "dim"
            row.append((f"[{option}]" if chosen else f" {option} ", style))
            end = row_width(row) if chosen else end
        return [label, *crop(row, max(end - (cells - size - 4), 0), cells)]
