"""The pages of enumeration."""

from __future__ import annotations

from collections.abc import Sequence

from bncore.working import Enumeration, Question, World
from bncore.working.terms import count_operations
from tui.draw.numbers import decimal
from tui.draw.text import Row
from tui.draw.working import words
from tui.draw.working.page import Page
from tui.draw.working.words import Results, whole


def world_page(title: str, notes: Sequence[str], world: World, outcome: Sequence[Row]) -> Page:
    """A row for each entry in a world's product."""

    def line(index: int) -> list[str]:
        return [words.entry_text(world.entries[index]), decimal(world.entries[index].value)]

    return Page(title, notes, ["entry", "value"], "*<", len(world.entries), line, outcome=outcome)


def normalising(
    question: Question, log_sums: Sequence[float], total: float, results: Results
) -> Page:
    states = question.node.states
    divisor = results.figure(total)

    def line(index: int) -> list[str]:
        own = log_sums[index]
        return [states[index], results.figure(own), results.figure(own - total)]

    def how(index: int) -> str:
        _, own, share = line(index)
        return f"{words.question_text(question, states[index])} = {own} / {divisor} = {share}"

    note = f"P(evidence) = {words.joined(log_sums, results.figure, ' + ', 6)} = {divisor}."
    header = [question.node.name, "sum", "posterior"]
    return Page("Normalise", [note], header, "*<<", len(states), line, how)


class EnumerationBook:
    method = "enumeration"

    def __init__(self, working: Enumeration) -> None:
        self.working, self.question = working, working.question

    def __len__(self) -> int:
        return self.working.terms + 2

    def page(self, step: int, results: Results) -> Page:
        working = self.working
        if step == 0:
            return self._opening()
        if step > working.terms:
            sums = working.log_sums.tolist()
            return normalising(self.question, sums, working.log_evidence, results)
        term, within = working.term(step - 1), (step - 1) % working.terms_per_state + 1
        asked = words.states_text(term.states[:1])
        last = within == working.terms_per_state
        product = f"{words.product_text(term.world)} = {results.figure(term.world.log_chance)}"
        total = f"{'Sum' if last else 'Sum so far'} for {asked}: {results.figure(term.log_sum)}"
        return world_page(
            f"{asked}, term {within:,} of {working.terms_per_state:,}",
            [words.states_text(term.states[1:])],
            term.world,
            [[(product, "accent")], [(total, "bold" if last else "")]],
        )

    def figures(self) -> dict[str, object]:
        posterior = words.by_state(self.question, self.working.posterior)
        return {"posterior": posterior, "terms": self.working.terms}

    def _opening(self) -> Page:
        question, working = self.question, self.working
        multiplications, additions = count_operations(question)
        cost = (
            f"Terms for each state of {question.node.name}: {whole(working.terms_per_state)}. "
            f"In all, {whole(multiplications)} multiplications and {whole(additions)} additions."
        )
        return Page("The question", [words.formula(question), cost, *words.left_out(question)])
