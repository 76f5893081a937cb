"""The joint: every world, with those that answer the question marked."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from bncore.exact import Engine
from bncore.working import Joint
from tui.commands.action import Shortcut
from tui.draw.joint import all_worlds, listed_worlds, numbers_text, one_world
from tui.draw.text import Row
from tui.draw.working.page import Page
from tui.draw.working.words import Results
from tui.panes.working import PagePane
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session


class JointPane(PagePane[Joint]):
    help = (
        "Every world and its chance. ● marks those that fit the findings and the query, and ○ "
        "those that fit only the findings. Left and right choose the query's state. Enter shows "
        "the entries of a world's product. A large network shows one world, which follows the "
        "findings."
    )

    def __init__(self, session: Session, node: str | None = None, state: str | None = None) -> None:
        super().__init__(session, node)
        self.state = state
        self.matching_only, self._numbers = False, ""
        self._opened_row: int | None = None
        self._shown: tuple[Hashable, Page] | None = None

    def question(self) -> Hashable:
        return self.node, self.state

    def work(self) -> Work[Joint]:
        node, state, findings = self.node, self.state, self.session.findings

        def work(engine: Engine) -> Joint:
            known = state if state in engine.network[node].states else None
            joint = Joint(engine.network, node, known, findings)
            _ = joint.log_sums if joint.fits else joint.likely_world
            return joint

        return work

    def page(self, result: Joint, results: Results) -> Page:
        key = result, results, self.matching_only, self._opened_row
        if self._shown is None or self._shown[0] != key:
            self._shown = key, self._page(result, results)
            self._numbers = numbers_text(result.question.original)
        return self._shown[1]

    def _page(self, joint: Joint, results: Results) -> Page:
        if not joint.fits:
            return one_world(joint, joint.likely_world, results)
        if self._opened_row is None:
            return all_worlds(joint, results, self.matching_only)
        listed = listed_worlds(joint, self.matching_only)
        world = joint.world(joint.states(int(listed[min(self._opened_row, len(listed) - 1)])))
        return one_world(joint, world, results)

    def title(self) -> str:
        page = self.current()
        return page.title if page else "The joint"

    def caption(self) -> Row:
        joint = self.result
        listing = joint is not None and joint.fits and self._opened_row is None
        hints = ("←→ state", "Enter entries") if listing and self.focused else ()
        return [("   ".join(filter(None, (*hints, self.position()))), "dim")]

    def note(self) -> Row:
        joint = self.result
        return super().note() or ([(self._numbers, "dim")] if joint else [])

    def sideways(self, step: int) -> None:
        if joint := self.result:
            states = joint.question.node.states
            self.state = states[(joint.state + step) % len(states)]

    def choose(self) -> None:
        if not self.back() and (joint := self.result) and joint.fits:
            self._opened_row, self.row = self.row, 0

    def back(self) -> bool:
        if self._opened_row is None:
            return False
        self.row, self._opened_row = self._opened_row, None
        return True

    def shortcuts(self) -> Sequence[Shortcut]:
        hint = "all worlds" if self.matching_only else "only those that fit"
        return [Shortcut("joint-filter", (".",), hint, self._filter)]

    def _filter(self) -> None:
        self.matching_only, self.row, self._opened_row = not self.matching_only, 0, None
