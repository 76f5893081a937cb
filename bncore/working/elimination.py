"""Variable elimination that keeps every factor, and can say how any cell came about."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from bncore.errors import LimitExceeded
from bncore.node import Array
from bncore.progress import checkpoint
from bncore.working.orders import Plan, Round, plan_order, starting_scopes
from bncore.working.question import (
    Assignment,
    Entry,
    Question,
    lay_out,
    log_sum,
    logs_of,
    states_at,
)

MOST_CELLS = 10_000_000


class Operation(StrEnum):
    TABLE = "table"
    FINDING = "finding"
    MULTIPLY = "multiply"
    SUM_OUT = "sum out"
    NORMALISE = "normalise"


@dataclass(frozen=True, eq=False)
class Factor:
    """One step: the factor that it makes, numbered from 1, and what that is made from.

    `node` owns the table or the finding, or is the one being summed out.
    """

    number: int
    operation: Operation
    node: int
    inputs: tuple[int, ...]
    scope: tuple[int, ...]
    logs: Array

    @property
    def name(self) -> str:
        return f"f{self.number}"

    @property
    def values(self) -> Array:
        return np.exp(self.logs)


class Cell(NamedTuple):
    factor: Factor
    states: Assignment
    log_value: float


class Elimination:
    """`factors` holds the steps in turn; the last of them is the posterior."""

    def __init__(self, question: Question, first: Sequence[str] = ()) -> None:
        self.question = question = question.keeping(first)
        self.plan = plan_order(question, first)
        _refuse_if_large(self.plan)
        self.factors: list[Factor] = []
        pool = self._start()
        self.starting = len(pool)
        for own in self.plan.rounds:
            checkpoint(len(pool) / (self.starting + len(self.plan.rounds)), "eliminating")
            product = self._multiply(own, [pool[number] for number in own.inputs])
            last = own.node == question.query
            pool.append(self._normalise(product) if last else self._sum_out(own, product))

    @property
    def posterior(self) -> Array:
        return self.factors[-1].values

    @property
    def log_evidence(self) -> float:
        return float(log_sum(self.inputs(self.factors[-1])[0].logs))

    def inputs(self, factor: Factor) -> list[Factor]:
        return [self.factors[number - 1] for number in factor.inputs]

    def remaining(self, factor: Factor) -> list[Factor]:
        """The factors that are still to be used once this one is made."""
        made = self.factors[: factor.number]
        used = {number for own in made for number in own.inputs}
        return [own for own in made if own.number not in used]

    def cell(self, factor: Factor, index: int) -> Cell:
        """The cell at this place, counting with the last node fastest."""
        return self._cell(factor, self._states(factor, index))

    def sources(self, factor: Factor, index: int) -> Entry | list[Cell]:
        """The entry that this cell copies, or the cells that it multiplies or adds.

        A normalised cell has one source, which is divided by P(evidence).
        """
        states = self._states(factor, index)
        if factor.operation is Operation.TABLE:
            return self.question.entry(factor.node, states)
        if factor.operation is Operation.FINDING:
            return self.question.weight(factor.node, states[factor.node])
        if factor.operation is Operation.SUM_OUT:
            (source,) = self.inputs(factor)
            size = self.question.network.sizes[factor.node]
            return [self._cell(source, states | {factor.node: state}) for state in range(size)]
        return [self._cell(source, states) for source in self.inputs(factor)]

    def _states(self, factor: Factor, index: int) -> dict[int, int]:
        return self.question.fixed | states_at(index, factor.scope, self.question.network.sizes)

    def _cell(self, factor: Factor, states: Mapping[int, int]) -> Cell:
        value = float(factor.logs[tuple(states[at] for at in factor.scope)])
        return Cell(factor, self.question.assignment(factor.scope, states), value)

    def _add(
        self,
        operation: Operation,
        node: int,
        inputs: Sequence[Factor],
        scope: tuple[int, ...],
        logs: Array,
    ) -> Factor:
        numbers = tuple(source.number for source in inputs)
        self.factors.append(Factor(len(self.factors) + 1, operation, node, numbers, scope, logs))
        return self.factors[-1]

    def _start(self) -> list[Factor]:
        question = self.question
        scopes = iter(starting_scopes(question))
        for at in question.relevant:
            self._add(Operation.TABLE, at, (), next(scopes), logs_of(question.table(at)))
        for at, weights in question.weights.items():
            kept = weights[question.fixed[at]] if at in question.fixed else weights
            self._add(Operation.FINDING, at, (), next(scopes), logs_of(kept))
        return list(self.factors)

    def _multiply(self, own: Round, inputs: list[Factor]) -> Factor:
        if len(inputs) == 1:
            return inputs[0]
        logs = np.zeros([self.question.network.sizes[at] for at in own.scope])
        for source in inputs:
            checkpoint()
            logs += lay_out(source.logs, source.scope, own.scope)
        return self._add(Operation.MULTIPLY, own.node, inputs, own.scope, logs)

    def _sum_out(self, own: Round, product: Factor) -> Factor:
        logs = log_sum(lay_out(product.logs, product.scope, own.scope), axis=-1)
        return self._add(Operation.SUM_OUT, own.node, [product], own.scope[:-1], logs)

    def _normalise(self, product: Factor) -> Factor:
        total = float(log_sum(product.logs))
        if total == -math.inf:
            self.question.refuse_as_impossible()
        query = self.question.query
        return self._add(Operation.NORMALISE, query, [product], (query,), product.logs - total)


def _refuse_if_large(plan: Plan) -> None:
    cells = sum(own.cells for own in plan.rounds)
    if cells > MOST_CELLS:
        needed = f"{cells:,}" if plan.complete else "more than 10^15"
        raise LimitExceeded(
            f"the working keeps every factor, up to {MOST_CELLS:,} cells in all, "
            f"and this order needs {needed}"
        )
