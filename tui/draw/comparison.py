"""Scenarios side by side."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from bncore.analysis.comparison import Column, Comparison, Difference
from bncore.analysis.target import split
from bncore.evidence import Finding, Kind
from tui.draw.numbers import chance, change, change_style, log_chance, number_format
from tui.draw.text import Cell, Row, clip, columns, share_out, squeeze, width


def in_reading_order(comparison: Comparison, targets: Collection[str]) -> list[Difference]:
    """Targets first, and last the nodes that differ only because a scenario says so."""
    found = {one.node for column in comparison.columns for one in column.findings}
    return sorted(
        comparison.differences, key=lambda one: (one.node not in targets, one.node in found)
    )


def comparison_table(
    comparison: Comparison,
    differences: Sequence[Difference],
    targets: Collection[str],
    cells: int | None,
    shown: slice = slice(None),
    chosen: str = "",
) -> list[Row]:
    """A header, a row of P(evidence), then a row for each difference."""
    scenarios = comparison.columns[shown]
    names = [column.name for column in scenarios]
    sizes = [max(width(name), number_format.width) for name in names]
    if cells is not None:
        room = cells - 18 - (number_format.width + 1) * 2 - len(names)
        sizes = share_out(sizes, room, number_format.width)
    clipped = zip(names, map(clip, names, sizes), strict=True)
    titles = [(None, ""), (None, "prior"), *clipped, (None, "gap")]
    evidence = [
        (log_chance(column.beliefs.log10_evidence), "dim") if column.beliefs else ("never", "error")
        for column in scenarios
    ]
    lines: list[list[Cell]] = [
        [(title, "heading cursor" if name == chosen else "heading") for name, title in titles],
        [("P(evidence)", "dim"), "", *evidence],
    ]
    for one in differences:
        prior = split(comparison.prior, Finding(one.node, one.state))[0]
        name = one.node if one.state == "yes" else f"{one.node}={one.state}"
        lines.append(
            [
                (f"{name} *", "target") if one.node in targets else name,
                (chance(prior), "dim"),
                *(_cell(*pair, one, prior) for pair in zip(scenarios, sizes, strict=True)),
                change(one.gap).lstrip("+"),
            ]
        )
    roomy = cells is None or cells >= sum(sizes) + 2 * len(sizes) + 40
    return columns(lines, "*" + ">" * (len(scenarios) + 2), cells, gap=2 if roomy else 1)


def troubles(comparison: Comparison) -> list[str]:
    return [f"{column.name}: {column.trouble}" for column in comparison.columns if column.trouble]


def _cell(column: Column, cells: int, one: Difference, prior: float) -> Cell:
    if column.beliefs is None:
        return ""
    for finding in column.findings:
        if finding.node == one.node and finding.fixes_state:
            sign = "do " if finding.kind is Kind.DO else "="
            return squeeze(sign + finding.state, cells), "evidence"
    value = split(column.beliefs, Finding(one.node, one.state))[0]
    return chance(value), change_style(value - prior) if change(value - prior) else ""
