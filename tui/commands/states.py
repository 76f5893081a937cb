"""Adding, renaming, ordering and removing the selected node's states."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from bncore import editing
from bncore.errors import Error
from bncore.text import match_name, quote, unquote
from tui.commands.edit_mode import apply
from tui.commands.structure import names_in
from tui.dialogs.confirm import Answer, Confirm
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.panes.cells import CellPane
from tui.session import Session


def menu(session: Session, _: str) -> None:
    node = session.node
    answers = [
        Answer("a", "Add a state", partial(add, session, "")),
        Answer("r", "Rename one", partial(rename, session, "")),
        Answer("x", "Remove one", partial(remove, session, "")),
        Answer("o", "Put them in another order", partial(order, session, "")),
    ]
    session.show(Confirm(f"States of {node.name}", ", ".join(node.states[:100]), answers))


def _pick(session: Session, title: str, act: Callable[[str], object]) -> None:
    node, table = session.node, session.panes.table
    cursor = node.states.index(table.state) if isinstance(table, CellPane) else 0
    choices = [Choice(state, partial(act, state)) for state in node.states]
    session.show(Picker(title, choices, cursor=cursor))


def _lost_bins(session: Session) -> str:
    return ", and dropped its bins" * bool(session.node.bins)


def add(session: Session, typed: str) -> None:
    node = session.node.name

    def submit(text: str) -> None:
        name = unquote(text)
        step = f"Added the state {name} to {node}, with no chance as yet{_lost_bins(session)}"
        apply(session, step, lambda network: editing.add_state(network, node, name))

    if typed:
        submit(typed)
    else:
        session.show(Prompt(f"A new state of {node}", submit))


def rename(session: Session, typed: str) -> None:
    node = session.node

    def submit(state: str, text: str) -> None:
        name = unquote(text)
        step = f"Renamed {node.name}'s state {state} to {name}"
        apply(session, step, lambda network: editing.rename_state(network, node.name, state, name))

    def ask(state: str) -> None:
        session.show(Prompt(f"Rename the state {state}", partial(submit, state), state))

    if not typed:
        _pick(session, "Rename which state?", ask)
    elif (whole := match_name(unquote(typed), node.states)) or len(names_in(typed)) == 1:
        ask(node.find_state(whole or typed))
    elif len(names_in(typed)) == 2:
        state, name = names_in(typed)
        submit(node.find_state(state), quote(name))
    else:
        raise Error("name the state and its new name, with a comma between them")


def remove(session: Session, typed: str) -> None:
    node = session.node

    def submit(state: str) -> None:
        step = f"Removed the state {state} from {node.name}{_lost_bins(session)}"
        apply(session, step, lambda network: editing.remove_state(network, node.name, state))

    if typed:
        submit(node.find_state(unquote(typed)))
    else:
        _pick(session, "Remove which state?", submit)


def order(session: Session, typed: str) -> None:
    node = session.node

    def submit(text: str) -> None:
        step = f"Reordered the states of {node.name}{_lost_bins(session)}"
        apply(session, step, lambda own: editing.reorder_states(own, node.name, names_in(text)))

    if typed:
        submit(typed)
    else:
        session.show(
            Prompt(f"The states of {node.name}", submit, ", ".join(map(quote, node.states)))
        )
