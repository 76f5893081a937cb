"""Names, numbers and sizes as people write them."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable

QUOTED = r'"(?:[^"\\]|\\.)*"'
CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_NEEDS_QUOTES = re.compile(r'[=!,;|()"\\]|^\s|\s$|^$')
_UNITS = ("bytes", "KB", "MB", "GB", "TB", "PB")


def parse_number(text: str) -> float | None:
    """Read `0.05`, `5e-2`, `5%` or `1/20`. Anything else, or not finite, gives None."""
    match = _NUMBER.fullmatch(text.strip())
    if match is None:
        return None
    digits, percent, divisor = match.groups()
    value = float(digits)
    if percent:
        # Moving the point in the text gives the very float that the decimal would.
        value = value / 100 if "e" in digits.lower() else float(f"{digits}e-2")
    elif divisor:
        value = value / float(divisor) if float(divisor) else math.inf
    return value + 0.0 if math.isfinite(value) else None


def parse_whole(text: str) -> int | None:
    """Read `100000`, `100,000` or `100_000`. Anything else, or over 30 digits, gives None."""
    digits = text.replace(",", "").replace("_", "")
    return int(digits) if digits.isdecimal() and len(digits) <= 30 else None


def format_number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value)).removesuffix(".0")


def parse_size(text: str) -> int | None:
    """Read a size such as `2GB`, `500 mb` or `1.5G` as bytes."""
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?)\s*(?:([KMGT])(I?))?B?", text.strip().upper())
    if match is None:
        return None
    power = "KMGT".index(match[2]) + 1 if match[2] else 0
    return int(float(match[1]) * (1024 if match[3] else 1000) ** power)


def format_size(size: float) -> str:
    for unit in _UNITS:
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size = min(size, 1e300) / 1000
    return f"{size * 1000:.1e} PB"


def quote(name: str) -> str:
    """The name as it is typed in a finding or a question."""
    if not _NEEDS_QUOTES.search(name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(QUOTED, text) else text


def split_outside(text: str, separators: str) -> list[str]:
    """Split at the separators that stand outside quotes and parentheses."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(rf"{QUOTED}|[(){re.escape(separators)}]", text):
        if match[0] in ("(", ")"):
            depth = max(0, depth + (1 if match[0] == "(" else -1))
        elif depth == 0 and len(match[0]) == 1:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def match_name(typed: str, names: Collection[str]) -> str | None:
    """The name itself, or the only one that differs from it in letter case alone."""
    if typed in names:
        return typed
    folded = typed.casefold()
    matches = [name for name in names if name.casefold() == folded]
    return matches[0] if len(matches) == 1 else None


def split_names(typed: str, known: Collection[str]) -> list[str]:
    """Split at commas or, with none, at spaces; unless the whole is itself a known name."""
    if match_name(unquote(typed), known):
        return [unquote(typed)]
    parts = split_outside(typed, ",")
    parts = parts if len(parts) > 1 else split_outside(typed, " ")
    return [unquote(part) for part in parts if part.strip()]


def suggest(typed: str, names: Collection[str]) -> str:
    """A hint for an unknown name: the near miss, or else the first few choices."""
    from difflib import get_close_matches

    folded = typed.casefold()
    near = [name for name in names if name.casefold() == folded]
    if not near:
        by_fold = {name.casefold(): name for name in names}
        near = [by_fold[name] for name in get_close_matches(folded[:200], by_fold, n=1)]
    if near:
        return f"did you mean {listing(near, 'or')}?"
    return f"choose from {listing(names, 'or')}" if names else "there are none"


def listing(items: Iterable[str], conjunction: str = "and", most: int = 8) -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 node`, `1,041 nodes`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
