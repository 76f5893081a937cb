"""Everything drawn so far, as an estimate that knows how good it is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bncore.node import Array
from bncore.sampling import intervals
from bncore.sampling.holding import Holder
from bncore.sampling.model import Block, Model
from bncore.sampling.result import Estimate, Spread
from bncore.sampling.sampler import Sampler
from bncore.sampling.tally import Tally, Weights
from bncore.text import count

_FEWEST_ACCEPTED = 10
# A chain that is worth fewer draws than this has an R-hat above 1.1.
_FEWEST_IN_A_CHAIN = 5


class Summary:
    def __init__(
        self, model: Model, names: Sequence[str] | None, method: str, seed: int, kind: type[Sampler]
    ) -> None:
        self._model = model
        self._names = names
        self._method = method
        self._seed = seed
        self._chains = chains = kind.chains
        self._fewest_effective = kind.fewest_effective
        self._weights = Weights()
        self._holder = Holder(model.evidence) if model.evidence.beliefs else None
        self._known = _known(model)
        # The core is counted even when not asked for: a chain's worst node bears on them all.
        counted = {*model.wanted, *model.core} if chains > 1 else set(model.wanted)
        sizes = model.network.sizes
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        counted &= set(self._owners[np.isnan(self._known)].tolist())
        self._tally = Tally(model.network, sorted(counted), chains)
        self._wanted = np.isin(self._owners, model.wanted)
        self._in_core = np.isin(self._owners, model.core)
        self._even = 1 / np.repeat(sizes, sizes)

    @property
    def samples(self) -> int:
        return self._weights.count

    def add(self, block: Block, rng: np.random.Generator) -> None:
        """Finish these samples of the core with `rng`, and count them."""
        self._weights.add(block.log_weights)
        states, log_weights = block = block.survivors()
        if not len(log_weights):
            return
        if self._holder:
            log_weights = self._holder.reweigh(block)
        self._model.complete(states, len(log_weights), rng)
        self._tally.add(states, log_weights)

    def declined(self, reason: str) -> Estimate:
        result = self._result(None, 0.0, intervals.log10_mean(self._weights, 0), reason)
        result.stopped = "declined"
        return result

    def estimate(self, sampler: Sampler) -> Estimate:
        weights, tally = self._weights, self._tally
        worth = weights.effective
        if weights.accepted and not self._collapsed(worth):
            worth = sampler.worth(weights)
        basis = sampler.evidence_weights(weights)
        evidence = intervals.log10_mean(basis, worth if basis is weights else basis.effective)
        if not tally.weights.accepted:
            return self._result(None, 0.0, evidence, self._trouble(0.0))
        chances = np.minimum(tally.sums.sum(axis=0) / tally.weights.total, 1)
        most = self._holder.worth if self._holder else np.inf
        if self._chains > 1:
            draws = intervals.chain_draws(tally, chances, self._in_core)
            effective = float(draws[self._in_core].min(initial=tally.weights.effective))
            trouble = self._disagreement(draws, effective)
            trouble = trouble or self._trouble(min(tally.weights.effective, most))
        else:
            discount = worth / weights.effective
            if self._holder:
                discount = sampler.worth(tally.weights, self._holder) / tally.weights.effective
            draws = intervals.weighted_draws(tally, chances) * discount
            effective = tally.weights.effective * discount
            trouble = self._trouble(min(effective, most))
        trouble = trouble or sampler.trouble(weights)
        spread = intervals.wilson(chances, np.minimum(draws, most))
        return self._result(spread, min(effective, most), evidence, trouble)

    def _trouble(self, effective: float) -> str:
        drawn, accepted = self._weights.count, self._weights.accepted
        if not accepted:
            return f"no sample matched the findings, of {drawn:,} drawn"
        if accepted < min(drawn, _FEWEST_ACCEPTED):
            return f"only {count(accepted, 'sample')} matched the findings, of {drawn:,} drawn"
        if self._holder and self._holder.trouble:
            return self._holder.trouble
        if self._collapsed(effective):
            return (
                f"the weights collapsed: {drawn:,} samples are worth only about "
                f"{max(effective, 1):.0f}"
            )
        return ""

    def _collapsed(self, effective: float) -> bool:
        return effective < min(self._fewest_effective, self._weights.accepted / 2)

    def _disagreement(self, draws: Array, effective: float) -> str:
        if effective >= min(_FEWEST_IN_A_CHAIN * self._chains, self._tally.weights.effective / 4):
            return ""
        spread = self._tally.sums.var(axis=0) * (self._in_core & (draws <= effective))
        name = self._model.network.names[self._owners[spread.argmax()]]
        return f"the {self._chains} chains disagree about {name}: they have not mixed"

    def _result(
        self,
        spread: Spread | None,
        effective: float,
        evidence: tuple[float, float, float],
        trouble: str,
    ) -> Estimate:
        flat, low, high = spread or (self._even, 0.0, 1.0)
        if trouble:
            low, high = 0.0, 1.0
            trouble += "; the method `sampled` may cope" * (self._method != "sampled")
        is_open = np.isnan(self._known)
        flat, low, high = (
            np.where(is_open, values, self._known) * self._wanted for values in (flat, low, high)
        )
        return Estimate(
            self._model.evidence,
            self._names,
            Spread(flat, low, high),
            evidence,
            method=self._method,
            seed=self._seed,
            samples=self._weights.count,
            accepted=self._weights.accepted,
            effective_samples=effective,
            trouble=trouble,
        )


def _known(model: Model) -> Array:
    """The chances that the findings settle by themselves, and NaN for the rest."""
    offsets, evidence = model.network.offsets, model.evidence
    known = np.full(offsets[-1], np.nan)
    for node, logs in evidence.log_weights.items():
        known[offsets[node] : offsets[node + 1]][logs == -np.inf] = 0
    single = {node: 0 for node, size in enumerate(model.network.sizes) if size == 1}
    for node, state in (single | model.observed | evidence.interventions).items():
        known[offsets[node] : offsets[node + 1]] = 0
        known[offsets[node] + state] = 1
    for node, chances in evidence.beliefs.items():
        known[offsets[node] : offsets[node + 1]] = chances
    return known
