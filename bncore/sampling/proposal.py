"""A way to draw the core that already takes the findings into account.

Variables are eliminated by a plan of bounded size, then drawn in the opposite order. If no bucket
was split, that is the posterior itself. Otherwise, the parts of a bucket tell each other what they
know of its variable, by belief propagation, and each sample's weight makes up for what is left.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling.buckets import Bucket, Part
from bncore.sampling.draws import (
    States,
    TableDraw,
    draw_from_logs,
    exponentiate,
    log,
    row_index,
)
from bncore.sampling.factors import Factor, Factors
from bncore.sampling.model import Block

# A part never takes a value to be much less likely than this on the word of the others.
_DOUBT = 0.001
# Parts summed one by one count a rare common cause once each, and so all but lose its effects: the
# weights then look even while a whole peak goes undrawn. A power mean above 1 errs the other way.
_POWER = 1.3


class _Split(NamedTuple):
    """A part's scope and table, as a column for each row of the rest of that scope."""

    given: tuple[int, ...]
    sizes: tuple[int, ...]
    logs: Array


class Messages:
    """Every scope is in order of elimination, so tables join by reshaping alone."""

    def __init__(self, factors: Factors, buckets: Sequence[Bucket]) -> None:
        self.buckets = buckets
        self._sizes = factors.sizes
        rank = {bucket.variable: place for place, bucket in enumerate(buckets)}
        self.tables: dict[int, Factor] = {}
        for number, (scope, logs) in enumerate(factors.factors):
            ordered = tuple(sorted(scope, key=rank.__getitem__))
            self.tables[number] = Factor(ordered, logs.transpose([*map(scope.index, ordered)]))
        self.scopes = {
            part.number: tuple(sorted(part.scope, key=rank.__getitem__))
            for bucket in buckets
            for part in bucket.parts
        }
        self.joined: dict[int, Array] = {}
        self.tilts: dict[int, Array] = {}
        self._replies: dict[int, Array] = {}
        self._marginals: dict[int, Array] = {}
        self._forward(buckets)

    def settle(self, held: Mapping[int, Array]) -> None:
        """Let the parts agree, and tilt each `held` variable towards those chances."""
        moving = self._downstream(held)
        self._backward(moving)
        self._forward(moving)
        self._backward(moving)
        # The untilted share keeps every state in play, as the estimate of P(evidence) needs.
        goals = {name: 0.9 * held[name] + 0.1 * np.exp(self._marginals[name]) for name in held}
        for variable in [*held] * min(len(held), 2):
            now = self._marginals[variable]
            step = np.where(now > -np.inf, _without(log(goals[variable] + 1e-300), now), 0)
            self.tilts[variable] = self.tilts.get(variable, 0) + step
            self._forward(moving)
            self._backward(moving)
        self._forward(moving, _POWER)

    def _downstream(self, held: Mapping[int, Array]) -> list[Bucket]:
        """The buckets that are split or held, and all that hear from them."""
        moving, numbers = [], set[int]()
        for bucket in self.buckets:
            first, *others = bucket.parts
            if others or bucket.variable in held or not numbers.isdisjoint(first.inputs):
                moving.append(bucket)
                numbers.update(part.number for part in bucket.parts)
        for number in numbers:
            self._replies[number] = np.zeros(self.tables[number].logs.shape)
        return moving

    def _forward(self, buckets: Sequence[Bucket], power: float = 1) -> None:
        for bucket in buckets:
            for part in bucket.parts:
                checkpoint()
                self.joined[part.number] = self._join(part)
            if bucket.variable in self.tilts:
                first = bucket.parts[0].number
                self.joined[first] = _add_first(self.joined[first], self.tilts[bucket.variable])
            tables, marginal = self._informed(bucket)
            for part, logs in zip(bucket.parts, tables, strict=True):
                checkpoint()
                if marginal is None or power == 1:
                    sent = _sum_first(logs)
                else:
                    sent = _sum_first(_add_first(power * logs, (1 - power) * marginal)) / power
                self.tables[part.number] = Factor(self.scopes[part.number][1:], sent)

    def _backward(self, buckets: Sequence[Bucket]) -> None:
        for bucket in reversed(buckets):
            for part, logs in zip(bucket.parts, self._informed(bucket)[0], strict=True):
                checkpoint()
                chances = exponentiate((logs + self._replies[part.number]).ravel())[0]
                chances = chances.reshape(logs.shape) / max(chances.sum(), 1)
                scope = self.scopes[part.number]
                for number in filter(self._replies.__contains__, part.inputs):
                    sent = self.tables[number]
                    away = [axis for axis, name in enumerate(scope) if name not in sent.scope]
                    self._replies[number] = _without(_floored_log(_sum(chances, away)), sent.logs)
            self._marginals[bucket.variable] = log(chances.reshape(len(chances), -1).sum(axis=1))

    def _join(self, part: Part) -> Array:
        scope = self.scopes[part.number]
        tables = sorted((self.tables[number] for number in part.inputs), key=lambda t: t.logs.size)
        total = None
        for own, logs in tables:
            shaped = logs.reshape([self._sizes[name] if name in own else 1 for name in scope])
            total = shaped if total is None else total + shaped
        assert total is not None
        return np.ascontiguousarray(total)

    def _informed(self, bucket: Bucket) -> tuple[list[Array], Array | None]:
        """Each part's table times what the others say of the variable, and what they all say."""
        tables = [self.joined[part.number] for part in bucket.parts]
        if len(tables) == 1:
            return tables, None
        says = np.empty((len(tables), len(tables[0])))
        for row, (part, logs) in enumerate(zip(bucket.parts, tables, strict=True)):
            checkpoint()
            chances = exponentiate((logs + self._replies.get(part.number, 0)).ravel())[0]
            says[row] = _floored_log(chances.reshape(len(logs), -1).sum(axis=1))
        total = says.sum(axis=0)
        hints = np.log(exponentiate((total - says).T)[0].T + _DOUBT)
        return list(map(_add_first, tables, hints)), np.log(exponentiate(total)[0] + _DOUBT**2)


