"""A border with a title, round a pane or a dialog."""

from __future__ import annotations

from collections.abc import Sequence

from tui.draw.text import Row, clip, crop, fit, row_width, spread


def boxed(
    rows: Sequence[Row],
    width: int,
    height: int,
    title: str,
    note: Row | None = None,
    caption: Row | None = None,
    focused: bool = False,
    margin: int = 1,
) -> list[Row]:
    """The focus has heavy corners and a bold title, so it shows without colour."""
    style = "focus" if focused else "border"
    corners = "┏┓┗┛" if focused else "┌┐└┘"
    line, inner, gap = ("─", style), width - 2, " " * margin
    note = [(" ", ""), *note, (" ", ""), line] if note else []
    caption = [(" ", ""), *caption, (" ", ""), line] if caption else []
    # A note may say that the numbers are out of date, so the title gives way to it.
    note = crop(note, 0, inner - 7)
    heading = clip(title, inner - row_width(note) - 4)
    top = spread([line, (f" {heading} ", "focus bold" if focused else "")], note, inner, line)
    body = (rows[at] if at < len(rows) else [] for at in range(height - 2))
    return [
        [(corners[0], style), *top, (corners[1], style)],
        *([("│" + gap, style), *fit(row, inner - 2 * margin), (gap + "│", style)] for row in body),
        [(corners[2], style), *spread([], caption, inner, line), (corners[3], style)],
    ]
