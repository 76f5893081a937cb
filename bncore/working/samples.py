"""The three textbook samplers, with every random number kept so that each draw can be shown."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bncore.errors import LimitExceeded
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.working.question import Assignment, Entry, Question, World, log_sum, logs_of

MOST_SAMPLES = 1000
_MOST_DRAWS = 1_000_000
_MOST_GIBBS_ENTRIES = 20_000


class Draw(NamedTuple):
    """One node's turn in a sample. `number` is the random number, or None if the state is set.

    `factor` is what the node multiplies the sample's weight by; 0 rejects the sample.
    """

    node: str
    given: Assignment
    row: Array
    number: float | None
    state: str
    factor: float | None


class Move(NamedTuple):
    """One Gibbs move: for each state of the node, the entries of its Markov blanket."""

    node: str
    before: str
    options: tuple[World, ...]
    chances: Array
    number: float
    after: str
    current: Assignment


class Run:
    """Each step gives a state of the query, which counts with some weight."""

    question: Question
    seed: int
    outcomes: Indices
    log_weights: Array

    def __len__(self) -> int:
        return len(self.outcomes)

    def log_tally(self, steps: int) -> Array:
        """The log of the weight that each state of the query has after so many steps."""
        tally = np.full(len(self.question.node.states), -np.inf)
        np.logaddexp.at(tally, self.outcomes[:steps], self.log_weights[:steps])
        return tally

    def estimate(self, steps: int) -> Array | None:
        """The estimate after so many steps, or None while no sample has counted."""
        tally = self.log_tally(steps)
        return np.exp(tally - log_sum(tally)) if tally.max() > -np.inf else None

    @cached_property
    def exact(self) -> Array | None:
        """The true posterior to judge the estimate by, where that is within reach."""
        question = self.question
        try:
            beliefs = question.engine.posteriors(question.findings, [question.node.name])
        except LimitExceeded:
            return None
        return beliefs.vector(question.node.name)


def pick(rows: Array, numbers: Array) -> Indices:
    """Lay the chances end to end from 0 to 1, and take the state in which the number falls."""
    ends = np.cumsum(rows, axis=-1)
    return np.asarray((ends <= numbers[..., None] * ends[..., -1:]).sum(axis=-1))


class Samples(Run):
    """Likelihood weighting or, with `rejecting`, rejection sampling.

    In rejection sampling an uncertain finding keeps a sample with the chance of its weight.
    """

    def __init__(self, question: Question, rejecting: bool, seed: int) -> None:
        self.question, self.rejecting, self.seed = question, rejecting, seed
        network = question.network
        count = max(1, min(MOST_SAMPLES, _MOST_DRAWS // len(network)))
        self._numbers = np.random.default_rng(seed).random((count, 2, len(network)))
        self._states = np.zeros((len(network), count), dtype=np.intp)
        self._factors = np.ones((len(network), count))
        for done, at in enumerate(network.order):
            checkpoint(done / len(network), "sampling")
            self._draw(at)
        self.outcomes = self._states[question.query]
        self.log_weights = logs_of(self._factors).sum(axis=0)

    def states(self, index: int) -> dict[int, int]:
        return dict(enumerate(self._states[:, index].tolist()))

    def length(self, index: int) -> int:
        """How many nodes had their turn. A rejected sample ends at its first contradiction."""
        order = self.question.network.order
        if not self.rejecting or self.log_weights[index] > -np.inf:
            return len(order)
        return int(np.argmin(self._factors[list(order), index])) + 1

    def draw(self, index: int, position: int) -> Draw:
        question, network = self.question, self.question.network
        node, parents = network.nodes[position], network.parents[position]
        states = {at: int(self._states[at, index]) for at in (*parents, position)}
        return Draw(
            node.name,
            question.assignment(parents, states),
            node.rows([states[at] for at in parents]),
            None if self._is_set(position) else float(self._numbers[index, 0, position]),
            node.states[states[position]],
            float(self._factors[position, index]) if position in question.reported else None,
        )

    def draws(self, index: int) -> list[Draw]:
        return [self.draw(index, at) for at in self.question.network.order[: self.length(index)]]

    def effective_samples(self, steps: int) -> float:
        """How many samples of equal weight the first few are worth."""
        logs = self.log_weights[:steps]
        if logs.max() == -np.inf:
            return 0.0
        return math.exp(2 * float(log_sum(logs)) - float(log_sum(2 * logs)))

    def _support(self, position: int) -> Array:
        """The findings' weight on each state of a node that has findings."""
        question = self.question
        if position in question.weights:
            return question.weights[position]
        return np.eye(1, question.network.sizes[position], question.fixed[position]).ravel()

    def _is_set(self, position: int) -> bool:
        if position not in self.question.reported:
            return position in self.question.fixed
        return not self.rejecting and np.count_nonzero(self._support(position)) == 1

    def _draw(self, position: int) -> None:
        network = self.question.network
        rows = network.nodes[position].rows([self._states[at] for at in network.parents[position]])
        self._states[position] = pick(rows, self._numbers[:, 0, position])
        if position not in self.question.reported:
            return
        support = self._support(position)
        if self._is_set(position):
            self._states[position] = state = np.argmax(support)
            self._factors[position] = rows[..., state] * support[state]
        elif self.rejecting:
            chances = support[self._states[position]] / support.max()
            self._factors[position] = self._numbers[:, 1, position] < chances
        else:
            self._factors[position] = support[self._states[position]]


