"""The table entries that matter: as a tornado, as ways to reach a goal, and one as a curve."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from bncore.analysis.entries import Entry
from bncore.analysis.parameters import Parameter, Sensitivity
from tui.draw.chart import Axis, Series, chart
from tui.draw.numbers import chance, decimal
from tui.draw.text import Cell, Row, columns, row_width, width, wrap
from tui.draw.tornado import two_way_bar

_RAISED, _LOWERED = "█", "▒"


def summary(found: Sensitivity, goal: float | None, spread: float | None) -> Row:
    now: Row = [(f"P({found.target}) is ", ""), (chance(found.probability), "bold")]
    if goal is not None:
        return [*now, (f". Any one of these brings it to {chance(goal)}.", "")]
    how = " to 0 or 1" if spread == 1 else f" by {decimal(spread)}" if spread else ""
    return [*now, (f". Entry {_LOWERED} lowered, {_RAISED} raised{how}", "")]


def nothing_found(found: Sensitivity, goal: float | None) -> str:
    now = f"P({found.target}) is {chance(found.probability)}"
    if goal is None:
        return f"{now}, and no single entry moves it."
    return f"{now}, and no single entry can bring it to {chance(goal)}."


def tornado(
    parameters: Sequence[Parameter], now: float, spread: float | None, cells: int, cut: bool = True
) -> list[Row]:
    """A header, then a row for each entry. Bars are slopes, or swings for a `spread`."""
    arms = [_arms(one, now, spread) for one in parameters]
    scale = max((abs(length) for pair in arms for length, _ in pair), default=0)
    half = 8 if cells >= 90 else 6 if cells >= 70 else 4
    titles = ["value", *(["lowered", "raised"] if spread else ["slope"])]
    lines: list[list[Cell]] = [[(title, "dim") for title in titles]]
    lines[0].append(("down│up".rjust(half + 3)[-half - 3 :], "dim"))
    for one, pair in zip(parameters, arms, strict=True):
        effect = map(chance, one.swing(spread)) if spread else [_signed(one.slope)]
        lines.append([decimal(one.entry.value, 3), *effect, two_way_bar(pair, scale, half)])
    return _with_entries(columns(lines, ">" * len(titles) + "<", gap=1), parameters, cells, cut)


def reach_table(parameters: Sequence[Parameter], cells: int, cut: bool = True) -> list[Row]:
    """A header, then a row for each change."""
    lines: list[list[Cell]] = [[(title, "dim") for title in ("change", "from", "", "to")]]
    for one in parameters:
        old, new = one.entry.value, one.new_value or 0.0
        lines.append([_signed(new - old), decimal(old), "→", (decimal(new, 6), "bold")])
    return _with_entries(columns(lines, ">><<", gap=1), parameters, cells, cut)


def curve_chart(
    found: Sensitivity, one: Parameter, cells: int, height: int, tried: float | None = None
) -> list[Row]:
    """The entry's name, the target's chance at each value that it could take, and a key."""
    curve, value = one.curve, one.entry.value
    tried = one.new_value if tried is None else tried
    low, high = sorted((curve.at(0), curve.at(1)))
    series = [Series([(step / 200, curve.at(step / 200)) for step in range(201)])]
    key: Row = [("● ", "bold"), (f"now {decimal(value)}: {chance(found.probability)}", "")]
    if tried is not None and tried != value:
        series.append(Series([(tried, curve.at(tried))], "warning", "○"))
        key += [("   ○ ", "warning"), (f"at {decimal(tried)}: {chance(curve.at(tried))}", "")]
    series.append(Series([(value, found.probability)], "bold", "●"))
    name = wrap(f"P({found.target}) as {one.entry} varies", cells, "heading")[:2]
    rows = chart(series, Axis(0, 1), Axis(low, high, chance), cells, height - len(name) - 1)
    return [*name, *rows, key]


def _signed(value: float) -> str:
    text = f"{value:+#.3g}" if 0.01 <= abs(value) < 999 or not value else f"{value:+.1e}"
    return text.replace("e-0", "e-").replace("e+0", "e").removesuffix(".")


def _arms(one: Parameter, now: float, spread: float | None) -> list[tuple[float, str]]:
    if spread:
        lowered, raised = one.swing(spread)
        arms = [(lowered - now, _LOWERED), (raised - now, _RAISED)]
    else:
        arms = [(-one.slope, _LOWERED), (one.slope, _RAISED)]
    return arms[one.entry.value == 0 : 2 - (one.entry.value == 1)]


def _with_entries(
    rows: list[Row], parameters: Sequence[Parameter], cells: int, cut: bool
) -> list[Row]:
    room = cells - row_width(rows[0]) - 2
    names = [entry_name(one.entry, room) if cut else str(one.entry) for one in parameters]
    ends = [("  entry", "dim"), *((f"  {name}", "") for name in names)]
    return [[*row, end] for row, end in zip(rows, ends, strict=True)]


def entry_name(entry: Entry, cells: int) -> str:
    """In full where it fits. Otherwise by the parents that stand out, or by the states alone."""
    if width(str(entry)) <= cells or entry.noisy or not entry.given:
        return str(entry)
    parts = list(entry.given.values())
    ((common, times),) = Counter(parts).most_common(1)
    if times >= 2 and len(parts) - times <= 2:
        parts = [f"{name}={state}" for name, state in entry.given.items() if state != common]
        parts.append(f"{'rest' if parts else 'all'} {common}")
    return f"{entry.node}={entry.state} | {', '.join(parts)}"
