"""When a row that does not sum to 1 may be rescaled."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum, auto

from bncore.text import parse_number

# A row this close to 1 is left as it is, so that saved numbers read back bit for bit.
EXACT = 1e-13
NEGLIGIBLE = 1e-6 + EXACT
WORTH_A_NOTE = 1e-4 + EXACT
WIDEST_GAP = 0.01 + EXACT
# What is left of 1 after a few subtractions is right to this many decimals.
SURE_DIGITS = 14

_DIGITS = re.compile(r"[^.eE]*(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,9}))?")


class Sums(Enum):
    TYPED = auto()  # a person wrote the rows: only rounding may explain a gap
    EXPORTED = auto()  # another program wrote them: any gap up to WIDEST_GAP
    WEIGHTS = auto()  # the format allows raw weights: any positive row


def rounding_explains(cells: Iterable[str], total: float) -> bool:
    """Whether rounding each number at the row's finest written digit can give this total."""
    decimals = [cell.strip() for cell in cells if "/" not in cell]
    slack = 0.5 * 10.0 ** -min(max(map(_places, decimals), default=300), 300)
    if total < 1:
        return 1 - total < slack * len(decimals) - EXACT
    # Halves round up, but nothing rounds up to zero.
    return total - 1 <= slack * sum(bool(parse_number(cell)) for cell in decimals) + EXACT


def _places(cell: str) -> int:
    digits = _DIGITS.match(cell)
    fraction, exponent = digits.groups("") if digits else ("", "")
    return max(0, len(fraction) - int(exponent or 0) + 2 * cell.endswith("%"))
