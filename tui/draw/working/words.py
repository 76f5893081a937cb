"""The notation of the working."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bncore.node import Array
from bncore.working.question import Assignment, Entry, Question, World, log
from tui.draw.numbers import HIDDEN, chances, decimal
from tui.draw.text import Row

Item = TypeVar("Item")


def figure(log_value: float) -> str:
    """A number to four digits, from its natural log."""
    if log_value > -700 or log_value == -math.inf:
        # The round trip through the log must not turn 1 into 0.99999999999999.
        return decimal(float(f"{math.exp(log_value):.12g}"))
    exponent, rest = divmod(log_value / math.log(10), 1)
    return f"{10**rest:.4g}e{exponent:.0f}"


def whole(number: int) -> str:
    return f"{number:,}" if number < 10**12 else f"10^{math.log10(number):.0f}"


def joined(items: Sequence[Item], show: Callable[[Item], str], sign: str, most: int = 12) -> str:
    """The items with a sign between them; of many, only the first few."""
    shown = [show(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"({len(items) - most:,} more)")
    return sign.join(shown)


def names(items: Sequence[str], most: int = 12) -> str:
    return joined(items, str, ", ", most)


def states_text(states: Assignment, most: int = 12) -> str:
    return joined(states, "=".join, ", ", most)


def conditional(head: str, given: str) -> str:
    return f"P({head} | {given})" if given else f"P({head})"


def entry_text(entry: Entry) -> str:
    head = f"{entry.node}={entry.state}"
    return f"weight({head})" if entry.is_weight else conditional(head, states_text(entry.given))


def product_text(world: World, most: int = 12) -> str:
    return joined(world.entries, lambda entry: decimal(entry.value), " × ", most)


def question_text(question: Question, state: str = "") -> str:
    head = f"{question.node.name}={state}" if state else question.node.name
    return conditional(head, joined(question.findings, str, ", ", 4))


def table_text(question: Question, position: int) -> str:
    """P(Alarm | Burglary, Earthquake=yes): a table, with the states that are already known."""

    def term(at: int) -> str:
        known = question.assignment([at], question.fixed) if at in question.fixed else None
        return states_text(known) if known else question.network.names[at]

    return conditional(term(position), joined(question.network.parents[position], term, ", "))


def formula(question: Question) -> str:
    """The posterior as a sum of products of tables."""
    sums = f"Σ over {names(question.names(question.hidden), 6)} of " if question.hidden else ""
    tables = joined(question.relevant, lambda at: table_text(question, at), " × ", 6)
    weights = " × the findings' weights" if question.weights else ""
    return f"{question_text(question)} is in proportion to {sums}{tables}{weights}."


def left_out(question: Question) -> list[str]:
    if not question.dropped:
        return []
    return [
        f"Left out: {names(question.dropped, 5)}. With no query or finding at or below it, "
        "a node sums to 1."
    ]


def by_state(question: Question, values: Array | None) -> dict[str, float] | None:
    return None if values is None else dict(zip(question.node.states, values.tolist(), strict=True))


@dataclass(frozen=True)
class Results:
    """Writes whatever had to be worked out, or a mark in its place while answers are hidden."""

    hidden: bool = False

    def text(self, text: str) -> str:
        return HIDDEN if self.hidden else text

    def figure(self, log_value: float) -> str:
        return self.text(figure(log_value))

    def number(self, value: float) -> str:
        return self.figure(log(value))

    def distribution(self, states: Sequence[str], values: Sequence[float]) -> str:
        pairs = list(zip(states, chances(values), strict=True))
        return joined(pairs, lambda pair: f"{pair[0]} {self.text(pair[1])}", ", ", 6)

    def answer(self, question: Question, posterior: Sequence[float]) -> Row:
        values = self.distribution(question.node.states, posterior)
        return [(f"{question_text(question)}: ", ""), (values, "bold")]
