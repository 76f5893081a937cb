"""The things that a key, the palette or the `:` line can set off."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple


class Action(NamedTuple):
    """An action that is always there. Its code is imported when it is first used.

    `run` names a `function(session, argument)`, as `module.function` under `tui.commands`.
    `complete` names a `function(session, typed) -> arguments` in the same way.
    """

    name: str
    keys: tuple[str, ...]
    summary: str
    run: str
    argument: str = ""
    complete: str = ""
    aliases: tuple[str, ...] = ()


class Shortcut(NamedTuple):
    """An action of one pane, mode or dialog. It shows in the footer as `hint`."""

    name: str
    keys: tuple[str, ...]
    hint: str
    run: Callable[[], object]


class Mode:
    """A state of the whole app, such as edit mode, with a badge and keys of its own."""

    def badge(self) -> str:
        return ""

    def shortcuts(self) -> Sequence[Shortcut]:
        return ()

    def leave(self) -> None:
        """Called once the mode is off."""


def function_named(path: str) -> Callable[..., Any]:
    module, _, name = path.rpartition(".")
    function: Callable[..., Any] = getattr(import_module(f"tui.commands.{module}"), name)
    return function


_KEY_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_KEY_LABELS |= {"pageup": "PgUp", "pagedown": "PgDn"}


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key) or (key if len(key) == 1 or "+" in key else key.capitalize())
