"""What to observe next: nodes ranked by their mutual information with the targets."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.analysis.target import honest
from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold, Error, LimitExceeded
from bncore.evidence import Finding, Findings, Kind
from bncore.node import Array
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import Engine

MOST_TARGET_STATES = 4096
_ROUNDING = 1e-11  # a relative change this small is rounding, not information


class Candidate(NamedTuple):
    node: str
    bits: float
    cost: float | None

    @property
    def worth(self) -> float:
        """Bits for each unit of cost. A node with no stated cost counts as costing 1."""
        if self.cost == 0:
            return math.inf if self.bits else 0.0
        return self.bits / (self.cost or 1)


class Outcome(NamedTuple):
    """One thing that a check may show, and each target's posterior once it has.

    There are no posteriors where a belief could no longer be held.
    """

    state: str
    chance: float
    posteriors: dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Ranking:
    """`entropy` is the doubt about the targets in bits, and so the most that a node can tell."""

    targets: tuple[str, ...]
    separately: bool
    entropy: float
    candidates: tuple[Candidate, ...]
    engine: Engine
    beliefs: Beliefs
    together: dict[str, Array]  # for each target: P(its state, each state of each node)

    @property
    def has_costs(self) -> bool:
        return any(candidate.cost is not None for candidate in self.candidates)

    @property
    def holds_beliefs(self) -> bool:
        """If so, `outcomes` needs the engine again. Otherwise it only looks numbers up."""
        return any(finding.kind is Kind.BELIEF for finding in self.beliefs.findings)

    def outcomes(self, node: str, most: int | None = None) -> list[Outcome]:
        """What the node may show, or the `most` likeliest of that, in state order.

        Beliefs are held anew after each outcome, as they will be.
        """
        network, span = self.beliefs.network, self.beliefs.span(node)
        found, refit = network.find(node), self.holds_beliefs
        columns = {name: table[:, span].T for name, table in self.together.items()}
        totals = {name: table.sum(axis=1) for name, table in columns.items()}
        outcomes = []
        chances = np.min(list(totals.values()), axis=0)
        likeliest = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)][:most]
        for state in sorted(likeliest.tolist()):
            if refit:
                after = self._refitted(Finding(found.name, found.states[state]))
            else:
                after = {name: columns[name][state] / totals[name][state] for name in columns}
            posteriors = {
                name: dict(zip(network[name].states, honest(own).tolist(), strict=True))
                for name, own in after.items()
            }
            chance = float(self.beliefs.flat[span.start + state])
            outcomes.append(Outcome(found.states[state], chance, posteriors))
        return outcomes

    def _refitted(self, seen: Finding) -> dict[str, Array]:
        kept = [
            finding
            for finding in self.beliefs.findings
            if (finding.node, finding.kind) != (seen.node, Kind.BELIEF)
        ]
        try:
            after = self.engine.posteriors([*kept, seen], self.targets)
        except BeliefsCannotHold:
            return {}
        return {name: after.vector(name) for name in self.targets}


def next_observations(
    engine: Engine,
    targets: Iterable[str] | str,
    findings: Findings = None,
    *,
    skip: Collection[str] = (),
    leaves_only: bool = False,
    by_cost: bool = True,
    separately: bool = False,
) -> Ranking:
    """Rank what can still be observed, by one pass for each joint state of the targets.

    With `separately`, a node's bits are summed over the targets taken one at a time, which
    needs only a pass for each state of each.
    """
    network = engine.network
    typed = [targets] if isinstance(targets, str) else targets
    names = tuple(dict.fromkeys(network.find(name).name for name in typed))
    if not names:
        raise Error("name at least one target")
    beliefs = engine.posteriors(findings)
    groups = [(name,) for name in names] if separately else [names]
    if not separately and too_many_together(beliefs, names):
        raise LimitExceeded(
            f"the targets have more than {MOST_TARGET_STATES:,} joint states; "
            "name fewer, or take them separately"
        )
    held = engine.belief_weights(beliefs.findings)
    cases = [case for group in groups for case in _possible_states(engine, beliefs, group, held)]
    bits, together = _information(engine, beliefs, held, cases)
    left_out = {*names, *(network.find(name).name for name in skip)}
    left_out.update(finding.node for finding in beliefs.findings if finding.fixes_state)
    candidates = [
        Candidate(node.name, own_bits, node.cost)
        for node, own_bits, children in zip(network, bits.tolist(), network.children, strict=True)
        if node.observable and node.name not in left_out and not (leaves_only and children)
    ]
    candidates = in_order(candidates, by_cost)
    entropy = max(0.0, -math.fsum(chance * math.log2(chance) for _, chance in cases))
    return Ranking(names, len(groups) > 1, entropy, tuple(candidates), engine, beliefs, together)


def in_order(candidates: Iterable[Candidate], by_cost: bool) -> list[Candidate]:
    return sorted(candidates, key=lambda one: (-one.worth if by_cost else 0, -one.bits))


def too_many_together(beliefs: Beliefs, targets: Collection[str]) -> bool:
    """Whether these targets can only be taken separately."""
    counts = (int(np.count_nonzero(beliefs.vector(name))) for name in targets)
    return len(targets) > 1 and math.prod(counts) > MOST_TARGET_STATES


_Case = tuple[dict[str, int], float]


def _possible_states(
    engine: Engine, alone: Beliefs, targets: tuple[str, ...], held: tuple[Finding, ...]
) -> Iterator[_Case]:
    settled = {name: int(alone.vector(name).argmax()) for name in targets}
    unsettled = [name for name in targets if np.count_nonzero(alone.vector(name)) > 1]
    if len(unsettled) > 1:
        joint = engine.joint(unsettled, held)
    else:
        joint = alone.vector(unsettled[0]) if unsettled else np.ones(())
    for states in np.argwhere(joint).tolist():
        yield settled | dict(zip(unsettled, states, strict=True)), float(joint[tuple(states)])


def _information(
    engine: Engine, beliefs: Beliefs, held: tuple[Finding, ...], cases: list[_Case]
) -> tuple[Array, dict[str, Array]]:
    network, now = engine.network, beliefs.flat
    nats = np.zeros_like(now)
    together: dict[str, Array] = {}
    for done, (states, chance) in enumerate(cases):
        checkpoint(done / len(cases), "weighing what to observe")
        supposed = [Finding(name, network[name].states[state]) for name, state in states.items()]
        then = engine.posteriors([*held, *supposed]).flat
        nats += chance * _divergence(then, now)
        for name, state in states.items():
            if name not in together:
                together[name] = np.zeros((len(network[name].states), len(now)))
            together[name][state] += chance * then
    return np.add.reduceat(nats, network.offsets[:-1]) / math.log(2), together


def _divergence(then: Array, now: Array) -> Array:
    """Each state's part of KL(then, now), in a form that is never negative."""
    change = then - now
    moved = (np.abs(change) > _ROUNDING * now) & (now > 0)
    parts = np.where(moved, -change, 0)
    moved &= then > 0
    then, now, change = then[moved], now[moved], change[moved]
    near = np.abs(change) < now / 2
    logs = np.log(then) - np.log(now)
    logs[near] = np.log1p(change[near] / now[near])
    parts[moved] += then * logs
    return np.maximum(parts, 0)
