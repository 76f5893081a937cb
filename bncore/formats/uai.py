"""Reading the UAI competition's format. Nodes and states are named by their numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from bncore import limits
from bncore.formats.builder import Draft, Flat
from bncore.formats.decoding import decode
from bncore.formats.importer import AGRUM_NOTE, Importer, whole_number
from bncore.formats.numbers import first_parent_fastest, pieces, plain_numbers
from bncore.formats.problems import shortened
from bncore.formats.sums import WIDEST_GAP
from bncore.network import Network
from bncore.node import Array

_GAP = re.compile(r"\s")
_COMMENT = re.compile(r"#[^\n]*")
_AGRUM_MARK = re.compile(r"[0-9]   # \S")
_NUMBERS_AT_ONCE = 2**16


class _Stream:
    """The file's words. `line` is that of the last one taken."""

    def __init__(self, text: str, importer: Importer) -> None:
        self.importer = importer
        self.line = 1
        self.words = self._words(_COMMENT.sub("", text))

    def _words(self, text: str) -> Iterator[str]:
        first = 1
        for piece in pieces(text, _GAP, 0, len(text)):
            for line, content in enumerate(piece.split("\n"), first):
                if words := content.split():
                    self.line = line
                    yield from words
            first = line

    def word(self, wanted: str) -> str:
        word = next(self.words, None)
        if word is None:
            self.importer.fail(f"the file ends early: expected {wanted}", self.line)
        return word

    def whole(self, wanted: str) -> int:
        word = self.word(wanted)
        number = whole_number(word)
        if number is None:
            self.importer.fail(f"expected {wanted}, not {shortened(word)!r}", self.line)
        return number

    def numbers(self, name: str, size: int) -> Array:
        parts = [np.empty(0)]
        for done in range(0, size, _NUMBERS_AT_ONCE):
            wanted, line = min(size - done, _NUMBERS_AT_ONCE), self.line
            words = list(islice(self.words, wanted))
            if len(words) < wanted:
                self.importer.fail(f"the file ends early, in the table of node {name}", self.line)
            values = plain_numbers(words)
            if values is None:
                bad = next(word for word in words if plain_numbers([word]) is None)
                self.importer.fail(f"node {name}: {shortened(bad)!r} is not a number", line)
            parts.append(values)
        return np.concatenate(parts)


def read(data: bytes, file: str) -> Network:
    text = decode(data, file)
    importer = Importer(file, text)
    stream = _Stream(text, importer)
    header = stream.word("'BAYES'")
    if header != "BAYES":
        message = f"only BAYES networks are supported, and this file says {shortened(header)}"
        importer.fail(message, stream.line)
    _variables(stream, importer)
    scopes = [_scope(stream) for _ in range(_count(stream, "tables"))]
    by_agrum = _is_by_agrum(text, scopes, importer)
    for family, line in scopes:
        table = _table(stream, family[-1])
        shape = [len(importer.states_of(name)) for name in family]
        if by_agrum:
            table = first_parent_fastest(table, shape)
        elif _is_transposed(table.values, shape[-1]):
            message = f"node {family[-1]}: its state runs slowest in this table, as pgmpy writes it"
            importer.fail(message, table.line, "UAI needs it fastest; save the network as BIF")
        importer.define(family[-1], family[:-1], table, line)
    if (extra := next(stream.words, None)) is not None:
        importer.problem(f"{shortened(extra)!r} follows the last table", stream.line)
    return importer.build()


def _count(stream: _Stream, things: str) -> int:
    number = stream.whole(f"the number of {things}")
    if number > limits.NODES:
        stream.importer.too_many_nodes(stream.line)
    return number


def _variables(stream: _Stream, importer: Importer) -> None:
    for name in map(str, range(_count(stream, "variables"))):
        written = stream.word("a count of states")
        importer.add(Draft(name, stream.line, importer.numbered_states(name, written, stream.line)))


def _scope(stream: _Stream) -> tuple[list[str], int]:
    """A table's parents and then its node, and the line where they end."""
    family = [str(stream.whole("a variable")) for _ in range(_count(stream, "variables"))]
    if not family:
        stream.importer.fail("a table must be for a node, and this has none", stream.line)
    return family, stream.line


def _table(stream: _Stream, name: str) -> Flat:
    size, line = stream.whole("the size of a table"), stream.line
    if size > limits.TABLE_ENTRIES:
        stream.importer.table_too_large(f"node {name}", line)
    return Flat(stream.numbers(name, size), line)


def _is_transposed(values: Array, size: int) -> bool:
    """Whether the rows sum to 1 only when they are read down the columns."""
    if not size or not len(values) or len(values) % size:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        across, down = values.reshape(-1, size).sum(axis=1), values.reshape(size, -1).sum(axis=0)
    return bool(np.abs(down - 1).max() <= WIDEST_GAP < np.abs(across - 1).max())


def _is_by_agrum(text: str, scopes: list[tuple[list[str], int]], importer: Importer) -> bool:
    """aGrUM runs the first parent fastest, and puts a comment after every scope."""
    if "#" not in text or all(len(family) < 3 for family, _ in scopes):
        return False
    lines = text.split("\n", scopes[-1][1])
    scope_lines = [lines[line - 1] for line in {line for _, line in scopes}]
    if not all("#" in line for line in scope_lines):
        return False
    if not all(_AGRUM_MARK.search(line) for line in scope_lines):
        message = "every scope has a comment, as when aGrUM writes its tables in another order"
        hint = "if the last parent runs fastest, remove the comments; else save the file as BIF"
        importer.fail(message, scopes[0][1], hint)
    importer.notes.append(AGRUM_NOTE)
    return True
