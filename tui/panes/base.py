"""What every pane is, and the two kinds that most are built on."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from tui.commands.action import Shortcut
from tui.draw.numbers import bar
from tui.draw.text import Row, crop, fit, plain, restyle, row_width, wrap
from tui.solver import Job, Work

if TYPE_CHECKING:
    from tui.session import Session

T = TypeVar("T")

FAR = 10**18
MOST_COPIED_ROWS = 20_000


class Pane:
    """Sizes and positions are those inside the border."""

    # A "side" pane takes the table's place, or a column; a "main" one replaces tree and posteriors.
    placement = "side"
    help = ""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.width, self.height = 76, 10

    @property
    def focused(self) -> bool:
        return self.session.panes.focus is self

    def title(self) -> str:
        raise NotImplementedError

    def note(self) -> Row:
        """For the top border, on the right. Asked for after `draw`."""
        return []

    def caption(self) -> Row:
        """For the bottom border, on the right. Asked for after `draw`."""
        return []

    def prepare(self) -> None:
        """Ask early for results that may come in time for this frame."""

    def draw(self, width: int, height: int) -> list[Row]:
        """Rows that are too long or too many are cut; the rest is padded."""
        raise NotImplementedError

    def wanted_height(self, width: int) -> int | None:
        """The rows that would do, for a pane that can tell."""
        return None

    def text(self) -> list[Row]:
        """All that the pane holds, for copying."""
        return self.draw(self.width, self.height)

    def shortcuts(self) -> Sequence[Shortcut]:
        """The pane's own keys. While it has the focus they win over the global ones."""
        return ()

    def take_key(self, key: str) -> bool:
        """Take raw typing, before any action sees it."""
        return False

    def move(self, rows: int) -> None:
        """Up or down; `FAR` stands for all the way."""

    def sideways(self, step: int) -> None:
        """Left (-1) or right (1)."""

    def choose(self) -> None:
        """Enter."""
        self.session.keyboard.run("observe")

    def click(self, x: int, y: int) -> None:
        """A mouse click, after the pane has taken the focus."""

    def back(self) -> bool:
        """Esc. True if the pane went back a level of its own, and so stays open."""
        return False

    def closed(self) -> None:
        """Called once the pane is gone."""


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def scrolled(top: int, cursor: int, count: int, height: int) -> int:
    """The first row to show. It jumps by half a page, since each scroll resends every row."""
    if not top <= cursor < top + height:
        top = cursor - height // 2
    return clamp(top, 0, count - height)


def position_caption(top: int, shown: int, count: int) -> Row:
    return [(f"{top + 1:,}-{top + shown:,} of {count:,}", "dim")] if shown < count else []


def progress_row(job: Job[T], label: str) -> Row:
    row = [(f"{job.stage or label}… ", "accent")]
    return row if job.share is None else [*row, *bar(job.share, 16), (f" {job.share:.0%}", "")]


class Sheet(NamedTuple):
    """`head` and `foot` stay put while `body`, which may be lazy, scrolls between them."""

    body: Sequence[Row]
    head: Sequence[Row] = ()
    foot: Sequence[Row] = ()
    has_cursor: bool = False


