"""One node's counts, with the raw and the smoothed chances beside them."""

from __future__ import annotations

from bncore.learning import Learned
from bncore.learning.result import NO_DATA
from bncore.node import Array, Indices
from bncore.text import format_number
from tui.draw.numbers import decimal
from tui.draw.text import Cell, Row, columns, row_width


def _amount(count: float) -> str:
    return f"{count:,.0f}" if count == round(count) or count >= 1000 else f"{count:.2f}"


class CountSheet:
    """A line for each state of each row. A noisy node's rows are its leak and its causes."""

    def __init__(self, learned: Learned, name: str) -> None:
        self.learned = learned
        self.node = node = learned.before[name]
        self.counts = learned.counts[name]
        self.empty: Indices = learned.empty_rows(name)
        self.rows: range | list[int] = range(len(self.counts))
        if node.noisy:
            self.rows = [0, *(1 + sum(node.shape[:at]) + state for at, state in node.noisy.causes)]

    def __len__(self) -> int:
        return len(self.rows) * len(self.node.states)

    def _labels(self, row: int) -> list[str]:
        if self.node.noisy:
            return [self.learned.describe_row(self.node.name, row)]
        pairs = zip(self.node.parents, self.node.row_states(row), strict=True)
        return [self.learned.before[parent].states[state] for parent, state in pairs]

    def draw(self, lines: range, table: Array, smoothing: float, cells: int) -> list[Row]:
        """The header and these lines. The sums go first where room is short, then the parents."""
        heads = ["cause"] if self.node.noisy else list(self.node.parents)
        plain = self.node.name in self.learned.unsmoothed
        counted = "expected" if self.learned.iterations else "count"
        final = "learned" if plain else f"smoothed +{format_number(smoothing)}"
        if self.learned.prior.weight:
            final = "updated"
        header = [*heads, self.node.name, counted, "raw", final, "", ""]
        body = [self._line(line, table, 0 if plain else smoothing, lines[0]) for line in lines]
        grid: list[list[Cell]] = [[(text, "heading") for text in header], *body]
        aligns = "*" * (len(heads) + 1) + ">>><<"
        if row_width(columns(grid, aligns)[0]) > cells:
            grid, aligns = [[*line[:-2], line[-1]] for line in grid], aligns[:-1]
        # Parents that would get under four cells each share one column.
        if len(heads) * 6 > cells - 45 and len(heads) > 1:
            grid = [[_joined(line[: len(heads)]), *line[len(heads) :]] for line in grid]
            aligns = aligns[len(heads) - 1 :]
        return columns(grid, aligns, cells)

    def _line(self, line: int, table: Array, added: float, first: int) -> list[Cell]:
        index, state = divmod(line, len(self.node.states))
        row = self.rows[index]
        count, total = float(self.counts[row, state]), float(self.counts[row].sum())
        leads, empty = state == 0 or line == first, total < NO_DATA
        working = f"= {_amount(count)}/{_amount(total)}"
        if added:
            extra = format_number(added), f"{added * len(self.node.states):.10g}"
            working = f"= ({_amount(count)}+{extra[0]})/({_amount(total)}+{extra[1]})"
        if self.learned.prior.weight or not (added or total):
            working = ""
        return [
            *(label if leads else "" for label in self._labels(row)),
            self.node.states[state],
            (_amount(count), "warning" if count < NO_DATA else ""),
            "-" if empty else decimal(count / total),
            (decimal(float(table[row, state])), "bold"),
            (working, "dim"),
            ("! no data" if empty and leads else "", "warning"),
        ]


def _joined(cells: list[Cell]) -> Cell:
    texts = [cell if isinstance(cell, str) else str(cell[0]) for cell in cells]
    return ", ".join(filter(None, texts)), "" if isinstance(cells[0], str) else "heading"
