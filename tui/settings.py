"""The optional settings file, and the folders that the app keeps things in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple


class Settings(NamedTuple):
    """`keys` maps an action's name to the keys that replace its own."""

    theme: str = "default"
    percent: bool = True
    digits: int = 1
    ascii: bool = False
    mouse: bool = True
    keys: Mapping[str, tuple[str, ...]] = {}


def xdg_folder(variable: str, default: str) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(default), "bntui")


def settings_path() -> str:
    return os.path.join(xdg_folder("XDG_CONFIG_HOME", "~/.config"), "settings.yaml")


def load() -> Settings:
    chosen = _read(settings_path())
    return chosen._replace(theme="mono") if os.environ.get("NO_COLOR") else chosen


@lru_cache(maxsize=1)
def _read(path: str) -> Settings:
    if not os.path.exists(path):
        return Settings()
    from tui.settings_file import read_settings

    return read_settings(path)
