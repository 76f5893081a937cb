"""Gibbs sampling: many chains, each redrawing every node given its Markov blanket."""

from __future__ import annotations

import numpy as np

from bncore.node import Array
from bncore.progress import checkpoint
from bncore.sampling import blocking
from bncore.sampling.draws import States, state_type
from bncore.sampling.factors import Factor
from bncore.sampling.guided import Guided
from bncore.sampling.model import Block, Model
from bncore.sampling.sampler import Declined, Sampler
from bncore.sampling.sweep import Sweep
from bncore.sampling.tally import Weights
from bncore.text import listing

_CANDIDATES = 4096
# A state is missed if the starting draws had it this often, and the chains owe it this many visits.
_SEEN, _OWED = 4, 30
_SHORT_BURN_IN, _LONG_BURN_IN = 5, 200


class Gibbs(Sampler):
    """Chains start from the default sampler's draws, so they are spread over the posterior's peaks
    as they should be, and a chain that cannot leave its peak shows as a disagreement.
    """

    chains = 64

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        super().__init__(model, rng)
        guided = Guided(model, rng)
        self._factors = guided.factors
        if guided.is_impossible:
            raise Declined("no chain found a world to start from that matches the findings")
        units = self._units()
        guided.improve()
        assert guided.proposal is not None
        # Under beliefs the chains are tilted too, or they would seldom visit what is believed.
        self._log_tilt = guided.proposal.log_tilt
        tilts = [Factor((variable,), logs) for variable, logs in guided.proposal.tilts.items()]
        self._sweep = Sweep([*self._factors.factors, *tilts], units)
        count = min(_CANDIDATES, max(model.widest_block, 4 * self.chains))
        values, log_weights = guided.proposal.draw_values(count, rng)
        self._evidence = guided.evidence_weights(Weights.of(log_weights))
        log_weights = log_weights + self._log_tilt(values)
        self._starts = Weights.of(log_weights)
        if self._starts.accepted < self.chains:
            raise Declined("too few chains found a world to start from that matches the findings")
        self._unvisited = self._likely_states(self._factors.states(values, count), log_weights)
        # Adding Gumbel noise and taking the top few draws by weight, without replacement.
        chosen = np.argsort(-log_weights - rng.gumbel(size=count))[: self.chains]
        self._values = np.zeros((len(self._sweep.rows), self.chains), np.intp)
        for variable, row in self._sweep.rows.items():
            self._values[row] = values[variable][chosen]
        settled = self._starts.effective >= 4 * self.chains
        for _ in range(_SHORT_BURN_IN if settled else _LONG_BURN_IN):
            self._sweep.run(self._values, rng)

    def _units(self) -> list[blocking.Unit]:
        try:
            return blocking.units(self._factors)
        except blocking.TooTied as tied:
            names = self.model.network.names
            nodes = [names[node] for node in tied.variables if node < len(names)]
            raise Declined(
                f"Gibbs declines: zeros in the tables tie {listing(nodes, most=3)} together, so a "
                "chain could be trapped, and they are too many to move as one block"
            ) from None

    def _likely_states(self, states: States, log_weights: Array) -> dict[tuple[int, int], float]:
        """The chance of each (node, state) that is plainly there among the starting draws."""
        weights = np.exp(log_weights - self._starts.log_total)
        likely = {}
        for node, row in states.items():
            checkpoint()
            for state, chance in enumerate(np.bincount(row, weights).tolist()):
                if chance * self._starts.effective >= _SEEN:
                    likely[node, state] = chance
        return likely

    def draw(self, count: int) -> Block:
        sweeps = -(-count // self.chains)
        narrow = state_type(max(self._factors.sizes.values(), default=1))
        history = np.empty((len(self._values), sweeps, self.chains), narrow)
        for sweep in range(sweeps):
            self._sweep.run(self._values, self.rng)
            history[:, sweep] = self._values
        values = {name: history[row].ravel()[:count] for name, row in self._sweep.rows.items()}
        states = self._factors.states(values, count)
        for node, state in list(self._unvisited):
            checkpoint()
            if state in states[node]:
                del self._unvisited[node, state]
        return Block(states, np.zeros(count) - self._log_tilt(values))

    def trouble(self, weights: Weights) -> str:
        """Chains that all missed a small peak agree with each other, and are wrong together."""
        for (position, state), chance in self._unvisited.items():
            if chance * weights.count >= _OWED:
                node = self.model.network.nodes[position]
                return f"the chains are stuck: none has reached {node.name}={node.states[state]}"
        return ""

    def evidence_weights(self, weights: Weights) -> Weights:
        """Chains cannot tell P(evidence), but the draws that they started from can."""
        return self._evidence
