"""The core of the network as factors in logs, without the states that the findings rule out."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from bncore import limits
from bncore.errors import LimitExceeded
from bncore.node import Array, Indices, NoisyMax
from bncore.progress import checkpoint
from bncore.sampling.draws import States, log, state_type
from bncore.sampling.model import Model
from bncore.sampling.tables import cause_groups, log_chances

BYTES_AN_ENTRY = 64
_WHOLE_NOISY_ROWS = 4096
_NOISY_GROUP_ROWS = 256


class Factor(NamedTuple):
    scope: tuple[int, ...]
    logs: Array


class Factors:
    """The product of `factors` and `exp(constant)` is P(core, findings).

    Variables, parents first, are the nodes of the core and helpers for parts of large noisy nodes.
    A variable's values count along its `domain`; one with a single value is in no scope.
    A `constant` of -inf proves the findings impossible.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._next_helper = len(model.network)
        self._merged: dict[tuple[int, ...], Array] = {}
        self.constant = 0.0
        self.domains: dict[int, Indices] = {}
        for node in model.core:
            checkpoint()
            self._add_node(node)
        self.factors = [Factor(*item) for item in self._merged.items()]
        self._merged.clear()
        self._prune()
        self.sizes = {name: len(kept) for name, kept in self.domains.items() if len(kept) > 1}

    def states(self, values: States, count: int) -> States:
        """The core's own state numbers, from the variables' values."""
        states = {}
        for node in self._model.core:
            domain = self.domains[node]
            if len(domain) == 1:
                states[node] = domain.repeat(count)
            elif len(domain) == self._model.network.sizes[node]:
                states[node] = values[node].astype(domain.dtype, copy=False)
            else:
                states[node] = domain.take(values[node])
        return states

    def _add_node(self, position: int) -> None:
        node = self._model.network.nodes[position]
        parents = self._model.network.parents[position]
        states = np.arange(len(node.states), dtype=state_type(len(node.states)))
        seen = self._model.observed.get(position)
        self.domains[position] = states if seen is None else states[seen : seen + 1]
        if position in self._model.evidence.log_weights:
            self._add((position,), self._model.evidence.log_weights[position])
        if node.noisy is None:
            self._add((*parents, position), log(node.table))
        elif self.domains[position][0] == len(node.states) - 1:
            # A noisy node that is off says the same of each cause by itself.
            self._add((), log(node.noisy.leak[-1]))
            for parent, effect in zip(parents, node.noisy.effects, strict=True):
                self._add((parent,), log(effect[:, -1]))
        else:
            self._add_noisy(position, node.noisy, parents, node.row_count)
            self.domains[position] = self.domains.pop(position)

    def _add_noisy(self, node: int, noisy: NoisyMax, parents: Sequence[int], rows: int) -> None:
        size = len(noisy.leak)
        room = max(self._model.memory // (BYTES_AN_ENTRY * size * len(self._model.core)), 16)
        group_rows = min(_NOISY_GROUP_ROWS, room)
        most_rows = rows if rows <= min(_WHOLE_NOISY_ROWS, room) else group_rows
        off = np.arange(size) == size - 1
        groups = list(cause_groups(NoisyMax(off * 1.0, noisy.effects), parents, most_rows))
        # With a share of the leak in each part, no part is ever forced to be off.
        (leak,) = cause_groups(NoisyMax(noisy.leak, ()), (), 1)
        parts: deque[int] = deque()
        for group, hazards in groups:
            parts.append(node if len(groups) == 1 else self._helper(size))
            share = leak.hazards.reshape(-1, *[1] * len(group)) / len(groups)
            self._add((parts[-1], *group), log_chances(hazards + share))
        while len(parts) > 1:
            width = min(len(parts), max(2, int(math.log(group_rows, size))))
            joined = [parts.popleft() for _ in range(width)]
            parts.append(self._helper(size) if parts else node)
            self._add((parts[-1], *joined), _most_severe(size, width))

    def _helper(self, size: int) -> int:
        self.domains[self._next_helper] = np.arange(size, dtype=state_type(size))
        self._next_helper += 1
        return self._next_helper - 1

    def _add(self, scope: tuple[int, ...], logs: Array) -> None:
        domains = [self.domains[variable] for variable in scope]
        logs = logs[tuple(slice(None) if len(kept) > 1 else kept[0] for kept in domains)]
        scope = tuple(name for name, kept in zip(scope, domains, strict=True) if len(kept) > 1)
        if not scope:
            self.constant += float(logs)
        else:
            self._merged[scope] = self._merged[scope] + logs if scope in self._merged else logs

    def _prune(self) -> None:
        """Drop each value that some factor never allows, until there is none."""
        holders: dict[int, list[int]] = {}
        for number, factor in enumerate(self.factors):
            for variable in factor.scope:
                holders.setdefault(variable, []).append(number)
        waiting = deque(range(len(self.factors)))
        queued = set(waiting)
        while waiting and self.constant > -np.inf:
            checkpoint()
            number = waiting.popleft()
            queued.remove(number)
            for variable, kept in _supports(self.factors[number]):
                if not len(kept):
                    self.constant = -np.inf
                    break
                self.domains[variable] = self.domains[variable][kept]
                for holder in holders[variable]:
                    self.factors[holder] = restrict(self.factors[holder], variable, kept)
                    if holder not in queued and holder != number:
                        queued.add(holder)
                        waiting.append(holder)
        self.constant += sum(float(factor.logs) for factor in self.factors if not factor.scope)
        self.factors = [factor for factor in self.factors if factor.scope]


def _most_severe(size: int, count: int) -> Array:
    """The log table of a variable that takes the most severe state of `count` others."""
    if size ** (count + 1) > limits.TABLE_ENTRIES:
        raise LimitExceeded(
            f"sampling a noisy node with {size:,} states and so many causes would pass the limit "
            f"of {limits.TABLE_ENTRIES:,} entries in a table"
        )
    own, *others = np.indices([size] * (count + 1), sparse=True)
    return np.where(own == reduce(np.minimum, others), 0.0, -np.inf)


def _supports(factor: Factor) -> list[tuple[int, Indices]]:
    """The values that the factor allows, for each variable of which it does not allow all."""
    allowed = factor.logs > -np.inf
    if np.count_nonzero(allowed) == allowed.size:
        return []
    supports = []
    for variable in factor.scope:
        rows = allowed.reshape(factor.logs.shape[factor.scope.index(variable)], -1)
        (kept,) = np.logical_or.reduce(rows, axis=1).nonzero()
        if len(kept) < len(rows):
            supports.append((variable, kept))
        allowed = np.logical_or.reduce(rows)
    return supports


def restrict(factor: Factor, variable: int, kept: Indices) -> Factor:
    """Keep only these values. A variable that is left with one leaves the scope."""
    axis = factor.scope.index(variable)
    if len(kept) > 1:
        return Factor(factor.scope, factor.logs.take(kept, axis))
    scope = factor.scope[:axis] + factor.scope[axis + 1 :]
    return Factor(scope, factor.logs.take(kept, axis).squeeze(axis))
