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

_BOUNDS = (1 << 10, 1 << 13, 1 << 16, 1 << 19)
_MOST_ENTRIES = 6_000_000
_BYTES_AN_ENTRY = 40
_TRIAL_SAMPLES = 1024
_GOOD_SHARE = 0.5


class Guided(Sampler):
    """Starts with small tables, and allows larger ones only while a trial shows uneven weights."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        self.factors = Factors(model)
        self.proposal: Proposal | None = None
        count = min(_TRIAL_SAMPLES, model.widest_block)
        best = -1.0
        for proposal in proposals(model, self.factors):
            if proposal.is_exact or proposal.log_constant == -np.inf:
                self.proposal = proposal
                break
            share = Weights.of(proposal.draw(count, rng).log_weights).effective / count
            if share > best:
                self.proposal, best = proposal, share
            if best >= _GOOD_SHARE:
                break

    @property
    def is_impossible(self) -> bool:
        """Whether the zeros in the tables prove that the findings cannot hold."""
        return self.proposal is None or self.proposal.log_constant == -np.inf

    def draw(self, count: int) -> Block:
        if self.proposal is None:
            return Block({}, np.full(count, -np.inf))
        return self.proposal.draw(count, self.rng)


def proposals(model: Model, factors: Factors) -> Iterator[Proposal]:
    """Ever finer proposals, as far as memory allows. There is none if pruning left no world."""
    if factors.constant == -np.inf:
        return
    scopes = [factor.scope for factor in factors.factors]
    held = {
        node: chances[factors.domains[node]]
        for node, chances in model.evidence.beliefs.items()
        if node in factors.sizes
    }
    room = min(_MOST_ENTRIES, model.memory // _BYTES_AN_ENTRY)
    for bound in (min(_BOUNDS[0], room // (len(scopes) + 1)), *_BOUNDS[1:]):
        plan = buckets.plan(scopes, factors.sizes, bound)
        parts = (part for bucket in plan for part in bucket.parts)
        if (
            bound > _BOUNDS[0]
            and sum(buckets.entries(p.scope, factors.sizes) for p in parts) > room
        ):
            return
        yield Proposal(factors, plan, held)
