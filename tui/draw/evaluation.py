"""A cross-validation: the scores beside the baseline's, and the confusion matrix."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from tui.draw.numbers import chance
from tui.draw.text import Cell, Row, columns, row_width, squeeze, wrap

if TYPE_CHECKING:
    from bncore.learning import Evaluation, Scores

_MOST_MISTAKES = 15


def evaluation_rows(result: Evaluation, cells: int) -> list[Row]:
    how = f"{result.folds}-fold cross-validation"
    if result.folds == 1:
        how = "the tables as they stand"
    title = f"{result.target}: {result.scores.cases:,.10g} cases, {how}"
    header: list[Cell] = [
        (text, "dim") for text in ("", "accuracy", "95% interval", "log loss", "Brier")
    ]
    lines = [header, _line("network", result.scores), _line("majority", result.baseline)]
    scores = columns(lines, "<>>>>")
    return [*wrap(title, cells, "heading"), [], *scores, [], *_confusion(result, cells)]


def _line(name: str, scores: Scores) -> list[Cell]:
    low, high = scores.accuracy_interval
    loss = f"{scores.log_loss:.4f}" if math.isfinite(scores.log_loss) else "infinite"
    interval = f"{chance(low)} to {chance(high)}"
    return [name, chance(scores.accuracy), interval, loss, f"{scores.brier:.4f}"]


def _confusion(result: Evaluation, cells: int) -> list[Row]:
    counts, names = result.scores.confusion, [squeeze(state, 20) for state in result.states]
    if 3 * len(names) < cells:
        lines: list[list[Cell]] = [[("actual \\ predicted", "dim"), *names]]
        for actual, row in enumerate(counts.tolist()):
            styles = ["bold" if at == actual else "" for at in range(len(row))]
            lines.append([names[actual], *zip(map("{:,.10g}".format, row), styles, strict=True)])
        rows = columns(lines, "<" + ">" * len(names))
        if row_width(rows[0]) <= cells:
            return rows
    return _commonest_mistakes(result, cells)


def _commonest_mistakes(result: Evaluation, cells: int) -> list[Row]:
    """Stands in for a matrix that is too wide."""
    mistakes = result.scores.confusion * (1 - np.eye(len(result.states)))
    lines: list[list[Cell]] = [[("actual", "dim"), ("predicted", "dim"), ("cases", "dim")]]
    for entry in np.argsort(-mistakes, axis=None, kind="stable")[:_MOST_MISTAKES].tolist():
        actual, predicted = divmod(entry, len(mistakes))
        if number := mistakes[actual, predicted]:
            lines.append([result.states[actual], result.states[predicted], f"{number:,.10g}"])
    title = wrap("The commonest mistakes (--json has the whole matrix):", cells)
    return [*title, *columns(lines, "**>", cells)]
