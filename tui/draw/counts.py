"""One node's counts, with the raw and the smoothed chances beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bncore.learning import Learned
from bncore.learning.counts import parameters
from bncore.network import Network
from bncore.text import format_number
from tui.draw.numbers import decimal
from tui.draw.text import Cell, Row, columns, row_width, squeeze, width

_NUMBER_CELLS = 34


def _amount(count: float) -> str:
    if 0 < count < 0.01:
        return "<0.01"
    return f"{count:,.0f}" if count == round(count) or count >= 100 else f"{count:.2f}"


class CountSheet:
    """A line for each state of each row. A noisy node's rows are its leak and its causes.

    Where the parents are too wide for columns, each row is `stacked` under a line of its own.
    """

    def __init__(
        self, learned: Learned, network: Network, name: str, smoothing: float, cells: int
    ) -> None:
        # States may have been renamed since, so the names come from the present network.
        self.learned = replace(learned, before=network)
        self.node = node = network[name]
        self.cells = cells
        self.counts, self.table = learned.counts[name], parameters(node)
        self.empty = learned.empty_rows(name)
        self.plain = name in learned.unsmoothed
        self.added = 0 if self.plain else smoothing
        self.rows: Sequence[int] = range(len(self.counts))
        if node.noisy:
            causes = learned.before[name].noisy or node.noisy
            self.rows = [0, *(1 + sum(node.shape[:at]) + state for at, state in causes.causes)]
        family = (network[one] for one in (*node.parents, name))
        wanted = sum(max(map(width, (one.name, *one.states))) + 2 for one in family)
        self.stacked = not node.noisy and len(node.parents) > 1 and wanted > cells - _NUMBER_CELLS
        self.stride = len(node.states) + self.stacked

    def __len__(self) -> int:
        return len(self.rows) * self.stride

    def _labels(self, row: int) -> list[str]:
        if self.node.noisy:
            return [self.learned.describe_row(self.node.name, row)]
        pairs = zip(self.node.parents, self.node.row_states(row), strict=True)
        return [self.learned.before[parent].states[state] for parent, state in pairs]

    def _header(self) -> list[Cell]:
        heads = ["cause"] if self.node.noisy else [] if self.stacked else self.node.parents
        counted = "expected" if self.learned.iterations else "count"
        final = "learned" if self.plain else f"smoothed +{format_number(self.added)}"
        if self.learned.prior.weight:
            final = "updated"
        return [(text, "heading") for text in (*heads, self.node.name, counted, "raw", final, "")]

    def draw(self, lines: range) -> list[Row]:
        """The header and these lines. The sums are left out where room is short."""
        places = [divmod(line, self.stride) for line in lines]
        grid = [self._header()]
        for number, (index, at) in enumerate(places):
            grid.append(
                self._line(self.rows[index], max(at - self.stacked, 0), not (number and at))
            )
        aligns = "*" * (len(grid[0]) - 4) + ">>><"
        if row_width(columns(grid, aligns)[0]) > self.cells:
            aligns = aligns[:-1]
        drawn = columns(grid, aligns, self.cells)
        for number, (index, at) in enumerate(places if self.stacked else ()):
            if not at or (not number and len(places) > 2):
                drawn[number + 1] = self._heading(self.rows[index])
        return drawn

    def _heading(self, row: int) -> Row:
        text = self.learned.describe_row(self.node.name, row)
        if width(text) > self.cells:
            text = ", ".join(self._labels(row))
        return [(squeeze(text, self.cells), "accent")]

    def _line(self, row: int, state: int, leads: bool) -> list[Cell]:
        count, total = float(self.counts[row, state]), float(self.counts[row].sum())
        working = f"= {_amount(count)}/{_amount(total)}"
        if self.added:
            extra = format_number(self.added), f"{self.added * len(self.node.states):.10g}"
            working = f"= ({_amount(count)}+{extra[0]})/({_amount(total)}+{extra[1]})"
        if self.learned.prior.weight or not (self.added or total) or "<" in working:
            working = ""
        return [
            *(label * leads for label in ([] if self.stacked else self._labels(row))),
            " " * self.stacked + self.node.states[state],
            (_amount(count), "" if count else "warning"),
            ("no data", "warning") if total <= self.learned.no_data else decimal(count / total),
            (decimal(float(self.table[row, state])), "bold"),
            (working, "dim"),
        ]
