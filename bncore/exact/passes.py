"""A run that knows its model: findings go in, and chances come out."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache

import numpy as np

from bncore.exact.algebra import PLAIN, Algebra
from bncore.exact.model import Given, Model
from bncore.exact.plan import Plan
from bncore.exact.run import Route, Run
from bncore.node import Array, Indices
from bncore.progress import checkpoint

# No value exceeds 1, so underflow costs a total less than 1e-323 each time. From this total up,
# that is too little to show in any posterior.
_SAFE_TOTAL = 1e-15
_SMALLEST_LOG = -744.0


@lru_cache(maxsize=256)
def _plain_weights(log_bytes: bytes) -> Array:
    """A weight too small for a float becomes the smallest one, and so is not taken for 0."""
    logs = np.frombuffer(log_bytes)
    return np.exp(np.maximum(logs, _SMALLEST_LOG)) * (logs > -np.inf)


class Pass(Run):
    """`enter` redoes only the joins above findings that differ from the last ones."""

    def __init__(
        self,
        model: Model,
        plan: Plan,
        algebra: Algebra,
        bundled: bool = True,
        maximised: set[int] | None = None,
    ) -> None:
        super().__init__(plan, algebra, bundled, maximised)
        self.model = model
        self.values[: plan.small_start] = algebra.one
        self._weights: dict[int, Array] = {}
        self.forced = model.given.forced
        self._swept = False
        for position in model.nodes:
            checkpoint()
            self._load_tables(position, self.forced.get(position))

    def _load_tables(self, position: int, forced: int | None) -> None:
        model = self.model
        for leaf in model.leaves[position]:
            target = self.leaf(self.values, leaf)
            target[...] = model.table(model.factors[leaf - len(model.nodes)], forced)
            if self.algebra is not PLAIN:
                with np.errstate(divide="ignore"):
                    np.log(target, target)

    def force(self, forced: Mapping[int, int]) -> None:
        for position, _ in forced.items() ^ self.forced.items():
            if position in self.model.leaves:
                self._load_tables(position, forced.get(position))
                self.stale_above(self.model.leaves[position][-1])
        self.forced = dict(forced)

    def in_algebra(self, logs: Array) -> Array:
        return _plain_weights(logs.tobytes()) if self.algebra is PLAIN else logs

    def enter(self, given: Given) -> None:
        old, new = self._weights, given.weights
        if given.forced != self.forced:
            self._swept = False
            self.force(given.forced)
        for position in old.keys() - new.keys():
            self._weigh(position, None)
            del old[position]
        for position, logs in new.items():
            if old.get(position) is not logs:
                self._weigh(position, logs)
                old[position] = logs
        self.forward()

    def _weigh(self, position: int, logs: Array | None) -> None:
        own = self.model.variable[position]
        live, offsets = self.model.live[own], self.model.offsets
        self.values[offsets[own] : offsets[own + 1]] = (
            self.algebra.one
            if logs is None
            else self.in_algebra(logs if live is None else logs[live])
        )
        self._swept = False
        self.stale_above(own)

    @property
    def trusted(self) -> bool:
        """Whether underflow can have changed no answer. On the way back, the seed sees to that."""
        if self.algebra is not PLAIN:
            return True
        least = self.result.min() if self.plan.cases > 1 else self._total()
        return least >= _SAFE_TOTAL or not self.may_have_underflowed()

    def _total(self) -> float:
        if self.plan.structure.kept:
            return float(self.algebra.plus.reduce(self.result))
        return self.result.item()

    @property
    def log_total(self) -> float:
        """The natural log of the sum over all worlds, or under `MAX` of the best one."""
        total = self._total()
        if self.algebra is not PLAIN:
            return total
        return math.log(total) if total else -math.inf

    def rules_nothing_out(self) -> bool:
        return bool((self.values[: self.plan.weights_end] == self.algebra.one).all())

    @cached_property
    def route_to_weights(self) -> Route:
        return self.route(range(len(self.model.nodes)))

    @cached_property
    def route_to_tables(self) -> Route:
        return self.route(range(len(self.model.nodes), self.plan.leaves))

    def differentiate(self, route: Route, weight: float = 1.0) -> None:
        """Slopes of the log of the total, times `weight`."""
        total = self._total()
        self._swept = self._swept and weight == 1
        self.reverse(route, weight / total if self.algebra is PLAIN else math.log(weight) - total)

    def _reach_weights(self, variables: Collection[int] | None) -> None:
        if self._swept:
            return
        if variables is None or not self.plan.large or len(variables) > 20:
            self.differentiate(self.route_to_weights)
            self._swept = True
        else:
            self.differentiate(self.route(variables))

    def chances(self, values: Array, slopes: Array) -> Array:
        """A leaf times its slopes gives the posterior of its variables."""
        return values * slopes if self.algebra is PLAIN else np.exp(values + slopes)

    @cached_property
    def _spans(self) -> tuple[Indices, Indices]:
        offsets = np.array(self.model.offsets)
        return offsets[:-1], np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))

    def posteriors(self) -> Array:
        """All nodes' posteriors, at the network's offsets."""
        self._reach_weights(None)
        return self.weight_posteriors()

    def weight_posteriors(self) -> Array:
        end = self.plan.weights_end
        chances = self.chances(self.values[:end], self.slopes[:end])
        # Each node is divided by its own sum, so that a certain state gets exactly 1.
        starts, owners = self._spans
        chances /= np.add.reduceat(chances, starts)[owners]
        if self.model.places is None:
            return chances
        flat = np.zeros(self.model.network.offsets[-1])
        flat[self.model.places] = chances
        return flat

    def posteriors_of(self, positions: Collection[int], logs: bool = False) -> dict[int, Array]:
        """Just these nodes' posteriors, or their logs, by the reverse joins that they need."""
        model = self.model
        self._reach_weights({model.variable[position] for position in positions})
        found = {}
        for position in positions:
            own = model.variable[position]
            span = slice(model.offsets[own], model.offsets[own + 1])
            if logs and self.algebra is not PLAIN:
                found[position] = np.full(model.network.sizes[position], -np.inf)
                found[position][model.states(own)] = self.values[span] + self.slopes[span]
                continue
            chances = model.restore([own], self.chances(self.values[span], self.slopes[span]))
            chances /= chances.sum()
            with np.errstate(divide="ignore"):
                found[position] = np.log(chances) if logs else chances
        return found

    def log_weight_slopes(self, positions: Collection[int]) -> list[Array]:
        """For a pass in logs: the slopes of the total itself in these nodes' weights."""
        model, found = self.model, []
        self._swept = False
        self.reverse(self.route_to_weights, self.algebra.one)
        for position in positions:
            own, logs = model.variable[position], np.full(model.network.sizes[position], -np.inf)
            logs[model.states(own)] = self.slopes[model.offsets[own] : model.offsets[own + 1]]
            found.append(logs)
        return found

    def family(self, position: int) -> Array:
        """The posterior of a node and its parents, if its table is a single leaf."""
        (leaf,) = self.model.leaves[position]
        self.differentiate(self.route([leaf]))
        chances = self.chances(self.leaf(self.values, leaf), self.leaf(self.slopes, leaf))
        factor = self.model.factors[leaf - len(self.model.nodes)]
        return self.model.restore(factor.variables, np.asarray(chances))
