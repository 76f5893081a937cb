"""Belief findings: reweighing samples so that each such node ends at the chances asked for."""

from __future__ import annotations

import numpy as np

from bncore.evidence import Evidence, Kind
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.sampling.draws import log
from bncore.sampling.model import Block
from bncore.sampling.tally import Weights
from bncore.text import listing

_MOST_COMBINATIONS = 50_000
_ROUNDS = 5000
_CLOSE = 1e-4


class Holder:
    """Fits Jeffrey's rule to how the held nodes have come out together in all samples so far."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._weights = Weights()
        self._seen: Indices = np.zeros((len(evidence.beliefs), 0), np.intp)
        self._masses: Array = np.zeros(0)
        self._factors: list[Array] = []
        self._held_weights = Weights()
        self._held_masses = [np.zeros(len(goal)) for goal in evidence.beliefs.values()]
        self.trouble = ""

    def reweigh(self, block: Block) -> Array:
        """The log weights of these surviving samples, with the beliefs applied."""
        held = np.array([block.states[node] for node in self._evidence.beliefs], np.intp)
        if len(self._masses) < _MOST_COMBINATIONS:
            self._remember(held, block.log_weights)
            self._factors = self._fit()
        log_weights = self.applied(block)
        weights, shrink = self._held_weights.add(log_weights)
        for masses, row in zip(self._held_masses, held, strict=True):
            masses[:] = masses * shrink + np.bincount(row, weights, len(masses))
        return log_weights

    @property
    def worth(self) -> float:
        """The most draws that the reweighed samples can stand in for.

        Earlier samples keep the weights of earlier fits, so together they miss the beliefs by a
        gap. They are worth no more than the draws whose usual error would be about that gap.
        """
        goals = np.concatenate([*self._evidence.beliefs.values()])
        gaps = np.concatenate(self._held_masses) / (self._held_weights.total or 1) - goals
        spread = np.maximum(goals * (1 - goals), np.abs(gaps))
        return max(1.0, float((2 * (spread + 1e-9) / (gaps**2 + 1e-30)).min()))

    def applied(self, block: Block) -> Array:
        """The same, by the fit as it stands."""
        pairs = zip(self._evidence.beliefs, self._factors, strict=True)
        own = (log(factor).take(block.states[node]) for node, factor in pairs)
        return sum(own, block.log_weights)

    def _remember(self, held: Indices, log_weights: Array) -> None:
        weights, shrink = self._weights.add(log_weights)
        columns = np.hstack([self._seen, held])
        order = np.lexsort(columns)
        columns = columns[:, order]
        starts = np.flatnonzero(np.diff(columns, prepend=-1).any(axis=0))
        self._seen = columns[:, starts]
        self._masses = np.add.reduceat(np.append(self._masses * shrink, weights)[order], starts)

    def _fit(self) -> list[Array]:
        """Iterative proportional fitting: a factor for each state of each held node."""
        goals = list(self._evidence.beliefs.values())
        factors = [np.ones(len(goal)) for goal in goals]
        masses = self._masses / self._masses.sum()
        worst = np.inf
        for _ in range(_ROUNDS):
            checkpoint()
            worst, before = 0.0, worst
            for goal, factor, states in zip(goals, factors, self._seen, strict=True):
                now = np.bincount(states, masses, len(goal))
                worst = max(worst, float(np.abs(now - goal).max()))
                step = np.divide(goal, now, out=np.zeros(len(goal)), where=now > 1e-100)
                factor *= step
                masses = masses * step[states]
            stuck = abs(before - worst) < 1e-6 * worst or max(map(np.max, factors)) > 1e150
            if worst < _CLOSE or stuck:
                break
        unmet = f"no weighing of the samples drawn gives {name_beliefs(self._evidence)}"
        self.trouble = unmet if worst > 10 * _CLOSE else ""
        return factors


def name_beliefs(evidence: Evidence) -> str:
    return listing((str(one) for one in evidence.findings if one.kind is Kind.BELIEF), most=3)
