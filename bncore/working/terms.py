"""Inference by enumeration, a term at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bncore.errors import LimitExceeded
from bncore.node import Array
from bncore.working.question import Assignment, Question, World, lay_out, logs_of, states_at

MOST_TERMS = 2**20


class Term(NamedTuple):
    """One world, and the log of the sum so far for the query's state in it."""

    states: Assignment
    world: World
    log_sum: float


def count_terms(question: Question) -> int:
    return math.prod(question.network.sizes[at] for at in (question.query, *question.hidden))


def count_operations(question: Question) -> tuple[int, int]:
    """The multiplications and the additions that it takes to work out every term afresh."""
    terms, entries = count_terms(question), len(question.relevant) + len(question.weights)
    return terms * (entries - 1), terms - len(question.node.states)


def log_products(question: Question, tables: Sequence[int], scope: Sequence[int]) -> Array:
    """The log of the product of these nodes' tables, for each joint state of `scope`."""
    logs = np.zeros([question.network.sizes[at] for at in scope])
    # Tables over the same few nodes are combined first: thousands of findings may share a parent.
    by_scope: dict[tuple[int, ...], Array] = {}
    for at in tables:
        own = question.scope(at)
        by_scope[own] = by_scope.get(own, 0.0) + logs_of(question.table(at))
    for own, table in by_scope.items():
        logs += lay_out(table, own, scope)
    return logs


class Enumeration:
    """For each state of the query in turn, a term for each joint state of the hidden nodes."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.terms = count_terms(question)
        if self.terms > MOST_TERMS:
            raise LimitExceeded(
                f"enumeration is shown for up to {MOST_TERMS:,} terms, and this question has "
                f"about 10^{math.log10(self.terms):.0f}; try variable elimination"
            )
        self.scope = (question.query, *question.hidden)
        logs = log_products(question, question.relevant, self.scope)
        for at, weights in question.weights.items():
            if at in question.fixed:
                logs += logs_of(weights[question.fixed[at]])
            else:
                logs += lay_out(logs_of(weights), [at], self.scope)
        self._running = np.logaddexp.accumulate(logs.reshape(len(logs), -1), axis=1)
        self.log_sums: Array = self._running[:, -1]
        self.log_evidence = float(np.logaddexp.reduce(self.log_sums))
        if self.log_evidence == -math.inf:
            question.refuse_as_impossible()

    @property
    def terms_per_state(self) -> int:
        return self.terms // len(self.log_sums)

    @property
    def posterior(self) -> Array:
        return np.exp(self.log_sums - self.log_evidence)

    def term(self, index: int) -> Term:
        question = self.question
        states = question.fixed | states_at(index, self.scope, question.network.sizes)
        world = question.world(question.relevant, states)
        return Term(
            question.assignment(self.scope, states), world, float(self._running.flat[index])
        )
