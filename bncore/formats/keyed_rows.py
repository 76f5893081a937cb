"""The rows of BIF and DSC, each of which starts with its parents' states in parentheses."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from bncore.formats.builder import MOST_PARENTS, Flat
from bncore.formats.numbers import pieces, plain_numbers
from bncore.formats.scanner import STRING, Scanner
from bncore.node import Array, Indices

_LIST = rf'(?:[^(){{}};|"]++|{STRING})*+'
HEADER = re.compile(rf"\(({_LIST})(?:\|({_LIST}))?\)", re.DOTALL)
KEY = re.compile(rf'\(((?:[^(){{}};"]++|{STRING})*+)\)', re.DOTALL)
NUMBERS = re.compile(r'([^;(){}"]*+);')
_ROW_END = re.compile(";")


def plain_table(scanner: Scanner, parents: Sequence[Sequence[object]], size: int) -> Flat | None:
    """Take a whole block at once, a column at a time, if it lists each row once and no more.

    Anything else gives None and takes nothing, and is left to be read row by row.
    """
    text, start, line = scanner.text, scanner.start, scanner.line
    end = text.find("}", start)
    height = math.prod(map(len, parents)) if len(parents) <= MOST_PARENTS else 0
    if text.count(";", start, max(start, end)) != height or not 0 < height * size < end - start:
        return None
    quote = '"' if text.find('"', start, end) >= 0 else ""
    states = [{f"{quote}{state}{quote}": at for at, state in enumerate(own)} for own in parents]
    values, order = np.empty((height, size)), np.full(height, -1)
    done = 0
    for piece in pieces(text, _ROW_END, start, end):
        found = _columns(piece, states, size)
        if found is None:
            return None
        positions, rows = found
        values[positions] = rows
        order[positions] = np.arange(done, done + len(rows))
        done += len(rows)
    if order.min() < 0:
        return None
    scanner.move_to(end)
    row_starts: list[int] = []

    def locate(entry: int) -> int:
        if not row_starts:
            row_starts.extend(
                found.start() for found in re.compile(r"\(").finditer(text, start, end)
            )
        return line + text.count("\n", start, row_starts[order[entry // size]])

    return Flat(values.ravel(), line, locate=locate)


def _columns(piece: str, states: list[dict[str, int]], size: int) -> tuple[Indices, Array] | None:
    """Each row's position in the table, and its numbers."""
    spaced = piece.replace(",", " ").replace("(", " ( ").replace(")", " ) ").replace(";", " ; ")
    tokens = spaced.replace(")  :", ")").replace(") :", ")").split()
    stride = len(states) + size + 3
    height = len(tokens) // stride
    if len(tokens) % stride or "\\" in piece:
        return None
    for column, sign in ((0, "("), (len(states) + 1, ")"), (stride - 1, ";")):
        if tokens[column::stride].count(sign) != height:
            return None
    positions = np.zeros(height, np.intp)
    try:
        for column, own in enumerate(states, 1):
            positions *= len(own)
            positions += np.fromiter(map(own.__getitem__, tokens[column::stride]), np.intp, height)
    except KeyError:
        return None
    cells = []
    for column in range(len(states) + 2, stride - 1):
        cells += tokens[column::stride]
    values = plain_numbers(cells)
    return None if values is None else (positions, values.reshape(size, height).T)
