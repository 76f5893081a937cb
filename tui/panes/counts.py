"""The table panel after learning: counts, raw and smoothed values side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bncore.text import count
from tui.commands.action import Shortcut
from tui.draw.counts import CountSheet
from tui.draw.text import Row
from tui.panes.base import clamp, position_caption
from tui.panes.table import TablePane
from tui.study import Origin, locked_nodes, study_of

if TYPE_CHECKING:
    from tui.session import Session

_MOST_COPIED_LINES = 5_000


class CountsPane(TablePane):
    """A node that was not learned, or has been edited since, shows its plain table."""

    help = (
        "How many cases fell on each entry, the share that this makes of its row, and the share "
        "once the pseudo-count is added to every entry. Under EM the counts are expected ones."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sheet: CountSheet | None = None
        self._lines = range(0)
        self._key: object = None
        self._first, self._cells = 0, self.width
        nodes = session.network
        self._longest = max((min(one.row_count, 99) * len(one.states) for one in nodes), default=0)

    @property
    def origin(self) -> Origin | None:
        session = self.session
        return study_of(session).origins.get(session.node) if len(session.network) else None

    @property
    def sheet(self) -> CountSheet | None:
        if (origin := self.origin) is None:
            return None
        network, name = self.session.network, self.session.node.name
        if self._key != (network, name, self._cells):
            self._first *= bool(self._sheet and self._sheet.node.name == name)
            self._key = network, name, self._cells
            self._sheet = CountSheet(origin.learned, network, name, origin.smoothing, self._cells)
        return self._sheet

    def wanted_height(self, width: int) -> int:
        return self._longest + 1

    def note(self) -> Row:
        if sheet := self.sheet:
            if len(sheet.empty):
                return [(f"! no data for {count(len(sheet.empty), 'row')}", "warning")]
            return [("the class is never smoothed", "dim")] * sheet.plain
        locked = self.session.view.selected in locked_nodes(self.session)
        return [("locked" if locked else "no counts", "dim")]

    def caption(self) -> Row:
        if sheet := self.sheet:
            return position_caption(self._first, len(self._lines), len(sheet))
        return super().caption()

    def shortcuts(self) -> Sequence[Shortcut]:
        if not (sheet := self.sheet):
            return super().shortcuts()
        return [Shortcut("empty-row", (".",), "next empty row", self._seek)] * bool(
            len(sheet.empty)
        )

    def _seek(self) -> None:
        if sheet := self.sheet:
            size = sheet.stride
            later = sheet.empty[sheet.empty > sheet.rows[(self._lines.stop - 1) // size]]
            self._first = sheet.rows.index(int((later if len(later) else sheet.empty)[0])) * size

    def prepare(self) -> None:
        if not self.sheet:
            super().prepare()

    def move(self, rows: int) -> None:
        if sheet := self.sheet:
            self._first = clamp(self._first + rows, 0, len(sheet) - len(self._lines))
        else:
            super().move(rows)

    def click(self, x: int, y: int) -> None:
        if not self.sheet:
            super().click(x, y)

    def draw(self, width: int, height: int) -> list[Row]:
        self._cells = width - 1
        if not (sheet := self.sheet):
            return super().draw(width, height)
        room = max(height - 1, 1)
        self._first = clamp(self._first, 0, len(sheet) - room)
        self._lines = range(self._first, min(self._first + room, len(sheet)))
        return [[(" ", ""), *row] for row in sheet.draw(self._lines)]

    def text(self) -> list[Row]:
        if not (origin := self.origin):
            return super().text()
        network, name = self.session.network, self.session.node.name
        sheet = CountSheet(origin.learned, network, name, origin.smoothing, 10**5)
        return sheet.draw(range(min(len(sheet), _MOST_COPIED_LINES)))
