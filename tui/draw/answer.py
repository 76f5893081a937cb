"""The answer to a question."""

from __future__ import annotations

import math
from itertools import islice

from bncore.analysis.joint import Answer
from tui.draw.numbers import bar, chance, decimal, log_chance
from tui.draw.text import Cell, Row, columns, row_width, squeeze

_NEVER = "cannot happen"


def _short(answer: Answer) -> str:
    return chance(answer.value) if answer.value > 0.5 else log_chance(answer.log10_value)


def value_text(answer: Answer) -> str:
    """Six digits, for checking a sum by hand, and then the chance as it shows elsewhere."""
    short = _short(answer)
    if -math.inf < answer.log10_value < -300:
        return short
    exact = decimal(answer.value, 6)
    return f"{exact}  ({short})" if short.endswith("%") else exact


def answer_table(answer: Answer, cells: int, most: int | None = None) -> list[Row]:
    """A header, then a row for each combination of the open nodes."""
    terms = [*answer.conditions, *answer.nodes]
    names = [f"given {term}" for term in answer.conditions] + [term.node for term in answer.nodes]
    lines: list[list[Cell]] = [[*((name, "dim") for name in names), ("chance", "dim")]]
    bar_cells = min(20, cells // 5)
    for row in islice(answer.rows(), most):
        states: list[Cell] = [*row.given.values(), *row.states.values()]
        if row.probability is None:
            lines.append([*states, (_NEVER, "dim")])
        else:
            value = row.probability
            lines.append(
                [*states, chance(value), bar(value, bar_cells), (decimal(value, 6), "dim")]
            )
    extras = "<<" if cells >= 50 else ""  # the states come before the bar and the further digits
    return columns(lines, "*" * len(terms) + ">" + extras, cells)


def answer_flow(answer: Answer, lead: Row, cells: int, most_rows: int) -> list[Row]:
    """The answer run on after `lead`, for a watched question."""
    if not answer.is_table:
        return [[*lead, (_short(answer), "bold")]]
    rows = [list(lead)]
    for row in answer.rows():
        label = "|".join(
            filter(None, (",".join(side.values()) for side in (row.states, row.given)))
        )
        value = _NEVER if row.probability is None else chance(row.probability)
        item = [(f"{squeeze(label, cells - 20)} ", ""), (value, "bold")]
        if row_width(rows[-1] + item) > cells - 2:
            if len(rows) == most_rows:
                rows[-1][-1] = (" …", "dim")
                break
            rows.append([("  ", "")])
        rows[-1] += [*item, ("  ", "")]
    return rows
