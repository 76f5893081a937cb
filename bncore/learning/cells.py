"""What the text of one cell means: a blank, a number or a name."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable

from bncore.csvtext import unguard
from bncore.errors import Error

BLANKS = frozenset({"", "?", "*", "NA", "N/A", "na", "n/a", "N/a", "#N/A"})
NOT_A_NUMBER = frozenset({"NaN", "nan", "NAN"})

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_DRESSED = re.compile(r"([+-]?)[$€£¥]? ?([+-]?[0-9.,][0-9.,' eE+-]*?) ?(?:(%)|[$€£¥])?")
_EITHER_STYLE = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_STYLES = {
    ".": re.compile(r"[+-]?(?:[0-9]{1,3}(?:[,' ][0-9]{3})+|[0-9]*)(?:\.[0-9]*)?(?:[eE].+)?"),
    ",": re.compile(r"[+-]?(?:[0-9]{1,3}(?:[.' ][0-9]{3})+|[0-9]*)(?:,[0-9]+)?(?:[eE].+)?"),
}


def tidy(text: str) -> str:
    """The text without stray spaces or the apostrophe that keeps it from being a formula."""
    return unicodedata.normalize("NFC", " ".join(unguard(_INVISIBLE.sub("", text).strip()).split()))


def fold(text: str) -> str:
    """One key for all spellings that differ only in letter case or spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_header(text: str) -> str:
    """As `fold`, and `blood_type` is `Blood type`."""
    return re.sub(r"[_.-]", "", fold(text)) or text


def read_number(text: str, decimal: str = ".") -> float | None:
    """Read `12.5`, `12,5`, `1 234,5`, `$12` or `12%`. Anything else gives None.

    `decimal` settles `1,234` and `1.234`. It is empty where the file does not tell.
    """
    if decimal != "," and _PLAIN.fullmatch(text):
        value = float(text)
    else:
        match = _DRESSED.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
        digits = match and _with_point(match[1] + match[2], decimal)
        if not match or not digits or not _PLAIN.fullmatch(digits):
            return None
        value = float(digits) / (100 if match[3] else 1)
    return value + 0.0 if math.isfinite(value) else None


def _with_point(digits: str, decimal: str) -> str | None:
    either = _EITHER_STYLE.fullmatch(digits)
    if either and either[1] == "," and not decimal:
        raise Error(
            f"{digits!r} may hold a decimal comma or a thousands comma; "
            "say which with --decimal comma or --decimal point"
        )
    styles = _styles(digits)
    if not styles:
        return None
    mark = decimal if decimal in styles else styles[0]
    return re.sub(r"[,' ]" if mark == "." else r"[.' ]", "", digits).replace(",", ".")


def _styles(digits: str) -> list[str]:
    if digits.lstrip("+-")[:2] in ("0,", "0."):
        return [digits.lstrip("+-")[1]]
    return [mark for mark, style in _STYLES.items() if style.fullmatch(digits)]


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that these cells show beyond doubt, or else an empty string."""
    matches = filter(None, map(_DRESSED.fullmatch, texts))
    marks = {styles[0] for match in matches if len(styles := _styles(match[2])) == 1}
    return marks.pop() if len(marks) == 1 else ""


def shown(text: str) -> str:
    """The cell as a message quotes it."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
