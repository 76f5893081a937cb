"""The fewest bytes that turn one frame into the next.

Textual resends a dirty row from its left edge, with a reset after every span. Over a slow
link that is several times what a changed number needs, so frames are compared cell by cell.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tui.draw.text import Row, is_narrow
from tui.theme import ansi_codes, look

_SHOWS_ON_BLANKS = {"reverse", "underline", "strike"}
# A jump costs about as many bytes as resending this many unchanged cells.
_WORTH_A_JUMP = 3
_PLAIN = "0"

# A cell is a character and its codes, which are None on a blank that no style shows on.
Cell = tuple[str, str | None]


@lru_cache(maxsize=1024)
def _codes(style: str, theme: str) -> tuple[str, str | None]:
    """The codes of a style on a character, and on a blank."""
    codes = ansi_codes(style, theme)
    return codes, None if _SHOWS_ON_BLANKS.isdisjoint(look(style, theme)) else codes


@lru_cache(maxsize=4096)
def _span_cells(text: str, style: str, theme: str) -> list[Cell]:
    inked, blank = _codes(style, theme)
    return [(sign, blank if sign == " " else inked) for sign in text]


def _cells(row: Row, theme: str) -> list[Cell]:
    cells: list[Cell] = []
    for text, style in row:
        cells += _span_cells(text, style, theme)
    return cells


def _changed_runs(old: Row, new: Row, theme: str) -> Iterator[tuple[int, list[Cell]]]:
    """The column and the cells of each stretch that differs."""
    cells = _cells(new, theme)
    # Terminals disagree on the width of other characters, so such a row is sent whole.
    if not is_narrow("".join(text for text, _ in (*old, *new))):
        yield 0, cells
        return
    pairs = enumerate(zip(_cells(old, theme), cells, strict=True))
    changed = [column for column, (before, after) in pairs if before != after]
    start = 0
    for at, column in enumerate(changed):
        if at + 1 == len(changed) or changed[at + 1] - column > _WORTH_A_JUMP:
            yield changed[start], cells[changed[start] : column + 1]
            start = at + 1


def difference(old: Sequence[Row], new: Sequence[Row], theme: str) -> str:
    """Escape codes and text for a terminal that shows `old`, which is of the same size."""
    parts: list[str] = []
    pen, inks_blanks = _PLAIN, False
    for y, (before, after) in enumerate(zip(old, new, strict=True)):
        at = None
        for x, cells in _changed_runs(before, after, theme) if before != after else ():
            parts.append(f"\x1b[{y + 1};{x + 1}H" if at is None else f"\x1b[{x - at}C")
            at = x + len(cells)
            for sign, codes in cells:
                if codes != pen and (codes is not None or inks_blanks):
                    pen = codes or _PLAIN
                    inks_blanks = not {"4", "7", "9"}.isdisjoint(pen.split(";"))
                    parts.append(f"\x1b[{pen.removeprefix(_PLAIN)}m")
                parts.append(sign)
    return "".join(parts) + "\x1b[m" * (pen != _PLAIN)
