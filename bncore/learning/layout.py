"""Finding a case file's separator and header from its first lines."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import NamedTuple

from bncore.learning.blocks import BrokenRecord, Record, records
from bncore.learning.cells import decimal_mark, fold_header
from bncore.progress import checkpoint

SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 50_000
_SEPARATORS = "\t;,| "
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?[,;\t]*', re.IGNORECASE)
_REMARK = re.compile(r"\s*(//|```|# .*: )")


class Layout(NamedTuple):
    """`titles` counts the rows above the header; the cases start at line `header.end`."""

    separator: str
    header: Record
    titles: int
    decimal: str


def find_layout(lines: Sequence[str], known: Collection[str]) -> Layout | None:
    """The likeliest layout, where the header should hold `known` names; None for no rows."""
    stated = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    wide = bisect(list(accumulate(map(len, lines[:SAMPLE_LINES]))), _SAMPLE_CHARACTERS)
    sample = ["" if _REMARK.match(line) else line for line in lines[: wide + 2]]
    separators = _SEPARATORS
    if stated:
        sample[0], separators = "", stated[1]
    wanted = set(map(fold_header, known))
    present = [sign for sign in separators if any(sign in line for line in sample)]
    if "," not in present and not stated:
        present.insert(0, ",")
    trials = [_Trial(sample, separator, wanted) for separator in present or separators]
    trials = [trial for trial in trials if trial.rows]
    return max(trials, key=_Trial.merit).layout() if trials else None


def _filled(row: Record) -> int:
    return sum(1 for cell in row.cells if cell.strip())


class _Trial:
    """The sample, as it reads with one separator."""

    def __init__(self, lines: Sequence[str], separator: str, wanted: set[str]) -> None:
        self.separator = separator
        self.rows: list[Record] = []
        with suppress(BrokenRecord):
            self.rows.extend(filter(_filled, records(lines, separator)))
        if not self.rows:
            return
        widths = Counter(len(row.cells) for row in self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width))
        self.regularity = widths[self.width] / len(self.rows)
        self.fullest = max(_filled(row) for row in self.rows if len(row.cells) == self.width)
        ranks = []
        for number, row in enumerate(self.rows[:50]):
            checkpoint()
            matches = len(wanted.intersection(map(fold_header, row.cells))) if wanted else 0
            ranks.append((matches, not self._is_title(number), -number))
        self.matches, _, first = max(ranks)
        self.titles = -first

    def _is_title(self, number: int) -> bool:
        row = self.rows[number]
        if self._lacks_corner(number):
            return False
        if self.separator == " " and len(row.cells) != self.width:
            return True
        if _filled(row) >= self.fullest:
            return False
        if len(row.cells) < self.width or row.cells[0].rstrip().endswith(":"):
            return True
        gaps = [below.start > above.end for above, below in pairwise(self.rows[number:][:3])]
        return gaps == [True, False] or 2 * _filled(row) <= self.fullest

    def _lacks_corner(self, number: int) -> bool:
        """R's `write.table` gives each row a name, and the header no cell above them."""
        below = self.rows[number + 1 :]
        return (
            len(self.rows[number].cells) == self.width - 1 > 1
            and [row.cells[0] for row in below] == [str(at + 1) for at in range(len(below))]
            and all(len(row.cells) == self.width for row in below)
            and any(row.cells[-1] for row in below)
        )

    def merit(self) -> tuple[int, bool, bool, float]:
        header = self.rows[self.titles]
        splits = self.width > 1 and len(header.cells) > 1
        if self.separator == " " and not splits:
            return 0, False, False, 0.0
        # Spaces occur in any text, so they separate only where nothing else does.
        return self.matches, splits, self.separator != " ", self.regularity

    def layout(self) -> Layout:
        header, below = self.rows[self.titles], self.rows[self.titles + 1 :]
        names = [""] * self._lacks_corner(self.titles) + header.cells
        while not any("".join(row.cells[len(names) - 1 :]).strip() for row in (header, *below)):
            names.pop()
        decimal = decimal_mark({cell.strip() for row in below for cell in row.cells})
        if self.separator == ",":
            decimal = decimal or "."
        return Layout(self.separator, header._replace(cells=names), self.titles, decimal)
