"""Opening the analyses, asking and watching questions, and writing the report."""

from __future__ import annotations

import os
import re
from functools import partial
from typing import Any

from bncore.analysis.question import Open, complete_question, parse_question
from bncore.analysis.reporting import report, write_report
from bncore.analysis.target import parse_target
from bncore.errors import Error
from bncore.text import QUOTED
from tui.commands import completion
from tui.commands.observing import named_node
from tui.dialogs.confirm import Answer, Confirm
from tui.dialogs.picker import matching
from tui.dialogs.prompt import Prompt
from tui.draw.numbers import chance
from tui.panes.explanations import BestPane
from tui.panes.questions import AnswerPane, WatchPane
from tui.panes.ranking import NextPane
from tui.panes.reasons import WhyPane
from tui.panes.sensitivity import SensitivityPane, typed_chance
from tui.panes.what_if import AboutOneState, WhatIf
from tui.session import Session


def questions(session: Session, typed: str) -> list[str]:
    return complete_question(session.network, typed or "P(")


def terms(session: Session, typed: str) -> list[str]:
    """Nodes separated by commas, or a node and its state."""
    return complete_question(session.network, typed)


def ask(session: Session, typed: str) -> None:
    if typed:
        session.panes.open(AnswerPane(session, parse_question(session.network, _closed(typed))))
    else:
        session.keyboard.run("command", "P(")


def _closed(typed: str) -> str:
    """Completion leaves the last brackets to type, and nobody should have to."""
    bare = re.sub(QUOTED, "", typed)
    return typed + ")" * (bare.count("(") - bare.count(")"))


def watch(session: Session, typed: str) -> None:
    panes, side = session.panes, session.panes.slots.get("side")
    question = parse_question(session.network, _closed(typed))
    strip = panes.slots.get("strip")
    if not isinstance(strip, WatchPane):
        panes.open(strip := WatchPane(session), focus=False)
    if question not in strip.questions:
        strip.questions.append(question)
    if isinstance(side, AnswerPane) and side.asked == question:
        panes.close(side)
    session.say(f"Watching {question}; :unwatch stops")


def watched(session: Session, typed: str) -> list[str]:
    strip = session.panes.slots.get("strip")
    return matching(typed, map(str, strip.questions), str) if isinstance(strip, WatchPane) else []


def unwatch(session: Session, typed: str) -> None:
    strip = session.panes.slots.get("strip")
    if not isinstance(strip, WatchPane):
        raise Error("no question is being watched")
    if typed and typed not in map(str, strip.questions):
        typed = str(parse_question(session.network, _closed(typed)))
        if typed not in map(str, strip.questions):
            raise Error(f"{typed} is not being watched")
    strip.drop(typed)


def _about_nodes(kind: type[WhatIf[Any]], session: Session, typed: str) -> None:
    if typed:
        session.panes.open(kind(session, session.network.find_all(typed)))
    else:
        session.panes.toggle(kind)


def _about_a_state(kind: type[AboutOneState[Any]], session: Session, typed: str) -> None:
    if typed:
        term = parse_target(session.network, typed)
        session.panes.open(kind(session, [term.node], "" if isinstance(term, Open) else term.state))
    else:
        session.panes.toggle(kind)


what_next = partial(_about_nodes, NextPane)
best = partial(_about_nodes, BestPane)
why = partial(_about_a_state, WhyPane)
sensitivity = partial(_about_a_state, SensitivityPane)


def reach(session: Session, typed: str) -> None:
    typed_chance(typed)
    pane = session.panes.slots.get("side")
    if not isinstance(pane, SensitivityPane):
        session.panes.open(pane := SensitivityPane(session))
    session.panes.focus = pane
    pane.reach(typed)


def unobservable(session: Session, typed: str) -> None:
    node, marked = named_node(session, typed), session.view.unobservable
    if not node.observable:
        raise Error(f"the network itself says that {node.name} cannot be observed")
    session.set_marks(unobservable=marked ^ {node.name})
    if node.name in marked:
        session.say(f"{node.name} can be observed again")
    else:
        session.say(f"{node.name} will not be suggested; in the list, a shows it again")


def write_case(session: Session, typed: str) -> None:
    if not typed:
        complete = partial(completion.files, session)
        submit = partial(_write_named, session)
        session.show(Prompt("Write the report to", submit, "report.md", complete))
    else:
        _write_named(session, typed)


def _write_named(session: Session, typed: str) -> None:
    if not typed:
        raise Error("the report needs a file name")
    path = os.path.expanduser(typed)
    work = partial(
        report,
        findings=session.findings,
        targets=session.targets,
        title=session.title,
        skip=[name for name in session.view.unobservable if name in session.network],
        chance=chance,
    )

    def finish(text: str) -> None:
        write_report(path, text)
        session.say(f"Wrote the report to {typed}")

    start = partial(session.start_task, "writing the report", work, finish)
    if os.path.lexists(path):
        answers = [Answer("n", "Keep it"), Answer("y", "Replace it", start)]
        session.show(Confirm("Report", f"{typed} exists.", answers))
    else:
        start()
