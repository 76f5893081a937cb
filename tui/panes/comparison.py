"""Scenarios side by side, to switch between and to delete."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bncore.analysis.comparison import Comparison, Difference, compare, with_now
from bncore.errors import Error
from bncore.evidence import Finding
from tui.commands.action import Shortcut
from tui.draw.comparison import comparison_table, in_reading_order
from tui.draw.numbers import number_format
from tui.draw.text import Row, wrap
from tui.panes.base import Sheet, clamp
from tui.panes.what_if import MOST_ROWS, WhatIf, rest_row
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session


def _fitting(width: int) -> int:
    """How many scenarios have room beside the names, the prior and the gap."""
    return max(1, (width - 32) // (number_format.width + 1))


class ComparePane(WhatIf[Comparison]):
    help = (
        "The gap is the widest difference between two scenarios, or between a lone one and the "
        "prior. Targets come first, and last the nodes that a scenario has a finding on."
    )

    def __init__(self, session: Session, scenarios: Sequence[str] = ()) -> None:
        super().__init__(session)
        self._left_out = (
            set(session.network.scenarios).difference(scenarios) if scenarios else set()
        )
        self._column = 0
        self._listed: list[Difference] = []

    def title(self) -> str:
        return "Scenarios"

    def note(self) -> Row:
        left_out = len(self._left_out.intersection(self.session.network.scenarios))
        unseen = len(self._scenarios()) - _fitting(self.width)
        remarks = [f"{left_out} left out"] * bool(left_out) + [f"← → {unseen} more"] * (unseen > 0)
        return super().note() or [(", ".join(remarks), "accent")] * bool(remarks)

    def _scenarios(self) -> dict[str, tuple[Finding, ...]]:
        network = self.session.network
        names = (name for name in network.scenarios if name not in self._left_out)
        return with_now(network, names, self.session.findings)

    def _chosen(self) -> str:
        names = list(self._scenarios())
        self._column = clamp(self._column, 0, len(names) - 1)
        return names[self._column] if names else ""

    def question(self) -> Hashable:
        return tuple(self._scenarios())

    def work(self) -> Work[Comparison]:
        return partial(compare, scenarios=self._scenarios())

    def sheet(self, width: int) -> Sheet:
        if self._scenarios():
            return super().sheet(width)
        key = self.session.keyboard.label("save-scenario")
        hint = "a brings back those left out" if self._left_out else f"{key} names the findings"
        return Sheet(wrap(f"There are no scenarios to compare; {hint}.", width, "dim"))

    def show(self, result: Comparison, width: int) -> Sheet:
        look = width, self.height, self._chosen(), self.session.targets
        return self.kept(result, look, lambda: self._lay_out(result, width))

    def _lay_out(self, comparison: Comparison, width: int) -> Sheet:
        targets, column = self.session.targets, comparison.columns[self._column]
        self._listed = in_reading_order(comparison, targets)[:MOST_ROWS]
        fitting = _fitting(width)
        first = max(0, self._column + 1 - fitting)
        shown = slice(first, first + fitting)
        header, evidence, *body = comparison_table(
            comparison, self._listed, targets, width, shown, column.name
        )
        place = f"{self._column + 1}/{len(comparison.columns)}"
        active = " (on screen)" if set(column.findings) == set(self.session.findings) else ""
        findings = ", ".join(map(str, column.findings[:50])) or "no findings"
        about = (column.trouble, "error") if column.trouble else (findings, "dim")
        legend = [(f"{place} {column.name}{active}: ", "accent"), about]
        foot = wrap(legend, width)[:4] if self.height > 20 or column.trouble else [legend]
        body += rest_row(len(comparison.differences), "compare -k")
        return Sheet(body, [header, evidence], foot, has_cursor=True)

    def node_at_cursor(self) -> str | None:
        if self.result is None or not self._listed:
            return None
        return self._listed[min(self.cursor, len(self._listed) - 1)].node

    def sideways(self, step: int) -> None:
        self._column = (self._column + step) % max(len(self._scenarios()), 1)

    def choose(self) -> None:
        self._run("scenario")

    def _run(self, action: str) -> None:
        if self._chosen() not in self.session.network.scenarios:
            key = self.session.keyboard.label("save-scenario")
            raise Error(f"these findings are not a saved scenario; {key} names them")
        self.session.keyboard.run(action, self._chosen())

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("next-scenario", ("right",), "next", partial(self.sideways, 1)),
            Shortcut("switch-to-this", ("enter",), "switch to it", self.choose),
            Shortcut("leave-this-out", ("space",), "leave out", self._leave_out),
            Shortcut("compare-all", ("a",), "all" * bool(self._left_out), self._left_out.clear),
            Shortcut(
                "delete-this", ("D", "delete"), "delete", partial(self._run, "delete-scenario")
            ),
        )

    def _leave_out(self) -> None:
        self._left_out.update({self._chosen()}.intersection(self.session.network.scenarios))
