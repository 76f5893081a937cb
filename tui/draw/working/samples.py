"""The pages of the three samplers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from bncore.text import count
from bncore.working import Draw, GibbsMoves, Samples
from bncore.working.samples import Run
from tui.draw.numbers import decimal
from tui.draw.text import Cell, Row
from tui.draw.working import words
from tui.draw.working.page import Page
from tui.draw.working.words import Results, joined

_DRAWING = "Nodes are drawn parents first, each from its row, by a random number from 0 to 1."
_REJECTION = (
    "A sample that contradicts a finding is thrown away, and the rest are counted. "
    "The rarer the evidence, the fewer are kept."
)
_WEIGHTING = (
    "An observed node is set, not drawn, and multiplies the sample's weight by the chance of "
    "what was seen. The weights are added up."
)
_GIBBS = (
    "Begin in any world that fits the findings. In turn, each free node is drawn again, given its "
    "Markov blanket: its own entry times its children's. The world after each move is counted."
)
_ZEROS = "Some tables hold zeros, so the moves may never reach some of the possible worlds."


def _random(number: float) -> str:
    # Cut, not rounded, so that it never seems to lie on the wrong side of an edge.
    return f"{math.floor(number * 10_000) / 10_000:.4f}"


def _why_picked(number: float, row: Sequence[float], states: Sequence[str], state: str) -> str:
    index = states.index(state)
    low, high = math.fsum(row[:index]), min(1.0, round(math.fsum(row[: index + 1]), 12))
    return f"{_random(number)} lies between {decimal(low)} and {decimal(high)}, which is {state}."


class _RunBook:
    def __init__(self, run: Run) -> None:
        self._run, self.question = run, run.question
        self._exact = run.exact

    def __len__(self) -> int:
        return len(self._run) + 1

    def figures(self) -> dict[str, object]:
        run = self._run
        return {
            "seed": run.seed,
            "samples": len(run),
            "estimate": words.by_state(self.question, run.estimate(len(run))),
            "posterior": words.by_state(self.question, self._exact),
        }

    def _opening(self, *notes: str) -> Page:
        task = f"Estimate {words.question_text(self.question)}, with seed {self._run.seed}."
        return Page("The question", [task, *notes])

    def _standing(self, steps: int, basis: str, results: Results) -> Row:
        """The estimate so far, beside what it rests on and the exact answer."""
        states, estimate = self.question.node.states, self._run.estimate(steps)
        if estimate is None:
            return [("No sample has counted yet, so there is no estimate.", "estimate")]
        check = "rough: there is no exact answer to check it by"
        if self._exact is not None:
            check = f"exact: {results.distribution(states, self._exact.tolist())}"
        found = results.distribution(states, estimate.tolist())
        return [(f"Estimate from {basis}: {found}", "estimate"), (f" ({check})", "dim")]


class SampleBook(_RunBook):
    def __init__(self, run: Samples) -> None:
        super().__init__(run)
        self.run = run
        self.method = "rejection" if run.rejecting else "weighting"
        self._reported = [at for at in self.question.network.order if at in self.question.reported]

    def page(self, step: int, results: Results) -> Page:
        if step == 0:
            return self._opening(_DRAWING, _REJECTION if self.run.rejecting else _WEIGHTING)
        run, order = self.run, self.question.network.order
        return Page(
            f"Sample {step:,}",
            (),
            ["node", "random", "state", "" if run.rejecting else "weight"],
            "*<*<",
            run.length(step - 1),
            lambda index: self._line(run.draw(step - 1, order[index])),
            lambda index: self._how(run.draw(step - 1, order[index])),
            [self._verdict(step - 1), self._standing(step, self._basis(step, results), results)],
        )

    def _line(self, draw: Draw) -> list[Cell]:
        number = "set" if draw.number is None else _random(draw.number)
        mark: Cell = ""
        if draw.factor is not None and self.run.rejecting:
            mark = ("fits", "up") if draw.factor else ("reject", "down")
        elif draw.factor is not None:
            mark = f"× {decimal(draw.factor)}"
        return [draw.node, number, (draw.state, "" if draw.factor is None else "evidence"), mark]

    def _how(self, draw: Draw) -> str:
        states, row = self.question.network[draw.node].states, draw.row.tolist()
        given = words.states_text(draw.given)
        if draw.number is None:
            entry = words.conditional(f"{draw.node}={draw.state}", given)
            return f"Set, not drawn. {entry} = {decimal(row[states.index(draw.state)])}."
        why = _why_picked(draw.number, row, states, draw.state)
        entries = joined(range(len(row)), lambda at: f"{states[at]} {decimal(row[at])}", ", ", 6)
        return f"{words.conditional(draw.node, given)}: {entries}. {why}"

    def _verdict(self, index: int) -> Row:
        run, question = self.run, self.question
        log_weight = float(run.log_weights[index])
        counted = f"{question.node.name}={question.node.states[run.outcomes[index]]}"
        if not run.rejecting:
            factors = joined(
                self._reported, lambda at: decimal(run.draw(index, at).factor or 0), " × ", 6
            )
            product = f"{factors} = " if len(self._reported) > 1 else ""
            return [(f"Weight {product}{words.figure(log_weight)}, for {counted}.", "bold")]
        if log_weight > -math.inf:
            return [(f"Kept, and counted for {counted}.", "bold")]
        last = run.draw(index, question.network.order[run.length(index) - 1])
        return [(f"Rejected: {last.node}={last.state} does not fit the findings.", "bold")]

    def _basis(self, steps: int, results: Results) -> str:
        if self.run.rejecting:
            kept = np.count_nonzero(self.run.log_weights[:steps] > -np.inf)
            return f"{results.text(f'{kept:,}')} kept of {steps:,}"
        worth = results.text(f"{self.run.effective_samples(steps):,.1f}")
        return f"{count(steps, 'sample')}, worth {worth}"


class GibbsBook(_RunBook):
    method = "gibbs"

    def __init__(self, run: GibbsMoves) -> None:
        super().__init__(run)
        self.run = run
        self._cautions = [_ZEROS] if run.has_zeros else []

    def page(self, step: int, results: Results) -> Page:
        run, question = self.run, self.question
        if step == 0:
            start = words.states_text(question.assignment(question.network.order, run.start), 8)
            return self._opening(_GIBBS, f"Start: {start}.", *self._cautions)
        move = run.move(step - 1)
        states, chances = question.network[move.node].states, move.chances.tolist()

        def line(index: int) -> list[Cell]:
            product = results.figure(move.options[index].log_chance)
            name = (states[index], "bold" if states[index] == move.after else "")
            return [name, product, results.number(chances[index])]

        def how(index: int) -> str:
            option = move.options[index]
            entries = joined(option.entries, words.entry_text, " × ", 4)
            return f"{entries} = {words.product_text(option, 4)}"

        why = "" if results.hidden else _why_picked(move.number, chances, states, move.after)
        if np.count_nonzero(move.chances) == 1:
            why = "No other state is possible here."
        verdict = "stays" if move.after == move.before else f"goes from {move.before} to"
        outcome = [[(f"{move.node} {verdict} {move.after}. ", "bold"), (why, "")]]
        return Page(
            f"Move {step:,}: draw {move.node} again",
            [f"Now: {words.states_text(move.current, 6)}."],
            [move.node, "product", "chance"],
            "*<<",
            len(states),
            line,
            how,
            [*outcome, self._standing(step, count(step, "move"), results)],
        )
