"""A list that narrows as you type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tui.dialogs.base import STEPS, Dialog
from tui.dialogs.line import Line
from tui.draw.text import Row, fit, pad, row_width, width
from tui.panes.base import clamp, position_caption, scrolled

T = TypeVar("T")


class Choice(NamedTuple):
    """`label` is searched, and so are `words`, which are not shown."""

    label: str
    pick: Callable[[], object]
    detail: Row | str = ""
    words: str = ""


def matching(typed: str, items: Iterable[T], label: Callable[[T], str]) -> list[T]:
    """Exact matches first, then prefixes, then parts, then letters in order; ties keep theirs."""
    if not typed:
        return list(items)
    folded = typed.casefold()
    letters = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in folded[:200]))
    ranks: list[list[T]] = [[], [], [], [], []]
    for item in items:
        text = label(item)
        low = text.casefold()
        if folded in low:
            rank = 0 if text == typed else 1 if low == folded else 3 - low.startswith(folded)
            ranks[rank].append(item)
        elif letters.match(low):
            ranks[4].append(item)
    return [item for rank in ranks for item in rank]


class Picker(Dialog):
    def __init__(
        self, title: str, choices: Sequence[Choice], explain: str = "", cursor: int = 0
    ) -> None:
        super().__init__(title, explain)
        self.choices = choices
        self.line = Line()
        self.shown = choices
        self.cursor, self._top, self._rows = cursor, 0, 0

    def narrowed(self, typed: str) -> Sequence[Choice]:
        found = matching(typed, self.choices, lambda choice: choice.label)
        labels, words = {choice.label for choice in found}, typed.casefold().split()
        by_words = (
            choice
            for choice in self.choices
            if choice.words and all(word in choice.words.casefold() for word in words)
        )
        return [*found, *(choice for choice in by_words if choice.label not in labels)]

    def retype(self) -> None:
        self.shown, self.cursor = self.narrowed(self.line.text.strip()), 0

    def key(self, key: str) -> None:
        typed = self.line.text
        if key in STEPS or key in ("tab", "shift+tab"):
            step = STEPS.get(key, 1 if key == "tab" else -1)
            wrapped = (self.cursor + step) % max(len(self.shown), 1)
            self.cursor = clamp(
                wrapped if abs(step) == 1 else self.cursor + step, 0, len(self.shown) - 1
            )
        elif key == "enter" and self.shown:
            self.finish(self.shown[self.cursor].pick)
        elif self.line.key(key) and self.line.text != typed:
            self.retype()

    def paste(self, text: str) -> None:
        self.line.insert(text.strip())
        self.retype()

    def click_body(self, row: int) -> None:
        if 0 < row <= self._rows and self._top + row <= len(self.shown):
            self.finish(self.shown[self._top + row - 1].pick)

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel"), ("letters", "search")]

    def caption(self) -> Row:
        return position_caption(self._top, self._rows, len(self.shown))

    def body(self, width: int, height: int) -> list[Row]:
        room = clamp(max(len(self.choices), len(self.shown)), 1, min(height - 1, 16))
        self._top = scrolled(self._top, self.cursor, len(self.shown), room)
        rows = listed(self.shown[self._top : self._top + room], self.cursor - self._top, width)
        self._rows = len(rows)
        rows = rows or [[("  nothing matches", "dim")]]
        return [[("/ ", "key"), *self.line.draw(width - 2)], *rows, *[[]] * (room - len(rows))]


def listed(choices: Sequence[Choice], cursor: int, cells: int) -> list[Row]:
    """Labels in a column, details beside them, and the cursor on one row."""
    details = [
        [(one.detail, "dim")] if isinstance(one.detail, str) else one.detail for one in choices
    ]
    beside = min(max(map(row_width, details), default=0), cells // 3)
    size = min(max((width(choice.label) for choice in choices), default=0), cells - 4 - beside)
    rows = []
    for at, (choice, detail) in enumerate(zip(choices, details, strict=True)):
        row = [
            (
                f"{'>' if at == cursor else ' '} {pad(choice.label, max(size, 1))} ",
                "cursor" * (at == cursor),
            )
        ]
        rows.append(fit([*row, (" ", ""), *detail], cells))
    return rows
