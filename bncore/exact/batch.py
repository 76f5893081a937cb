"""Many cases at once, as one more axis on the weights."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bncore.evidence import log_indicator
from bncore.exact.algebra import LOG, PLAIN, Algebra
from bncore.exact.gradients import (
    NoisyGradient,
    add_slopes,
    parameter_arrays,
    parameter_offsets,
    shaped,
)
from bncore.exact.holding import with_weights
from bncore.exact.model import Given, Model
from bncore.exact.passes import Pass
from bncore.exact.plan import Plan
from bncore.exact.solver import Compiled, Solver, log_chance
from bncore.node import Array, Indices
from bncore.progress import checkpoint

# A chunk of cases is sized to stay in the processor's cache.
_CHUNK_ENTRIES = 2**21
_FEWEST_CASES, _MOST_CASES = 16, 1024


@dataclass(frozen=True, eq=False)
class Batch:
    """A row for each case. An impossible one has a log of -inf, posteriors of 0, and no counts."""

    log_likelihoods: Array
    posteriors: dict[str, Array]
    counts: list[Array | NoisyGradient]

    @property
    def possible(self) -> NDArray[np.bool_]:
        return self.log_likelihoods > -np.inf


class BatchJob:
    """`weights` is None unless expected counts are wanted."""

    def __init__(
        self,
        solver: Solver,
        given: Given,
        cases: Indices,
        wanted: Sequence[int],
        weights: Array | None,
    ) -> None:
        self.solver, self.given, self.cases, self.weights = solver, given, cases, weights
        self.network = network = solver.network
        self.logs = np.zeros(len(cases))
        self.posteriors = {at: np.zeros((len(cases), network.sizes[at])) for at in wanted}
        self.offsets = parameter_offsets(network) if weights is not None else (0,)
        self.slopes = np.zeros(self.offsets[-1])

    def run(self) -> Batch:
        compiled = self._compile()
        plan = self._chunk_plan(compiled)
        if plan is None:
            for row in range(len(self.cases)):
                checkpoint()
                self._one_case(compiled, row)
        else:
            self._in_chunks(compiled.model, plan)
        names = self.network.names
        posteriors = {names[position]: rows for position, rows in self.posteriors.items()}
        return Batch(np.minimum(self.logs, 0), posteriors, self._counts())

    def _compile(self) -> Compiled:
        """Without counts, only the nodes above a filled cell or a wanted node take part."""
        solver, given = self.solver, self.given
        if self.weights is not None:
            return solver.whole(complete=True)
        seen = np.flatnonzero(self.cases.max(axis=0, initial=-1) >= 0).tolist()
        wanted = [*seen, *self.posteriors]
        if not solver.is_small_part(given, wanted):
            whole = solver.whole_under(given, complete=False)
            if whole.cost.fits:
                return whole
        return solver.plan_for(solver.part(given, wanted))

    def _chunk_plan(self, compiled: Compiled) -> Plan | None:
        """None where cases do better one by one."""
        if not compiled.cost.fits or len(self.cases) < 4 or not compiled.model.nodes:
            return None
        most = min(_MOST_CASES, _CHUNK_ENTRIES // compiled.plan.value_count)
        if most < _FEWEST_CASES:
            return None
        size = 2 ** min(most.bit_length() - 1, (len(self.cases) - 1).bit_length())
        while size >= 4 and compiled.plan.for_cases(size).memory > self.solver.budget:
            size //= 4
        return compiled.plan.for_cases(size) if size >= 4 else None

    def _one_case(self, compiled: Compiled, row: int) -> None:
        sizes, counting = self.network.sizes, self.weights is not None
        states = enumerate(self.cases[row].tolist())
        seen = {at: log_indicator(sizes[at], state, True) for at, state in states if state >= 0}
        given = with_weights(self.given, seen)
        if not compiled.cost.fits:
            compiled = self.solver.compile(given, None if counting else self.posteriors, counting)
        solved = self.solver.solve(compiled, given)
        self.logs[row] = log_chance(solved)
        if self.logs[row] == -math.inf:
            return
        if self.posteriors:
            for position, chances in solved.posteriors_of(self.posteriors).items():
                self.posteriors[position][row] = chances
        if self.weights is not None and self.weights[row] > 0:
            solved.differentiate(solved.route_to_tables, self.weights[row])
            add_slopes(solved, self.slopes, self.offsets)

    def _in_chunks(self, model: Model, plan: Plan) -> None:
        """Plain numbers first. The chunks that they cannot be trusted with are redone in logs."""
        self.solver.make_room(plan.memory)
        starts: Sequence[int] = range(0, len(self.cases), plan.cases)
        for algebra in (PLAIN, LOG):
            if starts:
                chunk = _Chunk(model, plan, algebra, self.given)
                starts = [start for start in starts if not self._one_chunk(chunk, start)]
                del chunk

    def _one_chunk(self, chunk: _Chunk, start: int) -> bool:
        rows = slice(start, start + chunk.plan.cases)
        chunk.enter_cases(self.cases[rows])
        if not chunk.trusted:
            return False
        count = len(self.logs[rows])
        self.logs[rows] = chunk.logs()[:count]
        if self.weights is not None:
            chunk.differentiate_cases(None, self.weights[rows])
            add_slopes(chunk, self.slopes, self.offsets)
        if self.posteriors:
            chunk.differentiate_cases(tuple(self.posteriors), np.ones(count))
        for position, target in self.posteriors.items():
            own = chunk.model.variable[position]
            target[rows, chunk.model.states(own)] = chunk.posterior(own)[:, :count].T
        return True

    def _counts(self) -> list[Array | NoisyGradient]:
        if self.weights is None or not len(self.network):
            return []
        arrays = [array.ravel() for node in self.network for array in parameter_arrays(node)]
        counts = self.slopes * np.concatenate(arrays)
        spans = map(slice, self.offsets, self.offsets[1:])
        return [shaped(node, counts[span]) for node, span in zip(self.network, spans, strict=True)]


class _Chunk(Pass):
    def __init__(self, model: Model, plan: Plan, algebra: Algebra, given: Given) -> None:
        super().__init__(model, plan, algebra)
        self.force(given.forced)
        variables = range(len(model.nodes))
        self._leaves = [self.leaf(self.values, own) for own in variables]
        self._columns = np.repeat(model.nodes, model.sizes[: len(variables)])
        states = np.concatenate([model.states(own) for own in variables])[:, None]
        self._states = states.astype(np.min_scalar_type(-1 - states.max()))
        self._shared = {
            own: self.in_algebra(given.weights[position][model.states(own)])[:, None]
            for position, own in model.variable.items()
            if position in given.weights
        }

    def enter_cases(self, cases: Indices) -> None:
        """A short chunk is filled up with blank cases."""
        cells = np.full((cases.shape[1], self.plan.cases), -1, dtype=cases.dtype)
        cells[:, : len(cases)] = cases.T
        cells = cells[self._columns]
        allowed = (cells == self._states) | (cells < 0)
        self._blank = allowed.all(axis=0) & (not self._shared)
        weights = allowed if self.algebra is PLAIN else np.where(allowed, 0.0, -np.inf)
        offsets = self.model.offsets
        for own, leaf in enumerate(self._leaves):
            rows = weights[offsets[own] : offsets[own + 1]]
            leaf[...] = self.algebra.times(rows, self._shared[own]) if own in self._shared else rows
        self.stale_all()
        self.forward()

    def logs(self) -> Array:
        with np.errstate(divide="ignore"):
            logs = np.log(self.result) if self.algebra is PLAIN else self.result
        return np.where(self._blank, 0.0, logs)

    def differentiate_cases(self, positions: tuple[int, ...] | None, weights: Array) -> None:
        """Slopes of the weighted sum of the cases' logs: in these nodes' weights, or all tables."""
        seeds = np.full(self.plan.cases, self.algebra.zero)
        totals = self.result[: len(weights)]
        live = (totals != self.algebra.zero) & (weights > 0)
        weights, totals = weights[live], totals[live]
        scaled = weights / totals if self.algebra is PLAIN else np.log(weights) - totals
        seeds[: len(live)][live] = scaled
        if positions is None:
            self.reverse(self.route(range(len(self._leaves), self.plan.leaves)), seeds)
        else:
            self.reverse(self.route(self.model.variable[at] for at in positions), seeds)

    def posterior(self, own: int) -> Array:
        chances = self.chances(self._leaves[own], self.leaf(self.slopes, own))
        chances = chances.reshape(-1, self.plan.cases)
        totals = chances.sum(axis=0)
        return chances / np.where(totals > 0, totals, 1)
