"""A verdict of d-separation, with its paths and its numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bncore.independence import Case, Comparison, Junction, Path, Separation, Shape
from bncore.independence.numbers import agree
from bncore.network import Network
from bncore.text import count, listing
from tui.draw.graph.marks import AFFECTS, BLANKET
from tui.draw.numbers import decimal
from tui.draw.text import Cell, Row, columns, width, wrap

_MOST_NODES = 12
MOST_CELLS = 12
_MOST_NAMES = 12
_MOST_GIVEN = 3
_DIGITS = 4


def _given(conditions: Sequence[str]) -> str:
    return f"Given {listing(conditions, most=4)}" if conditions else ""


def question_rows(pair: Sequence[str], conditions: Sequence[str], cells: int) -> list[Row]:
    opening = f"{_given(conditions)}, are " if conditions else "Are "
    return wrap([(opening, ""), (" and ".join(pair), "bold"), (" independent?", "")], cells)


def verdict_rows(found: Separation, conditions: Sequence[str], cells: int) -> list[Row]:
    word = ("independent", "bold up") if found.independent else ("not independent", "bold down")
    if not found.paths:
        why = ": no path joins them"
    elif ends := found.known_ends:
        are, its = ("is", "its finding") if len(ends) == 1 else ("are", "their findings")
        why = f", but only because {listing(ends)} {are} known: without {its}, a path is open"
    else:
        why = ": every path is blocked" if found.independent else ": a path is open"
    pair = f"{found.first} and {found.second} are "
    given = f"{_given(conditions)}, " if conditions else ""
    return wrap([(given, ""), (pair, "bold"), word, (f"{why}.", "")], cells)


def path_rows(found: Separation, cells: int) -> list[Row]:
    rows = []
    for path in found.paths:
        state = ("open     ", "bold down") if path.open else ("blocked  ", "bold up")
        rows += wrap([state, *_route(path)], cells, indent=9)
        if remark := _remark(path):
            rows += [[(" " * 9, ""), *row] for row in wrap(remark, cells - 9, "dim")]
    if not found.complete:
        rows += wrap("Only the first few paths are listed; the verdict covers all.", cells, "dim")
    return rows


def _route(path: Path) -> Row:
    """The nodes, with blocks in brackets. A long path keeps its ends and its first block."""
    blocked = {junction.node for junction in path.junctions if not junction.open}
    size = len(path.nodes)
    kept = set(range(size))
    if size > _MOST_NODES:
        block = path.nodes.index(path.blocked_at.node) if path.blocked_at else 0
        kept &= {0, 1, 2, block - 1, block, block + 1, size - 3, size - 2, size - 1}
    row: Row = []
    last = -1
    for at in sorted(kept):
        if at > last + 1:
            row.append((f" ({at - last - 1:,} more) ", "dim"))
        elif at:
            row.append((" → " if path.forward[last] else " ← ", ""))
        name = path.nodes[at]
        row.append((f"[{name}]", "bold") if name in blocked else (name, ""))
        last = at
    return row


def _remark(path: Path) -> str:
    if block := path.blocked_at:
        return f"at the {_named(block)}"
    if not path.junctions:
        return "a direct arrow, which no other finding can block"
    colliders = [one for one in path.junctions if one.shape is Shape.COLLIDER]
    shown = path.junctions if len(path.junctions) <= 2 else colliders[:2]
    parts = [f"the {_named(junction)}" for junction in shown]
    if len(shown) < len(path.junctions):
        if len(colliders) > len(shown):
            parts.append(f"{count(len(colliders) - len(shown), 'more open collider')}")
        parts.append("no chain or fork is observed")
    return "; ".join(parts)


def _named(junction: Junction) -> str:
    return f"{junction.shape} {junction.node}: {junction.reason}"


def number_rows(
    network: Network, numbers: Comparison, independent: bool, cells: int, most: int = MOST_CELLS
) -> list[Row]:
    """P(A, B) beside P(A) P(B), for the pairs of states that differ most."""
    first, second = network[numbers.first], network[numbers.second]
    given = list(numbers.cases[0].given)
    listed = given if len(given) <= _MOST_GIVEN else []
    cases = numbers.cases if listed else numbers.cases[:1]
    names = [*listed, first.name, second.name]
    head = [*names, f"P({first.name}, {second.name})", "", f"P({first.name}) P({second.name})"]
    if sum(width(text) + 3 for text in head) > cells:
        head = [*names, "P(both)", "", "P(one) P(other)"]
    table: list[list[Cell]] = [[(text, "heading") for text in head]]
    complete = numbers.complete and given == listed
    for case in cases:
        product = case.product
        shown = _telling_cells(case, max(most // len(cases), 1))
        complete &= len(shown) == product.size
        for row, column in shown:
            both, apart = float(case.joint[row, column]), float(product[row, column])
            states = [case.given[name] for name in listed]
            table.append([*states, first.states[row], second.states[column], *_sides(both, apart)])
    rows = columns(table, "*" * len(names) + "><<", cells)
    notes = [] if complete or most == 1 else ["Not every combination of states is shown."]
    if given != listed:
        notes.append(
            f"Here {listing(f'{name}={state}' for name, state in cases[0].given.items())}."
        )
    if numbers.equal and not independent:
        notes.append("The numbers agree to nine digits here, but the graph does not promise it.")
    return rows + (wrap(" ".join(notes), cells, "dim") if notes else [])


def _telling_cells(case: Case, most: int) -> list[tuple[int, int]]:
    weight = case.joint if case.equal else np.abs(case.joint - case.product)
    chosen = np.sort(np.argsort(-(weight / weight.max()).round(9), axis=None, kind="stable")[:most])
    return [divmod(int(cell), case.joint.shape[1]) for cell in chosen]


def _sides(both: float, apart: float) -> list[Cell]:
    """The two numbers, with as many digits as it takes to show that they differ."""
    if agree(both, apart):
        return [decimal(both), ("=", "up"), decimal(both)]
    digits = next(n for n in range(_DIGITS, 18) if decimal(both, n) != decimal(apart, n))
    return [decimal(both, digits), ("≠", "down"), decimal(apart, digits)]


def reach_rows(target: str, blanket: Sequence[str], reach: Sequence[str], cells: int) -> list[Row]:
    def names(nodes: Sequence[str]) -> str:
        return listing(nodes, most=_MOST_NAMES) or "nothing"

    lines = [
        [BLANKET, (f" Markov blanket of {target}: ", "bold"), (names(blanket), "")],
        [AFFECTS, (f" Can still affect {target}: ", "bold"), (names(reach), "")],
    ]
    return [row for line in lines for row in wrap(line, cells, indent=2)]
