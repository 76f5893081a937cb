"""Likelihood weighting: fix the observed nodes, draw the rest, and weigh by the findings."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling.draws import States, generator, log
from bncore.sampling.guided import Guided
from bncore.sampling.holding import Holder
from bncore.sampling.model import Block
from bncore.sampling.sampler import Sampler
from bncore.sampling.tally import Weights

_AUDIT_SAMPLES = 2048
_HEAVY = 8


class Weighting(Sampler):
    fewest_effective = 20  # `worth` errs on the low side, so its intervals hold further down

    def draw(self, count: int) -> Block:
        states: States = {}
        for node in self.model.core:
            checkpoint()
            if node in self.model.observed:
                states[node] = self.model.constant(node, self.model.observed[node], count)
            else:
                states[node] = self.model.table(node).draw(states, count, self.rng)
        return Block(states, self._weigh(states, count))

    def worth(self, weights: Weights, holder: Holder | None = None) -> float:
        """The weights seen so far say nothing of heavier ones that were never drawn.

        Unless those are ruled out, look for them from the other side: weigh a few worlds from the
        posterior. Each is missed in proportion as its weight would dwarf the total so far.
        """
        is_light = self._log_heaviest - weights.log_total <= math.log(_HEAVY / weights.effective)
        if (is_light and not holder) or not len(self._audit.log_weights):
            return weights.effective
        shares = self._held_shares if holder else _shares(self._audit.log_weights)
        log_weights = (
            holder.applied(self._weighed_audit) if holder else self._weighed_audit.log_weights
        )
        missed = float(shares @ np.exp(np.minimum(log_weights - weights.log_total, 0)))
        return 1 / max(missed, 1 / weights.effective)

    def _weigh(self, states: States, count: int) -> Array:
        total = np.zeros(count)
        for node, logs in self.model.evidence.log_weights.items():
            checkpoint()
            state = self.model.observed.get(node)
            if state is None:
                total += logs.take(states[node])
            else:
                total += self.model.table(node).log_chance(states, state)
                if logs[state]:
                    total += logs[state]
        return total

    @cached_property
    def _log_heaviest(self) -> float:
        model = self.model
        highest = [model.table(node).highest_chance(at) for node, at in model.observed.items()]
        reports = sum(logs.max() for logs in model.evidence.log_weights.values())
        return float(reports + log(np.array(highest)).sum())

    @cached_property
    def _audit(self) -> Block:
        """Weighted samples of the posterior."""
        count = min(_AUDIT_SAMPLES, self.model.widest_block)
        return Guided.at_its_best(self.model, generator(0)).draw(count).survivors()

    @cached_property
    def _weighed_audit(self) -> Block:
        """The same samples, with the weights that they would get here."""
        states, log_weights = self._audit
        return Block(states, self._weigh(states, len(log_weights)))

    @cached_property
    def _held_shares(self) -> Array:
        return _shares(Holder(self.model.evidence).reweigh(self._audit))


def _shares(log_weights: Array) -> Array:
    weights, _ = Weights().add(log_weights)
    return np.asarray(weights / (weights.sum() or 1))
