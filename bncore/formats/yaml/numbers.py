"""How a chance is spelled in a YAML file, so that it reads back as the very same float."""

from __future__ import annotations

from operator import eq

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.ratios import small_ratio
from bncore.text import format_number, parse_number

_EXACT_PLACES = 15
# Above this, the float nearest to a long number has lost too many digits of its complement.
_NEARLY_SURE = 0.999999
_LONG_DECIMAL = 12
_LARGEST_DENOMINATOR = 1000
# Looking for a fraction is slow, and nobody reads a table with more distinct numbers than this.
_MOST_FRACTIONS = 20_000


def complement(text: str) -> float | None:
    """One minus a chance, as a person would work it out: 0.05 for `0.95`, 2/3 for `1/3`."""
    chance = parse_number(text)
    if chance is None or not 0 <= chance <= 1:
        return None
    if "/" in text:
        part, whole = map(float, text.split("/"))
        return abs((whole - part) / whole)
    if chance > _NEARLY_SURE and len(text) > _EXACT_PLACES:
        from decimal import Decimal

        whole = 100 if "%" in text else 1
        return max(float((whole - Decimal(text.replace("%", ""))) / whole), 0.0)
    if round(chance, _EXACT_PLACES) == chance:
        return round(1 - chance, _EXACT_PLACES)
    return 1 - chance


def spell(value: float, like: str = "") -> str:
    """The shortest decimal, a small fraction if that is long, or a percentage if `like` is one."""
    text = format_number(value)
    if len(text) > _LONG_DECIMAL and (ratio := small_ratio(float(value), _LARGEST_DENOMINATOR)):
        return min(text, f"{ratio[0]}/{ratio[1]}", key=len)
    if like.endswith("%") and parse_number(percent := f"{value * 100:.15g}%") == value:
        return percent
    return text


def spell_lone(row: Array, like: str = "") -> str | None:
    """A yes/no row as the chance of yes alone, if the chance of no follows from it exactly."""
    text = spell(row[0], like)
    return text if complement(text) == row[1] else None


def spell_rows(rows: Array, yes_no: bool) -> list[str]:
    """Each row as a list or, where all of them allow it, as a lone number."""
    values, positions = np.unique(rows, return_inverse=True)
    if len(values) > _MOST_FRACTIONS:
        return _plain_rows(rows)
    cells = np.array(list(map(spell, values.tolist())), object)[positions.reshape(rows.shape)]
    if yes_no and all(map(eq, map(complement, cells[:, 0]), rows[:, 1])):
        return list(cells[:, 0])
    return [f"[{', '.join(row)}]" for row in cells.tolist()]


def _plain_rows(rows: Array) -> list[str]:
    """Python spells a list of floats as YAML does."""
    texts: list[str] = []
    for part in np.array_split(rows, rows.size // _MOST_FRACTIONS):
        checkpoint()
        texts += map(repr, part.tolist())
    return texts
