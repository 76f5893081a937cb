"""Where each pane goes, for any size of screen."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from bncore.network import Network
from tui.draw.text import width
from tui.panes.base import Pane, clamp

if TYPE_CHECKING:
    from tui.session import Session

WIDE = 132
VERY_WIDE = 180
_COLUMN_CELLS = 9


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def split_down(self, lower: int) -> tuple[Box, Box]:
        upper = self.height - lower
        return self._replace(height=upper), self._replace(y=self.y + upper, height=lower)

    def split_across(self, left: int) -> tuple[Box, Box]:
        return self._replace(width=left), self._replace(x=self.x + left, width=self.width - left)


class _Largest(NamedTuple):
    name: int
    rows: int
    columns: int


@lru_cache(maxsize=2)
def _largest(network: Network) -> _Largest:
    """The widest name, and the tables' extent. The layout must not jump with the selection."""
    rows = (len(node.noisy.causes) + 1 if node.noisy else node.row_count for node in network)
    columns = ((1 if node.noisy else len(node.parents)) + len(node.states) for node in network)
    name = max(map(width, network.names), default=0)
    return _Largest(name, max(rows, default=1), max(columns, default=1))


def arrange(session: Session, body: Box) -> dict[Pane, Box]:
    panes = session.panes
    if panes.focus not in panes.ring():
        panes.focus = panes.home
    was_cramped, panes.cramped = panes.cramped, body.width < 60 or body.height < 12
    if panes.cramped and not was_cramped and panes.focus is panes.tree:
        panes.focus = panes.posteriors
    if session.view.zoomed or panes.cramped:
        return {panes.focus: body}
    boxes = {}
    if strip := panes.slots.get("strip"):
        rows = _wanted(strip, body, 3, body.height // 3, default=3)
        boxes[strip], body = body.split_down(body.height - rows)
    return boxes | (_wide if body.width >= WIDE else _narrow)(session, body)


def _wanted(pane: Pane, box: Box, least: int, most: int, default: int) -> int:
    rows = pane.wanted_height(box.width - 4)
    return clamp(default if rows is None else rows + 2, least, most)


def _narrow(session: Session, body: Box) -> dict[Pane, Box]:
    """One pane under the nodes. Under a lesson, a second one takes the nodes' place."""
    panes = session.panes
    side, lesson = panes.slots.get("side"), panes.slots.get("lesson")
    if panes.focus is panes.table or (lesson and not side and panes.table_in_front):
        side = panes.table
    if lesson:
        top, bottom = body.split_down(_wanted(lesson, body, 6, body.height // 2, body.height))
        covered = side and panes.focus not in (panes.home, panes.posteriors)
        return ({side: top} if side and covered else _nodes(session, top)) | {lesson: bottom}
    if side is None and "main" in panes.slots:
        return _nodes(session, body)
    if side is None or side is panes.table:
        side, rows = panes.table, _table_height(session, body)
    else:
        rows = _wanted(side, body, 6, body.height * 3 // 5, body.height)
    top, bottom = body.split_down(rows)
    return _nodes(session, top) | {side: bottom}


def _wide(session: Session, body: Box) -> dict[Pane, Box]:
    panes = session.panes
    column = [pane for slot in ("side", "lesson") if (pane := panes.slots.get(slot))]
    boxes: dict[Pane, Box] = {}
    if column:
        body, right = body.split_across(body.width - clamp(body.width - 76, 60, body.width // 2))
        if len(column) == 2:
            rows = _wanted(column[1], right, 8, right.height // 2, right.height)
            right, boxes[column[1]] = right.split_down(rows)
        boxes[column[0]] = right
    elif "main" not in panes.slots and _tables_fit_beside(session, body):
        left, right = body.split_across(_nodes_width(session))
        longest = min(_largest(session.network).rows + 3, right.height // 2)
        rows = max(_table_height(session, right), longest)
        boxes[panes.about], boxes[panes.table] = right.split_down(rows)
        return boxes | _nodes(session, left)
    top, boxes[panes.table] = body.split_down(_table_height(session, body))
    if not column and "main" not in panes.slots:
        needed = _nodes_width(session)
        if top.width - needed >= 36:
            top, boxes[panes.about] = top.split_across(max(needed, top.width * 2 // 3))
    return boxes | _nodes(session, top)


def _tables_fit_beside(session: Session, body: Box) -> bool:
    needed = max(_COLUMN_CELLS * (_largest(session.network).columns + 1), 70)
    return body.width >= max(VERY_WIDE, _nodes_width(session) + needed)


def _nodes_width(session: Session) -> int:
    """Enough for tree and posteriors to show whole names and long bars."""
    return 2 * _largest(session.network).name + 84


def _table_height(session: Session, body: Box) -> int:
    table, network = session.panes.table, session.network
    left_by_nodes = (
        0 if "main" in session.panes.slots else body.height - network.offsets[-1] - len(network) - 1
    )
    most = max(
        body.height // 2 if table.focused else min(body.height // 3, max(body.height // 4, 11)),
        left_by_nodes,
    )
    longest = max(_largest(network).rows + 3, body.height // 5)
    return _wanted(table, body, 5, min(most, body.height - 6), longest)


def _nodes(session: Session, box: Box) -> dict[Pane, Box]:
    panes = session.panes
    if "main" in panes.slots:
        return {panes.slots["main"]: box}
    wanted = _largest(session.network).name + 22
    tree, posteriors = box.split_across(clamp(wanted, 22, box.width * 36 // 100))
    return {panes.tree: tree, panes.posteriors: posteriors}
