"""Finds the weights that hold nodes at stated beliefs, by iterative proportional fitting.

The log weights w maximise the concave `wanted @ w - ln total(w)`, whose gradient is the gap between
the beliefs and the posteriors. Where linked nodes make the fitting slow, Newton's method helps.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from bncore.exact.model import Given
from bncore.exact.solver import Solver
from bncore.node import Array

Weights = dict[int, Array]

_MOST_ROUNDS = 300
_TOLERANCE = 1e-13
_MOST_NEWTON_STATES = 1000
# Beliefs that cannot hold drive the log weights apart without end.
_RUNAWAY = 1e5


class _CannotHold(Exception):
    pass


def hold(solver: Solver, given: Given, beliefs: Mapping[int, Array]) -> Weights | None:
    """Log weights to add to those given, or None if the beliefs cannot hold."""
    try:
        return _Fit(solver, given, beliefs).run()
    except _CannotHold:
        return None


def with_weights(given: Given, extra: Weights) -> Given:
    weights = dict(given.weights)
    for position, logs in extra.items():
        weights[position] = logs + weights[position] if position in weights else logs
    return Given(weights, given.forced)


class _Fit:
    """Vectors hold the states that the beliefs allow, end to end. The others get no weight."""

    def __init__(self, solver: Solver, given: Given, beliefs: Mapping[int, Array]) -> None:
        self.solver, self.given = solver, given
        self.compiled = solver.compile(given, beliefs.keys())
        self.allowed = {position: belief > 0 for position, belief in beliefs.items()}
        parts = [belief[belief > 0] for belief in beliefs.values()]
        ends = pairwise(accumulate(map(len, parts), initial=0))
        self.spans = {position: slice(*own) for position, own in zip(beliefs, ends, strict=True)}
        self.wanted = np.concatenate(parts)
        self.logs = np.zeros(len(self.wanted))
        self.tolerance = _TOLERANCE
        self.reach = 4.0

    def run(self) -> Weights:
        last_gap = math.inf
        for _ in range(_MOST_ROUNDS):
            gap = max(map(self._adjust, self.spans))
            if gap < self.tolerance or len(self.spans) == 1:
                return self._spread(self.logs)
            # Newton's method takes about four passes for each state, and a round one for each node.
            rounds = 4 * len(self.wanted) / len(self.spans)
            is_slow = gap * min(1, gap / last_gap) ** rounds > self.tolerance
            if is_slow and len(self.wanted) <= _MOST_NEWTON_STATES:
                self._newton_step()
            if np.abs(self.logs).max() > _RUNAWAY:
                break
            last_gap = gap
        raise _CannotHold

    def _spread(self, logs: Array) -> Weights:
        full = {}
        for position, span in self.spans.items():
            full[position] = np.full(len(self.allowed[position]), -np.inf)
            full[position][self.allowed[position]] = logs[span] - logs[span].max()
        return full

    def _solve(self, logs: Array, nodes: list[int], in_logs: bool = False) -> tuple[float, Array]:
        """The log of the total under these weights, and the logs of these nodes' posteriors."""
        given = with_weights(self.given, self._spread(logs))
        solved = self.solver.solve(self.compiled, given, in_logs)
        if solved.log_total == -math.inf:
            raise _CannotHold
        found = solved.posteriors_of(nodes, logs=True)
        return solved.log_total, np.concatenate([found[at][self.allowed[at]] for at in nodes])

    def _adjust(self, position: int) -> float:
        """Apply Jeffrey's rule to one node. Returns how far off it was."""
        span = self.spans[position]
        log_total, current = self._solve(self.logs, [position])
        if current.min() < -600:
            log_total, current = self._solve(self.logs, [position], in_logs=True)
        if current.min() == -math.inf:
            raise _CannotHold
        # Large logs have fewer digits after the point.
        self.tolerance = _TOLERANCE * max(1, -log_total / 10)
        self.logs[span] += np.log(self.wanted[span]) - current
        self.logs[span] -= self.logs[span].max()
        return float(np.abs(np.exp(current) - self.wanted[span]).max())

    def _score(self, logs: Array) -> tuple[float, Array]:
        """The quantity to maximise, and all the posteriors."""
        log_total, current = self._solve(logs, list(self.spans))
        shifts = sum(logs[span].max() for span in self.spans.values())
        return float(self.wanted @ logs - shifts - log_total), np.exp(current)

    def _covariance(self, chances: Array) -> Array:
        """Between every two states, from a pass with each state in turn taken as observed."""
        together = np.zeros((len(chances), len(chances)))
        for span in self.spans.values():
            for state in range(span.start, span.stop):
                if chances[state] > 0:
                    logs = self.logs.copy()
                    logs[span] = -np.inf
                    logs[state] = 0
                    together[state] = chances[state] * np.exp(self._solve(logs, [*self.spans])[1])
        return together - np.outer(chances, chances)

    def _newton_step(self) -> None:
        """A step of at most `reach`, which grows when the step helps and shrinks when not."""
        score, chances = self._score(self.logs)
        gap = self.wanted - chances
        distance = np.linalg.norm(gap)
        if distance < self.tolerance:
            return
        curvatures, directions = np.linalg.eigh(self._covariance(chances))
        along = gap @ directions
        noise = 1e-15 * (1 + abs(score) + np.abs(self.logs).sum())
        while self.reach > 1e-3:
            step = directions @ (along / (np.abs(curvatures) + distance / self.reach))
            new_score, chances = self._score(self.logs + step)
            is_closer = np.linalg.norm(self.wanted - chances) < distance
            if new_score > score + (-noise if is_closer else noise):
                self.logs += step
                self.reach = min(3 * self.reach, _RUNAWAY)
                return
            self.reach /= 4
        self.reach = 1.0
