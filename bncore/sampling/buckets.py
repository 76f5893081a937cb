"""Planning, from shapes alone, an elimination in which no new table passes a bound.

Where a variable's tables would join into too large a one, they are split into several parts, and
the variable is summed out of each. This is mini-bucket elimination.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bncore.progress import checkpoint


class Part(NamedTuple):
    """Tables to join. The factors are numbered first; `number` is that of this part's message."""

    number: int
    inputs: list[int]
    scope: set[int]


class Bucket(NamedTuple):
    variable: int
    parts: list[Part]


class _Neighbours:
    """Which tables hold each variable, and the log of the size that joining them would give."""

    def __init__(self, sizes: Mapping[int, int]) -> None:
        # Whole numbers, so that adding and taking away leaves no rounding behind.
        self._bits = {variable: round(1024 * math.log2(size)) for variable, size in sizes.items()}
        self._shared: dict[int, dict[int, int]] = {variable: {} for variable in sizes}
        self.tables: dict[int, set[int]] = {variable: set() for variable in sizes}
        self.cost = {variable: -bits for variable, bits in self._bits.items()}

    def add(self, number: int, scope: set[int]) -> None:
        for variable in scope:
            self.tables[variable].add(number)
            shared = self._shared[variable]
            for other in scope:
                if other in shared:
                    shared[other] += 1
                else:
                    shared[other] = 1
                    self.cost[variable] += self._bits[other]

    def remove(self, number: int, scope: set[int]) -> None:
        for variable in scope:
            self.tables[variable].remove(number)
            shared = self._shared[variable]
            for other in scope:
                shared[other] -= 1
                if not shared[other]:
                    del shared[other]
                    self.cost[variable] -= self._bits[other]


def plan(
    factors: Sequence[Sequence[int]],
    sizes: Mapping[int, int],
    bound: int,
    order: Sequence[int] | None = None,
) -> list[Bucket]:
    """Without an `order`, take next the variable whose joined table would be smallest."""
    scopes = [set(scope) for scope in factors]
    neighbours = _Neighbours(sizes)
    for number, scope in enumerate(scopes):
        neighbours.add(number, scope)
    costs = neighbours.cost if order is None else {name: at for at, name in enumerate(order)}
    queue = [(cost, variable) for variable, cost in costs.items()]
    heapq.heapify(queue)
    buckets = []
    while queue:
        cost, variable = heapq.heappop(queue)
        if cost != costs[variable] or not neighbours.tables[variable]:
            continue
        checkpoint()
        parts = _split(sorted(neighbours.tables[variable]), scopes, sizes, bound)
        buckets.append(Bucket(variable, parts))
        for part in parts:
            scopes.append(part.scope - {variable})
            neighbours.add(part.number, scopes[-1])
            for number in part.inputs:
                neighbours.remove(number, scopes[number])
        for other in set().union(*(part.scope for part in parts)):
            heapq.heappush(queue, (costs[other], other))
    return buckets


def total_entries(buckets: Sequence[Bucket], sizes: Mapping[int, int]) -> int:
    return sum(_entries(part.scope, sizes) for bucket in buckets for part in bucket.parts)


def _entries(scope: set[int], sizes: Mapping[int, int]) -> int:
    return math.prod(map(sizes.__getitem__, scope))


def _split(
    numbers: list[int], scopes: list[set[int]], sizes: Mapping[int, int], bound: int
) -> list[Part]:
    whole = set().union(*(scopes[number] for number in numbers))
    if _entries(whole, sizes) <= bound:
        return [Part(len(scopes), numbers, whole)]
    parts: list[Part] = []
    for number in sorted(numbers, key=lambda number: -_entries(scopes[number], sizes)):
        scope = scopes[number]
        fitting = [
            part
            for part in parts
            if scope <= part.scope or _entries(scope | part.scope, sizes) <= bound
        ]
        if fitting:
            closest = min(fitting, key=lambda part: _entries(scope - part.scope, sizes))
            closest.inputs.append(number)
            closest.scope.update(scope)
        else:
            parts.append(Part(len(scopes) + len(parts), [number], set(scope)))
    return parts
