"""Styled rows, measured in terminal cells. Text in a row is never markup.

A style is any of the roles in `tui.theme`, joined by spaces; "" is the terminal's own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bncore.text import CONTROL_CHARACTERS

Span = tuple[str, str]
Row = list[Span]
Cell = str | Span | Row


def is_narrow(text: str) -> bool:
    """Whether each character surely takes one cell."""
    return text.isascii() or not _NOT_ONE_CELL.search(text)


def width(text: str) -> int:
    if is_narrow(text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(printable(text))


# Outside Latin letters and the signs that the interface draws with, ask rich.
_NOT_ONE_CELL = re.compile("[^ -~\xae-\u02ff\u2010-\u2027\u2190-\u22ff\u2500-\u25fc]")


def row_width(row: Row) -> int:
    return width(row[0][0]) if len(row) == 1 else sum([width(text) for text, _ in row])


def plain(row: Row) -> str:
    return "".join(text for text, _ in row).rstrip()


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""
    if text.isprintable():
        return text
    return CONTROL_CHARACTERS.sub(lambda match: " " if match[0].isspace() else "?", text)


def _head(text: str, cells: int) -> str:
    """Exactly this many cells from the start of a text that has at least so many."""
    if is_narrow(text):
        return text[:cells]
    from rich.cells import set_cell_size

    return set_cell_size(printable(text), cells)


def _tail(text: str, cells: int) -> str:
    if cells <= 0:
        return ""
    if is_narrow(text):
        return text[-cells:]
    kept = text[-2 * cells - 8 :]
    while kept and (width(kept) > cells or not width(kept[0])):
        kept = kept[1:]
    return " " * (cells - width(kept)) + kept


def clip(text: str, cells: int) -> str:
    """Cut the end off, and show that it was cut."""
    if width(text) <= cells:
        return text
    return _head(text, cells - 1) + "…" if cells > 0 else ""


def squeeze(text: str, cells: int) -> str:
    """Cut the middle out of a name: long names tend to differ at their ends."""
    if width(text) <= cells or cells < 5:
        return clip(text, cells)
    start = (cells - 1) // 2
    return _head(text, start) + "…" + _tail(text, cells - 1 - start)


def pad(text: str, cells: int, align: str = "<") -> str:
    """A name in exactly this many cells, aligned by `<`, `>` or `^`."""
    text = squeeze(text, cells)
    room = cells - width(text)
    left = {"<": 0, ">": room, "^": room // 2}[align]
    return " " * left + text + " " * (room - left)


def crop(row: Row, start: int, cells: int) -> Row:
    """The part of the row that lies in these cells."""
    cropped: Row = []
    at, end = 0, start + cells
    for text, style in row:
        if at >= end:
            break
        size = width(text)
        if at + size > start:
            if at + size > end:
                text = _head(text, end - at)
            if at < start:
                text = _tail(text, min(at + size, end) - start)
            cropped.append((text, style))
        at += size
    return cropped


def fit(row: Row, cells: int, style: str = "") -> Row:
    """The row in exactly this many cells: padded, or cut with an ellipsis."""
    room = cells - row_width(row)
    if room >= 0:
        return [*row, (" " * room, style)] if room else row
    return [*crop(row, 0, cells - 1), ("…", "dim")] if cells > 0 else []


def spread(left: Row, right: Row, cells: int, filler: Span = (" ", "")) -> Row:
    """One part at each end. The right one goes if both do not fit."""
    room = cells - row_width(left) - row_width(right)
    if room < 1 and right:
        return spread(left, [], cells, filler)
    return fit([*left, (filler[0] * max(room, 0), filler[1]), *right], cells)


def restyle(row: Row, style: str) -> Row:
    """Add a style to every span."""
    return [(text, f"{own} {style}") for text, own in row]


def wrap(text: str | Row, cells: int, style: str = "", indent: int = 0) -> list[Row]:
    """Break at spaces and line ends; rows after a break at a space are indented."""
    cells = max(cells, indent + 2)
    rows: list[Row] = [[]]
    used = 0
    for word in _words([(text, style)] if isinstance(text, str) else text):
        size = row_width(word)
        if not word:
            rows.append([])
            used = 0
        elif word[0][0].isspace() and used + size > cells:
            used = cells
        else:
            if used + size > cells and used > indent:
                rows.append([(" " * indent, "")])
                used = indent
            for piece in word if used + size <= cells else _letters(word):
                if used + width(piece[0]) > cells:
                    rows.append([(" " * indent, "")])
                    used = indent
                rows[-1].append(piece)
                used += width(piece[0])
    return rows


def _words(row: Row) -> list[Row]:
    """Words, which may change style on the way, and runs of blanks. A line end is empty."""
    words: list[Row] = []
    in_word = False
    for text, style in row:
        for piece in re.findall(r"\n|[^\S\n]+|\S+", text):
            if not in_word or piece.isspace():
                words.append([])
            if piece != "\n":
                words[-1].append((printable(piece), style))
            in_word = not piece.isspace()
    return words


def _letters(word: Row) -> Row:
    return [(letter, style) for text, style in word for letter in text]


def as_row(cell: Cell) -> Row:
    if isinstance(cell, str):
        return [(cell, "")]
    return [cell] if isinstance(cell, tuple) else cell


def share_out(wanted: Sequence[int], room: int, least: int = 4) -> list[int]:
    """Column widths that fit the room, taken from the widest columns first."""
    cap = max(wanted, default=0)
    if sum(wanted) > room:
        cap = min(cap, max(room, least))
        while cap > least and sum(min(size, cap) for size in wanted) > room:
            cap -= 1
    return [min(size, cap) for size in wanted]


def columns(
    lines: Iterable[Sequence[Cell]], aligns: str, cells: int | None = None, gap: int = 2
) -> list[Row]:
    """Line cells up. `aligns` has `<` or `>` for each column, or `*` for a left-aligned one
    that is squeezed where the whole would be wider than `cells`."""
    table = [list(map(as_row, line)) for line in lines]
    sizes = [list(map(row_width, line)) for line in table]
    widths = [*map(max, zip_longest(*sizes, [0] * len(aligns), fillvalue=0))] if sizes else []
    if cells is not None and table:
        elastic = [at for at, align in enumerate(aligns) if align == "*"]
        wanted = [widths[at] for at in elastic]
        room = cells - sum(widths[: len(aligns)]) + sum(wanted) - gap * (len(aligns) - 1)
        for at, size in zip(elastic, share_out(wanted, room), strict=True):
            widths[at] = size
    rows, between = [], (" " * gap, "")
    for line, own_sizes in zip(table, sizes, strict=True):
        row: Row = []
        for cell, size, room, align in zip(line, own_sizes, widths, aligns, strict=False):
            if size > room:
                cell = [(pad(cell[0][0], room), cell[0][1])] if len(cell) == 1 else fit(cell, room)
            elif size < room:
                blank = (" " * (room - size), "")
                cell = [blank, *cell] if align == ">" else [*cell, blank]
            row += cell
            row.append(between)
        rows.append(row[:-1])
    return rows
