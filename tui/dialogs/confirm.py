"""A question with a few answers, each with a key."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tui.dialogs.base import Dialog
from tui.draw.text import Row


class Answer(NamedTuple):
    key: str
    label: str
    run: Callable[[], object] = lambda: None


class Confirm(Dialog):
    """The cursor starts on the first answer, so put the safe one there. Esc answers nothing."""

    def __init__(self, title: str, question: str, answers: Sequence[Answer]) -> None:
        super().__init__(title, question)
        self.answers, self.cursor = answers, 0

    def key(self, key: str) -> None:
        keys = [answer.key for answer in self.answers]
        if key in ("down", "right", "tab", "up", "left"):
            self.cursor = (self.cursor + (-1 if key in ("up", "left") else 1)) % len(keys)
        elif key == "enter" or key in keys:
            self.click_body(keys.index(key) if key in keys else self.cursor)

    def click_body(self, row: int) -> None:
        if 0 <= row < len(self.answers):
            self.finish(self.answers[row].run)

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")]

    def body(self, width: int, height: int) -> list[Row]:
        return [
            [
                ("> " if at == self.cursor else "  ", ""),
                (f"{answer.key:1} ", "key"),
                (f" {answer.label} ", "cursor" * (at == self.cursor)),
            ]
            for at, answer in enumerate(self.answers)
        ]
