"""One step of any working: prose, a table whose rows can each be explained, and an outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from bncore.working import Question
from tui.draw.text import Cell, Row, columns, fit, restyle, row_width, wrap
from tui.draw.working.words import Results

_MEASURED_ROWS = 32
_LEAST_PROSE = 30


@dataclass(frozen=True)
class Page:
    """Rows are made on demand: a table may have millions."""

    title: str
    notes: Sequence[str] = ()
    header: Sequence[str] = ()
    aligns: str = ""
    size: int = 0
    line: Callable[[int], Sequence[Cell]] = lambda index: ()
    how: Callable[[int], str] = lambda index: ""
    outcome: Sequence[Row] = field(default_factory=list)


class Book(Protocol):
    question: Question
    method: str

    def __len__(self) -> int: ...

    def page(self, step: int, results: Results) -> Page: ...

    def figures(self) -> dict[str, object]:
        """The result at full precision, for JSON."""


def table_rows(page: Page, indices: Sequence[int], cells: int) -> list[Row]:
    """The header and these rows. The first rows are always measured, so columns keep still."""
    if not page.size:
        return []
    measured = [index for index in range(min(page.size, _MEASURED_ROWS)) if index not in indices]
    lines = [page.line(index) for index in (*indices, *measured)]
    header: list[Cell] = [(name, "heading") for name in page.header]
    return columns([header, *lines], page.aligns, cells)[: len(indices) + 1]


def paragraphs(texts: Iterable[str | Row], cells: int, style: str = "") -> list[Row]:
    return [row for text in texts if text for row in wrap(text, cells, style)]


def printed(page: Page, cells: int, most_rows: int, explained: int | None = 0) -> list[Row]:
    """The page for a command's output, with one row explained."""
    shown = list(range(min(page.size, most_rows)))
    if explained is not None and len(shown) <= explained < page.size:
        shown.append(explained)
    inner = cells - 2
    rows = paragraphs(page.notes, inner)
    table = table_rows(page, shown, inner - 2)
    if page.size > len(shown):
        table.insert(most_rows + 1, [(f"… {page.size - len(shown):,} more rows", "dim")])
    rows += [[("  ", ""), *row] for row in table]
    if explained is not None and explained < page.size:
        rows += paragraphs([page.how(explained)], inner, "accent")
    rows += paragraphs(page.outcome, inner)
    return wrap(page.title, cells, "heading", 2) + [[("  ", ""), *row] for row in rows]


def framed(page: Page, cursor: int, cells: int, height: int) -> list[Row]:
    """The page in a pane: prose beside the table where there is room, and otherwise around it."""
    table_width = row_width((table_rows(page, [], cells) or [[]])[0])
    prose_width = cells - table_width - 3
    stacked = _prose(page, cursor, cells, None)
    if not page.size:
        return [row for part in _prose(page, cursor, cells, height) for row in part]
    if sum(map(len, stacked)) + page.size + 1 > height and prose_width >= _LEAST_PROSE:
        left = _window(page, cursor, table_width, height)
        right = [row for part in _prose(page, cursor, prose_width, height) for row in part]
        left += [[]] * (len(right) - len(left))
        right += [[]] * (len(left) - len(right))
        return [
            [*fit(one, table_width), (" │ ", "border"), *other]
            for one, other in zip(left, right, strict=True)
        ]
    kept = min(page.size + 1, max(3, height * 2 // 5))
    above, how, outcome = _prose(page, cursor, cells, height - kept)
    table = _window(page, cursor, cells, height - len(above) - len(how) - len(outcome))
    return [*above, *table, *how, *outcome]


def _prose(page: Page, cursor: int, cells: int, height: int | None) -> list[list[Row]]:
    """Notes, explanation and outcome. The notes are the first to give way, down to one row."""
    parts = [
        paragraphs(page.notes, cells),
        paragraphs([page.how(cursor) if page.size else ""], cells, "accent"),
        paragraphs(page.outcome, cells),
    ]
    for index, least in ((0, 1), (1, 2), (0, 0), (1, 1), (2, 0), (1, 0)):
        excess = 0 if height is None else sum(map(len, parts)) - height
        kept = max(least, len(parts[index]) - excess)
        if kept < len(parts[index]):
            parts[index] = parts[index][:kept]
            if kept:
                parts[index][-1] = fit([*parts[index][-1], (" …", "dim")], cells)
    return parts


def _window(page: Page, cursor: int, cells: int, height: int) -> list[Row]:
    """The screenful of rows that holds the cursor."""
    room = max(1, height - 1)
    top = max(0, min(cursor - room // 2, page.size - room))
    rows = table_rows(page, range(top, min(page.size, top + room)), cells)
    rows[cursor - top + 1] = restyle(rows[cursor - top + 1], "cursor")
    return rows