class GibbsMoves(Run):
    """Gibbs sampling. The free nodes take turns, and the state after every move is counted."""

    def __init__(self, question: Question, seed: int) -> None:
        self.question, self.seed = question, seed
        network = question.network
        self._free = [at for at in network.order if at not in question.fixed]
        rng = np.random.default_rng([seed, 1])
        self.start = self._possible_start(rng)
        self._numbers = rng.random(MOST_SAMPLES)
        self._results: list[int] = []
        outcomes: list[int] = []
        states, entries = dict(self.start), 0
        while len(outcomes) < MOST_SAMPLES and entries < _MOST_GIBBS_ENTRIES:
            checkpoint(len(outcomes) / MOST_SAMPLES, "sampling")
            at = self._mover(len(outcomes))
            states[at] = int(pick(self._chances(at, states), self._numbers[len(outcomes)]))
            self._results.append(states[at])
            outcomes.append(states[question.query])
            entries += 1 + len(network.children[at])
        self.outcomes = np.array(outcomes)
        self.log_weights = np.zeros(len(outcomes))

    @cached_property
    def has_zeros(self) -> bool:
        """Zeros in the tables can part the possible worlds so that no one move leads between."""
        question = self.question
        moving = {*self._free, *(at for own in self._free for at in question.network.children[own])}
        nodes = (question.network.nodes[at] for at in moving)
        return any(not (node.noisy.leak if node.noisy else node.table).all() for node in nodes)

    def move(self, index: int) -> Move:
        question, at = self.question, self._mover(index)
        node = question.network.nodes[at]
        states = self.start | {self._mover(done): self._results[done] for done in range(index)}
        before, chances = states[at], self._chances(at, states)
        options = []
        for state in range(len(node.states)):
            states[at] = state
            options.append(World(self._blanket_entries(at, states)))
        states[at] = self._results[index]
        return Move(
            node.name,
            node.states[before],
            tuple(options),
            chances,
            float(self._numbers[index]),
            node.states[states[at]],
            question.assignment(self._free, states),
        )

    def _mover(self, index: int) -> int:
        return self._free[index % len(self._free)]

    def _blanket_entries(self, position: int, states: Mapping[int, int]) -> tuple[Entry, ...]:
        question = self.question
        family = (position, *question.network.children[position])
        entries = tuple(question.entry(at, states) for at in family)
        if position in question.weights:
            return (*entries, question.weight(position, states[position]))
        return entries

    def _chances(self, position: int, states: Mapping[int, int]) -> Array:
        network = self.question.network
        every = np.arange(network.sizes[position])
        own = network.nodes[position].rows([states[at] for at in network.parents[position]])
        parts = [own, self.question.weights.get(position, np.ones(len(own)))]
        for child in network.children[position]:
            given = [every if at == position else states[at] for at in network.parents[child]]
            parts.append(network.nodes[child].rows(given)[:, states[child]])
        logs = logs_of(np.array(parts)).sum(axis=0)
        return np.asarray(np.exp(logs - log_sum(logs)))

    def _possible_start(self, rng: np.random.Generator) -> dict[int, int]:
        question = self.question
        guesses = Samples(question, rejecting=False, seed=self.seed)
        possible = np.flatnonzero(guesses.log_weights > -np.inf)
        if len(possible):
            return guesses.states(int(possible[0]))
        world = question.engine.sample(question.findings, 1, rng)[:, 0]
        return dict(enumerate(world.tolist()))
