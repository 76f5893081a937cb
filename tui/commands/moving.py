"""Moving within and between panes."""

from __future__ import annotations

from functools import partial

from bncore.errors import Error
from bncore.text import unquote
from tui.dialogs.picker import Choice, Picker, matching
from tui.draw.findings import by_node, mark
from tui.panes.base import FAR
from tui.session import Session


def up(session: Session, _: str) -> None:
    session.panes.focus.move(-1)


def down(session: Session, _: str) -> None:
    session.panes.focus.move(1)


def left(session: Session, _: str) -> None:
    session.panes.focus.sideways(-1)


def right(session: Session, _: str) -> None:
    session.panes.focus.sideways(1)


def page_up(session: Session, _: str) -> None:
    session.panes.focus.move(-max(session.panes.focus.height - 2, 1))


def page_down(session: Session, _: str) -> None:
    session.panes.focus.move(max(session.panes.focus.height - 2, 1))


def top(session: Session, _: str) -> None:
    session.panes.focus.move(-FAR)


def bottom(session: Session, _: str) -> None:
    session.panes.focus.move(FAR)


def choose(session: Session, _: str) -> None:
    session.panes.focus.choose()


def next_pane(session: Session, _: str, step: int = 1) -> None:
    panes, ring = session.panes, session.panes.ring()
    panes.focus = ring[(ring.index(panes.focus) + step) % len(ring)]


def previous_pane(session: Session, _: str) -> None:
    next_pane(session, "", -1)


def back_out(session: Session) -> bool:
    """Undo one layer of what is open, the innermost first. False if there was none."""
    panes, focus = session.panes, session.panes.focus
    if session.task:
        session.say(f"Stopped {session.task.label}")
        session.stop_task()
    elif focus.back():
        pass
    elif session.view.zoomed:
        session.view.zoomed = False
    elif focus.placement in ("side", "main") and focus in panes.slots.values():
        panes.close(focus)
    elif session.modes:
        session.leave_mode(next(reversed(session.modes)))
    elif "side" in panes.slots:
        panes.close(panes.slots["side"])
    elif focus is not panes.home:
        panes.focus = panes.home
    else:
        return False
    return True


def back(session: Session, _: str) -> None:
    back_out(session)


def find(session: Session, typed: str) -> None:
    network, found = session.network, by_node(session.findings)
    if typed:
        names = matching(unquote(typed), network.names, str)
        if not names:
            raise Error(f"no node matches {typed!r}")
        session.select(names[0])
        return
    choices = [
        Choice(
            node.name,
            partial(session.select, node.name),
            [(mark(found[node.name]), "evidence")] if node.name in found else node.label,
            node.label,
        )
        for node in network
    ]
    session.show(Picker("Find a node", choices))
