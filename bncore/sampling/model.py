"""The network and findings as every sampler sees them."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bncore import graph
from bncore.evidence import Evidence
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.sampling import tables
from bncore.sampling.draws import States, generator, restart, state_type

_WIDEST_BLOCK = 65_536
_BLOCK_BYTES = 96_000_000
_KEPT_BYTES = 32_000_000


class Block(NamedTuple):
    """Samples, and the log of each one's weight, which is -inf against the findings."""

    states: States
    log_weights: Array

    def select(self, which: Indices) -> Block:
        states = {node: row.take(which) for node, row in self.states.items()}
        return Block(states, self.log_weights[which])

    def survivors(self) -> Block:
        alive = self.log_weights > -np.inf
        return self if alive.all() else self.select(np.flatnonzero(alive))


class Model:
    """The `core` is the nodes with a finding at or below them, parents first. Samplers differ
    only there: every other node can be drawn straight from its table afterwards.
    """

    def __init__(self, evidence: Evidence, wanted: Iterable[int] | None, memory: int) -> None:
        self.evidence = evidence
        self.network = network = evidence.intervened
        self.memory = int(min(max(memory, 0), sys.maxsize))  # scripts pass 5e7, or inf
        self.wanted = list(range(len(network)) if wanted is None else wanted)
        core = graph.reachable(network.parents, [*evidence.log_weights, *evidence.beliefs])
        needed = graph.reachable(network.parents, self.wanted)
        self.core = [node for node in network.order if node in core]
        self._rest = [node for node in network.order if node in needed and node not in core]
        self._own_rng = generator(0)
        self.observed: dict[int, int] = {}
        for node, logs in evidence.log_weights.items():
            (allowed,) = (logs > -np.inf).nonzero()
            if len(allowed) == 1:
                self.observed[node] = int(allowed[0])
        # Once glibc has seen so large a piece freed, it stops handing memory back to the system
        # after each block. Faulting it in again took a fifth of the time.
        np.empty(min(_KEPT_BYTES, self.memory // 2), np.uint8)
        self._tables: dict[int, tables.PlainTable | tables.NoisyTable] = {}

    @property
    def widest_block(self) -> int:
        """How many samples to hold at once."""
        each = 2 * len(self.network) + 72 * max(self.network.sizes, default=0) + 100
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

        Each has a stream of its own, so its samples do not depend on what else is wanted.
        """
        seeds = rng.bit_generator.random_raw((len(self.network), 4))
        for node in self._rest:
            checkpoint()
            restart(self._own_rng, seeds[node])
            states[node] = self.table(node).draw(states, count, self._own_rng)
