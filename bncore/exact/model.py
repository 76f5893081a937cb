"""A network, or the part of it that a question needs, as factors over the states that matter."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bncore.evidence import Evidence
from bncore.exact import noisy
from bncore.exact.tree import Structure
from bncore.network import Network
from bncore.node import Array, Indices, Node
from bncore.progress import checkpoint

# The state numbers that are kept, or None for all of them.
Live = Indices | None

# A noisy node whose full table is no larger than this does better as a plain one.
_EXPANDED_ENTRIES = 256


class Given(NamedTuple):
    """Findings by node position: log weights of at most 0, and the states that `do` forces."""

    weights: Mapping[int, Array]
    forced: Mapping[int, int]

    @classmethod
    def of(cls, evidence: Evidence) -> Given:
        return cls(evidence.log_weights, evidence.interventions)


class Factor(NamedTuple):
    """A node's table, or one `link` in the chain of a noisy node."""

    node: int
    variables: tuple[int, ...]
    link: int | None = None


class Model:
    """Variables are the included `nodes`, in order, and then the helpers of noisy nodes.

    Leaf i of the structure holds the weights of `nodes[i]`, and the factors' leaves follow.
    A model that is `complete` drops no state for being impossible, and keeps each noisy node's
    parameters apart, as slopes need. One that is made for some findings serves only those: it
    leaves out the states that they rule out, and the arrows that they cut.
    """

    def __init__(
        self,
        network: Network,
        *,
        complete: bool = False,
        nodes: Collection[int] | None = None,
        given: Given | None = None,
        at_least: Sequence[Live] | None = None,
    ) -> None:
        self.network = network
        self.nodes = range(len(network)) if nodes is None else sorted(nodes)
        self.variable = {position: variable for variable, position in enumerate(self.nodes)}
        self.complete = complete
        self.given = given or Given({}, {})
        self.live: list[Live] = [None] * len(self.nodes)
        self._full_sizes = [network.sizes[position] for position in self.nodes]
        for position in network.order if given or not complete else ():
            if position in self.variable:
                checkpoint()
                self.live[self.variable[position]] = self._find_live(position, at_least)
        self.factors: list[Factor] = []
        self.leaves: dict[int, range] = {}
        for position in self.nodes:
            first = len(self.nodes) + len(self.factors)
            self.factors += self._factors_of(position)
            self.leaves[position] = range(first, len(self.nodes) + len(self.factors))
        pairs = zip(self.live, self._full_sizes, strict=True)
        self.sizes = tuple(size if live is None else len(live) for live, size in pairs)

    def _find_live(self, position: int, at_least: Sequence[Live] | None) -> Live:
        node = self.network.nodes[position]
        live = None
        if position in self.given.forced:
            live = np.arange(len(node.states)) == self.given.forced[position]
        elif not self.complete and (at_least is None or at_least[position] is not None):
            parents = [self.live[self.variable[at]] for at in self.network.parents[position]]
            live = _possible_states(node, parents)
            if live is not None and at_least is not None:
                live[at_least[position]] = True
        if position in self.given.weights:
            allowed = self.given.weights[position] > -np.inf
            live = allowed if live is None else live & allowed
        if live is None or live.all():
            return None
        # With nothing left, any state serves: its chance will come out as zero.
        return np.flatnonzero(live) if live.any() else np.zeros(1, dtype=np.intp)

    def _factors_of(self, position: int) -> list[Factor]:
        node, own = self.network.nodes[position], self.variable[position]
        if position in self.given.forced:
            return [Factor(position, (own,))]
        parents = [self.variable[parent] for parent in self.network.parents[position]]
        if node.noisy is None:
            return [Factor(position, (*parents, own))]
        live = self.live[own]
        worst = 0 if live is None else int(live[0])
        is_off = worst == len(node.states) - 1
        if not (self.complete or is_off) and math.prod(node.shape) <= _EXPANDED_ENTRIES:
            return [Factor(position, (*parents, own))]
        # Helper i is the most severe effect so far, which cannot be worse than the node's own.
        helpers = [*range(len(self.live), len(self.live) + len(parents)), own]
        self.live += [np.arange(worst, len(node.states)) if worst else None] * len(parents)
        self._full_sizes += [len(node.states)] * len(parents)
        # Nodes with the same causes take them in the same order, which keeps the plan narrow.
        causes = sorted(range(len(parents)), key=parents.__getitem__)
        return [Factor(position, (helpers[0],), noisy.LEAK)] + [
            Factor(position, (parents[cause], helpers[step], helpers[step + 1]), cause)
            for step, cause in enumerate(causes)
        ]

    @cached_property
    def structure(self) -> Structure:
        scopes: list[tuple[int, ...]] = [(own,) for own in range(len(self.nodes))]
        scopes += [factor.variables for factor in self.factors] or [()]
        if 1 in self.sizes:
            scopes = [tuple(at for at in scope if self.sizes[at] > 1) for scope in scopes]
        return Structure(self.sizes, tuple(scopes), len(self.nodes))

    @property
    def has_helpers(self) -> bool:
        return len(self.sizes) > len(self.nodes)

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Where each node's live states start when all lie end to end, and then their total."""
        return (0, *accumulate(self.sizes[: len(self.nodes)]))

    @cached_property
    def places(self) -> Indices | None:
        """Where those states lie among all of the network's, or None if none is missing."""
        if self.offsets[-1] == self.network.offsets[-1]:
            return None
        places: list[int] = []
        for position, live in zip(self.nodes, self.live, strict=False):
            start, end = self.network.offsets[position : position + 2]
            places += range(start, end) if live is None else (start + live).tolist()
        return np.array(places, dtype=np.intp)

    def states(self, variable: int) -> Indices:
        live = self.live[variable]
        return np.arange(self.sizes[variable]) if live is None else live

    def can_force(self, forced: Mapping[int, int]) -> bool:
        return all(state in self.states(self.variable[at]) for at, state in forced.items())

    def table(self, factor: Factor, forced: int | None) -> Array:
        """The factor's numbers, which broadcast to its leaf, under a `do` of that state or none."""
        node, own = self.network.nodes[factor.node], self.variable[factor.node]
        if forced is not None and factor.variables[-1] == own:
            return np.where(self.states(own) == forced, 1.0, 0.0).squeeze()
        table = node.table if factor.link is None else noisy.link_table(node, factor.link)
        return table[self.live_part(factor.variables)].squeeze()

    def live_part(self, variables: Sequence[int]) -> tuple[Indices | slice, ...]:
        """An index that picks the live states out of a full table over these variables."""
        lives = [self.live[variable] for variable in variables]
        if sum(live is not None for live in lives) > 1:
            return np.ix_(*map(self.states, variables))
        return tuple(slice(None) if live is None else live for live in lives)

    def restore(self, variables: Sequence[int], array: Array) -> Array:
        """A full table over these variables, with zeros for the states that are not live."""
        shape = [self._full_sizes[variable] for variable in variables]
        if array.size == math.prod(shape):
            return array.reshape(shape)
        full = np.zeros(shape)
        full[self.live_part(variables)] = array.reshape([self.sizes[at] for at in variables])
        return full


def _possible_states(node: Node, parents: Sequence[Live]) -> np.typing.NDArray[np.bool_] | None:
    """Which states can occur, given those of the parents that can. None stands for all."""
    if node.noisy is not None:
        return noisy.possible_states(node.noisy, parents)
    if node.table.all():
        return None
    possible = node.table > 0
    for axis, live in enumerate(parents):
        if live is not None:
            possible = possible.take(live, axis)
    return np.asarray(possible.reshape(-1, len(node.states)).any(axis=0))
