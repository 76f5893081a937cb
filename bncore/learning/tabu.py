"""Tabu search over arrows: add, remove or reverse one at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from bncore.learning.blocks import Mask
from bncore.learning.scores import Scorer
from bncore.progress import checkpoint

Parents = list[frozenset[int]]
Pair = tuple[int, int]

_TENURE = 10
_PATIENCE = 10
_DRIFTS = 10
_TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Rules:
    """Matrices and pairs here are all indexed by child, then parent."""

    required: Mask
    forbidden: Mask
    most_parents: int

    def required_parents(self, child: int) -> frozenset[int]:
        return frozenset(np.flatnonzero(self.required[child]).tolist())


class _Walk:
    """A graph, with what each move would gain.

    `changes` are for one family alone. In `gains`, to add an arrow is to reverse its opposite.
    """

    def __init__(self, scorer: Scorer, rules: Rules, start: Parents) -> None:
        size = len(start)
        self.scorer = scorer
        self.rules = rules
        self.fixed = rules.required | rules.forbidden
        self.parents = list(start)
        self.arrows = np.zeros((size, size), dtype=bool)
        self.changes, self.gains = np.zeros((2, size, size))
        self.scores = np.zeros(size)
        self._known_ancestors: dict[int, int] = {}
        for child, parents in enumerate(start):
            self.set_parents(child, parents)

    @property
    def score(self) -> float:
        return float(self.scores.sum())

    def set_parents(self, child: int, parents: frozenset[int]) -> None:
        self.parents[child] = parents
        known = self._known_ancestors
        if known.pop(child, None) is not None:
            self._known_ancestors = {
                at: bits for at, bits in known.items() if not bits >> child & 1
            }
        arrows, changes = self.arrows[child], self.changes[child]
        arrows[:] = False
        arrows[list(parents)] = True
        self.scores[child], changes[:] = self.scorer.family(child, parents)
        changes[self.fixed[child]] = -np.inf
        if len(parents) >= self.rules.most_parents:
            changes[~arrows] = -np.inf
        reversals = changes + self.changes[:, child]
        self.gains[child] = np.where(self.arrows[:, child], reversals, changes)
        self.gains[:, child] = np.where(arrows, reversals, self.changes[:, child])

    def go_to(self, parents: Sequence[frozenset[int]]) -> None:
        for child, own in enumerate(parents):
            if own is not self.parents[child]:
                self.set_parents(child, own)

    def move(self, child: int, parent: int) -> None:
        if self.arrows[parent, child]:
            self.set_parents(parent, self.parents[parent] - {child})
        self.set_parents(child, self.parents[child] ^ {parent})

    def is_legal(self, child: int, parent: int) -> bool:
        """A new arrow closes a cycle if a path other than its opposite leads back."""
        if self.arrows[child, parent]:
            return True
        return not any(self._ancestors(one) >> child & 1 for one in self.parents[parent])

    def _ancestors(self, node: int) -> int:
        """A bit for each. They are remembered until an arrow above the node changes."""
        known, waiting = self._known_ancestors, [node]
        while node not in known:
            parents = self.parents[waiting[-1]]
            if unknown := [one for one in parents if one not in known]:
                waiting.append(unknown[0])
            else:
                known[waiting.pop()] = reduce(or_, (known[one] | 1 << one for one in parents), 0)
        return known[node]

    def best_move(self, tabu: Iterable[Pair], record: float, least: float) -> Pair | None:
        """The best legal move that gains over `least`. A tabu one must beat the `record`."""
        checkpoint()
        barred = {*tabu, *(pair[::-1] for pair in tabu)}
        needed, gains = record - self.score + _TINY, self.gains.ravel()
        # Few moves lead uphill, so the many others are sorted only if none of those will do.
        for floor in sorted({_TINY, least}, reverse=True):
            moves = np.flatnonzero(gains > floor)
            for move in map(int, moves[np.argsort(-gains[moves], kind="stable")]):
                pair = divmod(move, len(self.gains))
                if (pair not in barred or gains[move] > needed) and self.is_legal(*pair):
                    return pair
        return None

    def wander(self) -> None:
        """Walk, downhill too, until some moves in a row bring no new best; end on the best."""
        tabu: deque[Pair] = deque(maxlen=_TENURE)
        best, record, idle = list(self.parents), self.score, 0
        while idle < _PATIENCE and (pair := self.best_move(tabu, record, -np.inf)):
            self.move(*pair)
            tabu.append(pair)
            idle += 1
            if self.score > record + _TINY:
                best, record, idle = list(self.parents), self.score, 0
        self.go_to(best)

    def climb(self, tabu: list[Pair], record: float) -> None:
        """Walk uphill, at first without undoing the tabu moves, and then freely."""
        for barred in (tabu, []):
            while pair := self.best_move(barred, record, _TINY):
                self.move(*pair)

    def drift(self, children: Iterable[int]) -> None:
        """Reverse arrows whose ends share all other parents: the score cannot change."""
        for child in children:
            for parent in self.parents[child]:
                covered = self.parents[parent] | {parent} == self.parents[child]
                if covered and self.gains[parent, child] > -_TINY:
                    self.move(parent, child)
                    break

    def turn(self, node: int, inward: bool, afresh: bool) -> list[Pair]:
        """Turn the node's arrows to point at it, or away; remove those that cannot turn.

        `afresh`, the nodes that gain a parent first lose their others.
        """
        if inward:
            pairs = [(child, node) for child in np.flatnonzero(self.arrows[:, node]).tolist()]
        else:
            pairs = [(node, parent) for parent in sorted(self.parents[node])]
        pairs = [pair for pair in pairs if not self.fixed[pair]]
        for child, parent in pairs:
            self.move(child, parent)
            if afresh:
                self.set_parents(parent, self.rules.required_parents(parent))
        for child, parent in pairs:
            if self.gains[parent, child] > 0 and self.is_legal(parent, child):
                self.move(parent, child)
        return pairs


def tabu_search(
    scorer: Scorer, rules: Rules, start: Parents, rng: np.random.Generator, sweeps: int = 2
) -> Parents:
    """The best graph found. Each sweep turns every node's arrows round, and climbs again."""
    walk = _Walk(scorer, rules, start)
    walk.wander()
    best, record, shakes = list(walk.parents), walk.score, 2 * len(start)
    for sweep in range(sweeps):
        for done, shake in enumerate(rng.permutation(shakes).tolist()):
            checkpoint((sweep + done / shakes) / sweeps, "searching for arrows")
            walk.drift(rng.integers(len(start), size=_DRIFTS).tolist())
            turned = walk.turn(shake // 2, inward=bool(shake % 2), afresh=not sweep % 2)
            walk.climb(turned, record)
            if walk.score > record - _TINY:
                best, record = list(walk.parents), walk.score
            walk.go_to(best)
    return best
