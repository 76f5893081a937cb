"""Naming the findings, and switching between, comparing and deleting what is named."""

from __future__ import annotations

from functools import partial

from bncore.editing import with_scenario, without_scenario
from bncore.errors import Error
from bncore.text import match_name, quote, split_names, split_outside, unquote
from tui.commands.saving import change_and_save
from tui.dialogs.confirm import Answer, Confirm
from tui.dialogs.picker import Choice, Picker, matching
from tui.dialogs.prompt import Prompt
from tui.panes.comparison import ComparePane
from tui.session import Session


def names(session: Session, typed: str) -> list[str]:
    return matching(typed, session.network.scenarios, str)


def several(session: Session, typed: str) -> list[str]:
    last = split_outside(typed, ",")[-1].lstrip()
    return [typed.removesuffix(last) + quote(name) for name in names(session, last.strip('"'))]


def _found(session: Session, typed: str) -> str:
    network = session.network
    return match_name(typed, network.scenarios) or network.find_scenario(unquote(typed))


def save(session: Session, typed: str) -> None:
    if not session.findings:
        raise Error("there are no findings to save as a scenario")
    if typed:
        _save_as(session, typed)
    else:
        given = ", ".join(map(str, session.findings))
        submit, complete = partial(_save_as, session), partial(names, session)
        session.show(Prompt("Name this scenario", submit, complete=complete, explain=given[:200]))


def _save_as(session: Session, typed: str) -> None:
    scenarios = session.network.scenarios
    name = match_name(typed, scenarios) or typed
    edit = partial(with_scenario, name=name, findings=session.findings)
    write = partial(change_and_save, session, f"Saved the scenario {name}", edit)
    if name not in scenarios:
        write()
    elif set(scenarios[name]) == set(session.findings):
        session.say(f"The scenario {name} already holds these findings")
    else:
        held = ", ".join(map(str, scenarios[name]))[:200]
        answers = [Answer("n", "Keep it"), Answer("y", "Replace it", write)]
        session.show(Confirm("Scenario", f"{name} exists: {held}", answers))


def switch(session: Session, typed: str) -> None:
    scenarios = session.network.scenarios
    if typed:
        name = _found(session, typed)
        session.change(f"Scenario {name}", findings=scenarios[name], off=())
    elif scenarios:
        choices = [
            Choice(name, partial(switch, session, name), ", ".join(map(str, findings[:20])))
            for name, findings in scenarios.items()
        ]
        session.show(Picker("Switch to a scenario", choices))
    else:
        key = session.keyboard.label("save-scenario")
        raise Error(f"there are no scenarios yet; {key} names the findings")


def compare(session: Session, typed: str) -> None:
    if typed:
        network = session.network
        chosen = [network.find_scenario(name) for name in split_names(typed, network.scenarios)]
        session.panes.open(ComparePane(session, chosen))
    else:
        session.panes.toggle(ComparePane)


def delete(session: Session, typed: str) -> None:
    name = _found(session, typed)
    edit = partial(without_scenario, name=name)
    remove = partial(change_and_save, session, f"Deleted the scenario {name}", edit)
    answers = [Answer("n", "Keep it"), Answer("y", "Delete it", remove)]
    session.show(Confirm("Scenario", f"Delete {name}?", answers))
