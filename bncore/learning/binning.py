"""Cutting a numeric column into bins of about equal counts."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from bncore.node import Array
from bncore.text import format_number


def bin_edges(values: Array, counts: Array, bins: int) -> tuple[float, ...]:
    """The inner edges, from sorted distinct values and their counts. Ties stay together."""
    totals = np.concatenate([[0], np.cumsum(counts)])
    edges, start = [], 0
    for left in range(bins, 1, -1):
        if start >= len(values) - 1:
            break
        # Each cut shares out what is left, so that one very common value costs one bin only.
        wanted = totals[start] + (totals[-1] - totals[start]) / left
        start += 1 + int(np.argmin(np.abs(totals[start + 1 : -1] - wanted)))
        edges.append(_roundest(float(values[start - 1]), float(values[start])))
    return tuple(edges)


def _roundest(below: float, above: float) -> float:
    """The number with the fewest digits that is over `below`, and at most `above`."""
    if below < 0 <= above:
        return 0.0
    coarsest = -math.floor(math.log10(max(abs(below), abs(above))))
    for digits in range(coarsest, coarsest + 16):
        for near in (below / 2 + above / 2, above):
            edge = float(f"{near:.{digits - coarsest}e}")
            if below < edge <= above:
                return edge
    return above


def bin_names(edges: tuple[float, ...]) -> tuple[str, ...]:
    """`<3`, `3..7`, `>=7`. A spreadsheet would turn `3-7` into a date."""
    texts = [format_number(edge) for edge in edges]
    return (f"<{texts[0]}", *(f"{low}..{high}" for low, high in pairwise(texts)), f">={texts[-1]}")
