"""Expectation maximisation, with seeded restarts for nodes that no case shows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import bncore
from bncore import limits
from bncore.errors import Error
from bncore.learning.blocks import Mask
from bncore.learning.cases import Cases
from bncore.learning.complete import expected_effects
from bncore.learning.counts import (
    Estimator,
    Tally,
    count_available,
    log_score,
    normalised,
    parameters,
    with_parameters,
)
from bncore.network import Network
from bncore.node import Array
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import NoisyGradient

Tables = dict[int, Array]

_SOFTENING = 1e-9
_ROUGH_TOLERANCE = 1e-5
_CLEAR_WIN = 0.5


@dataclass(frozen=True)
class EMOptions:
    """EM stops when a plain step gains under `tolerance` times the log-likelihood's size."""

    iterations: int = 1000
    restarts: int = 5
    seed: int = 0
    tolerance: float = 1e-9
    memory: int = limits.DEFAULT_MEMORY

    def __post_init__(self) -> None:
        if self.iterations < 1 or self.restarts < 1 or self.seed < 0:
            raise Error("EM needs at least one iteration and one start, and a seed from 0 up")


class Point(NamedTuple):
    """Tables with the counts that they lead one to expect. `impossible` are lines of the file."""

    tables: Tables
    counts: list[Array]
    log_likelihood: float
    objective: float
    impossible: list[int]


class Run(NamedTuple):
    """The tables of `last` are the estimate from `counts`."""

    last: Point
    counts: list[Array]
    iterations: int
    converged: bool


def with_tables(network: Network, tables: Mapping[int, Array]) -> Network:
    nodes = list(network.nodes)
    for position, rows in tables.items():
        checkpoint()
        nodes[position] = with_parameters(nodes[position], rows)
    return replace(network, nodes=tuple(nodes))


def _as_rows(counts: Array | NoisyGradient) -> Array:
    if not isinstance(counts, np.ndarray):
        return np.vstack([counts.leak, *counts.effects])
    return counts.reshape(-1, counts.shape[-1])


class EM:
    """Fits the nodes that have an estimator; the others keep their tables."""

    def __init__(
        self, tally: Tally, estimators: Mapping[int, Estimator], options: EMOptions
    ) -> None:
        self.network = tally.network
        self.tally = tally
        self.estimators = estimators
        self.options = options
        self.engine = bncore.Engine(self.network, options.memory)
        self.unseen = {
            position
            for position in estimators
            if not tally.seen[[position, *self.network.parents[position]]].all()
        }
        self.starts = options.restarts if self.unseen else 1

    def fit(self) -> Run:
        """Climb roughly from each start, and finish the best. The first wins a near tie."""
        rng = np.random.default_rng(self.options.seed)
        best = None
        for number in range(self.starts):
            point = self._expect(self._start(rng if number else None))
            run = Run(point, point.counts, 0, False)
            if self.starts > 1:
                run = self._climb(run, _ROUGH_TOLERANCE, number)
            if best is None or run.last.objective > best.last.objective + _CLEAR_WIN:
                best = run
        assert best is not None
        return self._climb(best, self.options.tolerance, self.starts - 1)

    def _start(self, rng: np.random.Generator | None) -> Tables:
        """Counts where cases show the family; else the old numbers, or random ones.

        No allowed entry starts at zero, from which EM could never move it.
        """
        tables = {}
        for position, estimator in self.estimators.items():
            if position in self.unseen and rng:
                rows = rng.gamma(1.0, size=estimator.old.shape) * estimator.allowed
                rows = normalised(rows + estimator.flat * 0.01)
            elif position in self.unseen or self.network.nodes[position].noisy:
                rows = 0.9 * estimator.old + 0.1 * estimator.flat
            else:
                counts = self.tally.counts[position] + estimator.flat
                if self.tally.incomplete:
                    counts += count_available(self.network, self.tally.incomplete, position)
                rows = estimator.estimate(counts)
            tables[position] = rows
        return tables

    def _climb(self, run: Run, tolerance: float, start: int) -> Run:
        """Over-relaxed EM: steps lengthen while they pay, and are plain again when one fails."""
        point, counts, iterations, _ = run
        first_gain, share, stride = None, 0.0, 1.0
        while iterations < self.options.iterations:
            iterations += 1
            checkpoint((start + share) / self.starts, f"EM, iteration {iterations}")
            if iterations == self.options.iterations:
                stride = 1.0
            after = self._expect(self._maximise(point, stride))
            gain = after.objective - point.objective
            enough = tolerance * max(abs(after.log_likelihood), 1.0)
            if stride == 1:
                point, counts = after, point.counts
                if gain <= enough:
                    return Run(point, counts, iterations, True)
                first_gain = first_gain or gain
                share = max(share, math.log(first_gain / gain) / math.log(2 * first_gain / enough))
            elif gain > 0 and len(after.impossible) <= len(point.impossible):
                point = after
            stride = min(stride * 1.5, 100.0) if gain > enough else 1.0
        return Run(point, counts, iterations, False)

    def _maximise(self, point: Point, stride: float) -> Tables:
        tables = {}
        for position, estimator in self.estimators.items():
            rows = estimator.estimate(point.counts[position])
            if stride > 1:
                old = point.tables[position]
                ratio = np.divide(rows, old, out=np.ones_like(rows), where=old > 1e-200)
                rows = normalised(rows * np.clip(np.clip(ratio, 0.1, 10) ** (stride - 1), 0.2, 5))
            tables[position] = rows
        return tables

    def _expect(self, tables: Tables) -> Point:
        network, complete = with_tables(self.network, tables), self.tally.complete
        counts, impossible = list(self.tally.counts), set[int]()
        log_likelihood = sum(map(log_score, counts, map(parameters, network)))
        if complete:
            for position in self.tally.noisy:
                checkpoint()
                counts[position], own, possible = expected_effects(network, position, complete)
                log_likelihood += own
                impossible.update(complete.lines[~possible].tolist())
        if cases := self.tally.incomplete:
            own, possible = self._add_expected(counts, network, cases)
            log_likelihood += own
            if not possible.all():
                # A row that breaks a kept zero still counts elsewhere, by its likeliest stories.
                soft = (normalised(parameters(node) + _SOFTENING) for node in network)
                softened = with_tables(network, dict(enumerate(soft)))
                log_likelihood += self._add_expected(counts, softened, cases[~possible])[0]
                impossible.update(cases.lines[~possible].tolist())
        log_prior = sum(
            log_score(estimator.pseudo_counts, tables[position])
            for position, estimator in self.estimators.items()
        )
        return Point(tables, counts, log_likelihood, log_likelihood + log_prior, sorted(impossible))

    def _add_expected(
        self, counts: list[Array], network: Network, cases: Cases
    ) -> tuple[float, Mask]:
        """Add to `counts`; give the log-likelihood of the possible cases, and which they are."""
        self.engine = self.engine.with_network(network)
        weights = cases.multiplicities
        batch = self.engine.batch(cases.states.T, counts=True, weights=weights)
        counts[:] = map(np.add, counts, map(_as_rows, batch.counts))
        possible = batch.possible
        return float(batch.log_likelihoods[possible] @ weights[possible]), possible
