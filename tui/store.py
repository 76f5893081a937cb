"""What the app remembers between runs, in small private JSON files under XDG_STATE_HOME."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bncore.errors import Error
from bncore.files import write_atomically
from tui.settings import xdg_folder

FORMAT = 1


def state_folder() -> str:
    return xdg_folder("XDG_STATE_HOME", "~/.local/state")


def read_record(path: str) -> dict[str, Any]:
    """Nothing, where the file is missing, damaged or of another format."""
    try:
        with open(path, "rb") as stream:
            record = json.load(stream)
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) and record.get("format") == FORMAT else {}


def write_record(path: str, record: dict[str, Any]) -> None:
    os.makedirs(state_folder(), mode=0o700, exist_ok=True)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    write_atomically(path, json.dumps({"format": FORMAT, **record}).encode(), mode=0o600)


class Store:
    """Sections of keys and values, oldest key first. `defer` runs the writes."""

    def __init__(self, defer: Callable[[Callable[[], None]], object] = lambda write: write()):
        self._defer = defer
        self._folder = state_folder()
        self._sections: dict[str, dict[str, Any]] = {}

    def section(self, name: str) -> dict[str, Any]:
        if name not in self._sections:
            self._sections[name] = self._read(name)
        return self._sections[name]

    def put(self, section: str, key: str, value: object) -> None:
        def write() -> None:
            # Read again: another running copy may have written other keys.
            entries = _with(self._read(section), key, value)
            with suppress(OSError, Error):  # a read-only home must not stop the app
                write_record(self._path(section), {"entries": entries})

        self._sections[section] = _with(self.section(section), key, value)
        self._defer(write)

    def _path(self, section: str) -> str:
        return os.path.join(self._folder, f"{section}.json")

    def _read(self, section: str) -> dict[str, Any]:
        entries = read_record(self._path(section)).get("entries")
        return entries if isinstance(entries, dict) else {}


def _with(entries: dict[str, Any], key: str, value: object) -> dict[str, Any]:
    return {**{other: old for other, old in entries.items() if other != key}, key: value}
