"""Chooses the plan for a question, and keeps all runs together within the memory budget."""

from __future__ import annotations

import copy
import threading
from collections.abc import Collection
from dataclasses import dataclass

from bncore import graph
from bncore.errors import OverBudget
from bncore.exact.algebra import LOG, PLAIN, Algebra
from bncore.exact.model import Given, Model
from bncore.exact.passes import Pass
from bncore.exact.plan import Cost, Plan
from bncore.exact.search import find_tree
from bncore.exact.tree import Structure
from bncore.network import Network

# How many passes' time to spend on a plan that will serve many findings, or only these.
_PASSES_FOR_WHOLE, _PASSES_FOR_PART = 12, 2
_PLANS_KEPT = 8
_RUNS_KEPT = 5
# The first few questions about a small part of a large network do not wait for the whole plan.
_SHORTCUTS, _LARGE_NETWORK = 3, 150
# Nor does any such question wait for a pass with this many products.
_SLOW_WORK = 5e8


@dataclass(frozen=True, eq=False)
class Compiled:
    """A model with its plan. A hopeless one has only the cost."""

    model: Model
    planned: Plan | None
    cost: Cost
    is_whole: bool = False

    @property
    def plan(self) -> Plan:
        if self.planned is None or not self.cost.fits:
            raise OverBudget(self.cost.memory, self.cost.budget)
        return self.planned


class _Plans:
    """The latest plans by structure, shared by an engine's forks and edits."""

    def __init__(self, budget: int, passes: int) -> None:
        self._budget, self._passes = budget, passes
        self._known: dict[Structure, tuple[Plan | None, Cost]] = {}
        self._lock = threading.Lock()

    def find(self, structure: Structure) -> tuple[Plan | None, Cost]:
        found = self._known.get(structure) or self._make(structure)
        with self._lock:
            self._known.pop(structure, None)
            self._known[structure] = found
            if len(self._known) > _PLANS_KEPT:
                del self._known[next(iter(self._known))]
        return found

    def _make(self, structure: Structure) -> tuple[Plan | None, Cost]:
        tree = find_tree(structure, self._budget, self._passes)
        if isinstance(tree, float):
            return None, Cost(tree, tree / 2, tree, 8 * tree, self._budget)
        plan = Plan(tree)
        return plan, plan.cost(self._budget)


class Solver:
    def __init__(self, network: Network, budget: int) -> None:
        self.network = network
        self.budget = budget
        self._whole_plans = _Plans(budget, _PASSES_FOR_WHOLE)
        self._part_plans = _Plans(budget, _PASSES_FOR_PART)
        self._wholes: dict[bool, Compiled] = {}
        self._earlier: Model | None = None
        self._passes: dict[tuple[Compiled, Algebra], Pass] = {}
        self._shortcuts = _SHORTCUTS

    def fork(self, network: Network) -> Solver:
        """A solver with no runs yet, which shares the plans."""
        other = copy.copy(self)
        other.network, other._passes = network, {}
        if network is not self.network:
            earlier = self._wholes[False].model if False in self._wholes else self._earlier
            same_shape = (
                network.sizes == self.network.sizes and network.parents == self.network.parents
            )
            other._wholes, other._earlier = {}, earlier if same_shape else None
        return other

    def whole(self, complete: bool = False) -> Compiled:
        if complete not in self._wholes:
            # States that were live before an edit stay so, or each new zero would cost a new plan.
            at_least = self._earlier.live if self._earlier else None
            model = Model(self.network, complete=complete, at_least=at_least)
            found = self._whole_plans.find(model.structure)
            self._wholes[complete] = Compiled(model, *found, is_whole=True)
        return self._wholes[complete]

    def whole_under(self, given: Given, complete: bool) -> Compiled:
        """A `do` can force a state that the usual model has dropped."""
        whole = self.whole(complete)
        if given.forced and not whole.model.can_force(given.forced):
            return self.whole(complete=True)
        return whole

    def needed(self, given: Given, wanted: Collection[int] | None) -> Collection[int]:
        """The wanted nodes, those with findings, and their ancestors. The rest sum to 1."""
        if wanted is None:
            return range(len(self.network))
        parents = list(self.network.parents)
        for position in given.forced:
            parents[position] = ()
        return graph.reachable(parents, [*wanted, *given.weights])

    def part(self, given: Given, wanted: Collection[int] | None, complete: bool = False) -> Model:
        return Model(self.network, complete=complete, nodes=self.needed(given, wanted), given=given)

    def plan_for(self, model: Model, structure: Structure | None = None) -> Compiled:
        return Compiled(model, *self._part_plans.find(structure or model.structure))

    def compile(
        self, given: Given, wanted: Collection[int] | None, complete: bool = False
    ) -> Compiled:
        """The whole network's plan, unless it does not fit or this question needs far less."""
        is_early = self._shortcuts and not (self._wholes or self._earlier or complete)
        if is_early and len(self.network) >= _LARGE_NETWORK and self.is_small_part(given, wanted):
            self._shortcuts -= 1
            return self.plan_for(self.part(given, wanted))
        whole = self.whole_under(given, complete)
        if not whole.cost.fits:
            is_narrower = given.weights or given.forced or wanted is not None
            return self.plan_for(self.part(given, wanted, complete)) if is_narrower else whole
        if whole.cost.work > _SLOW_WORK and self.is_small_part(given, wanted):
            part = self.plan_for(self.part(given, wanted, complete))
            if part.cost.fits and part.cost.work < whole.cost.work:
                return part
        return whole

    def is_small_part(self, given: Given, wanted: Collection[int] | None) -> bool:
        return len(self.needed(given, wanted)) <= len(self.network) / 2

    def make_room(self, memory: int, besides: Model | None = None) -> None:
        """Drop the runs that served other findings, then the oldest until this much is free."""
        passes = self._passes
        for key in [key for key in passes if not key[0].is_whole and key[0].model is not besides]:
            del passes[key]
        while passes and (
            len(passes) >= _RUNS_KEPT
            or memory + sum(compiled.cost.memory for compiled, _ in passes) > self.budget
        ):
            del passes[next(iter(passes))]

    def run(self, compiled: Compiled, algebra: Algebra) -> Pass:
        """The pass for this plan. Do not hold on to it while asking for another."""
        found = self._passes.pop((compiled, algebra), None)
        if found is None:
            self.make_room(compiled.plan.memory, compiled.model)
            found = Pass(compiled.model, compiled.plan, algebra)
        self._passes[compiled, algebra] = found
        return found

    def solve(self, compiled: Compiled, given: Given, in_logs: bool = False) -> Pass:
        """A forward pass that can be trusted: in plain numbers if possible, or else in logs."""
        solved = self.run(compiled, LOG if in_logs else PLAIN)
        solved.enter(given)
        if solved.trusted:
            return solved
        del solved
        return self.solve(compiled, given, in_logs=True)

    def log_evidence(self, given: Given) -> float:
        return log_chance(self.solve(self.compile(given, ()), given)) if given.weights else 0.0


def log_chance(solved: Pass) -> float:
    """The natural log of the evidence's chance, without the rounding error around certainty."""
    total = solved.log_total
    return 0.0 if total > 0 or (total > -1e-4 and solved.rules_nothing_out()) else total
