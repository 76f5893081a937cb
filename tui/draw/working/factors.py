"""The pages of variable elimination."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bncore import LimitExceeded
from bncore.text import count
from bncore.working import (
    Cell,
    Elimination,
    Entry,
    Factor,
    Operation,
    Plan,
    Question,
    compare_orders,
)
from bncore.working.terms import count_operations, count_terms
from tui.draw import text
from tui.draw.working import words
from tui.draw.working.page import Page
from tui.draw.working.words import Results, joined, whole

_LARGE = 32


class EliminationBook:
    """The plan, and then a page for each factor. Past the limit, the plan alone is shown."""

    method = "elimination"

    def __init__(self, question: Question, first: Sequence[str] = ()) -> None:
        self.question = question = question.keeping(first)
        self.plans = compare_orders(question, first)
        self.working: Elimination | None = None
        self.refusal: LimitExceeded | None = None
        try:
            self.working = Elimination(question, first)
        except LimitExceeded as refusal:
            self.refusal = refusal
        factors = self.working.factors if self.working else []
        self._summaries = {own: _summary(own) for own in factors if own.logs.size > _LARGE}

    def __len__(self) -> int:
        return 2 + len(self.working.factors) if self.working else 2

    def page(self, step: int, results: Results) -> Page:
        if step == 0:
            return self._opening()
        if step == 1 or self.working is None:
            return self._orders()
        factor = self.working.factors[step - 2]
        page = _FactorPage(self.working, factor, results).page()
        if factor in self._summaries and not results.hidden:
            page = replace(page, outcome=[[(self._summaries[factor], "")], *page.outcome])
        return page

    def figures(self) -> dict[str, object]:
        keys = ("label", "order", "largest", "multiplications", "additions", "complete")
        posterior = self.working.posterior if self.working else None
        return {
            "posterior": words.by_state(self.question, posterior),
            "orders": [{key: getattr(plan, key) for key in keys} for plan in self.plans],
        }

    def _opening(self) -> Page:
        question = self.question
        plan = "Each table becomes a factor. To sum a node out, multiply the factors that hold it."
        notes = [words.formula(question), plan, *words.left_out(question)]
        refusal = [[(f"The factors are not shown: {self.refusal}.", "warning")]]
        return Page("The question", notes, outcome=refusal if self.refusal else [])

    def _orders(self) -> Page:
        multiplications, additions = count_operations(self.question)
        lines = [_plan_line(plan) for plan in self.plans]
        lines.append(["enumeration", "", whole(multiplications), whole(additions)])
        hows = [
            f"{'Used here' if plan is self.plans[0] else 'Not used'}: "
            f"{words.names(plan.order) or 'there is nothing to sum out'}."
            for plan in self.plans
        ]
        hows.append(f"Enumeration works out {whole(count_terms(self.question))} terms afresh.")
        return Page(
            "Choose an order",
            ["Every order gives the same answer, but not at the same cost."],
            ["order", "largest factor", "×", "+"],
            "<>>>",
            len(lines),
            lines.__getitem__,
            hows.__getitem__,
        )


def _plan_line(plan: Plan) -> list[str]:
    figures = (plan.largest, plan.multiplications, plan.additions)
    return [plan.label, *(("" if plan.complete else "≥") + whole(number) for number in figures)]


def _summary(factor: Factor) -> str:
    logs = factor.logs
    zeros = logs.size - np.count_nonzero(logs > -np.inf)
    span = f"from {words.figure(float(logs.min()))} to {words.figure(float(logs.max()))}"
    return f"{logs.size:,} cells, {span}" + (f"; {count(int(zeros), 'zero')}." if zeros else ".")


class _FactorPage:
    def __init__(self, working: Elimination, factor: Factor, results: Results) -> None:
        self.working, self.factor, self.results = working, factor, results
        self.question = working.question

    def page(self) -> Page:
        title, note = self._heading()
        header = [*self.question.names(self.factor.scope), self.factor.name]
        aligns = "*" * len(self.factor.scope) + "<"
        size = self.factor.logs.size
        return Page(title, [note], header, aligns, size, self._line, self._how, [self._outcome()])

    def _label(self, factor: Factor) -> str:
        return f"{factor.name}({words.names(self.question.names(factor.scope), 6)})"

    def _heading(self) -> tuple[str, str]:
        question, factor, own = self.question, self.factor, self._label(self.factor)
        node, inputs = question.network.names[factor.node], self.working.inputs(factor)
        sources = joined(inputs, self._label, " × ", 6)
        match factor.operation:
            case Operation.TABLE:
                return f"The table of {node}", f"{own} = {words.table_text(question, factor.node)}"
            case Operation.FINDING:
                return f"The finding on {node}", f"{own} is its weight on each state."
            case Operation.MULTIPLY if factor.node == question.query:
                return "Multiply what is left", f"{own} = {sources}"
            case Operation.MULTIPLY:
                return f"Multiply the factors that hold {node}", f"{own} = {sources}"
            case Operation.SUM_OUT:
                return f"Sum out {node}", f"{own} = Σ over {node} of {sources}"
        total = self.results.figure(self.working.log_evidence)
        return "Normalise", f"Divide {sources} by its sum, P(evidence) = {total}."

    def _value(self, cell: Cell) -> str:
        copied = cell.factor.operation in (Operation.TABLE, Operation.FINDING)
        return (words.figure if copied else self.results.figure)(cell.log_value)

    def _line(self, index: int) -> list[text.Cell]:
        cell = self.working.cell(self.factor, index)
        return [*(state for _, state in cell.states), self._value(cell)]

    def _how(self, index: int) -> str:
        cell = self.working.cell(self.factor, index)
        sources = self.working.sources(self.factor, index)
        if isinstance(sources, Entry):
            return f"{_cell_name(cell)} = {words.entry_text(sources)} = {self._value(cell)}"
        sign = " + " if self.factor.operation is Operation.SUM_OUT else " × "
        named, values = joined(sources, _cell_name, sign, 6), joined(sources, self._value, sign, 6)
        if self.factor.operation is Operation.NORMALISE:
            named += " / P(evidence)"
            values += f" / {self.results.figure(self.working.log_evidence)}"
        return f"{_cell_name(cell)} = {named} = {values} = {self._value(cell)}"

    def _outcome(self) -> text.Row:
        if self.factor.operation is Operation.NORMALISE:
            return self.results.answer(self.question, self.working.posterior.tolist())
        if self.factor.number < self.working.starting:
            return []
        remaining = self.working.remaining(self.factor)[::-1]
        return [(f"In hand: {joined(remaining, self._label, ' ', 5)}", "dim")]


def _cell_name(cell: Cell) -> str:
    return f"{cell.factor.name}({words.names([state for _, state in cell.states], 6)})"
