"""States that stand for ranges of a number."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from bncore.text import format_number, parse_number


def parse_bounds(written: Sequence[str]) -> list[float] | None:
    infinities = {"infinity": math.inf, "+infinity": math.inf, "-infinity": -math.inf}
    bounds = [infinities.get(word.lower(), parse_number(word)) for word in written]
    return None if None in bounds else [bound for bound in bounds if bound is not None]


def interval_names(bounds: Sequence[float]) -> list[str]:
    return [_name(*sorted(pair)) for pair in pairwise(bounds)]


def _name(low: float, high: float) -> str:
    if low == high:
        return format_number(low)
    if low == -math.inf:
        return f"below {format_number(high)}"
    if high == math.inf:
        return f"{format_number(low)} or more"
    return f"{format_number(low)} to {format_number(high)}"


def inner_edges(bounds: Sequence[float]) -> Sequence[float]:
    """A node's `bins`, if the bounds rise."""
    return bounds[1:-1] if all(low < high for low, high in pairwise(bounds)) else ()
