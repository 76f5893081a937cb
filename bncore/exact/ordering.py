"""Greedy elimination orders, found from scopes and sizes alone."""

from __future__ import annotations

import copy
import heapq
import math
from collections.abc import Callable, Collection, Iterable, Sequence

from bncore.progress import checkpoint


class Elimination:
    """A graph of variables that share a factor, and the order in which they have left it.

    `entries` adds up the cliques met so far, and `effort` counts the work done on the way.
    """

    def __init__(self, scopes: Iterable[Collection[int]], sizes: Sequence[int]) -> None:
        checkpoint()
        self.sizes = sizes
        self.neighbours: list[set[int]] = [set() for _ in sizes]
        for scope in scopes:
            for variable in scope:
                self.neighbours[variable].update(scope)
        self._own_bits = [math.log2(size) for size in sizes]
        self.bits = [sum(map(self._own_bits.__getitem__, near)) for near in self.neighbours]
        for variable, near in enumerate(self.neighbours):
            near.discard(variable)
        self.depth = [0] * len(sizes)
        self.order: list[int] = []
        self.entries = 0.0
        self.effort = 0

    def run(
        self, variables: Iterable[int], score: Callable[[int], float], limit: float = math.inf
    ) -> bool:
        """Eliminate the lowest score first, but never an infinite one. False past the limit."""
        scores = {variable: score(variable) for variable in variables}
        queue = [(value, variable) for variable, value in scores.items()]
        heapq.heapify(queue)
        while queue and queue[0][0] < math.inf:
            value, variable = heapq.heappop(queue)
            if scores.get(variable) != value:
                continue
            self.entries += 2 ** min(self.bits[variable], 900)
            if self.entries > limit:
                return False
            checkpoint()
            del scores[variable]
            self.order.append(variable)
            for other in self._eliminate(variable):
                self.effort += 1
                if other in scores and (value := score(other)) != scores[other]:
                    scores[other] = value
                    heapq.heappush(queue, (value, other))
        return True

    def _eliminate(self, variable: int) -> Iterable[int]:
        """Connect the neighbours and remove the variable. Returns those whose score may change."""
        near, own_bits = self.neighbours[variable], self._own_bits
        depth = self.depth[variable] + 1
        for other in near:
            theirs = self.neighbours[other]
            added = near - theirs
            added.discard(other)
            theirs |= added
            theirs.discard(variable)
            self.bits[other] += sum(map(own_bits.__getitem__, added)) - own_bits[variable]
            if self.depth[other] < depth:
                self.depth[other] = depth
        return near


class FillElimination(Elimination):
    """Also keeps up each variable's `fill`: the weight of the edges that its removal would add."""

    def __init__(
        self, scopes: Iterable[Collection[int]], sizes: Sequence[int], weights: Sequence[int]
    ) -> None:
        super().__init__(scopes, sizes)
        self._weights = weights
        weight = weights.__getitem__
        self._around = [sum(map(weight, near)) for near in self.neighbours]
        self.fill = []
        for near, around in zip(self.neighbours, self._around, strict=True):
            checkpoint()
            twice = 0
            for other in near:
                shared = sum(map(weight, near & self.neighbours[other]))
                twice += weights[other] * (around - weights[other] - shared)
            self.fill.append(twice // 2)

    def branch(self) -> FillElimination:
        """A copy that can go on by itself."""
        other = copy.copy(self)
        other.neighbours = list(map(set.copy, self.neighbours))
        other.bits, other.order = self.bits[:], self.order[:]
        other.fill, other._around = self.fill[:], self._around[:]
        other.effort = len(self.sizes) // 4
        return other

    def _eliminate(self, variable: int) -> Iterable[int]:
        neighbours, weights, around = self.neighbours, self._weights, self._around
        near = neighbours[variable]
        touched = set(near)
        if self.fill[variable]:
            for first in near:
                for second in near - neighbours[first]:
                    if first != second:
                        touched |= self._connect(first, second)
        weight, own_bits = weights[variable], self._own_bits[variable]
        for other in near:
            neighbours[other].remove(variable)
            around[other] -= weight
            self.fill[other] -= weight * (around[other] + weights[other] - around[variable])
            self.bits[other] -= own_bits
        return touched

    def _connect(self, first: int, second: int) -> set[int]:
        weights, fill = self._weights, self.fill
        common = self.neighbours[first] & self.neighbours[second]
        pair, shared = weights[first] * weights[second], 0
        for other in common:
            fill[other] -= pair
            shared += weights[other]
        for one, other in ((first, second), (second, first)):
            fill[one] += weights[other] * (self._around[one] - shared)
            self.neighbours[one].add(other)
            self._around[one] += weights[other]
            self.bits[one] += self._own_bits[other]
        self.effort += 2
        return common


def elimination_order(
    scopes: Iterable[Collection[int]], sizes: Sequence[int], variables: Iterable[int]
) -> list[int]:
    """These variables by weighted min-fill, with ties going to the smaller clique."""
    graph = FillElimination(scopes, sizes, sizes)
    graph.run(variables, lambda variable: graph.fill[variable] + graph.bits[variable] / 1024)
    return graph.order


def sweep_ranks(neighbours: Sequence[set[int]]) -> list[int]:
    """Ranks that cross each piece of the graph from a far end, as suits grids and time series."""
    ranks = [-1] * len(neighbours)
    for start in range(len(neighbours)):
        if ranks[start] < 0:
            far_end = _breadth_first(neighbours, start)[-1]
            for rank, variable in enumerate(reversed(_breadth_first(neighbours, far_end))):
                ranks[variable] = rank
    return ranks


def _breadth_first(neighbours: Sequence[set[int]], start: int) -> list[int]:
    found, seen = [start], {start}
    for variable in found:
        fresh = neighbours[variable] - seen
        seen |= fresh
        found.extend(sorted(fresh))
    return found
