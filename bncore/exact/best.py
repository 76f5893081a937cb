"""The likeliest joint states of some nodes, with all other variables summed out."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from bncore.errors import OverBudget
from bncore.evidence import log_indicator
from bncore.exact.algebra import MAX
from bncore.exact.holding import with_weights
from bncore.exact.model import Given
from bncore.exact.passes import Pass
from bncore.exact.solver import Compiled, Solver
from bncore.progress import checkpoint

# The log of the chance together with the evidence, and a state number for each node asked for.
Found = tuple[float, list[int]]

# In rough nanoseconds: a plan slower than the first makes a search worth trying, for the second.
_SLOW_PLAN, _MOST_SEARCH_TIME = 2e8, 1e10


class Best(NamedTuple):
    """One joint state, and its chance given the evidence."""

    states: dict[str, str]
    log10_probability: float

    @property
    def probability(self) -> float:
        return float(10**self.log10_probability)


def find_best(
    solver: Solver, given: Given, asked: Sequence[int], k: int, is_full: bool
) -> list[Found]:
    """`is_full` says that the findings fix every node that is not asked for."""
    if is_full and not (compiled := solver.compile(given, None)).model.has_helpers:
        return _Ranking(_entered(solver.run(compiled, MAX), given), asked, k).run()
    model = solver.part(given, asked)
    last = frozenset(own for at in asked if model.sizes[own := model.variable[at]] > 1)
    ordered = solver.plan_for(model, model.structure._replace(last=last))
    if not ordered.cost.fits or ordered.plan.time > _SLOW_PLAN:
        found = _search(solver, solver.plan_for(model), given, asked, k, _search_allowance(ordered))
        if found is not None:
            return found
        if not ordered.cost.fits:
            raise OverBudget(ordered.cost.memory, solver.budget)
    solver.make_room(ordered.plan.memory)
    mixed = Pass(model, ordered.plan, MAX, maximised=ordered.plan.tree.late)
    return _Ranking(_entered(mixed, given), asked, k).run()


def _search_allowance(ordered: Compiled) -> float:
    return min(_MOST_SEARCH_TIME, ordered.plan.time if ordered.cost.fits else math.inf)


def _entered(run: Pass, given: Given) -> Pass:
    run.enter(given)
    return run


class _Choices(NamedTuple):
    """The best terms of one entry of a join: their shortfalls, and their operands' entries."""

    losses: list[float]
    entries: list[tuple[int, int]]


class _Ranking:
    """Reads the k best off a max pass.

    Going down from the root, a solution takes the best term at each join but for a few detours.
    Each one found offers as candidates its last detour's next choice, and a new detour at any
    later join, which reaches every solution exactly once (Lawler 1972).
    """

    def __init__(self, run: Pass, asked: Sequence[int], k: int) -> None:
        self.values, self.plan, self.k = run.values, run.plan, k
        self.best_log = run.log_total
        model = run.model
        self.leaves = [model.variable[position] for position in asked]
        self.lives = [model.live[leaf] for leaf in self.leaves]
        above = self.plan.above(leaf for leaf in self.leaves if model.sizes[leaf] > 1)
        self.joins = [at for at in reversed(self.plan.joins) if at in above]
        self._known: dict[tuple[int, int], _Choices] = {}

    def run(self) -> list[Found]:
        found: list[Found] = []
        tickets = count()
        queue: list[tuple[float, int, dict[int, int]]] = [(0.0, next(tickets), {})]
        while queue and len(found) < self.k:
            checkpoint()
            loss, _, detours = heapq.heappop(queue)
            states, offers = self._follow(detours)
            found.append((self.best_log - loss, states))
            for extra, place, rank in heapq.nsmallest(self.k - len(found), offers):
                heapq.heappush(queue, (loss + extra, next(tickets), {**detours, place: rank}))
        return found

    def _follow(self, detours: dict[int, int]) -> tuple[list[int], list[tuple[float, int, int]]]:
        entries, offers = {self.plan.root: 0}, []
        latest = max(detours, default=0)
        for place, at in enumerate(self.joins):
            key, rank = (at, entries[at]), detours.get(place, 0)
            losses, options = self._known.get(key) or self._choices(*key)
            left, right, _ = self.plan.joins[at]
            entries[left], entries[right] = options[rank]
            if place >= latest and rank + 1 < len(losses):
                offers.append((losses[rank + 1] - losses[rank], place, rank + 1))
        pairs = zip((entries.get(leaf, 0) for leaf in self.leaves), self.lives, strict=True)
        return [entry if live is None else int(live[entry]) for entry, live in pairs], offers

    def _choices(self, at: int, entry: int) -> _Choices:
        checkpoint()
        left, right, layout = self.plan.joins[at]
        first, second = layout.operand_starts(entry)
        choices = _Choices([0.0], [(first, second)])
        if layout.summed > 1:
            step, other = layout.left[2], layout.right[1]
            terms = self.values[self.plan.starts[left] + first :: step][: layout.summed]
            terms = terms + self.values[self.plan.starts[right] + second :: other][: layout.summed]
            order = (-terms).argsort(kind="stable")[: self.k]
            logs = terms[order].tolist()
            choices = _Choices(
                [logs[0] - log for log in logs if log > -math.inf],
                [(first + term * step, second + term * other) for term in order.tolist()],
            )
        self._known[at, entry] = choices
        return choices


def _search(
    solver: Solver, compiled: Compiled, given: Given, asked: Sequence[int], k: int, allowance: float
) -> list[Found] | None:
    """Branch and bound, where summing first costs too much. None if the allowance runs out.

    Maximising a variable before others are summed can only overstate the best, so an ordinary
    plan gives an upper bound, which is exact once all are fixed (Park and Darwiche 2003).
    """
    model, plan = compiled.model, compiled.plan
    variables = {model.variable[position] for position in asked}
    gone = {at: plan.tree.summed(at) for at in reversed(plan.joins)}
    order = [model.nodes[own] for summed in gone.values() for own in sorted(summed & variables)]
    solver.make_room(plan.memory)
    run = Pass(model, plan, MAX, maximised={at for at in gone if gone[at] <= variables})
    pass_time = plan.time + 1500 * len(order) + 20_000 * math.sqrt(len(plan.joins))
    best: list[tuple[float, tuple[int, ...]]] = []
    pending: list[tuple[float, tuple[int, ...]]] = [(_entered(run, given).log_total, ())]
    while pending and allowance > 0:
        bound, states = pending.pop()
        if bound == -math.inf or (len(best) == k and bound <= best[0][0] + 1e-12):
            continue
        if len(states) == len(order):
            (heapq.heappush if len(best) < k else heapq.heappushpop)(best, (bound, states))
            continue
        branches = []
        for state in model.states(model.variable[order[len(states)]]).tolist():
            chosen = zip(order, (*states, state), strict=False)
            fixed = {at: log_indicator(model.network.sizes[at], own, True) for at, own in chosen}
            branches.append((_entered(run, with_weights(given, fixed)).log_total, (*states, state)))
            allowance -= pass_time
        pending += sorted(branches)
    if pending:
        return None
    certain = {at: int(model.states(model.variable[at])[0]) for at in asked}
    return [
        (log, list((certain | dict(zip(order, states, strict=True))).values()))
        for log, states in sorted(best, reverse=True)
    ]
