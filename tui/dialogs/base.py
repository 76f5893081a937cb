"""What all dialogs share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bncore.errors import Error
from tui.draw.box import boxed
from tui.draw.text import Row, fit, wrap

if TYPE_CHECKING:
    from tui.session import Session

STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class Dialog:
    """Opened by `session.show`. `explain` stands above the body, and an error below it."""

    session: Session
    at_bottom = False
    most_width = 68

    def __init__(self, title: str, explain: str = "") -> None:
        self.title = title
        self.explain = explain
        self.error = ""
        self._body_starts = 0

    def body(self, width: int, height: int) -> list[Row]:
        raise NotImplementedError

    def key(self, key: str) -> None:
        """Any key but Esc."""

    def paste(self, text: str) -> None:
        """Pasted text, which is never taken for keys."""

    def click_body(self, row: int) -> None:
        """A click on this row of the body."""

    def caption(self) -> Row:
        return []

    def hints(self) -> list[tuple[str, str]]:
        return [("Enter", "OK"), ("Esc", "cancel")]

    def press(self, key: str) -> None:
        self.error = ""
        if key == "escape":
            self.close()
        else:
            self.key(key)

    def click(self, row: int) -> None:
        self.click_body(row - self._body_starts)

    def close(self) -> None:
        if self in self.session.dialogs:
            self.session.dialogs.remove(self)

    def finish(self, work: Callable[[], object]) -> None:
        """Close and act. If the input is refused, stay open with it and say why."""
        self.close()
        self.session.say("")
        try:
            work()
        except Error as error:
            self.error = str(error)
            self.session.dialogs.append(self)

    def draw(self, width: int, height: int) -> list[Row]:
        outer = width if self.at_bottom else min(width, self.most_width)
        inner, room = outer - 4, height - 2
        error = wrap(self.error[:2000], inner, "error")[: room // 2] if self.error else []
        most, head = (room - len(error)) // 2, wrap(self.explain, inner) if self.explain else []
        if len(head) > most > 0:
            head[most - 1] = fit([*head[most - 1], ("…", "")], inner)
        head = [*head, []][:most] if head else []
        self._body_starts = len(head)
        room -= len(head) + len(error)
        rows = [*head, *self.body(inner, room)[:room], *error]
        return boxed(rows, outer, len(rows) + 2, self.title, None, self.caption(), focused=True)
