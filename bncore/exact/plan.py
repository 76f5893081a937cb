"""A tree made ready to run: every tensor's axes and place in memory, and what it all costs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bncore.exact.algebra import BLOCK
from bncore.exact.bundles import MOST_TERMS, Bundles
from bncore.exact.layout import Axes, Layout, lay_out
from bncore.exact.tree import SMALL_JOIN, Tree, join_time
from bncore.progress import checkpoint

# What Python and numpy need to describe a join, apart from its numbers.
_JOIN_BYTES = 2500


@dataclass(frozen=True)
class Cost:
    """`entries` in all tensors and in the `largest`, products in a pass (`work`), and bytes."""

    entries: float
    largest: float
    work: float
    memory: float
    budget: int

    @property
    def fits(self) -> bool:
        return self.memory <= self.budget


class Join(NamedTuple):
    left: int
    right: int
    layout: Layout


class Plan:
    """Values and slopes each lie in one array, and tensors are known by the tree's numbers.

    Given `cases`, the weights and the result get one more axis, the last, of that length.
    """

    def __init__(self, tree: Tree, cases: int = 1) -> None:
        self.tree = tree
        self.structure = tree.structure
        self.root = tree.root
        self.cases = cases
        self.leaves = len(self.structure.scopes)
        self.entries = list(tree.entries)
        self.axes: dict[int, Axes] = {}
        self.joins = self._lay_out()
        self.parent = {operand: at for at, join in self.joins.items() for operand in join[:2]}
        self.levels = self._small_levels()
        self.large = [at for at in self.joins if at not in self.levels]
        self._place_values()
        self._place_slopes()
        self._for_cases: dict[int, Plan] = {}

    def for_cases(self, cases: int) -> Plan:
        if cases not in self._for_cases:
            self._for_cases[cases] = Plan(self.tree, cases)
        return self._for_cases[cases]

    def above(self, leaves: Iterable[int]) -> set[int]:
        """The joins between these leaves and the root."""
        joins: set[int] = set()
        for tensor in leaves:
            while tensor != self.root and (tensor := self.parent[tensor]) not in joins:
                joins.add(tensor)
        return joins

    def _lay_out(self) -> dict[int, Join]:
        """From the root down, so that each join knows the order in which its result is wanted."""
        tree, upward = self.tree, self.tree.joins_upward()
        scopes, sizes = list(tree.scopes), (*self.structure.sizes, self.cases)
        case = len(sizes) - 1
        self.axes[self.root] = self.structure.kept
        if self.cases > 1:
            self.axes[self.root] += (case,)
            for tensor in (*range(self.structure.weighed), *upward):
                operands = tree.pairs.get(tensor)
                if not operands or any(case in scopes[operand] for operand in operands):
                    scopes[tensor] |= {case}
                    self.entries[tensor] *= self.cases
        joins = {}
        for at in reversed(upward):
            checkpoint()
            left, right = tree.pairs[at]
            layout, self.axes[left], self.axes[right] = lay_out(
                self.axes[at], scopes[left], scopes[right], sizes
            )
            joins[at] = Join(left, right, layout)
        return dict(reversed(joins.items()))

    def _small_levels(self) -> dict[int, int]:
        """The height of each small join that has nothing but small joins below it."""
        levels = dict.fromkeys(range(self.leaves), 0)
        for at, (left, right, layout) in self.joins.items():
            if left in levels and right in levels and layout.terms <= SMALL_JOIN:
                levels[at] = max(levels[left], levels[right]) + 1
        return {at: level for at, level in levels.items() if level}

    def _place_values(self) -> None:
        """Weights come first, then small tables, small joins, large tables and large joins."""
        tables = range(self.structure.weighed, self.leaves)
        self.small_tables = [leaf for leaf in tables if self.entries[leaf] <= SMALL_JOIN]
        large_tables = [leaf for leaf in tables if self.entries[leaf] > SMALL_JOIN]
        self.starts = [0] * len(self.entries)
        ends, end = [], 0
        groups = range(tables.start), self.small_tables, self.levels, large_tables, self.large
        for group in groups:
            for tensor in group:
                self.starts[tensor] = end
                end += self.entries[tensor]
            ends.append(end)
        self.weights_end, self.small_start, self.small_end, self.leaves_end, self.value_count = ends

    def _place_slopes(self) -> None:
        """A large join's slopes are soon done with, so they share two stacks.

        A join reads from the top of one stack while it writes to the other.
        """
        places = {self.root: (0, 0)} if self.root in self.large[-1:] else {}
        heights = [self.entries[self.root], 0]
        peaks = heights[:]
        for at in reversed(self.large):
            stack, heights[stack] = places[at]
            for operand in self.joins[at][:2]:
                if operand >= self.leaves and operand not in self.levels:
                    places[operand] = (1 - stack, heights[1 - stack])
                    heights[1 - stack] += self.entries[operand]
            peaks[1 - stack] = max(peaks[1 - stack], heights[1 - stack])
        self.slope_starts = self.starts[:]
        for at, (stack, height) in places.items():
            self.slope_starts[at] = self.leaves_end + stack * peaks[0] + height
        self.slope_count = self.leaves_end + sum(peaks)
        shuffled = (join.layout.entries for join in self.joins.values() if join.layout.shuffle)
        self.scratch_count = max(shuffled, default=0)

    @cached_property
    def leaf_layouts(self) -> list[tuple[Axes, Axes]]:
        """Each leaf's shape, and strides in bytes, with axes as in its scope and then any cases."""
        sizes = (*self.structure.sizes, self.cases)
        layouts = []
        for leaf, scope in enumerate(self.structure.scopes):
            strides, stride = {}, 8
            for variable in reversed(self.axes[leaf]):
                strides[variable] = stride
                stride *= sizes[variable]
            axes = scope if len(scope) == len(strides) else (*scope, len(sizes) - 1)
            layouts.append((tuple([sizes[at] for at in axes]), tuple([strides[at] for at in axes])))
        return layouts

    @cached_property
    def bundles(self) -> Bundles:
        return Bundles(self)

    @cached_property
    def work(self) -> int:
        return sum(join.layout.terms for join in self.joins.values())

    @cached_property
    def time(self) -> float:
        """Rough nanoseconds for both passes."""
        return sum(join_time(layout.terms, layout.entries) for *_, layout in self.joins.values())

    @cached_property
    def memory(self) -> int:
        """The most bytes that a run needs, in any algebra."""
        bundled = sum(self.joins[at].layout.terms for at in self.levels)
        largest_join = max((self.joins[at].layout.terms for at in self.large), default=0)
        places = 9 * bundled + 2 * self.small_end + 4 * self.weights_end
        terms_at_once = max(min(bundled, 2 * MOST_TERMS), min(BLOCK, largest_join))
        passing = max(*self.entries[: self.leaves], 5 * terms_at_once)
        numbers = self.value_count + self.slope_count + self.scratch_count + places + passing
        return 8 * numbers + _JOIN_BYTES * len(self.large)

    def cost(self, budget: int) -> Cost:
        return Cost(self.value_count, max(self.entries), self.work, self.memory, budget)
