"""Editing what a network says of itself and of its nodes."""

from __future__ import annotations

from functools import partial
from typing import Any

from bncore import editing
from bncore.errors import Error
from bncore.text import format_number, parse_number
from tui.commands.edit_mode import apply, enter
from tui.dialogs.form import Field, Form
from tui.session import Session

_LINE_BREAK = " ¶ "


def _field(label: str, text: str, help: str) -> Field:
    return Field(label, text.replace("\n", _LINE_BREAK), help=help)


def _edited(field: Field, typed: str) -> str | None:
    """The new text, or None if it was left alone."""
    return None if typed == field.value.strip() else typed.replace(_LINE_BREAK, "\n")


def node(session: Session, _: str) -> None:
    old = session.node
    cost = "" if old.cost is None else format_number(old.cost)
    fields = [
        _field("Label", old.label, "A longer name, shown beside the node's own."),
        _field("About", old.about, "What the node means, or where its numbers come from."),
        Field("Cost", cost, help="What it costs to observe, in any unit. Leave it empty for none."),
        Field(
            "Observable",
            "yes" if old.observable else "no",
            ("yes", "no"),
            "If not, it is never suggested.",
        ),
    ]

    def submit(values: list[str]) -> None:
        label, about = map(_edited, fields[:2], values[:2])
        cost, observable = parse_number(values[2]), values[3] == "yes"
        if values[2] and cost is None:
            raise Error(f"the cost {values[2]!r} is not a number")
        if (label, about, cost, observable) == (None, None, old.cost, old.observable):
            session.say("Nothing changed")
            return
        changes: dict[str, Any] = {
            "label": label,
            "about": about,
            "cost": cost,
            "observable": observable,
        }
        apply(
            session,
            f"Described {old.name}",
            partial(editing.describe_node, node=old.name, **changes),
        )
        if observable != old.observable:
            session.set_marks(unobservable=session.view.unobservable - {old.name})

    session.show(Form(old.name, fields, submit))


def network(session: Session, _: str) -> None:
    old = session.network
    fields = [_field("Name", old.name, ""), _field("About", old.about, "")]

    def submit(values: list[str]) -> None:
        name, about = map(_edited, fields, values)
        if name is None and about is None:
            session.say("Nothing changed")
        else:
            apply(
                session,
                "Described the network",
                lambda own: editing.describe_network(own, name, about),
            )

    session.show(Form("The network", fields, submit))


def target(session: Session, _: str) -> None:
    """In edit mode, the pinned targets become the network's own, and are saved with it."""
    name = session.node.name
    session.keyboard.run("target")
    if session.targets != session.network.targets:
        enter(session)
        verdict = "is a target" if name in session.targets else "is no longer a target"
        edited = editing.with_targets(session.network, session.targets)
        session.change(f"{name} {verdict}, in the file too", network=edited)
