"""Opening the graph view and the independence pane."""

from __future__ import annotations

from bncore.errors import Error
from bncore.independence.flow import pair
from bncore.text import split_outside, suggest
from tui.commands.completion import nodes
from tui.panes.graph import FORMS, GraphPane
from tui.panes.independence import IndependencePane
from tui.session import Session


def graph(session: Session, form: str) -> None:
    if not form:
        session.panes.toggle(GraphPane)
        return
    if form not in FORMS:
        raise Error(f"the graph has no form {form!r}; {suggest(form, FORMS)}")
    pane = GraphPane(session)
    pane.use(form)
    session.panes.open(pane)


def forms(session: Session, typed: str) -> list[str]:
    return [form for form in FORMS if form.startswith(typed)]


def independence(session: Session, typed: str) -> None:
    if not typed:
        session.panes.toggle(IndependencePane)
        return
    names = session.network.find_all(typed)
    if len(names) > 2:
        raise Error("name one node or two; the findings on screen are what is given")
    if len(names) == 2:
        pair(session.network, *names)
    session.panes.open(IndependencePane(session, names))


def names(session: Session, typed: str) -> list[str]:
    """Completes the last of the nodes typed."""
    last = split_outside(typed, ",")[-1].lstrip()
    return [typed[: len(typed) - len(last)] + name for name in nodes(session, last)]
