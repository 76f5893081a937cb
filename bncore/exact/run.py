"""The executor: forward for a plan's value, and in reverse for its slope in each leaf."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from bncore.errors import LimitExceeded
from bncore.exact.algebra import LOG, MAX, PLAIN, Algebra, Step
from bncore.exact.bundles import MOST_TERMS, Bundle
from bncore.exact.layout import Axes
from bncore.exact.plan import Plan
from bncore.node import Array
from bncore.progress import checkpoint
from bncore.text import format_size

# No product of two numbers above this can underflow.
_SMALLEST_SAFE = 1e-150
_SCAN_BLOCK = 2**16


class Route(NamedTuple):
    steps: list[Step]
    bundles: list[Bundle]


class Run:
    """Memory for a plan, and each join as steps on fixed views of it.

    A pass that is cancelled leaves its joins marked as stale, so the next one is still right.
    Under `MAX`, the joins outside `maximised` (if it is given) add up instead.
    """

    def __init__(
        self, plan: Plan, algebra: Algebra, bundled: bool = True, maximised: set[int] | None = None
    ) -> None:
        self.plan = plan
        self.algebra = algebra
        try:
            self.values = np.zeros(plan.value_count)
            self.slopes = np.zeros(plan.slope_count if algebra is not MAX else 0)
            self._scratch = np.empty(plan.scratch_count)
        except MemoryError:
            raise LimitExceeded(
                f"exact inference needs about {format_size(plan.memory)}, which this machine "
                "cannot give; lower the memory budget"
            ) from None
        self.result = self.values[plan.starts[plan.root] :][: plan.entries[plan.root]]
        self._seed = self.slopes[plan.slope_starts[plan.root] :][: plan.entries[plan.root]]
        self._maximised = maximised
        self._bundled = bundled = bundled and maximised is None
        self._ranks = {at: rank for rank, at in enumerate(plan.large if bundled else plan.joins)}
        self._forward_steps: dict[int, list[Step]] = {}
        self._reverse_steps: dict[int, list[Step]] = {}
        self._stale: set[int] = set()
        self.stale_all()

    def leaf(self, memory: Array, leaf: int) -> Array:
        """A view of the leaf's values or slopes, with axes as in its scope, and then any cases."""
        shape, strides = self.plan.leaf_layouts[leaf]
        return np.ndarray(shape, np.float64, memory, 8 * self.plan.starts[leaf], strides)

    def stale_all(self) -> None:
        self._stale.update(self._ranks)
        self._bundles_stale = True

    def stale_above(self, leaf: int) -> None:
        """Note that this leaf's values have changed."""
        parent, stale, ranks = self.plan.parent, self._stale, self._ranks
        at = parent.get(leaf)
        if at not in ranks:
            self._bundles_stale = True
            if not ranks:
                return
        while at is not None and at not in stale:
            if at in ranks:
                stale.add(at)
            at = parent.get(at)

    @np.errstate(all="ignore")
    def forward(self) -> None:
        if self._bundles_stale and self._bundled:
            self._run_bundles(self.plan.bundles.forward, self.values)
        self._bundles_stale = False
        for at in sorted(self._stale, key=self._ranks.__getitem__) if self._stale else ():
            checkpoint()
            for step in self._forward_steps.get(at) or self._prepare_forward(at):
                step()
            self._stale.remove(at)

    def may_have_underflowed(self) -> bool:
        assert self.algebra is PLAIN
        for start in range(0, len(self.values), _SCAN_BLOCK):
            block = self.values[start : start + _SCAN_BLOCK]
            if np.count_nonzero(block < _SMALLEST_SAFE) > np.count_nonzero(block == 0):
                return True
        return False

    def route(self, leaves: Iterable[int]) -> Route:
        """The way down to these leaves' slopes."""
        plan, ranks = self.plan, self._ranks
        needed: dict[int, list[int]] = {}
        bundled = []
        for tensor in leaves:
            if tensor != plan.root and plan.parent[tensor] not in ranks:
                bundled.append(tensor)
            while (at := plan.parent.get(tensor)) is not None:
                operands = needed.setdefault(at, [])
                operands.append(tensor)
                if len(operands) > 1:
                    break
                tensor = at
        steps = []
        for at in sorted(needed.keys() & ranks.keys(), key=ranks.__getitem__, reverse=True):
            checkpoint()
            *unshuffle, to_left, to_right = self._reverse_steps.get(at) or self._prepare_reverse(at)
            steps += unshuffle
            steps += [to_left if own == plan.joins[at].left else to_right for own in needed[at]]
        if not bundled:
            return Route(steps, [])
        tables = plan.bundles.to_tables if max(bundled) >= plan.structure.weighed else []
        return Route(steps, plan.bundles.reverse + tables)

    @np.errstate(all="ignore")
    def reverse(self, route: Route, seed: float | Array) -> None:
        """Work out slopes along a route, starting from `seed` as the slope of the result."""
        self._seed[...] = seed
        for step in route.steps:
            checkpoint()
            step()
        self._run_bundles(route.bundles, self.slopes)

    def _run_bundles(self, bundles: list[Bundle], memory: Array) -> None:
        values, times, collect = self.values, self.algebra.times, self.algebra.collect
        is_long = self.plan.small_end > MOST_TERMS
        for first, second, slots, targets in bundles:
            if is_long:
                checkpoint()
            memory[targets] = collect(slots, times(memory[first], values[second]), len(targets))

    def _operands(self, at: int, memory: Array, starts: list[int]) -> tuple[Array, Array, Array]:
        left, right, layout = self.plan.joins[at]
        stack, rows, summed, columns = layout[:4]
        holder, start = (self._scratch, 0) if layout.shuffle else (memory, starts[at])
        return (
            _view(memory, starts[left], (stack, rows, summed), layout.left),
            _view(memory, starts[right], (stack, summed, columns), layout.right),
            _view(holder, start, (stack, rows, columns), layout.product),
        )

    def _shuffle(self, at: int, memory: Array, start: int, back: bool) -> list[Step]:
        """The step, if one is needed, between the product's order and the stored order."""
        runs = self.plan.joins[at].layout.shuffle
        if not runs:
            return []
        shape, strides = zip(*runs, strict=True)
        produced = _view(self._scratch, 0, shape, strides)
        stored = memory[start : start + produced.size].reshape(shape)
        if strides[-1] == 1:
            # Numpy copies one long item much faster than a short row of numbers.
            item = np.dtype((np.void, 8 * shape[-1]))
            produced, stored = produced.view(item), stored.view(item)
        return [partial(np.copyto, *((produced, stored) if back else (stored, produced)))]

    def _prepare_forward(self, at: int) -> list[Step]:
        plan = self.plan
        algebra = self.algebra if self._maximised is None or at in self._maximised else LOG
        operands = self._operands(at, self.values, plan.starts)
        product = algebra.contract(*operands, plan.joins[at].layout.stack_fastest)
        steps = [product, *self._shuffle(at, self.values, plan.starts[at], back=False)]
        self._forward_steps[at] = steps
        return steps

    def _prepare_reverse(self, at: int) -> list[Step]:
        plan, contract = self.plan, self.algebra.contract
        left, right, _ = self._operands(at, self.values, plan.starts)
        left_slopes, right_slopes, above = self._operands(at, self.slopes, plan.slope_starts)
        stack_fastest = plan.joins[at].layout.stack_fastest
        steps = [
            *self._shuffle(at, self.slopes, plan.slope_starts[at], back=True),
            contract(above, right.mT, left_slopes, stack_fastest),
            contract(left.mT, above, right_slopes, stack_fastest),
        ]
        self._reverse_steps[at] = steps
        return steps


def _view(memory: Array, start: int, shape: Axes, strides: Axes) -> Array:
    return np.ndarray(shape, np.float64, memory, 8 * start, [8 * stride for stride in strides])
