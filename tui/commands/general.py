"""Help, the palette, the `:` line and leaving."""

from __future__ import annotations

from functools import partial

from tui.commands import completion
from tui.commands.action import function_named, key_label
from tui.commands.moving import back_out
from tui.commands.table import ACTIONS, ALIASES
from tui.dialogs.notice import Notice
from tui.dialogs.picker import Choice, Picker, matching
from tui.dialogs.prompt import Completions, Prompt
from tui.draw.help import help_rows
from tui.session import Session


def show_help(session: Session, _: str) -> None:
    session.show(Notice("Help", partial(help_rows, session.keyboard, session.panes.focus)))


def palette(session: Session, _: str) -> None:
    keyboard = session.keyboard
    entries = [
        (name, one.hint or name.replace("-", " "), key_label(one.keys[0]) if one.keys else "")
        for name, one in keyboard.named_shortcuts().items()
    ]
    for name, action in ACTIONS.items():
        if name not in ("up", "down", "left", "right", "state", "palette"):
            keys = keyboard.keys_of(name)
            entries.append((name, action.summary, key_label(keys[0]) if keys else ""))
    choices = [
        Choice(name, partial(_start, session, name), [(f"{key:7}", "key"), (text, "dim")], text)
        for name, text, key in entries
    ]
    picker = Picker("All actions", choices)
    picker.most_width = 90
    session.show(picker)


def _start(session: Session, name: str) -> None:
    """An action that needs an argument goes to the `:` line for it."""
    if name in ACTIONS and ACTIONS[name].argument[:1] not in ("", "["):
        command_line(session, f"{name} ")
    else:
        session.keyboard.attempt(partial(session.keyboard.run, name))


def command_line(session: Session, start: str) -> None:
    past = session.keyboard.lines

    def submit(line: str) -> None:
        session.keyboard.run_line(line)
        past.extend([line] if line and [line] != past[-1:] else [])

    session.show(Prompt("Command", submit, start, partial(_complete, session), sign=":", past=past))


def _complete(session: Session, typed: str) -> Completions:
    if typed[:2].upper() == "P(":
        return _arguments(session, "ask", typed)
    name, space, argument = typed.partition(" ")
    if space and ALIASES.get(name, name) in ACTIONS:
        return [f"{name} {one}" for one in _arguments(session, name, argument.lstrip())]
    entries = [
        (name + " " * bool(action.argument), f"{action.argument}  {action.summary}".strip())
        for name, action in ACTIONS.items()
    ]
    entries += [(name, one.hint) for name, one in session.keyboard.named_shortcuts().items()]
    alias = [entry for entry in entries if entry[0].strip() == ALIASES.get(typed)]
    commands = matching(typed, entries, lambda entry: entry[0].strip())
    findings = completion.findings(session, typed) if typed else []
    return list(dict.fromkeys([*alias, *commands, *findings]))


def _arguments(session: Session, name: str, typed: str) -> list[str]:
    action = ACTIONS[ALIASES.get(name, name)]
    return list(function_named(action.complete)(session, typed)) if action.complete else []


def close(session: Session, _: str) -> None:
    panes = session.panes
    if panes.focus in panes.slots.values() and not session.task:
        panes.close(panes.focus)
    elif session.task or session.modes or session.view.zoomed or "side" in panes.slots:
        back_out(session)
    else:
        quit_app(session, "")


def quit_app(session: Session, _: str) -> None:
    session.dialogs.clear()
    session.guard(session.host.leave)


def force_quit(session: Session, _: str) -> None:
    session.host.leave()


def suspend(session: Session, _: str) -> None:
    session.host.stop_process()
