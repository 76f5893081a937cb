"""The best explanations, of everything or of the targets alone."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bncore.analysis.explanations import Explanations, best_explanations
from tui.commands.action import Shortcut
from tui.draw.explanations import coverage, explanation_matrix, explanation_rows
from tui.draw.text import wrap
from tui.panes.base import Sheet, clamp
from tui.panes.what_if import MOST_ROWS, WhatIf, rest_row
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session

_STEP, _MOST = 5, 50


class BestPane(WhatIf[Explanations]):
    help = (
        "A full explanation gives every unobserved node a state. A marginal one covers just the "
        "targets, and sums the rest out; the two can disagree. A node's usual state is its "
        "likeliest with no findings."
    )

    def __init__(self, session: Session, named: Sequence[str] = ()) -> None:
        super().__init__(session, named)
        self._marginal = bool(named)
        self._count = _STEP
        self._in_full = False

    def title(self) -> str:
        about = self.subjects_in_short if self._marginal else "everything unobserved"
        return f"Best explanations of {about}"

    def question(self) -> Hashable:
        return self._marginal and self.subjects, self._count

    def work(self) -> Work[Explanations]:
        findings, count = self.session.findings, self._count
        nodes = self.subjects if self._marginal else None
        return lambda engine: best_explanations(engine, findings, nodes, count)

    def show(self, result: Explanations, width: int) -> Sheet:
        look = width, self.height, self._in_full
        return self.kept(result, look, lambda: self._lay_out(result, width))

    def _lay_out(self, found: Explanations, width: int) -> Sheet:
        head = wrap(
            f"{found.label[0].upper()}{found.label[1:]}; {coverage(found)}", width, "accent"
        )
        if self._in_full:
            cells = width if len(found.best) <= _STEP else None
            ranks, chances, *body = explanation_matrix(found, cells, MOST_ROWS)
            return Sheet(
                [*body, *rest_row(len(found.nodes), "best --all")], [*head, ranks, chances]
            )
        blocks = explanation_rows(found, width, max(3, self.height // 4))
        legend = wrap(found.legend, width, "dim") if found.legend else []
        return Sheet([*(row for block in blocks for row in block), *legend], head)

    def choose(self) -> None:
        self._in_full, self.top, self.left = not self._in_full, 0, 0

    def back(self) -> bool:
        if was_in_full := self._in_full:
            self.choose()
        return was_in_full

    def sideways(self, step: int) -> None:
        if self._in_full:
            super().sideways(step)
        else:
            self._switch()

    def shortcuts(self) -> Sequence[Shortcut]:
        other = "everything" if self._marginal else "targets only"
        return (
            Shortcut("full-or-marginal", ("p",), other, self._switch),
            Shortcut(
                "all-states", ("enter",), "in short" if self._in_full else "all states", self.choose
            ),
            Shortcut("more-explanations", ("+",), "more", partial(self._resize, _STEP)),
            Shortcut("fewer-explanations", ("-",), "fewer", partial(self._resize, -_STEP)),
        )

    def _switch(self) -> None:
        self._marginal, self.top = not self._marginal, 0

    def _resize(self, step: int) -> None:
        self._count = clamp(self._count + step, _STEP, _MOST)
