"""What every sampler offers to a run."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from bncore.sampling.holding import Holder
from bncore.sampling.model import Block, Model
from bncore.sampling.tally import Weights


class Declined(Exception):
    """The sampler cannot be trusted on this question. The message says why."""


class Sampler(ABC):
    """Sample i of a block belongs to chain `i % chains`. Independent samples count as one chain."""

    chains = 1
    # Below this effective size, uneven weights count as collapsed.
    fewest_effective = 50

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self.model = model
        self.rng = rng

    @abstractmethod
    def draw(self, count: int) -> Block:
        """The next samples of the model's core."""

    def improve(self) -> bool:
        """Take time to prepare better, now that a first estimate is out; say whether it helped."""
        return False

    def worth(self, weights: Weights, holder: Holder | None = None) -> float:
        """How many draws from the posterior these weighted samples can stand in for.

        With a `holder`, both the weights and the posterior are those under the beliefs.
        """
        return weights.effective

    def trouble(self, weights: Weights) -> str:
        """Any fault in the samples so far that only the sampler itself can see."""
        return ""

    def evidence_weights(self, weights: Weights) -> Weights:
        """Weights whose mean estimates P(evidence)."""
        return weights
