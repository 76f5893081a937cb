"""What to observe next."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from bncore.analysis.information import (
    Candidate,
    Outcome,
    Ranking,
    in_order,
    next_observations,
    too_many_together,
)
from bncore.text import quote
from tui.commands.action import Shortcut
from tui.draw.ranking import bits_text, candidate_list, nothing_to_observe, outcome_table
from tui.draw.text import Row, fit, restyle, wrap
from tui.panes.base import Sheet
from tui.panes.what_if import MOST_ROWS, WhatIf, rest_row
from tui.solver import Job, Work

if TYPE_CHECKING:
    from bncore.exact import Engine
    from tui.session import Session

_TALL = 20
_TITLE_AND_NOTE = 50  # cells, without the names
_MOST_OUTCOMES = 12


class NextPane(WhatIf[Ranking]):
    help = (
        "Bits are the mutual information with the targets: how much doubt about them an "
        "observation is expected to remove. A node with no cost counts as costing 1. x marks "
        "a node that you cannot observe; a lists the marked ones, and x then takes the mark off."
    )

    def __init__(self, session: Session, named: Sequence[str] = ()) -> None:
        super().__init__(session, named)
        self._leaves_only = session.store.section("leaves only").get(session.place) is True
        self._by_cost, self._with_marked = True, False
        self._listed: list[Candidate] = []
        self._ranked_for = session.findings
        self._detail: list[Row] = []
        self._list_width = 0  # while the outcomes stand beside the list

    def title(self) -> str:
        about = self.subjects_in_short
        fits = len(about) + _TITLE_AND_NOTE <= self.width
        return f"What to observe next for {about}" if fits else f"What next for {about}"

    def note(self) -> Row:
        ranking = self.result
        if ranking is None:
            return super().note()
        doubt = f"{bits_text(ranking.entropy)} bits of doubt" + ", summed" * ranking.separately
        return [("leaves only", "accent")] if self._leaves_only else [(doubt, "dim")]

    def work(self) -> Work[Ranking]:
        targets, findings = self.subjects, self.session.findings

        def rank(engine: Engine) -> Ranking:
            separately = too_many_together(engine.posteriors(findings), targets)
            return next_observations(engine, targets, findings, separately=separately)

        return rank

    def show(self, result: Ranking, width: int) -> Sheet:
        beside = self._list_width and width <= self.width
        marked, width = self.session.view.unobservable, self._list_width if beside else width
        look = (width, marked, self._leaves_only, self._by_cost, self._with_marked)
        sheet = self.kept(result, look, lambda: self._lay_out(result, width))
        if beside or not self._listed:
            return sheet
        return sheet._replace(foot=[[("─" * width, "border")], *self._outcomes(result, width)])

    def _lay_out(self, ranking: Ranking, width: int) -> Sheet:
        network, marked = self.session.network, self.session.view.unobservable
        if self._ranked_for != self.session.findings:
            self._ranked_for, self.cursor = self.session.findings, 0
        useful = [
            one
            for one in in_order(ranking.candidates, self._by_cost)
            if one.bits
            and (self._with_marked or one.node not in marked)
            and not (self._leaves_only and network.children[network.index[one.node]])
        ]
        self._listed = useful[:MOST_ROWS]
        if not self._listed:
            filtered = any(one.bits for one in ranking.candidates)
            text = "All that would help is filtered out: see a and F."
            return Sheet(wrap(text if filtered else nothing_to_observe(ranking), width))
        head, *body = candidate_list(self._listed, self._by_cost, width, marked)
        return Sheet([*body, *rest_row(len(useful), "next -k")], [head], has_cursor=True)

    def _outcomes(self, ranking: Ranking, width: int) -> list[Row]:
        node = self.session.network[self._listed[min(self.cursor, len(self._listed) - 1)].node]
        work = partial(ranking.outcomes, node.name, _MOST_OUTCOMES)
        if ranking.holds_beliefs:
            job: Job[list[Outcome]] = self.session.want(
                (self, "outcomes"), (ranking, node.name), lambda _: work()
            )
            if job.value is None:
                return wrap(str(job.error or "updating…"), width, "warning")
            outcomes = job.value
        else:
            outcomes = work()
        about = wrap(node.about[:200] or node.label, width, "dim")[:2]
        return [*outcome_table(ranking, node.name, outcomes, width), *filter(None, about)]

    def draw(self, width: int, height: int) -> list[Row]:
        """The outcomes stand beside the list where the pane is low and wide, and else below it."""
        left = self._list_width = width * 9 // 20 + 2 if width >= 70 and height < _TALL else 0
        if not left or self.session.view.hidden or self.job.error:
            return super().draw(width, height)
        rows = super().draw(left, height)
        if (ranking := self.result) is None:
            self._detail = [restyle(row, "dim") for row in self._detail if self.job.age <= 0.25]
        else:
            self._detail = self._outcomes(ranking, width - left - 3) if self._listed else []
        if not self._detail:
            return rows
        pairs = zip_longest(rows, self._detail, range(height), fillvalue=None)
        return [[*fit(own or [], left), (" │ ", "border"), *(more or [])] for own, more, _ in pairs]

    def node_at_cursor(self) -> str | None:
        if self.result is None:
            return None
        self.sheet(self.width)
        return self._listed[min(self.cursor, len(self._listed) - 1)].node if self._listed else None

    def choose(self) -> None:
        if self.node_at_cursor():
            self.cursor_moved()
            self.session.keyboard.run("observe")

    def sideways(self, step: int) -> None:
        """Everything fits the width."""

    def shortcuts(self) -> Sequence[Shortcut]:
        ranking, network = self.result, self.session.network
        marks = self.session.view.unobservable
        marked = any(name in network and network[name].observable for name in marks)
        costs = ("by bits" if self._by_cost else "by cost") if ranking and ranking.has_costs else ""
        return (
            Shortcut("observe-this", ("enter",), "observe", self.choose),
            Shortcut("cannot-observe-this", ("x",), "can't observe", self._mark),
            Shortcut("leaves-only", ("F",), "leaves only", self._switch_leaves),
            Shortcut("rank-by-cost", ("$",), costs, self._switch_costs),
            Shortcut(
                "list-unobservable", ("a",), "show marked" * bool(marked), self._switch_marked
            ),
        )

    def _mark(self) -> None:
        if node := self.node_at_cursor():
            self.session.keyboard.run("unobservable", quote(node))

    def _switch_leaves(self) -> None:
        self._leaves_only, self.cursor = not self._leaves_only, 0
        self.session.store.put("leaves only", self.session.place, self._leaves_only)
        self.session.say("Only nodes without children" if self._leaves_only else "Inner nodes too")

    def _switch_costs(self) -> None:
        self._by_cost, self.cursor = not self._by_cost, 0
        self.session.say(
            "Ranked by bits " + ("for each unit of cost" if self._by_cost else "alone")
        )

    def _switch_marked(self) -> None:
        self._with_marked = not self._with_marked
        listed = "listed with ×; x takes the mark off" if self._with_marked else "left out"
        self.session.say(f"What you cannot observe is {listed}")
