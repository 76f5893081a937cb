"""The default sampler: importance sampling from a proposal that has seen the findings."""

from __future__ import annotations

import numpy as np

from bncore.sampling import buckets
from bncore.sampling.buckets import Bucket
from bncore.sampling.factors import BYTES_AN_ENTRY, Factors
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
# So many attempts are made whatever the memory, with their bounds cut down to fit.
_ALWAYS_TRIED = 2
_LEAST_BOUND = 64
_MOST_ENTRIES = 6_000_000
_CHEAP_ENTRIES = 1_500_000
_TRIAL_SAMPLES = 2048
_EVIDENCE_SAMPLES = 8192
_GOOD_SHARE = 0.4
# Where every split plan does this badly, an unsplit one is worth a second or two.
_POOR_SHARE = 0.05
_LAST_RESORT_ENTRIES = 20_000_000


class Guided(Sampler):
    """Starts with small tables, for a quick first answer, and takes larger ones where they pay."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        self.factors = Factors(model)
        self._scopes = [factor.scope for factor in self.factors.factors]
        self._room = min(_MOST_ENTRIES, model.memory // BYTES_AN_ENTRY)
        self._untilted: tuple[Proposal, Weights] | None = None
        self.proposal: Proposal | None = None
        if self.factors.constant > -np.inf:
            self.proposal = self._build(self._plan(*_ATTEMPTS[0], shrink=True) or [])

    @classmethod
    def at_its_best(cls, model: Model, rng: np.random.Generator) -> Guided:
        guided = cls(model, rng)
        guided.improve()
        return guided

    @property
    def is_impossible(self) -> bool:
        """Whether the zeros in the tables prove that the findings cannot hold."""
        return self.proposal is None or self.proposal.is_impossible

    def draw(self, count: int) -> Block:
        if self.proposal is None:
            return Block({}, np.full(count, -np.inf))
        return self.proposal.draw(count, self.rng)

    def improve(self) -> bool:
        first = self.proposal
        if first is None or first.is_exact or self.is_impossible:
            return False
        # No trial can show a peak that it never drew, so split nothing if that comes cheap.
        if unsplit := self._unsplit_plan(min(_CHEAP_ENTRIES, self._room)):
            self.proposal = self._build(unsplit)
            return True
        best = self._trial(first)
        for attempt in range(1, len(_ATTEMPTS)):
            if best >= _GOOD_SHARE:
                break
            plan = self._plan(*_ATTEMPTS[attempt], shrink=attempt < _ALWAYS_TRIED)
            if plan is not None:
                proposal = self._build(plan)
                if (share := self._trial(proposal)) >= best:
                    self.proposal, best = proposal, share
        room = min(_LAST_RESORT_ENTRIES, self.model.memory // BYTES_AN_ENTRY)
        if best < _POOR_SHARE and (unsplit := self._unsplit_plan(room)):
            self.proposal = self._build(unsplit)
        return self.proposal is not first

    def evidence_weights(self, weights: Weights) -> Weights:
        """Draws tilted towards beliefs can all but miss the worlds that make up P(evidence)."""
        proposal = self.proposal
        if proposal is None or not proposal.tilts:
            return weights
        if self._untilted is None or self._untilted[0] is not proposal:
            plain = Proposal(self.factors, proposal.buckets, {})
            count = min(_EVIDENCE_SAMPLES, self.model.widest_block)
            self._untilted = proposal, Weights.of(plain.draw_values(count, self.rng)[1])
        return self._untilted[1]

    def _plan(self, bound: int, parents_first: bool, shrink: bool) -> list[Bucket] | None:
        """A plan that fits in memory. One that may `shrink` is the smallest there is, at worst."""
        sizes = self.factors.sizes
        order = [*reversed(sizes)] if parents_first else None
        while True:
            plan = buckets.plan(self._scopes, sizes, bound, order)
            if bound <= _LEAST_BOUND or buckets.total_entries(plan, sizes) <= self._room:
                return plan
            if not shrink:
                return None
            bound //= 4

    def _unsplit_plan(self, limit: int) -> list[Bucket] | None:
        from bncore.exact.ordering import FillElimination

        sizes = self.factors.sizes
        listed = [sizes.get(variable, 1) for variable in range(max(sizes) + 1)]
        graph = FillElimination(self._scopes, listed, listed)
        if not graph.run(sizes, lambda at: graph.fill[at] + graph.bits[at] / 1024, limit):
            return None
        return buckets.plan(self._scopes, sizes, limit, graph.order)

    def _build(self, plan: list[Bucket]) -> Proposal:
        beliefs, factors = self.model.evidence.beliefs, self.factors
        held = {n: beliefs[n][factors.domains[n]] for n in beliefs if n in factors.sizes}
        return Proposal(factors, plan, held)

    def _trial(self, proposal: Proposal) -> float:
        """What share of its samples the proposal makes effective."""
        if proposal.is_exact or proposal.is_impossible:
            return 1.0
        count = min(_TRIAL_SAMPLES, self.model.widest_block)
        return Weights.of(proposal.draw_values(count, self.rng)[1]).effective / count
