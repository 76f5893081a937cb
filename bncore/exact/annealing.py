"""Improves a tree by regrouping its costly joins: (A B) C may become (A C) B.

Simulated annealing now and then accepts a change for the worse, to get out of dead ends.
"""

from __future__ import annotations

import heapq
import math
from random import Random

from bncore.exact.tree import ENTRY_TIME, SMALL_JOIN, Tree, join_time
from bncore.progress import checkpoint

_MOST_JOINS = 600
_BITS_PER_DOUBLING = 3
_HOTTEST, _COLDEST = 0.25, 0.01


def anneal(tree: Tree, moves: int, random: Random) -> None:
    """Try about this many regroupings. The caller judges the result, which can be worse."""
    terms = {join: tree.terms(join) for join in tree.pairs}
    costly = heapq.nlargest(_MOST_JOINS, terms, key=terms.__getitem__)
    joins = sorted(join for join in costly if terms[join] > SMALL_JOIN)
    if len(joins) < 2:
        return
    region = _Region(tree, joins)
    sweeps = min(moves // len(joins), 30 * len(joins))
    for sweep in range(sweeps):
        checkpoint()
        region.sweep(_HOTTEST * (_COLDEST / _HOTTEST) ** (sweep / sweeps), random)
    region.write_back()


class _Region:
    """Scopes as bit masks, in which a variable takes bits in proportion to the log of its size.

    The size of a scope is then read from a count of bits.
    """

    def __init__(self, tree: Tree, joins: list[int]) -> None:
        self.tree = tree
        self.pairs = {join: tree.pairs[join] for join in joins}
        tensors = sorted({*joins, *(operand for pair in self.pairs.values() for operand in pair)})
        self.bits: dict[int, int] = {}
        used = 0
        for variable in sorted(frozenset().union(*(tree.scopes[tensor] for tensor in tensors))):
            width = round(_BITS_PER_DOUBLING * math.log2(tree.structure.sizes[variable]))
            self.bits[variable] = (2**width - 1) << used
            used += width
        self.masks = {at: sum(map(self.bits.__getitem__, tree.scopes[at])) for at in tensors}
        sizes = [2 ** min(count / _BITS_PER_DOUBLING, 500) for count in range(used + 1)]
        self.by_terms = [join_time(size, 0) for size in sizes]
        self.by_entries = [ENTRY_TIME * size for size in sizes]

    def sweep(self, heat: float, random: Random) -> None:
        pairs, masks, late = self.pairs, self.masks, self.tree.late
        by_terms, by_entries, draw = self.by_terms, self.by_entries, random.random
        for join, (inner, outer) in pairs.items():
            choice = draw()
            if inner not in pairs or (choice < 0.5 and outer in pairs):
                inner, outer = outer, inner
            if inner not in pairs or (late and (inner in late) != (join in late)):
                continue
            stays, leaves = pairs[inner]
            if choice % 0.5 < 0.25:
                stays, leaves = leaves, stays
            old, new_terms = masks[inner], masks[stays] | masks[outer]
            new = new_terms & (masks[leaves] | masks[join])
            before = (
                by_terms[(masks[stays] | masks[leaves]).bit_count()]
                + by_terms[(old | masks[outer]).bit_count()]
                + by_entries[old.bit_count()]
            )
            after = (
                by_terms[new_terms.bit_count()]
                + by_terms[(new | masks[leaves]).bit_count()]
                + by_entries[new.bit_count()]
            )
            if after <= before or draw() < (before / after) ** (1 / heat):
                pairs[inner], pairs[join], masks[inner] = (stays, outer), (inner, leaves), new

    def write_back(self) -> None:
        tree = self.tree
        tree.pairs.update(self.pairs)
        for join in tree.joins_upward():
            if join in self.pairs:
                left, right = self.pairs[join]
                both, mask = tree.scopes[left] | tree.scopes[right], self.masks[join]
                tree.scopes[join] = frozenset(at for at in both if self.bits[at] & mask)
                tree.entries[join] = tree.size(tree.scopes[join])
