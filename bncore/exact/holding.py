"""Finds the weights that hold nodes at stated beliefs, by iterative proportional fitting."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

import numpy as np

from bncore.exact.model import Given
from bncore.exact.solver import Solver
from bncore.node import Array

Weights = dict[int, Array]

_MOST_ROUNDS = 500
_TOLERANCE = 1e-13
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
    """Works on the states that each belief allows. The others have no weight from the start."""

    def __init__(self, solver: Solver, given: Given, beliefs: Mapping[int, Array]) -> None:
        self.solver, self.given = solver, given
        self.compiled = solver.compile(given, beliefs.keys())
        self.allowed = {position: belief > 0 for position, belief in beliefs.items()}
        self.wanted = {position: belief[belief > 0] for position, belief in beliefs.items()}
        self.tolerance = _TOLERANCE

    def run(self) -> Weights:
        logs = {position: np.zeros_like(wanted) for position, wanted in self.wanted.items()}
        last_error = math.inf
        for _ in range(_MOST_ROUNDS):
            before = dict(logs)
            error = max(self._adjust(logs, position) for position in self.wanted)
            if error < self.tolerance or len(logs) == 1:
                return self._spread(logs)
            if error > last_error / 3:
                logs = self._leap(logs, {at: logs[at] - before[at] for at in logs})
                error = math.inf
            last_error = error
        raise _CannotHold

    def _spread(self, logs: Weights) -> Weights:
        full = {position: np.full(len(self.allowed[position]), -np.inf) for position in logs}
        for position, own in logs.items():
            full[position][self.allowed[position]] = own - own.max()
        return full

    def _log_posteriors(
        self, logs: Weights, positions: Collection[int], in_logs: bool = False
    ) -> Weights:
        given = with_weights(self.given, self._spread(logs))
        solved = self.solver.solve(self.compiled, given, in_logs)
        if solved.log_total == -math.inf:
            raise _CannotHold
        # Large logs have fewer digits after the point.
        self.tolerance = _TOLERANCE * max(1, -solved.log_total / 10)
        found = solved.posteriors_of(positions, logs=True)
        return {position: found[position][self.allowed[position]] for position in positions}

    def _adjust(self, logs: Weights, position: int) -> float:
        """Apply Jeffrey's rule to one node. Returns how far off it was."""
        current = self._log_posteriors(logs, [position])[position]
        if current.min() < -600:
            current = self._log_posteriors(logs, [position], in_logs=True)[position]
        if current.min() == -math.inf:
            raise _CannotHold
        change = np.log(self.wanted[position]) - current
        logs[position] = logs[position] + change
        return float(np.abs(np.exp(current) - self.wanted[position]).max())

    def _leap(self, logs: Weights, step: Weights) -> Weights:
        """Tightly linked nodes settle slowly, so go on the same way for as long as it helps."""
        step = {position: own - own.mean() for position, own in step.items()}
        length = max(float(np.abs(own).max()) for own in step.values())
        best, times = logs, 1.0
        while True:
            trial = {position: logs[position] + times * step[position] for position in logs}
            current = self._log_posteriors(trial, logs.keys())
            gain = sum(step[at] @ (self.wanted[at] - np.exp(current[at])) for at in logs)
            if gain <= self.tolerance * length:
                return best
            if max(np.ptp(own) for own in trial.values()) > _RUNAWAY:
                raise _CannotHold
            best, times = trial, 2 * times
