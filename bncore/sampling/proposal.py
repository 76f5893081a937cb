"""A way to draw the core that already takes the findings into account.

Variables are drawn in the reverse of their elimination, each from the tables of its bucket. Where
buckets were split, each sample's weight makes up for the difference from the posterior.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling.buckets import Bucket
from bncore.sampling.draws import States, TableDraw, draw_from, exponentiate, log, row_index
from bncore.sampling.factors import Factor, Factors
from bncore.sampling.messages import Messages
from bncore.sampling.model import Block

# Belief propagation gives sharp tables, but can settle on one peak of several and leave no sign in
# the weights. So this share of the samples follows broad ones, from an upper bound on every peak.
_BROAD_SHARE = 0.15
_IS_BROAD = -1


class _Split(NamedTuple):
    """A part's `logs` by state, then sharp or broad, then row of the `given` variables."""

    given: tuple[int, ...]
    sizes: tuple[int, ...]
    logs: Array


class Proposal:
    """`is_exact` when samples come from the posterior, and so all weigh the same.

    `tilts` are log factors that draw each `held` variable to its chances. The weights undo them.
    """

    def __init__(
        self, factors: Factors, buckets: Sequence[Bucket], held: Mapping[int, Array]
    ) -> None:
        self._factors = factors
        self.is_exact = all(len(bucket.parts) == 1 for bucket in buckets)
        messages = Messages(factors, buckets, held)
        messages.settle()
        self.buckets, self.tilts = buckets, messages.tilts
        totals = [messages.log_total]
        tables = {name: list(map(messages.conditional, parts)) for name, parts in buckets}
        if not self.is_exact:
            messages.bound()
            totals.append(messages.log_total)
            for name, parts in messages.moving:
                tables[name] = list(map(_paired, tables[name], map(messages.conditional, parts)))
        del messages
        self._log_totals = np.array(totals)[:, None] + factors.constant
        self._steps = [(name, _step(tables.pop(name))) for name, _ in reversed(buckets)]

    @property
    def is_impossible(self) -> bool:
        return bool(self._log_totals.min() == -np.inf)

    def draw(self, count: int, rng: np.random.Generator) -> Block:
        values, log_weights = self.draw_values(count, rng)
        return Block(self._factors.states(values, count), log_weights)

    def draw_values(self, count: int, rng: np.random.Generator) -> tuple[States, Array]:
        """Samples of the factors' own variables, and their log weights."""
        is_broad = rng.random(count) < _BROAD_SHARE
        values: States = {_IS_BROAD: is_broad.view(np.uint8)}
        each = self._log_totals.repeat(count, axis=1)
        for variable, step in self._steps:
            checkpoint()
            if isinstance(step, TableDraw):
                values[variable] = step.draw(values, count, rng)
                continue
            logs = np.zeros((len(step[0].logs), 2, count))
            for given, sizes, table in step:
                logs += table.take(row_index(values, given, sizes), axis=2, mode="wrap")
            chances, peak = exponentiate(logs)
            each += log(np.add.reduce(chances)) + peak
            values[variable] = draw_from(np.where(is_broad, chances[:, 1], chances[:, 0]), rng)
        log_weights = each[0] if self.is_exact else _mixed(*each)
        return values, log_weights - self.log_tilt(values)

    def log_tilt(self, values: States) -> Array | float:
        return sum((tilt.take(values[variable]) for variable, tilt in self.tilts.items()), 0.0)


def _paired(sharp: Factor, broad: Factor) -> Factor:
    checkpoint()
    variable, *given = sharp.scope
    return Factor((variable, _IS_BROAD, *given), np.stack([sharp.logs, broad.logs], axis=1))


def _step(tables: list[Factor]) -> TableDraw | list[_Split]:
    if len(tables) == 1:
        return TableDraw(tables[0].scope[1:], np.exp(tables[0].logs))
    return [
        _Split(scope[2:], logs.shape[2:], logs.reshape(len(logs), 2, -1)) for scope, logs in tables
    ]


def _mixed(sharp: Array, broad: Array) -> Array:
    """A sample's weight under the mixture, from those that each kind alone would give it."""
    mixed: Array = -np.logaddexp(np.log1p(-_BROAD_SHARE) - sharp, np.log(_BROAD_SHARE) - broad)
    return mixed
