"""Splitting lines into cells. Each distinct text of a column becomes a string only once."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bncore.node import Indices
from bncore.progress import checkpoint

Mask = NDArray[np.bool_]

_WORD_MASKS = np.array([256**length - 1 for length in range(9)], dtype=np.uint64)
_LONGEST_COMPARED = 64
_GOLDEN = 0x9E3779B97F4A7C15


class Column(NamedTuple):
    """Row i holds `texts[ids[i]]`. A text may be listed twice."""

    texts: list[str]
    ids: Indices

    def where(self, chosen: Sequence[bool]) -> Mask:
        """The rows that hold one of the chosen texts."""
        return np.array(chosen, dtype=bool)[self.ids]


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows of a file, by column. `widths` counts each row's cells before padding."""

    columns: list[Column]
    lines: Indices
    widths: Indices

    def filled(self, first_column: int = 0) -> Mask:
        """The rows that have any text, from this column on."""
        filled = np.zeros(len(self.lines), dtype=bool)
        for column in self.columns[first_column:]:
            filled |= column.where([bool(text.strip()) for text in column.texts])
            if filled.all():
                break
        return filled

    def parts(self, most_rows: int) -> Iterator[Block]:
        """The same rows in blocks of at most this many, each with its own texts only."""
        if len(self.lines) <= most_rows:
            yield self
            return
        for start in range(0, len(self.lines), most_rows):
            rows, columns = slice(start, start + most_rows), []
            for texts, ids in self.columns:
                used, own = np.unique(ids[rows], return_inverse=True)
                columns.append(Column([texts[number] for number in used.tolist()], own))
            yield Block(columns, self.lines[rows], self.widths[rows])

    def row(self, row: int) -> list[str]:
        return [column.texts[column.ids[row]] for column in self.columns]


class Record(NamedTuple):
    """One row, from line `start` up to line `end`, counted from 0."""

    start: int
    end: int
    cells: list[str]


class BrokenRecord(Exception):
    """A quote opens in the row that starts on this line, and does not close."""

    def __init__(self, start: int) -> None:
        self.start = start


def records(lines: Sequence[str], separator: str) -> Iterator[Record]:
    """The rows that have any cells, by the full rules of CSV."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    # Only an open quote makes a row reach into the extra line at the end.
    ended = (f"{line}\n" for line in (*lines, ""))
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines):
                raise BrokenRecord(start)
            if len(cells) > 1 or (cells and lines[start].strip()):
                yield Record(start, reader.line_num, cells)
            start = reader.line_num
    except csv.Error:
        raise BrokenRecord(start) from None


def block_of(rows: Sequence[Record], first_line: int) -> Block:
    columns = []
    for cells in zip_longest(*(row.cells for row in rows), fillvalue=""):
        ids = {text: number for number, text in enumerate(dict.fromkeys(cells))}
        columns.append(Column(list(ids), np.fromiter(map(ids.get, cells), np.int32, len(cells))))
    lines = np.array([row.start for row in rows]) + first_line
    return Block(columns, lines, np.array([len(row.cells) for row in rows]))


def split_evenly(text: str, separator: str, first_line: int) -> Block | None:
    """The block that `records` would give, many times faster; None unless the lines are plain.

    Plain lines all have as many separators, and none of them inside quotes.
    """
    if "\0" in text or (separator == " " and "\t" in text):
        return None
    data = text.encode()
    width = data.count(separator.encode(), 0, data.index(b"\n")) + 1
    signs = np.frombuffer(data, dtype=np.uint8)
    line_ends = signs == ord("\n")
    ends = np.flatnonzero(line_ends | (signs == ord(separator)))
    rows = int(np.count_nonzero(line_ends))
    if width == 1 or len(ends) != rows * width or not line_ends[ends[width - 1 :: width]].all():
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    if separator == " " and (starts == ends).any():
        return None
    checkpoint()
    columns = _columns(data, starts, ends, width)
    if '"' in text or " " in text:
        for column in columns:
            for number, cell in enumerate(column.texts):
                column.texts[number] = cell = cell.lstrip(" ")
                if cell.startswith('"'):
                    if cell.count('"') != 2 or not cell.endswith('"'):
                        return None
                    column.texts[number] = cell[1:-1]
    return Block(columns, np.arange(rows) + first_line, np.full(rows, width))


def _columns(data: bytes, starts: Indices, ends: Indices, width: int) -> list[Column]:
    twins = _twins(data, starts, ends - starts, width)
    checkpoint()
    used = np.zeros(len(twins), dtype=bool)
    used[twins] = True
    kept = np.flatnonzero(used)
    kept = kept[np.argsort(kept % width, kind="stable")]
    bounds = np.searchsorted(kept % width, np.arange(width + 1))
    ranks = np.empty(len(twins), dtype=np.int32)
    ranks[kept] = np.arange(len(kept)) - bounds[kept % width]
    ids = ranks.take(twins).reshape(-1, width).T
    spans = zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)
    texts = [data[start:end].decode() for start, end in spans]
    return [
        Column(texts[low:high], own)
        for (low, high), own in zip(pairwise(bounds.tolist()), ids, strict=True)
    ]


def _twins(data: bytes, starts: Indices, lengths: Indices, width: int) -> Indices:
    """For each cell, the one cell that stands for its text in its column.

    Cells are compared eight bytes at a time, within the groups that the earlier bytes made.
    """
    words = np.ndarray(len(data), dtype="<u8", buffer=data + bytes(8), strides=(1,))
    groups = np.tile(np.arange(width), len(starts) // width)
    keys = words[starts] & _WORD_MASKS.take(lengths, mode="clip")
    twins = _match(keys, groups, len(starts))
    longer = np.flatnonzero(lengths >= 8)
    for done in range(8, _LONGEST_COMPARED, 8):
        if not len(longer):
            break
        left = lengths[longer] - done
        keys = words[starts[longer] + done] & _WORD_MASKS.take(left, mode="clip")
        twins[longer] = longer[_match(keys, twins[longer], len(starts))]
        longer = longer[left >= 8]
    twins[longer] = longer
    return twins


def _match(keys: NDArray[np.uint64], groups: Indices, group_count: int) -> Indices:
    """For each item, the position of one item with its key and group: the same for all such."""
    bits = max(group_count.bit_length(), 8)
    table = np.empty(1 << bits, dtype=np.intp)
    found = waiting = np.arange(len(keys))
    own_keys, multiplier = keys, _GOLDEN
    while len(waiting):
        # Equal keys share a slot only if their groups are equal, so keys alone need checking.
        slots = ((own_keys * np.uint64(multiplier)) >> np.uint64(64 - bits)).view(np.int64)
        slots ^= groups
        table[slots] = waiting
        winners = table.take(slots)
        lost = np.flatnonzero(keys.take(winners) != own_keys)
        if waiting is found:
            found = winners
        else:
            found[waiting] = winners
        waiting, own_keys, groups = waiting[lost], own_keys[lost], groups[lost]
        multiplier = multiplier * _GOLDEN % 2**64
    return found
