"""The network and findings as every sampler sees them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bncore import graph
from bncore.evidence import Evidence
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.sampling import tables
from bncore.sampling.draws import States, skip_uniforms, state_type, uniforms

_WIDEST_BLOCK = 16_384
_BLOCK_BYTES = 32_000_000


class Block(NamedTuple):
    """Samples, and the log of each one's weight, which is -inf against the findings."""

    states: States
    log_weights: Array

    def select(self, which: Indices | slice) -> Block:
        states = {node: row[which] for node, row in self.states.items()}
        return Block(states, self.log_weights[which])

    def survivors(self) -> Block:
        alive = np.flatnonzero(self.log_weights > -np.inf)
        return self if len(alive) == len(self.log_weights) else self.select(alive)


class Model:
    """The `core` is the nodes with a finding at or below them, parents first. Samplers differ
    only there: every other node can be drawn straight from its table afterwards.
    """

    def __init__(self, evidence: Evidence, wanted: Iterable[int] | None, memory: int) -> None:
        self.evidence = evidence
        self.network = network = evidence.intervened
        self.memory = memory
        self.wanted = list(range(len(network)) if wanted is None else wanted)
        core = graph.reachable(network.parents, [*evidence.log_weights, *evidence.beliefs])
        needed = graph.reachable(network.parents, self.wanted)
        self.core = [node for node in network.order if node in core]
        rest = (node for node in network.order if node not in core)
        self._rest = [(slot, node) for slot, node in enumerate(rest) if node in needed]
        self.observed: dict[int, int] = {}
        for node, logs in evidence.log_weights.items():
            (allowed,) = (logs > -np.inf).nonzero()
            if len(allowed) == 1:
                self.observed[node] = int(allowed[0])
        self._tables: dict[int, tables.PlainTable | tables.NoisyTable] = {}

    @property
    def widest_block(self) -> int:
        """How many samples to hold at once."""
        each = 2 * len(self.network) + 24 * max(self.network.sizes, default=0) + 100
        return max(64, min(_WIDEST_BLOCK, min(_BLOCK_BYTES, self.memory // 2) // each // 64 * 64))

    def table(self, node: int) -> tables.PlainTable | tables.NoisyTable:
        if node not in self._tables:
            self._tables[node] = tables.prepare(
                self.network.nodes[node], self.network.parents[node]
            )
        return self._tables[node]

    def constant(self, node: int, state: int, count: int) -> Indices:
        return np.full(count, state, state_type(self.network.sizes[node]))

    def complete(self, states: States, count: int, rng: np.random.Generator) -> None:
        """Draw the wanted nodes outside the core.

        Each has its own stretch of `rng`, so its samples do not depend on what else is wanted.
        """
        next_slot = 0
        for slot, node in self._rest:
            checkpoint()
            if slot > next_slot:
                skip_uniforms(rng, count, slot - next_slot)
            states[node] = self.table(node).draw(states, uniforms(rng, count))
            next_slot = slot + 1
