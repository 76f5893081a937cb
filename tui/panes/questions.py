"""The answer to one question, and the strip of questions that are watched."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bncore.analysis.joint import Answer, ask
from bncore.analysis.question import Question
from bncore.text import count, listing
from tui.commands.action import Shortcut
from tui.draw.answer import answer_flow, answer_table, value_text
from tui.draw.numbers import HIDDEN
from tui.draw.text import Row, squeeze, wrap
from tui.panes.base import ListPane, Sheet
from tui.panes.what_if import MOST_ROWS, WhatIf, rest_row
from tui.solver import Job, Work

if TYPE_CHECKING:
    from tui.session import Session


class AnswerPane(WhatIf[Answer]):
    help = "The findings on screen are added to the question's own conditions."

    def __init__(self, session: Session, asked: Question) -> None:
        super().__init__(session)
        self.asked = asked
        self._rows = 4

    def title(self) -> str:
        return str(self.asked)

    def question(self) -> Hashable:
        return self.asked

    def work(self) -> Work[Answer]:
        return partial(ask, question=self.asked, findings=self.session.findings)

    def wanted_height(self, width: int) -> int:
        if answer := self.result:
            self._rows = answer.row_count + 2 + bool(answer.set_aside)
        return self._rows

    def show(self, result: Answer, width: int) -> Sheet:
        return self.kept(result, width, lambda: _lay_out(result, width))

    def choose(self) -> None:
        self.session.keyboard.run("watch", str(self.asked))

    def shortcuts(self) -> Sequence[Shortcut]:
        edit = partial(self.session.keyboard.run, "command", str(self.asked)[:-1])
        return (
            Shortcut("watch-this", ("enter",), "watch", self.choose),
            Shortcut("ask-again", ("P",), "change it", edit),
        )


def _lay_out(answer: Answer, width: int) -> Sheet:
    given = listing(map(str, answer.findings), most=50)
    if len(given) > width - 12:
        given = f"the {count(len(answer.findings), 'finding')} on screen"
    head: list[Row] = [[(f"also given {given}" if given else "with no findings", "dim")]]
    if answer.set_aside:
        head += wrap(f"in place of {listing(map(str, answer.set_aside))}", width, "warning")
    if not answer.is_table:
        return Sheet([[(value_text(answer), "bold")]], head)
    header, *body = answer_table(answer, width, MOST_ROWS)
    return Sheet([*body, *rest_row(answer.row_count, "ask")], [*head, header])


class WatchPane(ListPane):
    placement = "strip"
    help = "These questions follow the findings. :watch P(...) adds one."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.questions: list[Question] = []
        self._heights: dict[Question, int] = {}

    def title(self) -> str:
        return "Watching"

    def _job(self, question: Question) -> Job[Answer]:
        work = partial(ask, question=question, findings=self.session.findings)
        return self.session.want((self, question), None, work, "watched")

    def _rows(self, question: Question, width: int) -> list[Row]:
        """One row, or up to three for a table. Its height holds while it updates."""
        job, name = self._job(question), (f"{squeeze(str(question), width - 16)}  ", "accent")
        if self.session.view.hidden:
            return [[name, (HIDDEN, "bold")]]
        if not job.done:
            return [[name, ("…", "warning")], [], []][: self._heights.get(question, 1)]
        rows = [[name, (str(job.error), "error")]]
        if job.value:
            rows = answer_flow(job.value, [name], width, 3)
        self._heights[question] = len(rows)
        return rows

    def _lines(self, width: int) -> list[tuple[Question, Row]]:
        return [(one, row) for one in self.questions for row in self._rows(one, width)]

    def wanted_height(self, width: int) -> int:
        return len(self._lines(width))

    def sheet(self, width: int) -> Sheet:
        return Sheet([row for _, row in self._lines(width)], has_cursor=True)

    def _run(self, action: str) -> None:
        lines = self._lines(self.width)
        self.session.keyboard.run(action, str(lines[min(self.cursor, len(lines) - 1)][0]))

    def choose(self) -> None:
        self._run("ask")

    def drop(self, text: str) -> None:
        self.questions = [one for one in self.questions if text not in ("", str(one))]
        if not self.questions:
            self.session.panes.close(self)

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("open-answer", ("enter",), "in full", self.choose),
            Shortcut(
                "unwatch-this", ("x", "delete"), "stop watching", partial(self._run, "unwatch")
            ),
        )
