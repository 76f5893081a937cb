"""The default sampler: importance sampling from a proposal that has seen the findings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from bncore.sampling import buckets
from bncore.sampling.factors import Factors
from bncore.sampling.model import Block, Model
from bncore.sampling.proposal import Proposal
from bncore.sampling.sampler import Sampler
from bncore.sampling.tally import Weights

# A bound on each table, and whether to draw parents first. That order gives larger tables, but it
# loses nothing of the prior, and so wins where the findings say little.
_ATTEMPTS = (
    (1 << 10, False),
    (1 << 8, True),
    (1 << 13, False),
    (1 << 12, True),
    (1 << 16, False),
    (1 << 19, False),
)
_MOST_ENTRIES = 6_000_000
_BYTES_AN_ENTRY = 40
_TRIAL_SAMPLES = 2048
_GOOD_SHARE = 0.5


class Guided(Sampler):
    """Starts with small tables, and allows larger ones only while a trial shows uneven weights."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        self.factors = Factors(model)
        self._untried = _proposals(model, self.factors)
        self.proposal = next(self._untried, None)

    @classmethod
    def at_its_best(cls, model: Model, rng: np.random.Generator) -> Guided:
        guided = cls(model, rng)
        guided.improve()
        return guided

    @property
    def is_impossible(self) -> bool:
        """Whether the zeros in the tables prove that the findings cannot hold."""
        return self.proposal is None or self.proposal.log_constant == -np.inf

    def improve(self) -> bool:
        first = self.proposal
        best = 1.0 if first is None else self._trial(first)
        while best < _GOOD_SHARE and (proposal := next(self._untried, None)):
            share = self._trial(proposal)
            if share >= best:
                self.proposal, best = proposal, share
        self._untried = iter(())
        return self.proposal is not first

    def draw(self, count: int) -> Block:
        if self.proposal is None:
            return Block({}, np.full(count, -np.inf))
        return self.proposal.draw(count, self.rng)

    def _trial(self, proposal: Proposal) -> float:
        """What share of its samples the proposal makes effective."""
        if proposal.is_exact or proposal.log_constant == -np.inf:
            return 1.0
        count = min(_TRIAL_SAMPLES, self.model.widest_block)
        return Weights.of(proposal.draw_values(count, self.rng)[1]).effective / count


def _proposals(model: Model, factors: Factors) -> Iterator[Proposal]:
    """Ever finer proposals, as far as memory allows. There is none if pruning left no world."""
    if factors.constant == -np.inf:
        return
    scopes, sizes = [factor.scope for factor in factors.factors], factors.sizes
    beliefs = model.evidence.beliefs
    held = {node: beliefs[node][factors.domains[node]] for node in beliefs if node in sizes}
    room = min(_MOST_ENTRIES, model.memory // _BYTES_AN_ENTRY)
    for attempt, (bound, parents_first) in enumerate(_ATTEMPTS):
        # One of each order is always tried, with a bound cut down to fit.
        bound = min(bound, room // (len(scopes) + 1)) if attempt < 2 else bound
        plan = buckets.plan(scopes, sizes, bound, [*reversed(sizes)] if parents_first else None)
        entries = sum(buckets.entries(part.scope, sizes) for _, parts in plan for part in parts)
        if attempt < 2 or entries <= room:
            yield Proposal(factors, plan, held)
