"""The best explanations."""

from __future__ import annotations

from bncore.analysis.explanations import Explanations
from tui.draw.numbers import log_chance
from tui.draw.text import Cell, Row, columns, fit, row_width, wrap


def explanation_rows(found: Explanations, cells: int, most: int | None = None) -> list[list[Row]]:
    """The rows of each explanation: its rank, its chance and what sets it apart, in `most` rows."""
    leads = columns(
        [
            [(str(rank), "dim"), (log_chance(one.log10_probability), "bold"), ""]
            for rank, one in enumerate(found.best, 1)
        ],
        ">><",
    )
    blocks = []
    for rank, lead in enumerate(leads):
        indent = row_width(lead)
        room = cells - indent
        rows = wrap(found.gist(rank)[: most and 2 * most * room], room)
        if most and len(rows) > most:
            rows[most - 1 :] = [fit([*rows[most - 1], (" " * room, "")], room)]
        first, *rest = rows
        blocks.append([[*lead, *first], *([(" " * indent, ""), *row] for row in rest)])
    return blocks


def coverage(found: Explanations) -> str:
    return f"together {log_chance(found.log10_covered)}"


def explanation_matrix(
    found: Explanations, cells: int | None, most: int | None = None
) -> list[Row]:
    """Two header rows, then every node's state in each explanation. A dot is "as in 1"."""
    first, *others = found.best
    lines: list[list[Cell]] = [
        ["", *((str(rank + 1), "dim") for rank in range(len(found.best)))],
        [("node", "dim"), *((log_chance(one.log10_probability), "bold") for one in found.best)],
    ]
    unusual, disputed = set(found.unusual[0]), set(found.disputed)
    names = sorted(found.nodes, key=lambda name: (name not in disputed, name not in unusual))
    for name in names[:most]:
        state = first.states[name]
        line: list[Cell] = [name, (state, "bold" if name in unusual else "")]
        line += [("·", "dim") if one.states[name] == state else one.states[name] for one in others]
        lines.append(line)
    return columns(lines, "*" * (1 + len(found.best)), cells)
