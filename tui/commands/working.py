"""Opening the joint and the working."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from bncore.errors import Error
from bncore.text import quote, suggest, unquote
from bncore.working import METHODS
from bncore.working.joint import parse_query
from tui.panes.joint import JointPane
from tui.panes.working import WorkingPane

if TYPE_CHECKING:
    from tui.session import Session

_BY = re.compile(r"(?:^|\s)by(?:\s+(\w*))?$")


def joint(session: Session, argument: str) -> None:
    if argument:
        session.panes.open(JointPane(session, *parse_query(session.network, argument)))
    else:
        session.panes.toggle(JointPane)


def working(session: Session, argument: str) -> None:
    if not argument:
        session.panes.toggle(WorkingPane)
        return
    by = None if argument in session.network else _BY.search(argument)
    typed = argument[: by.start()].strip() if by else argument
    method = (by[1] or "").lower() if by else METHODS[0]
    if method not in METHODS:
        raise Error(f"there is no method {method!r}; {suggest(method, METHODS)}")
    node = session.network.find(unquote(typed)).name if typed else None
    session.panes.open(WorkingPane(session, node, method))


def arguments(session: Session, typed: str) -> list[str]:
    """Completions: a node, and then `by` and a method."""
    if by := _BY.search(typed):
        head = f"{typed[: by.start()]} by".strip()
        return [f"{head} {method}" for method in METHODS if method.startswith(by[1] or "")]
    if unquote(typed) in session.network:
        return [f"{typed.strip()} by {method}" for method in METHODS]
    return [quote(name) for name in session.network.names if typed.casefold() in name.casefold()]
