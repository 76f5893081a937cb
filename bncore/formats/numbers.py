"""Long runs of numbers, read a piece at a time so that memory stays near the table's size."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

import numpy as np

from bncore import limits
from bncore.formats.drafts import Flat
from bncore.formats.problems import Problems, shortened
from bncore.node import Array
from bncore.progress import checkpoint

_PIECE = 2**17
_GAP = re.compile(r"[\s,()]")


def plain_numbers(words: Sequence[str]) -> Array | None:
    """The words as numbers if all are finite decimals, at the speed of `float`."""
    joined = "".join(words)
    if joined.isascii() and "_" not in joined:
        with suppress(ValueError):
            values = np.fromiter(map(float, words), np.float64, len(words))
            if np.isfinite(values).all():
                return values
    return None


def pieces(text: str, boundary: re.Pattern[str], start: int, end: int) -> Iterator[str]:
    """`text[start:end]` in pieces of a handy size, each cut just after a boundary."""
    while start < end:
        checkpoint()
        found = boundary.search(text, start + _PIECE, end)
        stop = found.end() if found else end
        yield text[start:stop]
        start = stop


def flattened(text: str) -> list[str]:
    """The words of a list, whatever its commas and parentheses."""
    return text.replace(",", " ").replace("(", " ").replace(")", " ").split()


class _Lines:
    """Finds the line of a table's entry. It counts only once a problem needs it."""

    def __init__(self, text: str, first: int) -> None:
        self.text = text
        self.first = first
        self.ends: list[int] = []

    def __call__(self, entry: int) -> int:
        if not self.ends:
            self.ends = list(accumulate(len(flattened(line)) for line in self.text.split("\n")))
        return self.first + min(bisect_right(self.ends, entry), len(self.ends) - 1)


def read_numbers(text: str, line: int, owner: str, problems: Problems) -> Flat | None:
    """The numbers of a text that starts on this line, or None after reporting a fault."""
    if len(text) > 2 * limits.TABLE_ENTRIES:
        counts = (len(flattened(piece)) for piece in pieces(text, _GAP, 0, len(text)))
        if sum(counts) > limits.TABLE_ENTRIES:
            problems.table_too_large(owner, line)
    parts, done, locate = [], 0, _Lines(text, line)
    for piece in pieces(text, _GAP, 0, len(text)):
        words = flattened(piece)
        values = plain_numbers(words)
        if values is None:
            bad = next(at for at, word in enumerate(words) if plain_numbers([word]) is None)
            message = f"{shortened(owner)}: {shortened(words[bad])!r} is not a number"
            problems.problem(message, locate(done + bad))
            return None
        parts.append(values)
        done += len(values)
    values = parts[0] if len(parts) == 1 else np.concatenate([np.empty(0), *parts])
    return Flat(values, line, locate=locate)


def first_parent_fastest(table: Flat, shape: Sequence[int]) -> Flat:
    """Reorder the rows of a table that was written with its parents running the other way."""
    sizes = [size for size in shape[:-1] if size > 1]
    if 0 in shape or len(table.values) != math.prod(shape):
        return table
    axes = (*reversed(range(len(sizes))), len(sizes))
    return Flat(table.values.reshape(*sizes[::-1], -1).transpose(axes).ravel(), table.line)
