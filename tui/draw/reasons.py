"""Why the target stands where it does, and whether the findings agree."""

from __future__ import annotations

from bncore.analysis.impact import Reasons
from tui.draw.numbers import chance, change, change_style, log_chance
from tui.draw.text import Cell, Row, columns
from tui.draw.tornado import two_way_bar


def standing(reasons: Reasons) -> Row:
    return [
        (f"P({reasons.target}) is ", ""),
        (chance(reasons.probability), "bold"),
        (f", from a prior of {chance(reasons.prior)}.", ""),
    ]


def impact_table(reasons: Reasons, cells: int) -> list[Row]:
    """A header, then a row for each finding. The one that fits the rest least has a `!`."""
    effects = [
        reasons.probability - one.without if one.bits and one.without is not None else 0.0
        for one in reasons.impacts
    ]
    scale = max(map(abs, effects), default=0)
    half = 10 if cells >= 70 else 5
    roomy = cells >= 55  # or else the findings' names come before bars and verdicts
    misfit = reasons.misfit.finding if reasons.misfit else None
    lines: list[list[Cell]] = [[(title, "dim") for title in ("finding", "without it", "effect")]]
    for one, effect in zip(reasons.impacts, effects, strict=True):
        style = change_style(one.bits) if one.bits else "dim"
        line: list[Cell] = [
            str(one.finding),
            "" if one.without is None else chance(one.without),
            (change(effect) or "≈0" * bool(one.bits), style),
        ]
        mark = ("!" if one.finding == misfit else "", "warning")
        if roomy:
            line += [two_way_bar([(effect, "█")], scale, half), [(f"{one.verdict} ", style), mark]]
        lines.append(line if roomy else [*line, mark])
    return columns(lines, "*>><" + "<" * roomy, cells, gap=2 if cells >= 70 else 1)


def conflict_lines(reasons: Reasons) -> list[Row]:
    if len(reasons.fits) < 2:
        return []
    style = "warning" if reasons.conflict > 0 else ""
    lines = [[(f"Conflict {reasons.conflict:+.2f} bits: {reasons.verdict}.", style)]]
    if misfit := reasons.misfit:
        alone, given = log_chance(misfit.log10_alone), log_chance(misfit.log10_given_rest)
        text = f"{misfit.finding} fits least: {alone} alone, {given} given the rest."
        lines.append([("! ", "warning"), (text, "")])
    return lines
