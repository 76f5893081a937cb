"""The search for a cheap tree. Effort is counted, never timed, so that plans repeat."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from random import Random

from bncore.exact.annealing import anneal
from bncore.exact.ordering import Elimination, FillElimination, sweep_ranks
from bncore.exact.tree import Structure, Tree

# Past this many entries by the crudest orders, no better one can help.
_HOPELESS = 2.0**64
# A better order, or annealing, saves this factor at most. Further over budget, neither is tried.
_WITHIN_REACH, _WITHIN_REACH_OF_ANNEALING = 300, 10
# Rough nanoseconds, in which effort and gains are weighed against each other.
_ORDER_STEP_TIME, _MOVE_TIME = 1000, 800
_SMALL_VARIABLE_TIME, _LEVEL_WORTH, _UNAVOIDABLE_TIME = 12_000, 40_000, 20_000
# A pass slower than this earns the search no more time.
_LONGEST_PASS = 1.5e8

Score = Callable[[int], float]


def find_tree(structure: Structure, budget: int, passes: float) -> Tree | float:
    """A tree, or only the rough number of its entries if that is far past the budget.

    The search takes about as long as that many `passes` over the best tree so far.
    """
    search = _Search(structure, passes)
    reach = min(budget / 8 * _WITHIN_REACH, _HOPELESS / 256)
    best = search.best_order(reach)
    if best.entries > reach:
        return best.entries
    time, _, tree = min((own.time(), rank, own) for rank, own in enumerate(search.trees(best)))
    moves = int(
        search.allowance(time - _UNAVOIDABLE_TIME * math.sqrt(len(tree.pairs))) / _MOVE_TIME
    )
    if moves > 200 and sum(tree.entries) < budget / 8 * _WITHIN_REACH_OF_ANNEALING:
        before = dict(tree.pairs), tree.scopes[:], tree.entries[:]
        anneal(tree, moves, search.random)
        if tree.time() > time:
            tree.pairs, tree.scopes, tree.entries = before
    tree.attach_weights()
    return tree


class _Search:
    def __init__(self, structure: Structure, passes: float) -> None:
        self.structure = structure
        self.passes = passes
        self.random = Random(0)
        self.scopes = (*structure.scopes[structure.weighed :], structure.kept)
        free = {variable for scope in self.scopes for variable in scope} - set(structure.kept)
        self.stages = [sorted(free - structure.last), sorted(free & structure.last)]

    def allowance(self, pass_time: float) -> float:
        """Nanoseconds to spend on one of the two halves of the search."""
        return self.passes * min(pass_time, _LONGEST_PASS) / 2

    def tree(self, graph: Elimination) -> Tree:
        early = len(self.stages[0])
        return Tree(self.structure, graph.order[:early], graph.order[early:])

    def finish(self, graph: Elimination, score: Score, limit: float) -> bool:
        gone = set(graph.order)
        stages = ([at for at in stage if at not in gone] for stage in self.stages)
        return all(graph.run(stage, score, limit) for stage in stages)

    def best_order(self, reach: float) -> Elimination:
        best = Elimination(self.scopes, self.structure.sizes)
        finished = self.finish(best, best.bits.__getitem__, _HOPELESS)
        if self.allowance(best.entries) < best.effort * _ORDER_STEP_TIME / 2:
            return best
        sweep = Elimination(self.scopes, self.structure.sizes)
        ranks = sweep_ranks(sweep.neighbours)
        if self.finish(sweep, ranks.__getitem__, min(best.entries, _HOPELESS)):
            best = sweep
        elif not finished:
            return best
        spent = 0
        for attempt, (graph, score) in enumerate(self._by_fill()):
            if self.finish(graph, score, best.entries):
                best = graph
            spent += (graph.effort + 1) * _ORDER_STEP_TIME
            if attempt and (best.entries > reach or spent > self.allowance(best.entries)):
                break
        return best

    def _by_fill(self) -> Iterator[tuple[Elimination, Score]]:
        """Weighted and plain min-fill by turns, first as they are and then with noise."""
        sizes = self.structure.sizes
        weightings = [sizes, (1,) * len(sizes)][: 1 + (len(set(sizes) - {1}) > 1)]
        starts = []
        for weights in weightings:
            starts.append(self._without_easy_variables(weights))
            yield _scored(starts[-1].branch(), [1.0] * len(sizes))
        while True:
            for start in starts:
                spread = self.random.choice((0.3, 1.0, 2.0))
                yield _scored(start.branch(), [1 + spread * self.random.random() for _ in sizes])

    def _without_easy_variables(self, weights: tuple[int, ...]) -> FillElimination:
        """A variable that adds no edge can always go first, so all attempts share that start."""
        graph = FillElimination(self.scopes, self.structure.sizes, weights)
        graph.run(self.stages[0], lambda at: math.inf if graph.fill[at] else graph.bits[at])
        return graph

    def trees(self, graph: Elimination) -> Iterator[Tree]:
        """This order's tree and, where it is bound by its levels, one that has fewer."""
        tree = self.tree(graph)
        yield tree
        time = tree.time()
        if (
            time > _SMALL_VARIABLE_TIME * len(graph.order)
            or max(graph.depth, default=0) * _LEVEL_WORTH < time
        ):
            return
        shallow = Elimination(self.scopes, self.structure.sizes)
        if self.finish(
            shallow, lambda at: shallow.bits[at] + shallow.depth[at], graph.entries + time
        ):
            yield self.tree(shallow)


def _scored(graph: FillElimination, noise: list[float]) -> tuple[Elimination, Score]:
    fill, bits = graph.fill, graph.bits
    return graph, lambda at: (fill[at] + bits[at] / 64) * noise[at]
