"""A small line chart, a cell to a dot, in signs that all have an ASCII form."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tui.draw.text import Row, Span, fit, width

Point = tuple[float, float]
LEVEL, BAND = "╌", "░"


@dataclass(frozen=True)
class Axis:
    """`ticks` are the values to label; without any, the two ends and the middle are."""

    low: float
    high: float
    label: Callable[[float], str] = "{:g}".format
    logarithmic: bool = False
    ticks: Sequence[float] = ()

    def place(self, value: float, cells: int) -> float:
        """Where the value lies, from 0 at `low` to `cells - 1` at `high`."""
        scale = math.log if self.logarithmic else float
        span = scale(self.high) - scale(self.low)
        return (scale(value) - scale(self.low)) / span * (cells - 1) if span else 0.0

    def labels(self, cells: int) -> dict[int, str]:
        low, high = self.low, self.high
        middle = math.sqrt(low * high) if self.logarithmic else (low + high) / 2
        ticks = [tick for tick in self.ticks or (middle, high, low) if low <= tick <= high]
        return {round(self.place(tick, cells)): self.label(tick) for tick in ticks}


@dataclass(frozen=True)
class Series:
    """Points in order of x, joined by a line; or by a `mark` in each column, which tells several
    apart without colour. With `upper`, all between the two is filled with the mark. Where
    series that `take_turns` meet, they alternate by column, so that none is lost under another.
    """

    points: Sequence[Point]
    style: str = "accent"
    mark: str = ""
    upper: Sequence[Point] = ()
    takes_turns: bool = False


def chart(series: Sequence[Series], x: Axis, y: Axis, cells: int, height: int) -> list[Row]:
    """Exactly `height` rows, of which the last two are the x axis. Later series cover earlier."""
    lines = height - 2
    labels = y.labels(max(lines, 1))
    gutter = max(map(width, labels.values()), default=0)
    columns = cells - gutter - 1
    if lines < 2 or columns < 4:
        return [[] for _ in range(height)]
    grid: list[list[Span]] = [[(" ", "")] * columns for _ in range(lines)]
    rivals: dict[tuple[int, int], list[Span]] = {}
    for one in series:
        for column, line, sign in _dots(one, x, y, columns, lines):
            if 0 <= line < lines:
                here = rivals.setdefault((line, column), []) if one.takes_turns else []
                here.append((sign, one.style))
                grid[line][column] = here[column % len(here)]
    rows = [
        [(labels.get(line, "").rjust(gutter) + "│┤"[line in labels], "dim"), *_spans(grid[line])]
        for line in reversed(range(lines))
    ]
    return [*rows, *(fit(row, cells) for row in _x_axis(x, gutter, columns))]


def _spans(cells: list[Span]) -> Row:
    runs = groupby(cells, key=lambda cell: cell[1])
    return [("".join(sign for sign, _ in run), style) for style, run in runs]


def _trace(points: Sequence[Point], x: Axis, y: Axis, columns: int, lines: int) -> dict[int, int]:
    """The line at each column that the points span. Off the chart is one past its edge."""
    placed = [(x.place(px, columns), y.place(py, lines)) for px, py in points if math.isfinite(py)]
    if not placed:
        return {}
    trace = {}
    for column in range(max(round(placed[0][0]), 0), min(round(placed[-1][0]) + 1, columns)):
        after = bisect_left(placed, (column, -math.inf))
        (x0, y0), (x1, y1) = placed[max(after - 1, 0)], placed[min(after, len(placed) - 1)]
        level = y0 + (y1 - y0) * (column - x0) / (x1 - x0) if x1 > x0 else y1
        trace[column] = min(max(round(level), -1), lines)
    return trace


def _dots(
    series: Series, x: Axis, y: Axis, columns: int, lines: int
) -> Iterator[tuple[int, int, str]]:
    trace = _trace(series.points, x, y, columns, lines)
    upper = _trace(series.upper, x, y, columns, lines)
    for column, line in trace.items():
        for filled in range(line, upper.get(column, line) + 1):
            yield column, filled, series.mark or "─"
    if series.mark:
        return
    for (_, before), (column, line) in pairwise(trace.items()):
        if line != before:
            yield column, before, "╯" if line > before else "╮"
            yield column, line, "╭" if line > before else "╰"
            for between in range(min(line, before) + 1, max(line, before)):
                yield column, between, "│"


def _x_axis(x: Axis, gutter: int, columns: int) -> list[Row]:
    rule, text = ["─"] * columns, ""
    for column, label in sorted(x.labels(columns).items()):
        start = min(gutter + 1 + column - width(label) // 2, gutter + 1 + columns - width(label))
        if start > width(text) or not text:
            rule[column] = "┬"
            text += " " * (start - width(text)) + label
    return [[(" " * gutter + "└" + "".join(rule), "dim")], [(text, "dim")]]
