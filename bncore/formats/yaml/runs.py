"""Long runs of lines such as `- [0.9, 0.1]`, read in bulk.

The parser takes several microseconds for each row. So it is shown only the first row of a run,
and tells from that one whether the lines are a list at all, and not text in quotes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from bncore.formats.numbers import pieces, plain_numbers
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.text import parse_number

FEWEST_ROWS = 256

_CELL = r"[0-9.][0-9.eE/%+-]*+"
_ROW = re.compile(rf"( *)- (\[{_CELL}(?:, ?{_CELL})*+\])\r?\n")
_ROW_END = re.compile(r"\]")
_LONGEST_INDENT = 200


class Run(NamedTuple):
    """Rows of `width` cells, from the first one's opening bracket to the last one's closing."""

    text: str
    start: int
    end: int
    width: int

    def spans(self) -> Indices:
        """Where each row starts and ends."""
        signs = np.frombuffer(self.text[self.start : self.end].encode(), np.uint8)
        opens, closes = (np.flatnonzero(signs == ord(sign)) for sign in "[]")
        return np.column_stack([opens, closes + 1]) + self.start

    def numbers(self) -> Array:
        """The rows, with NaN for a cell that is no number."""
        parts = []
        for piece in pieces(self.text, _ROW_END, self.start, self.end):
            words = piece.replace("- [", " ").translate(str.maketrans("[],", "   ")).split()
            values = plain_numbers(words)
            if values is None:
                values = np.array(list(map(cache(parse_number), words)), np.float64)
            parts.append(values)
        return np.concatenate(parts).reshape(-1, self.width)


def find_runs(text: str) -> Iterator[Run]:
    at = 0
    while (dash := text.find("- [", at)) >= 0:
        checkpoint()
        at = dash + 1
        line = text.rfind("\n", max(dash - _LONGEST_INDENT, 0), dash) + 1
        first = line and _ROW.match(text, line)
        if not first:
            continue
        width, at = first[2].count(",") + 1, first.end()
        row = rf"{first[1]}- \[{_CELL}(?:, ?{_CELL}){{{width - 1}}}\]\r?\n"
        rows = re.compile(f"(?:{row}){{1,{max(8192 // width, 1)}}}+")
        while more := rows.match(text, at):
            checkpoint()
            at = more.end()
        if text.count("\n", line, at) >= FEWEST_ROWS:
            yield Run(text, first.start(2), text.rindex("]", line, at) + 1, width)


def with_first_rows_only(text: str, runs: list[Run]) -> str:
    """Spaces stand for the other rows, so that all else keeps its place."""
    parts, done = [], 0
    for run in runs:
        kept = text.index("]", run.start) + 1
        parts += [text[done:kept], " " * (run.end - kept)]
        done = run.end
    return "".join([*parts, text[done:]])
