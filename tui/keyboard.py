"""From a key, pasted text or a typed command to the action that it means."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from bncore.errors import Error
from bncore.text import suggest
from tui.commands.action import Shortcut, function_named, key_label
from tui.commands.table import ACTIONS, ALIASES

if TYPE_CHECKING:
    from tui.session import Session


class Keyboard:
    """A key is the character typed, or a name such as `enter`, `space` or `ctrl+p`."""

    def __init__(self, session: Session) -> None:
        self.session = session
        chosen = session.settings.keys
        self.bound = {key: name for name in ACTIONS for key in ACTIONS[name].keys}
        self.bound = {key: name for key, name in self.bound.items() if name not in chosen}
        self.bound |= {key: name for name, keys in chosen.items() for key in keys}
        self.lines: list[str] = []

    def keys_of(self, name: str) -> list[str]:
        return [key for key, action in self.bound.items() if action == name]

    def label(self, name: str) -> str:
        """How to set off an action, for a hint."""
        keys = self.keys_of(name)
        return key_label(keys[0]) if keys else f":{name}"

    def shortcuts(self) -> list[Shortcut]:
        """Those of the focused pane, then of the modes, newest first. A key goes to the first."""
        modes = reversed(self.session.modes.values())
        of_modes = (shortcut for mode in modes for shortcut in mode.shortcuts())
        shortcuts, taken = [], set[str]()
        for shortcut in (*self.session.panes.focus.shortcuts(), *of_modes):
            free = tuple(key for key in shortcut.keys if key not in taken)
            shortcuts.append(shortcut._replace(keys=free))
            taken.update(free)
        return shortcuts

    def named_shortcuts(self) -> dict[str, Shortcut]:
        """By name, the other open panes' shortcuts can be reached too."""
        others = [one for pane in self.session.panes.all() for one in pane.shortcuts()]
        return {shortcut.name: shortcut for shortcut in (*others, *reversed(self.shortcuts()))}

    def press(self, key: str) -> None:
        self.attempt(lambda: self._dispatch(key))

    def paste(self, text: str) -> None:
        if self.session.dialogs:
            self.attempt(lambda: self.session.dialogs[-1].paste(text))
        elif text.strip():
            self.attempt(lambda: self.run("observe", text))

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Error as error:
            self.session.complain(error)

    def _dispatch(self, key: str) -> None:
        session = self.session
        if session.dialogs and self.bound.get(key) in ("quit", "suspend") and len(key) > 1:
            self.run(self.bound[key])
            return
        if session.dialogs:
            session.dialogs[-1].press(key)
            return
        session.say("")
        if session.panes.focus.take_key(key):
            return
        shortcut = next((one for one in self.shortcuts() if key in one.keys), None)
        if shortcut:
            shortcut.run()
            self._announce(shortcut.name)
        elif key in self.bound:
            name = self.bound[key]
            self.run(name, key if name == "state" else "")

    def run(self, name: str, argument: str = "") -> None:
        name = ALIASES.get(name, name)
        if name in ACTIONS:
            function_named(ACTIONS[name].run)(self.session, argument.strip())
        else:
            shortcuts = self.named_shortcuts()
            if name not in shortcuts:
                raise Error(
                    f"there is no command {name!r}; {suggest(name, [*ACTIONS, *shortcuts])}"
                )
            shortcuts[name].run()
        self._announce(name)

    def run_line(self, line: str) -> None:
        """A `:` line: a command with its argument, a question `P(...)`, or findings."""
        line = line.strip().removeprefix(":")
        name, _, argument = line.partition(" ")
        known = (name in ACTIONS or name in ALIASES) and not argument.startswith(("=", "!=", "("))
        if re.match(r"[Pp]\s*\(", line):
            self.run("ask", line)
        elif "=" in line and not known:
            self.run("observe", line)
        elif line:
            self.run(name, argument)

    def _announce(self, name: str) -> None:
        for listener in list(self.session.listeners):
            listener(name)
