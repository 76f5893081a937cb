"""The binary tree of joins that an elimination order leads to."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bncore.progress import checkpoint

Scope = frozenset[int]

# A join of at most this many products is cheaper in a bundle than on its own.
SMALL_JOIN = 640
ENTRY_TIME, LEVEL_TIME = 3.0, 2500
_PARTNERS_TRIED = 10
# Up to this many entries, the depth of a tensor matters more than its size.
_TINY = 64


class Structure(NamedTuple):
    """All that planning knows of a question. Variables of size 1 appear in no scope.

    The first `weighed` leaves take the findings, one node each, and the rest are tables.
    `kept` variables are never summed out. `last` ones go only when all the others have.
    """

    sizes: tuple[int, ...]
    scopes: tuple[tuple[int, ...], ...]
    weighed: int
    kept: tuple[int, ...] = ()
    last: Scope = frozenset()


def join_time(terms: float, entries: float) -> float:
    """Rough nanoseconds for both passes over a join with this many products and results."""
    return 7 * terms if terms <= SMALL_JOIN else 4400 + 0.2 * terms + ENTRY_TIME * entries


class Tree:
    """Tensors are numbered leaves first. `pairs` gives the two operands of each join.

    `late` holds the joins that come after all variables but the `last` are gone.
    """

    def __init__(self, structure: Structure, early: Iterable[int], late: Iterable[int]) -> None:
        self.structure = structure
        self.scopes = list(map(frozenset, structure.scopes))
        self.entries = list(map(self.size, self.scopes))
        self.pairs: dict[int, tuple[int, int]] = {}
        self._depths = [0] * len(self.scopes)
        self._open = set(range(len(self.scopes)))
        self._holders: list[set[int]] = [set() for _ in structure.sizes]
        for leaf, scope in enumerate(self.scopes):
            for variable in scope:
                self._holders[variable].add(leaf)
        self._loose = self._set_weights_aside()
        for variable in early:
            self._join_all(self._holders[variable])
        first_late = len(self.scopes)
        for variable in late:
            self._join_all(self._holders[variable])
        self._join_all(self._open)
        (self.root,) = self._open
        self.late = set(range(first_late, len(self.scopes)) if structure.last else ())

    def size(self, scope: Iterable[int]) -> int:
        return math.prod(map(self.structure.sizes.__getitem__, scope))

    def terms(self, join: int) -> int:
        left, right = self.pairs[join]
        return self.entries[left] * self.size(self.scopes[right] - self.scopes[left])

    def summed(self, join: int) -> Scope:
        return self.scopes[self.pairs[join][0]] - self.scopes[join]

    def time(self) -> float:
        """Rough nanoseconds for both passes. Each level of small joins costs a few calls."""
        joins = sum(join_time(self.terms(join), self.entries[join]) for join in self.pairs)
        return joins + LEVEL_TIME * self._depths[self.root]

    def _set_weights_aside(self) -> dict[int, int]:
        """Leave out the weights that no join needs yet, until the best place for them is known."""
        loose = {}
        for leaf in range(self.structure.weighed):
            for variable in self.scopes[leaf] - self.structure.last:
                if len(self._holders[variable]) > 2:
                    self._holders[variable].remove(leaf)
                    self._open.remove(leaf)
                    loose[variable] = leaf
        return loose

    def _join_all(self, tensors: Iterable[int]) -> None:
        """Join the smallest tensor to the partner that gives the smallest result, and so on."""
        queue = sorted(map(self._rank, tensors))
        while len(queue) > 1:
            checkpoint()
            first = queue.pop(0)[-1]
            place = 0
            if len(queue) > 1 and self.scopes[queue[0][-1]] != self.scopes[first]:
                partners = (entry[-1] for entry in queue[:_PARTNERS_TRIED])
                sizes = [max(_TINY, self.size(self._result(first, own))) for own in partners]
                place = sizes.index(min(sizes))
            joined = self._join(first, queue.pop(place)[-1])
            if queue:
                insort(queue, self._rank(joined))

    def _rank(self, tensor: int) -> tuple[int, int, int, int]:
        # Equal scopes stand together, shallowest first, so that a hub's children pair off evenly.
        if self.entries[tensor] <= _TINY:
            return 0, 0, self._depths[tensor], tensor
        return self.entries[tensor], hash(self.scopes[tensor]), self._depths[tensor], tensor

    def _result(self, left: int, right: int) -> Scope:
        shared = self.scopes[left] & self.scopes[right]
        summed = {variable for variable in shared if len(self._holders[variable]) == 2}
        return (self.scopes[left] | self.scopes[right]) - summed.difference(self.structure.kept)

    def _join(self, left: int, right: int) -> int:
        scope = self._result(left, right)
        joined = self._add(left, right, scope)
        for operand in (left, right):
            self._open.remove(operand)
            for variable in self.scopes[operand]:
                self._holders[variable].remove(operand)
        for variable in scope:
            self._holders[variable].add(joined)
        self._open.add(joined)
        return joined

    def _add(self, left: int, right: int, scope: Scope) -> int:
        self.pairs[len(self.scopes)] = (left, right)
        self.scopes.append(scope)
        self.entries.append(self.size(scope))
        self._depths.append(max(self._depths[left], self._depths[right]) + 1)
        return len(self.scopes) - 1

    def attach_weights(self) -> None:
        """Join each weight that was set aside to the cheapest tensor that has its variable."""
        hosts: dict[int, tuple[float, int]] = {}
        leaves = len(self.structure.scopes)
        for tensor in range(self.structure.weighed, len(self.scopes)):
            # A weight on a table adds no level to the tree; one further up does.
            cost = self.entries[tensor] + (0 if tensor < leaves else SMALL_JOIN // 4)
            for variable in self.scopes[tensor]:
                if variable not in hosts or cost < hosts[variable][0]:
                    hosts[variable] = (cost, tensor)
        tops: dict[int, int] = {}
        joins = list(self.pairs)
        for variable, leaf in self._loose.items():
            host = hosts[variable][1]
            tops[host] = self._add(tops.get(host, host), leaf, self.scopes[host])
        for join in joins:
            left, right = self.pairs[join]
            self.pairs[join] = (tops.get(left, left), tops.get(right, right))
        self.root = tops.get(self.root, self.root)

    def joins_upward(self) -> Sequence[int]:
        """Depth first, each join after its operands."""
        order, pending = [], [self.root]
        while pending:
            tensor = pending.pop()
            if tensor in self.pairs:
                order.append(tensor)
                pending.extend(self.pairs[tensor])
        return order[::-1]
