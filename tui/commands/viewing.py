"""Changing how the document is looked at."""

from __future__ import annotations

import os

from bncore.errors import Error
from bncore.files import write_atomically
from bncore.text import count, suggest
from tui.commands.observing import named_node
from tui.draw.text import plain, printable
from tui.panes.about import AboutPane
from tui.panes.findings import FindingsPane
from tui.session import Session

_ORDERS = {
    "tree": "as in the tree",
    "change": "by change, largest first",
    "name": "by name",
    "file": "as in the file",
}
_BASELINES = {"last": "last step", "prior": "prior", "pin": "pinned"}


def _next_or_typed(options: list[str], current: str, typed: str) -> str:
    if typed and typed not in options:
        raise Error(f"there is no choice {typed!r}; {suggest(typed, options)}")
    return typed or options[(options.index(current) + 1) % len(options)]


def orders(session: Session, typed: str) -> list[str]:
    return [order for order in _ORDERS if order.startswith(typed)]


def baselines(session: Session, typed: str) -> list[str]:
    return [name for name in _BASELINES if name.startswith(typed)]


def sort(session: Session, typed: str) -> None:
    session.view.order = _next_or_typed(list(_ORDERS), session.view.order, typed)
    session.panes.posteriors.rewind()
    session.say(f"Posteriors are sorted {_ORDERS[session.view.order]}")


def baseline(session: Session, typed: str) -> None:
    view = session.view
    current = next(word for word, name in _BASELINES.items() if name == view.baseline)
    view.baseline = _BASELINES[_next_or_typed(list(_BASELINES), current, typed)]
    view.pinned = session.document.case if view.baseline == "pinned" else None
    since = "this moment, now pinned" if view.pinned else f"the {view.baseline}"
    session.say(f"Changes are measured from {since}")


def target(session: Session, typed: str) -> None:
    name, targets = named_node(session, typed).name, session.targets
    if name in targets:
        session.set_marks(targets=(other for other in targets if other != name))
    else:
        session.set_marks(targets=(*targets, name))
    session.say(f"{name} is {'no longer' if name in targets else 'now'} a target")


def hide(session: Session, _: str) -> None:
    session.view.hidden = not session.view.hidden
    key = session.keyboard.label("hide")
    session.say(f"Answers are hidden; {key} reveals them" if session.view.hidden else "Revealed")


def method(session: Session, _: str) -> None:
    key = session.keyboard.label("method")
    if session.live.over_budget:
        raise Error(f"Only sampling will do: {session.live.over_budget} (--memory raises it)")
    session.view.sampled = not session.view.sampled
    estimates = f"Sampled estimates, with 95% intervals; {key} returns to exact"
    session.say(estimates if session.view.sampled else "Exact posteriors")


def zoom(session: Session, _: str) -> None:
    session.view.zoomed = not session.view.zoomed


def about(session: Session, _: str) -> None:
    session.panes.toggle(AboutPane)


def findings(session: Session, _: str) -> None:
    session.panes.toggle(FindingsPane)


def copy(session: Session, path: str) -> None:
    session.panes.focus.prepare()
    session.catch_up("live")
    if not (session.live.fresh or session.live.trouble):
        raise Error("nothing was copied: the numbers are still being updated")
    rows = session.panes.focus.text()
    text = "".join(f"{printable(plain(row))}\n" for row in rows)
    size = count(len(rows), "line")
    if not path:
        session.host.copy_to_clipboard(text)
        session.say(f"Sent {size} to the clipboard. If nothing arrives, :copy FILE writes a file")
    elif os.path.lexists(os.path.expanduser(path)):
        raise Error(f"{path} exists; choose another name")
    else:
        write_atomically(os.path.expanduser(path), text.encode())
        session.say(f"Wrote {size} to {path}")
