"""CSV that a spreadsheet shows as text, and that reads back to the very same names."""

from __future__ import annotations

import re
from collections.abc import Iterable

# Apostrophes count too, so that adding one can always be undone.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^\s|\s$')


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    """Undo `guard`."""
    return text[1:] if text[:1] == "'" and guard(text[1:]) == text else text


def cell(text: str) -> str:
    """The text as one field of a line."""
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def line(texts: Iterable[str]) -> str:
    """One row and its line end. A lone blank is quoted, because readers skip an empty line."""
    return (",".join(map(cell, texts)) or '""') + "\n"
