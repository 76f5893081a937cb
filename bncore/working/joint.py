"""The joint table: every world, and which of them answer a question."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bncore.errors import Error, LimitExceeded
from bncore.evidence import Findings, Kind, parse_finding, resolve
from bncore.network import Network
from bncore.node import Array, Indices
from bncore.text import unquote
from bncore.working.question import Question, World, log_sum, logs_of, states_at

MOST_WORLDS = 2**16


def parse_query(network: Network, text: str) -> tuple[str, str | None]:
    """`Node` or `Node=state`."""
    if "=" not in text or unquote(text) in network:
        return network.find(unquote(text)).name, None
    finding = parse_finding(network, text)
    if finding.kind is not Kind.OBSERVED:
        raise Error(f"ask about a node, or Node=state; not {finding}")
    return finding.node, finding.state


class Joint:
    """The worlds in declared order, last node fastest, for the question P(node=state | findings).

    The table and its sums are for small networks; `world` and `chosen_world` work on any.
    """

    def __init__(
        self, network: Network, node: str, state: str | None = None, findings: Findings = None
    ) -> None:
        self.question = Question(network, node, findings)
        self.network = self.question.network
        asked = self.question.node
        self.state = 0 if state is None else asked.states.index(asked.find_state(state))
        self.fits = network.log10_worlds <= math.log10(MOST_WORLDS) + 1e-9

    def states(self, index: int) -> dict[int, int]:
        return states_at(index, range(len(self.network)), self.network.sizes)

    def world(self, states: Mapping[int, int]) -> World:
        """The product of one entry from each table."""
        return World(tuple(self.question.entry(at, states) for at in self.network.order))

    def chosen_world(self, chosen: Findings = None) -> dict[int, int]:
        """These states and the findings'; any other node is in the likeliest state of its row."""
        question, states = self.question, dict(self.question.fixed)
        for finding in resolve(self.network, chosen):
            if finding.kind is not Kind.OBSERVED:
                raise Error(f"a world gives each node one state, as in Node=state; not {finding}")
            node = self.network[finding.node]
            states[self.network.index[node.name]] = node.states.index(finding.state)
        for at in self.network.order:
            if at not in states:
                row = self.network.nodes[at].rows([states[up] for up in self.network.parents[at]])
                weights = question.weights.get(at, np.ones(len(row)))
                states[at] = int(np.argmax(np.where(weights > 0, row * weights, -1)))
        return states

    @cached_property
    def likely_world(self) -> World:
        return self.world(self.chosen_world())

    @cached_property
    def log_chances(self) -> Array:
        """The log of each world's chance."""
        if not self.fits:
            raise LimitExceeded(
                f"the joint is listed for up to {MOST_WORLDS:,} worlds, and this network has "
                f"about 10^{self.network.log10_worlds:.0f}"
            )
        logs = np.zeros(math.prod(self.network.sizes))
        worlds = np.arange(len(logs))
        for at, node in enumerate(self.network):
            if len(node.states) > 1:
                rows = node.rows([self._column(parent) for parent in self.network.parents[at]])
                rows = np.broadcast_to(rows, (len(logs), len(node.states)))
                logs += logs_of(rows[worlds, self._column(at)])
        return logs

    @cached_property
    def weights(self) -> Array:
        """How far the findings support each world: 1 or 0, unless a finding is uncertain."""
        weights = np.ones(len(self.log_chances))
        for at, state in self.question.fixed.items():
            weights *= self._column(at) == state
        for at, own in self.question.weights.items():
            weights *= own[self._column(at)]
        return weights

    @cached_property
    def matches_query(self) -> NDArray[np.bool_]:
        return np.asarray((self.weights > 0) & (self._column(self.question.query) == self.state))

    @cached_property
    def log_sums(self) -> Array:
        """For each state of the node asked about, the log of P(that state and the evidence)."""
        logs = self.log_chances + logs_of(self.weights)
        if logs.max() == -np.inf:
            self.question.refuse_as_impossible()
        at, sizes = self.question.query, self.network.sizes
        by_state = logs.reshape(math.prod(sizes[:at]), sizes[at], -1).swapaxes(0, 1)
        return log_sum(by_state.reshape(sizes[at], -1), axis=1)

    @property
    def log_evidence(self) -> float:
        return float(log_sum(self.log_sums))

    @property
    def posterior(self) -> Array:
        return np.exp(self.log_sums - self.log_evidence)

    def _column(self, position: int) -> Indices:
        """The node's state in each world."""
        sizes = self.network.sizes
        return np.arange(math.prod(sizes)) // math.prod(sizes[position + 1 :]) % sizes[position]
