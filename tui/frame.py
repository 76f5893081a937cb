"""The whole screen as rows: header, panes, status line, footer and any dialog."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tui import bars
from tui.draw.ascii import to_ascii
from tui.draw.box import boxed
from tui.draw.text import Row, crop, fit, printable, row_width
from tui.layout import Box, arrange
from tui.panes.base import Pane

if TYPE_CHECKING:
    from tui.session import Session

_SMALLEST = (20, 6)


class Frame(NamedTuple):
    """`dialog` is where the top dialog lies."""

    rows: list[Row]
    boxes: dict[Pane, Box]
    dialog: Box | None = None


def compose(session: Session, width: int, height: int, grace: float = 0) -> Frame:
    """Live results that come within `grace` seconds of being asked for are drawn at once."""
    session.settle()
    session.panes.table.prepare()
    if session.solver.wait_for_recent("live", grace):
        session.settle()
    if width < _SMALLEST[0] or height < _SMALLEST[1]:
        rows = [fit([("Too small" * (not y), "warning")], width) for y in range(height)]
        return Frame(rows, {})
    boxes = arrange(session, Box(0, 1, width, height - 3))
    rows = [bars.header(session, width), *([] for _ in range(height - 3))]
    for pane, box in sorted(boxes.items(), key=lambda item: item[1].x):
        for y, row in enumerate(_draw_pane(session, pane, box), box.y):
            rows[y] += row
    # A long message rises over the panes' lower edge.
    status = bars.status(session, width)[: height - 3]
    rows[height - 1 - len(status) :] = [*(fit(row, width) for row in status)]
    rows.append(bars.footer(session, width))
    place = None
    if session.dialogs:
        popup = session.dialogs[-1].draw(width, height - 1)
        cells = row_width(popup[0])
        y = height - 1 - len(popup) if session.dialogs[-1].at_bottom else (height - len(popup)) // 3
        place = Box((width - cells) // 2, max(y, 0), cells, len(popup))
        for y, row in enumerate(popup[: height - 1], place.y):
            rows[y] = [*crop(rows[y], 0, place.x), *row, *crop(rows[y], place.x + cells, width)]
    session.solver.sweep()
    shown = to_ascii if session.settings.ascii else str
    rows = [[(shown(printable(text)), style) for text, style in row] for row in rows]
    return Frame(rows, boxes, place)


def margin_of(session: Session, pane: Pane) -> int:
    """The three main panes keep their first column for marks; the others get a margin."""
    return int(pane not in (session.panes.tree, session.panes.posteriors, session.panes.table))


def _draw_pane(session: Session, pane: Pane, box: Box) -> list[Row]:
    margin = margin_of(session, pane)
    pane.width, pane.height = box.width - 2 - 2 * margin, box.height - 2
    rows = pane.draw(pane.width, pane.height)
    return boxed(
        rows,
        box.width,
        box.height,
        pane.title(),
        pane.note(),
        pane.caption(),
        pane.focused and not session.dialogs,
        margin,
    )


def click(session: Session, frame: Frame, x: int, y: int, double: bool) -> None:
    if session.dialogs:
        if frame.dialog and frame.dialog.holds(x, y):
            session.dialogs[-1].click(y - frame.dialog.y - 1)
        return
    for pane, box in frame.boxes.items():
        if box.holds(x, y) and pane in session.panes.ring():
            session.say("")
            session.panes.focus = pane
            if 0 < y - box.y < box.height - 1:
                pane.click(x - box.x - 1 - margin_of(session, pane), y - box.y - 1)
                if double:
                    pane.choose()


def wheel(session: Session, frame: Frame, x: int, y: int, step: int) -> None:
    if session.dialogs:
        session.dialogs[-1].press("down" if step > 0 else "up")
        return
    for pane, box in frame.boxes.items():
        if box.holds(x, y):
            pane.move(step)
