"""Posteriors as rows of bars, for the pane and for `bntui query`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, cast

from bncore.beliefs import Beliefs
from bncore.evidence import Finding
from bncore.node import Node
from tui.draw import numbers
from tui.draw.findings import MEANINGS, mark, state_keys
from tui.draw.text import Row, pad, squeeze, width

if TYPE_CHECKING:
    from bncore.sampling import Estimate

_LONGEST_BAR = 28
_LONGEST_MARK = 20
_LEAST_FOR_NAMES = 14


def vector_of(beliefs: Beliefs | None, node: Node) -> list[float] | None:
    """The node's posterior, if these beliefs, which may be of an earlier network, have it."""
    if beliefs is None or node.name not in beliefs.network or node.name not in beliefs:
        return None
    if beliefs.network[node.name].states != node.states:
        return None
    values: list[float] = beliefs.vector(node.name).tolist()
    return values


class Columns(NamedTuple):
    name: int
    state: int
    bar: int
    compares: bool = True


@dataclass
class Bars:
    """What the rows show. Without `beliefs` they have no numbers.

    `exact_sign` tells exact values from changes, where the last column holds both.
    """

    beliefs: Beliefs | None
    findings: Mapping[str, Sequence[Finding]]
    baseline: Beliefs | None = None
    exact: Beliefs | None = None
    targets: Collection[str] = ()
    sampled: bool = False
    interactive: bool = False
    exact_sign: str = ""
    placeholder: str = ""
    columns: Columns = field(default=Columns(12, 6, 20))

    def fit_columns(self, name_cells: int, state_cells: int, cells: int) -> None:
        """Names come first; the bar takes what is left, down to a few cells.

        Where names could not be read, the column of changes or exact values goes.
        """
        # A finding that leaves its node open is written under the name.
        marks = (mark(own) for own in self.findings.values() if not own[0].fixes_state)
        name_cells = max([name_cells, *(min(width(text) + 1, _LONGEST_MARK) for text in marks)])
        number = numbers.number_format.width + 1
        fixed = number * (1 + self.sampled + self.interactive) + (6 if self.interactive else 2)
        compares = self.interactive and cells - fixed >= _LEAST_FOR_NAMES
        fixed -= number * (self.interactive and not compares)
        least_bar = max((cells - fixed) // 5, 3)
        room = max(cells - fixed - least_bar, 6)
        state = min(state_cells, max(room - name_cells, room // 3))
        name = min(name_cells, room - state)
        bar = min(cells - fixed - name - state, _LONGEST_BAR)
        self.columns = Columns(name, state, bar, compares)

    def fixed(self, node: Node) -> Finding | None:
        return next((one for one in self.findings.get(node.name, ()) if one.fixes_state), None)

    def height(self, node: Node, most: int) -> int:
        return 1 if self.fixed(node) else min(len(node.states), most)

    def rows(self, node: Node, most: int, selected: str = "") -> list[Row]:
        """At most `most` rows: the likeliest states, in declared order, and then the rest's sum.

        `selected` is the style of the name, for the selected node.
        """
        if finding := self.fixed(node):
            state = f" {mark([finding])}"
            return [[*self._name(node, selected), (state, "evidence"), *_meaning(finding)]]
        values = vector_of(self.beliefs, node)
        shown = list(range(len(node.states)))
        if len(shown) > most:
            if values and len(shown) > 2:
                shown.sort(key=values.__getitem__, reverse=True)
            shown = sorted(shown[: most - 1 if most > 2 else most])
        rows = self._state_rows(node, shown, values)
        if len(rows) < min(most, len(node.states)):
            rows.append(self._rest(node, shown, values))
        margin = " " * (self.columns.name + self.interactive)
        heads: list[Row] = [self._name(node, selected), *[[(margin, "")]] * (len(rows) - 1)]
        if len(rows) > 1 and node.name in self.findings:
            found = pad(f" {mark(self.findings[node.name])}", len(margin))
            heads[1] = [(found, "evidence")]
        return [head + row for head, row in zip(heads, rows, strict=True)]

    def _name(self, node: Node, selected: str) -> Row:
        star = " *" if node.name in self.targets else ""
        name = squeeze(node.name, self.columns.name - len(star)) + star
        pointer = (">" if selected else " ") * self.interactive
        return [(pointer + name, selected or "bold"), (" " * (self.columns.name - width(name)), "")]

    def _state_rows(self, node: Node, shown: list[int], values: list[float] | None) -> list[Row]:
        keys, cells = state_keys(node.states), numbers.number_format.width + 1
        texts = numbers.chances(values or ())
        others = (self.baseline, self.exact) if self.columns.compares else (None, None)
        before, exact = (vector_of(beliefs, node) for beliefs in others)
        estimate = cast("Estimate", self.beliefs) if self.sampled and values else None
        start = estimate.span(node.name).start if estimate else 0
        rows = []
        for state in shown:
            row = [(f" {keys[state] or ' '}" * self.interactive, "dim")]
            row.append((f" {pad(node.states[state], self.columns.state)} ", ""))
            if values is None:
                row += [*numbers.bar(0, self.columns.bar), (self.placeholder.rjust(cells), "dim")]
            elif estimate:
                low, high = estimate.low[start + state], estimate.high[start + state]
                row += numbers.bar(values[state], self.columns.bar, "estimate", (low, high))
                row.append((numbers.estimated(values[state], low, high).rjust(cells), ""))
                row.append((numbers.margin(values[state], low, high).rjust(cells - 1), "dim"))
            else:
                row += [
                    *numbers.bar(values[state], self.columns.bar),
                    (texts[state].rjust(cells), ""),
                ]
            if values and estimate and exact:
                text = self.exact_sign + numbers.chances(exact)[state]
                row.append((text.rjust(cells + 1), "accent"))
            elif values and before:
                change = values[state] - before[state]
                if abs(change) < _noise(self.beliefs, node, state) + _noise(
                    self.baseline, node, state
                ):
                    change = 0
                row.append((numbers.change(change).rjust(cells), numbers.change_style(change)))
            rows.append(row)
        return rows

    def _rest(self, node: Node, shown: list[int], values: list[float] | None) -> Row:
        cells = self.columns.state + self.columns.bar + 1
        label = " " * (1 + 2 * self.interactive) + pad(
            f"+{len(node.states) - len(shown)} more", cells
        )
        if values is None or self.sampled:
            return [(label, "dim")]
        rest = sum(value for state, value in enumerate(values) if state not in shown)
        return [(label + numbers.chance(rest, False).rjust(numbers.number_format.width + 1), "dim")]


def _noise(beliefs: Beliefs | None, node: Node, state: int) -> float:
    """Half the width of an estimate's interval: a smaller change may be chance alone."""
    if beliefs is None or beliefs.method == "exact":
        return 0.0
    estimate, at = cast("Estimate", beliefs), beliefs.span(node.name).start + state
    return float(estimate.high[at] - estimate.low[at]) / 2


def _meaning(finding: Finding) -> Row:
    return [(f"  {MEANINGS[finding.kind]}", "dim")]
