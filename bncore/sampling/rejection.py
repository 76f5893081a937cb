"""Forward sampling with rejection: draw whole worlds, and keep those that match the findings."""

from __future__ import annotations

import numpy as np

from bncore.progress import checkpoint
from bncore.sampling.draws import States
from bncore.sampling.model import Block
from bncore.sampling.sampler import Sampler


class Rejection(Sampler):
    def draw(self, count: int) -> Block:
        states: States = {}
        kept = np.ones(count, bool)
        for node in self.model.core:
            checkpoint()
            states[node] = self.model.table(node).draw(states, count, self.rng)
            if node in self.model.evidence.log_weights:
                # An uncertain report is drawn too, with its chance under the state.
                chances = np.exp(self.model.evidence.log_weights[node])
                kept &= self.rng.random(count) < chances.take(states[node])
                if not kept.any():
                    break
        return Block(states, np.where(kept, 0.0, -np.inf))
