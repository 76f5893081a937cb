"""Reading and checking the settings file. It is imported only when there is one."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from bncore.formats import read_bytes
from bncore.formats.decoding import decode
from bncore.formats.yaml.checks import Checker, Fault, flag, items, text
from bncore.formats.yaml.tree import Scalar, Value, parse
from bncore.text import suggest
from tui.commands.table import ACTIONS
from tui.settings import Settings
from tui.theme import THEMES

_FIELDS = ("format", "theme", "numbers", "digits", "ascii", "mouse", "keys")
_NAMED_KEYS = (
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *("enter", "escape", "space", "tab", "shift+tab", "backspace"),
    *(f"f{number}" for number in range(1, 13)),
)
_ARRIVES_AS = {"ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+j": "enter", "ctrl+m": "enter"}


def read_settings(path: str) -> Settings:
    document = parse(decode(read_bytes(Path(path)), path), path)
    checker, chosen = Checker(document), Settings()
    checker.require_format(document.root)
    with checker.attempt():
        for field, value in checker.fields(document.root, _FIELDS, "the settings").items():
            with checker.attempt():
                chosen = _with_field(chosen, checker, field, value)
    checker.problems.check()
    return chosen


def _with_field(chosen: Settings, checker: Checker, field: str, value: Value) -> Settings:
    match field:
        case "theme":
            return chosen._replace(theme=_one_of(value, field, THEMES))
        case "numbers":
            return chosen._replace(
                percent=_one_of(value, field, ("percent", "decimal")) == "percent"
            )
        case "digits":
            return chosen._replace(digits=int(_one_of(value, field, list("0123456"))))
        case "ascii":
            return chosen._replace(ascii=flag(value, field))
        case "mouse":
            return chosen._replace(mouse=flag(value, field))
        case "keys":
            return chosen._replace(keys=_keymap(checker, value))
    return chosen


def _one_of(value: Value, what: str, choices: Collection[str]) -> str:
    typed = text(value, what).lower()
    if typed not in choices:
        raise Fault(value, f"{what} cannot be {typed!r}", suggest(typed, choices))
    return typed


def _keymap(checker: Checker, value: Value) -> dict[str, tuple[str, ...]]:
    keymap: dict[str, tuple[str, ...]] = {}
    taken: dict[str, str] = {}
    for action, (name, given) in checker.named(value, "keys", "action").items():
        with checker.attempt():
            if action == "state":
                raise Fault(name, "the digits that observe a state cannot be moved")
            if action not in ACTIONS:
                raise Fault(name, f"there is no action {action!r}", suggest(action, ACTIONS))
            listed = [given] if isinstance(given, Scalar) else items(given, action)
            keymap[action] = tuple(_key(one, action) for one in listed)
            for key in keymap[action]:
                if taken.setdefault(key, action) != action:
                    raise Fault(given, f"{key} is given to both {taken[key]} and {action}")
    return keymap


def _key(value: Value, action: str) -> str:
    typed = text(value, action)
    if len(typed) == 1 and typed.isprintable():
        return typed
    key = typed.lower()
    if key in _ARRIVES_AS:
        raise Fault(value, f"terminals send {key} as {_ARRIVES_AS[key]}", "choose another key")
    if key not in _NAMED_KEYS and not re.fullmatch(r"ctrl\+[a-z]", key):
        hint = "write one character, ctrl+LETTER or a name such as pageup or f5; [] is no key"
        raise Fault(value, f"{action}: {typed!r} is not a key", hint)
    return key
