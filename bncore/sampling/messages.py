"""Elimination by a plan of bounded size, in logs.

If no bucket was split, the tables give the posterior. Otherwise the parts of a bucket can tell each
other what they know of its variable, by belief propagation, or be made to bound the truth.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling.buckets import Bucket, Part
from bncore.sampling.draws import exponentiate, log
from bncore.sampling.factors import Factor, Factors

# A part never takes a value to be much less likely than this on the word of the others.
_DOUBT = 1e-6
# Parts summed one by one count a rare common cause once each, and so all but lose its effects: the
# weights then look even while a whole peak goes undrawn. A power mean above 1 errs the other way.
_POWER = 1.3
_MOST_ROUNDS = 8
_SETTLED = 0.05


class Messages:
    """Every scope is in order of elimination, so tables join by reshaping alone."""

    def __init__(
        self, factors: Factors, buckets: Sequence[Bucket], held: Mapping[int, Array]
    ) -> None:
        self._held = held
        self._sizes = factors.sizes
        rank = {bucket.variable: place for place, bucket in enumerate(buckets)}
        self.tables: dict[int, Factor] = {}
        for number, (scope, logs) in enumerate(factors.factors):
            ordered = tuple(sorted(scope, key=rank.__getitem__))
            self.tables[number] = Factor(ordered, logs.transpose([*map(scope.index, ordered)]))
        self._scopes = {
            part.number: tuple(sorted(part.scope, key=rank.__getitem__))
            for bucket in buckets
            for part in bucket.parts
        }
        self._joined: dict[int, Array] = {}
        self.tilts: dict[int, Array] = {}
        self.moving = _downstream(buckets, held)
        self._replies: dict[int, Array] = {}
        self._marginals: dict[int, Array] = {}
        self._forward(buckets)

    @property
    def log_total(self) -> float:
        return sum(float(logs) for scope, logs in self.tables.values() if not scope)

    def conditional(self, part: Part) -> Factor:
        """The part's table over its own message. Unsplit, that is P(variable | rest of scope)."""
        sent = self.tables[part.number].logs
        return Factor(self._scopes[part.number], _without(self._joined[part.number], sent))

    def settle(self) -> None:
        """Let the parts agree, and tilt each held variable towards its chances."""
        moving, held = self.moving, self._held
        for part in (part for bucket in moving for part in bucket.parts):
            self._replies[part.number] = np.zeros(self.tables[part.number].logs.shape)
        self._backward(moving)
        for _ in range(_MOST_ROUNDS):
            before = np.concatenate([[], *self._marginals.values()])
            self._forward(moving)
            self._backward(moving)
            change = np.concatenate([[], *self._marginals.values()]) - before
            if np.abs(change).max(initial=0) < _SETTLED:
                break
        # The untilted share keeps every state in play, however rough the marginals are.
        goals = {name: 0.9 * held[name] + 0.1 * self._marginals[name] for name in held}
        for variable in [*held] * min(len(held), 2):
            now = self._marginals[variable]
            step = np.where(now > 0, _floored_log(goals[variable]) - _floored_log(now), 0)
            self.tilts[variable] = self.tilts.get(variable, 0) + step
            self._forward(moving)
            self._backward(moving)
        self._forward(moving, _POWER)

    def bound(self) -> None:
        """Send messages whose product is nowhere below the truth, by Hölder's inequality."""
        for bucket in self.moving:
            tables = self._join_all(bucket)
            power = len(tables)
            says = [_sum_first(power * logs.reshape(len(logs), -1).T) for logs in tables]
            mean = np.mean(says, axis=0)
            for part, logs, own in zip(bucket.parts, tables, says, strict=True):
                self._send(part, _sum_first(_add_first(power * logs, _without(mean, own))) / power)

    def _join_all(self, bucket: Bucket) -> list[Array]:
        tables = [self._join(part) for part in bucket.parts]
        if bucket.variable in self.tilts:
            tables[0] = _add_first(tables[0], self.tilts[bucket.variable])
        self._joined.update(zip((part.number for part in bucket.parts), tables, strict=True))
        return tables

    def _send(self, part: Part, logs: Array) -> None:
        checkpoint()
        self.tables[part.number] = Factor(self._scopes[part.number][1:], logs)

    def _forward(self, buckets: Sequence[Bucket], power: float = 1) -> None:
        for bucket in buckets:
            self._join_all(bucket)
            tables, marginal = self._informed(bucket)
            for part, logs in zip(bucket.parts, tables, strict=True):
                if marginal is None or power == 1:
                    self._send(part, _sum_first(logs))
                else:
                    raised = _add_first(power * logs, (1 - power) * marginal)
                    self._send(part, _sum_first(raised) / power)

    def _backward(self, buckets: Sequence[Bucket]) -> None:
        for bucket in reversed(buckets):
            for part, logs in zip(bucket.parts, self._informed(bucket)[0], strict=True):
                checkpoint()
                chances = exponentiate((logs + self._replies[part.number]).ravel())[0]
                chances = chances.reshape(logs.shape) / max(chances.sum(), 1)
                scope = self._scopes[part.number]
                for number in filter(self._replies.__contains__, part.inputs):
                    sent = self.tables[number]
                    away = [axis for axis, name in enumerate(scope) if name not in sent.scope]
                    self._replies[number] = _without(_floored_log(_sum(chances, away)), sent.logs)
            self._marginals[bucket.variable] = chances.reshape(len(chances), -1).sum(axis=1)

    def _join(self, part: Part) -> Array:
        checkpoint()
        scope = self._scopes[part.number]
        tables = sorted((self.tables[number] for number in part.inputs), key=lambda t: t.logs.size)
        total = None
        for own, logs in tables:
            shaped = logs.reshape([self._sizes[name] if name in own else 1 for name in scope])
            total = shaped if total is None else total + shaped
        assert total is not None
        return np.ascontiguousarray(total)

    def _informed(self, bucket: Bucket) -> tuple[list[Array], Array | None]:
        """Each part's table times what the others say of the variable, and what they all say."""
        tables = [self._joined[part.number] for part in bucket.parts]
        if len(tables) == 1:
            return tables, None
        says = np.empty((len(tables), len(tables[0])))
        for row, (part, logs) in enumerate(zip(bucket.parts, tables, strict=True)):
            checkpoint()
            chances = exponentiate((logs + self._replies.get(part.number, 0)).ravel())[0]
            says[row] = _floored_log(chances.reshape(len(logs), -1).sum(axis=1))
        total = says.sum(axis=0)
        hints = np.log(exponentiate((total - says).T)[0].T + _DOUBT)
        return list(map(_add_first, tables, hints)), np.log(exponentiate(total)[0] + _DOUBT)


def _downstream(buckets: Sequence[Bucket], held: Mapping[int, Array]) -> list[Bucket]:
    """The buckets that are split or held, and all that hear from them."""
    moving, numbers = [], set[int]()
    for bucket in buckets:
        first, *others = bucket.parts
        if others or bucket.variable in held or not numbers.isdisjoint(first.inputs):
            moving.append(bucket)
            numbers.update(part.number for part in bucket.parts)
    return moving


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