class ListPane(Pane):
    """A sheet that scrolls both ways, with a cursor on its body if it wants one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor = self.top = self.left = 0
        self._sheet = Sheet(())
        self._head_rows = self._body_rows = 0

    def sheet(self, width: int) -> Sheet:
        raise NotImplementedError

    def cursor_moved(self) -> None:
        """The user put the cursor on another row."""

    def draw(self, width: int, height: int) -> list[Row]:
        sheet = self._sheet = self.sheet(width)
        count = len(sheet.body)
        spare = height - min(count, 3)
        head = list(sheet.head[max(0, len(sheet.head) - max(spare, 0)) :])
        foot = list(sheet.foot[: max(spare - len(head), 0)])
        room = height - len(head) - len(foot)
        if sheet.has_cursor and count:
            self.cursor = clamp(self.cursor, 0, count - 1)
            self.top = scrolled(self.top, self.cursor, count, room)
        top = clamp(self.top, 0, count - room)
        self.top = top if count else self.top
        body = [sheet.body[at] for at in range(top, min(top + room, count))]
        self._head_rows, self._body_rows = len(head), len(body)
        rows = [*head, *body, *[[]] * (room - len(body) if foot else 0), *foot]
        if self.left:
            self.left = clamp(self.left, 0, max(map(row_width, rows), default=0) - width)
            rows = [crop(row, self.left, width + 1) for row in rows]
        if sheet.has_cursor and body and self.focused:
            at = len(head) + self.cursor - top
            rows[at] = restyle(fit(rows[at], width), "cursor")
        return rows

    def caption(self) -> Row:
        return position_caption(self.top, self._body_rows, len(self._sheet.body))

    def text(self) -> list[Row]:
        sheet = self.sheet(max(self.width, 100))
        count = min(len(sheet.body), MOST_COPIED_ROWS)
        rest = [[(f"… {len(sheet.body) - count:,} more rows", "")]] * (count < len(sheet.body))
        return [*sheet.head, *(sheet.body[at] for at in range(count)), *rest, *sheet.foot]

    def move(self, rows: int) -> None:
        sheet = self._sheet = self.sheet(self.width)
        if not sheet.has_cursor:
            self.top = clamp(self.top + rows, 0, len(sheet.body) - self._body_rows)
        elif sheet.body:
            self.cursor = clamp(self.cursor + rows, 0, len(sheet.body) - 1)
            self.cursor_moved()

    def sideways(self, step: int) -> None:
        self.left = max(0, self.left + step * max(self.width // 3, 1))

    def click(self, x: int, y: int) -> None:
        if self._sheet.has_cursor and 0 <= y - self._head_rows < self._body_rows:
            self.move(self.top + y - self._head_rows - self.cursor)


class Analysis(ListPane, Generic[T]):
    """A pane whose result is computed in the background, and follows the evidence."""

    # A pane that masks its own answers turns this off.
    hides_whole = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._opened_on = session.view.selected
        self._last = Sheet(())

    def question(self) -> Hashable:
        """All that the result depends on, beyond the network and the findings."""
        return self.subjects

    def work(self) -> Work[T]:
        """A function for another thread: it must close over values, and not read the session."""
        raise NotImplementedError

    def show(self, result: T, width: int) -> Sheet:
        raise NotImplementedError

    @property
    def subjects(self) -> tuple[str, ...]:
        """The targets or, with none, the node that was selected when the pane opened."""
        session = self.session
        names = (self._opened_on, session.view.selected)
        return session.targets or tuple(name for name in names if name in session.network)[:1]

    @property
    def job(self) -> Job[T]:
        return self.session.want(self, self.question(), self.work())

    @property
    def result(self) -> T | None:
        """The result for the evidence on screen, once there is one."""
        return self.job.value if len(self.session.network) else None

    def sheet(self, width: int) -> Sheet:
        if self.session.view.hidden and self.hides_whole:
            key = self.session.keyboard.label("hide")
            return Sheet(wrap(f"The answers are hidden; {key} reveals them.", width, "dim"))
        if not len(self.session.network):
            return Sheet(wrap("The network has no nodes yet.", width, "dim"))
        job = self.job
        if job.error:
            return Sheet(wrap(str(job.error), width, "error"))
        if job.value is not None:
            return self.show(job.value, width)
        return Sheet(())

    def draw(self, width: int, height: int) -> list[Row]:
        rows = super().draw(width, height)
        if any(map(plain, rows)) or self.job.done:
            self._last = Sheet([] if self.session.view.hidden else rows)
            return rows
        if self.job.age > 0.25 or self.session.view.hidden:
            return [[*progress_row(self.job, "working"), ("  Esc stops", "dim")]]
        return [restyle(row, "dim") for row in self._last.body]

    def note(self) -> Row:
        waiting = len(self.session.network) and not (self.session.view.hidden and self.hides_whole)
        return [("updating…", "warning")] if waiting and not self.job.done else []
