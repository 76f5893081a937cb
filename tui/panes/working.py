"""Show the working: one step of an algorithm at a time."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from bncore.exact import Engine
from bncore.text import quote, split_outside
from bncore.working import METHODS, Question
from bncore.working.orders import applying, check_order
from tui.commands.action import Shortcut
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.draw.text import Row
from tui.draw.working import work_out
from tui.draw.working.page import Book, Page, framed, printed
from tui.draw.working.words import Results
from tui.panes.base import FAR, Analysis, Sheet, clamp
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session

T = TypeVar("T")

_MOST_COPIED_ROWS = 2000
_ABOUT = {
    "elimination": "exact: multiply factors, and sum nodes out",
    "enumeration": "exact: add up one term for each world",
    "rejection": "sample, and drop what does not fit",
    "weighting": "set the findings, and weigh each sample",
    "gibbs": "change one node at a time",
}


class PagePane(Analysis[T]):
    """A page about one node, with a cursor on the row that is explained."""

    hides_whole = False

    def __init__(self, session: Session, node: str | None = None) -> None:
        super().__init__(session)
        self.chosen = node
        self.row = 0

    def page(self, result: T, results: Results) -> Page:
        raise NotImplementedError

    @property
    def node(self) -> str:
        """The node that was named; else a target, and by choice the one that was selected."""
        if self.chosen is not None and self.chosen in self.session.network:
            return self.chosen
        subjects = self.subjects
        return self._opened_on if self._opened_on in subjects or not subjects else subjects[0]

    def current(self) -> Page | None:
        result = self.result
        return None if result is None else self.page(result, Results(self.session.view.hidden))

    def show(self, result: T, width: int) -> Sheet:
        page = self.page(result, Results(self.session.view.hidden))
        self.row = clamp(self.row, 0, page.size - 1)
        return Sheet(framed(page, self.row, width, self.height))

    def move(self, rows: int) -> None:
        page = self.current()
        self.row = clamp(self.row + rows, 0, page.size - 1) if page else 0

    def text(self) -> list[Row]:
        page = self.current()
        return printed(page, 100, _MOST_COPIED_ROWS, self.row) if page else []

    def position(self) -> str:
        page = self.current()
        return f"row {self.row + 1:,} of {page.size:,}" if page and page.size > 1 else ""


class WorkingPane(PagePane[Book]):
    help = (
        "The working of one posterior. Left and right turn the steps; up and down pick the row "
        "whose arithmetic is shown. It starts again when the findings change."
    )

    def __init__(
        self,
        session: Session,
        node: str | None = None,
        method: str = METHODS[0],
        order: Sequence[str] = (),
        step: int = 0,
    ) -> None:
        super().__init__(session, node)
        self.method, self.order = method, tuple(order)
        self.seed, self.step = 0, step
        self._shown: tuple[Book, int, Results, Page] | None = None

    def question(self) -> Hashable:
        return self.node, self.method, self.order, self.seed

    def work(self) -> Work[Book]:
        node, method, order, seed = self.node, self.method, self.order, self.seed
        findings = self.session.findings

        def work(engine: Engine) -> Book:
            question = Question(engine.network, node, findings, engine.memory)
            return work_out(question, method, applying(question, order), seed)

        return work

    def page(self, result: Book, results: Results) -> Page:
        if self._shown and self._shown[0].question.findings != result.question.findings:
            self.step = self.row = 0
        self.step = clamp(self.step, 0, len(result) - 1)
        if self._shown is None or self._shown[:3] != (result, self.step, results):
            self._shown = result, self.step, results, result.page(self.step, results)
        return self._shown[3]

    def title(self) -> str:
        page = self.current()
        return f"{self.node} by {self.method}" + (f": {page.title}" if page else "")

    def caption(self) -> Row:
        book = self.result
        parts = (self.position(), f"←→ step {self.step + 1:,} of {len(book):,}") if book else ()
        return [("   ".join(filter(None, parts)), "dim")] if parts else []

    def sideways(self, step: int) -> None:
        self.step, self.row = max(0, self.step + step), 0

    def choose(self) -> None:
        self.sideways(1)

    def shortcuts(self) -> Sequence[Shortcut]:
        own = Shortcut("working-seed", ("r",), "new seed", self._reseed)
        if self.method == "elimination":
            own = Shortcut("working-order", ("o",), "order", self._ask_order)
        return [
            Shortcut("working-method", ("m",), "method", self._ask_method),
            *([] if self.method == "enumeration" else [own]),
            Shortcut("working-last", (">",), "last", partial(self.sideways, FAR)),
            Shortcut("working-first", ("<",), "first", partial(self.sideways, -FAR)),
            Shortcut("working-ahead", ("+",), "ten on", partial(self.sideways, 10)),
            Shortcut("working-behind", ("-",), "ten back", partial(self.sideways, -10)),
        ]

    def _reseed(self) -> None:
        self.seed += 1
        self.session.say(f"Seed {self.seed}")

    def _ask_method(self) -> None:
        def use(method: str) -> None:
            self.method, self.step, self.row = method, 0, 0

        choices = [Choice(method, partial(use, method), _ABOUT[method]) for method in METHODS]
        self.session.show(Picker("Work it out by", choices, cursor=METHODS.index(self.method)))

    def _ask_order(self) -> None:
        book = self.result
        if book is None:
            return
        question = book.question
        free = applying(question, (*question.names(question.hidden), *question.dropped))
        hidden = [quote(name) for name in free]

        def use(text: str) -> None:
            self.order = question.names(check_order(question, question.network.find_all(text)))
            self.step, self.row = 1, 0

        def complete(text: str) -> list[str]:
            *done, typed = (part.strip() for part in split_outside(text, ","))
            fitting = (name for name in hidden if typed.casefold() in name.casefold())
            return [", ".join([*done, name]) for name in fitting if name not in done]

        explain = "Name the nodes to sum out first, with commas. The rest go smallest factor first."
        typed = ", ".join(map(quote, applying(question, self.order)))
        self.session.show(Prompt("Your order", use, typed, complete, explain))