class Proposal:
    """`is_exact` when samples come from the posterior, and so all weigh the same."""

    def __init__(
        self, factors: Factors, buckets: Sequence[Bucket], held: Mapping[int, Array]
    ) -> None:
        self._factors = factors
        self.is_exact = all(len(bucket.parts) == 1 for bucket in buckets)
        messages = Messages(factors, buckets)
        messages.settle(held)
        self._tilts = messages.tilts
        totals = (float(logs) for scope, logs in messages.tables.values() if not scope)
        self.log_constant = factors.constant + sum(totals)
        self._steps: list[tuple[int, TableDraw | list[_Split]]] = []
        for variable, parts in reversed(buckets):
            splits = []
            for part in parts:
                checkpoint()
                given, sent = messages.tables.pop(part.number)
                logs = _without(messages.joined.pop(part.number), sent)
                splits.append(_Split(given, sent.shape, logs.reshape(len(logs), -1)))
            self._steps.append((variable, splits if parts[1:] else TableDraw(given, np.exp(logs))))

    def draw(self, count: int, rng: np.random.Generator) -> Block:
        values, log_weights = self.draw_values(count, rng)
        return Block(self._factors.states(values, count), log_weights)

    def draw_values(self, count: int, rng: np.random.Generator) -> tuple[States, Array]:
        """Samples of the factors' own variables, and their log weights."""
        values: States = {}
        log_weights = np.full(count, self.log_constant)
        for variable, step in self._steps:
            checkpoint()
            if isinstance(step, TableDraw):
                values[variable] = step.draw(values, count, rng)
                continue
            logs = np.zeros((len(step[0].logs), count))
            for given, sizes, table in step:
                logs += table.take(row_index(values, given, sizes), axis=1, mode="wrap")
            values[variable], gain = draw_from_logs(logs, rng)
            log_weights += gain
        for variable, tilt in self._tilts.items():
            log_weights -= tilt.take(values[variable])
        return values, log_weights


def _add_first(logs: Array, vector: Array) -> Array:
    return logs + vector.reshape(-1, *[1] * (logs.ndim - 1))


def _sum_first(logs: Array) -> Array:
    chances, peak = exponentiate(logs)
    total: Array = log(np.add.reduce(chances)) + peak
    return total


def _sum(chances: Array, axes: Sequence[int]) -> Array:
    """An axis at a time, which on many short axes is far quicker than all at once."""
    for gone, axis in enumerate(axes):
        chances = np.add.reduce(chances, axis - gone)
    return chances


def _floored_log(chances: Array) -> Array:
    """Only true zeros may rule a value out, and a sum that underflowed is none."""
    return np.log(chances + 1e-300)


def _without(logs: Array, factor: Array) -> Array:
    """Divide by a factor, except where it is zero."""
    return logs - np.where(factor > -np.inf, factor, 0)
