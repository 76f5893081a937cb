"""What commands print. Results go to stdout; notes and progress go to stderr."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from bncore.progress import watching
from tui import settings
from tui.draw import numbers
from tui.draw.ascii import to_ascii
from tui.draw.text import Row, plain, printable
from tui.theme import ansi_codes

_ascii_only = False


def prepare(ascii_asked: bool) -> None:
    """Apply the user's settings, and choose ASCII outside UTF-8."""
    global _ascii_only
    chosen = settings.load()
    numbers.number_format.percent = chosen.percent
    numbers.number_format.digits = chosen.digits
    _ascii_only = ascii_asked or chosen.ascii or not _in_utf8()


def _in_utf8() -> bool:
    """In the C locale, or a missing one, Python itself turns to UTF-8: then go by the name."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    named = next((name for name in names if name and name != "C.UTF-8"), "utf")
    if sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ and "utf" not in named.lower():
        return False
    return "utf" in (sys.stdout.encoding or "").lower()


def ascii_only() -> bool:
    return _ascii_only


def _shown(text: str) -> str:
    return to_ascii(printable(text)) if _ascii_only else printable(text)


def page_width() -> int:
    """The terminal's width, or 100 where the output goes elsewhere."""
    if os.environ.get("COLUMNS", "").isdecimal():
        return max(int(os.environ["COLUMNS"]), 20)
    return max(os.get_terminal_size().columns or 80, 20) if sys.stdout.isatty() else 100


def print_rows(rows: Iterable[Row]) -> None:
    theme = settings.load().theme
    styled = sys.stdout.isatty() and theme != "mono" and os.environ.get("TERM") != "dumb"
    for row in rows:
        if styled:
            spans = (f"\x1b[{ansi_codes(style, theme)}m{_shown(text)}" for text, style in row)
            print(*spans, "\x1b[0m", sep="")
        else:
            print(_shown(plain(row)))


def print_text(text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        print(_shown(line))


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, allow_nan=False))


def note(text: str) -> None:
    for line in text.split("\n"):
        print(_shown(line), file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[None]:
    """On a terminal, show how far a job has come once it has run for half a second."""
    first = due = time.monotonic() + 0.5

    def show(share: float | None, stage: str) -> None:
        nonlocal due
        if (share is not None or stage) and time.monotonic() > due and sys.stderr.isatty():
            due = time.monotonic() + 0.2
            done = "" if share is None else f" {share:.0%}"
            print(f"\r{_shown(stage or label)}{done}\x1b[K", end="", file=sys.stderr, flush=True)

    try:
        with watching(show):
            yield
    finally:
        if due > first:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
