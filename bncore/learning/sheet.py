"""A case file as a header and a stream of blocks, in constant memory."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import BinaryIO

import numpy as np

from bncore.errors import FileError, Problem
from bncore.files import PathLike, file_error
from bncore.formats import bundled_folder
from bncore.formats.decoding import encoding
from bncore.learning.blocks import Block, BrokenRecord, Column, block_of, records, split_evenly
from bncore.learning.cells import shown, tidy
from bncore.learning.layout import SAMPLE_LINES, find_layout
from bncore.progress import checkpoint
from bncore.text import count

Data = PathLike | BinaryIO

PIECE_BYTES = 1 << 18
LONGEST_ROW = 1 << 24
_LONGEST_QUOTE = 1 << 18
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_NETICA_COMMENT = re.compile(r"[ \t]*(?://.*|/\*.*?\*/)")


def bundled_cases() -> list[str]:
    return sorted(path.name for path in bundled_folder().glob("*.csv"))


@contextmanager
def open_sheet(data: Data, known: Collection[str] = (), decimal: str = "") -> Iterator[Sheet]:
    """Open a path, a bundled name or a binary stream. `known` names help to find the header."""
    if not isinstance(data, str | os.PathLike):
        yield Sheet(data, str(getattr(data, "name", "the cases")), 0, known, decimal)
        return
    name = os.fspath(data)
    if not os.path.lexists(name) and name in bundled_cases():
        data, name = bundled_folder() / name, f"bundled {name}"
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(open(data, "rb"))
        except OSError as error:
            raise file_error(name, "read", error) from error
        except ValueError as error:
            raise FileError(name, [Problem(f"cannot read: {error}")]) from error
        if name.lower().endswith(".gz"):
            unpacked = io.BufferedReader(stack.enter_context(gzip.open(stream)))
            yield Sheet(unpacked, name, 0, known, decimal)
        else:
            yield Sheet(stream, name, os.fstat(stream.fileno()).st_size, known, decimal)


class Sheet:
    """`header` holds the names as written, and `names` the same without stray spaces."""

    def __init__(
        self, stream: BinaryIO, name: str, size: int, known: Collection[str], decimal: str
    ) -> None:
        self.name = name
        self._line = 1
        self._piece_bytes = PIECE_BYTES
        self._pieces = self._whole_lines(self._decoded(stream, size))
        head = ""
        for piece in self._pieces:
            head += piece
            if head.count("\n") >= SAMPLE_LINES or len(head) > 4 * PIECE_BYTES:
                break
        self._netica = name.lower().removesuffix(".gz").endswith(".cas") or "~->[CASE" in head
        lines = self._without_comments(head, False).split("\n")
        layout = find_layout(lines[:-1], known)
        if layout is None:
            raise self.error("there is no header: the file is empty, or a quote never closes")
        self.separator = layout.separator
        self.decimal = decimal or layout.decimal
        self.titles = layout.titles
        self.header = layout.header.cells
        self.header_line = layout.header.start + 1
        self.names = [tidy(cell) for cell in self.header]
        self.short_rows = 0
        # Some work is done once for each column of a block, so wide files need larger blocks.
        self._piece_bytes = PIECE_BYTES * min(max(len(self.header) // 64, 1), 12)
        self._line = layout.header.end + 1
        self._pieces = chain(["\n".join(lines[layout.header.end :])], self._pieces)

    def error(self, message: str, line: int | None = None, hint: str = "") -> FileError:
        return FileError(self.name, [Problem(message, line, hint=hint)])

    def place(self, column: int) -> str:
        name = self.names[column]
        return f"column {column + 1} ({name})" if name else f"column {column + 1}"

    def _decoded(self, stream: BinaryIO, size: int) -> Iterator[str]:
        """The text, with every kind of line end as a newline."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        decoder, done = None, 0
        try:
            while data := stream.read(self._piece_bytes):
                if not done and data.startswith(_WORKBOOKS):
                    raise self.error("this is a workbook or an archive; save the sheet as CSV")
                # ASCII reads the same in all the encodings, so the first other byte decides.
                if decoder is None and not data.isascii():
                    data += stream.readline(PIECE_BYTES)
                    # A UTF-16 line end has two bytes, and the sample must not stop between them.
                    sample = data[:-1] if len(data) % 2 and data.endswith(b"\n") else data
                    decoder = codecs.getincrementaldecoder(encoding(sample, self.name))()
                text = newlines.decode(decoder.decode(data) if decoder else data.decode())
                yield text if done else text.removeprefix("\ufeff")
                done += len(data)
                checkpoint(min(done / size, 1.0) if size else None, "reading cases")
            yield newlines.decode(decoder.decode(b"", True) if decoder else "", True)
        except UnicodeError as error:
            raise self.error("the text cannot be decoded; save it as CSV in UTF-8") from error
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(f"cannot read: {error}") from error

    def _whole_lines(self, pieces: Iterator[str]) -> Iterator[str]:
        rest = ""
        for piece in pieces:
            whole, end, rest = (rest + piece).rpartition("\n")
            if len(rest) > LONGEST_ROW:
                raise self.error(f"a row passes the limit of {LONGEST_ROW:,} characters")
            if end:
                yield whole + end
        if rest:
            yield rest + "\n"

    def _without_comments(self, text: str, whole_lines: bool) -> str:
        if "`" in text:
            text = _FENCE.sub("", text)
        if self._netica and "/" in text:
            return _NETICA_COMMENT.sub("", text)
        return _COMMENT.sub("", text) if whole_lines and "/" in text else text

    def blocks(self) -> Iterator[Block]:
        """The rows below the header, each padded to its width. Empty lines are left out."""
        # Once it has freed one large array, glibc keeps the blocks' memory for reuse. Until then
        # it hands the pages back after each block, which doubles the time.
        np.empty(LONGEST_ROW, dtype=np.uint8)
        open_row = ""
        for piece in filter(None, self._pieces):
            text = open_row + self._without_comments(piece, self.separator in " \t")
            block, open_row = split_evenly(text, self.separator, self._line), ""
            if block is None:
                block, open_row = self._split_carefully(text)
                self._line += text.count("\n") - open_row.count("\n")
            else:
                self._line += len(block.lines)
            if len(block.lines):
                yield self._fitted(block)
            if len(open_row) > _LONGEST_QUOTE:
                break
        if open_row:
            raise self.error("a quote opens in this row, and does not close", self._line)

    def _split_carefully(self, text: str) -> tuple[Block, str]:
        """The block, and the text of a last row whose quote is still open."""
        lines = text.split("\n")
        rows, open_row = [], ""
        try:
            for row in records(lines[:-1], self.separator):
                rows.append(row)
        except BrokenRecord as broken:
            open_row = "\n".join(lines[broken.start :])
        width = len(self.header)
        for row in rows:
            if row.end - row.start > 1:
                self._refuse_swallowed(lines[row.start : row.end], row.start + self._line)
            if len(row.cells) > width:
                self._refuse_extra(row.cells, row.start + self._line)
                del row.cells[width:]
        return block_of(rows, self._line), open_row

    def _refuse_swallowed(self, lines: list[str], line: int) -> None:
        """Two stray quotes, such as ditto marks, make one cell of all the rows between them."""
        separators = len(self.header) - 1
        telling = separators * (len(lines) - 1) >= 4
        if telling and all(own.count(self.separator) == separators for own in lines):
            raise self.error(
                f"a quote opens in this row and closes in row {line + len(lines) - 1}, "
                "which makes one cell of the rows between",
                line,
                "remove the stray quotes",
            )

    def _refuse_extra(self, cells: list[str], line: int) -> None:
        for number, cell in enumerate(cells[len(self.header) :], len(self.header) + 1):
            if cell.strip():
                raise self.error(
                    f"the header has {count(len(self.header), 'column')}, "
                    f"and this row has {shown(cell)} in column {number}",
                    line,
                    "name the column, or put quotes around a cell that holds the separator",
                )

    def _fitted(self, block: Block) -> Block:
        width = len(self.header)
        for row in np.flatnonzero(block.filled(width))[:1]:
            self._refuse_extra(block.row(row), int(block.lines[row]))
        short = np.flatnonzero((block.widths < width) & block.filled())
        if len(short) and self.separator == " ":
            raise self.error(
                f"the header has {width} columns, and this row has {block.widths[short[0]]}",
                int(block.lines[short[0]]),
                "where spaces separate the cells, write ? for a blank",
            )
        self.short_rows += len(short)
        padding = Column([""], np.zeros(len(block.lines), dtype=np.int32))
        columns = block.columns[:width] + [padding] * (width - len(block.columns))
        return Block(columns, block.lines, block.widths)
