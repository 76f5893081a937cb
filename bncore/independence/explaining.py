"""Noticing that one cause has just explained another away."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bncore import graph
from bncore.beliefs import Beliefs
from bncore.evidence import Evidence, Finding
from bncore.independence.flow import Flow
from bncore.node import Array, NoisyMax

# A fall of less than this share of the old chance is not worth a remark.
_NOTICEABLE = 0.02
# Each candidate costs a walk over the graph, so only the largest falls are examined.
_MOST_CANDIDATES = 6
_ROUNDING = 1 + 1e-9


@dataclass(frozen=True)
class ExplainedAway:
    """The `finding` accounts for `effect`, so `node`=`state` fell from `before` to `after`."""

    finding: Finding
    effect: str
    node: str
    state: str
    before: float
    after: float

    def __str__(self) -> str:
        return (
            f"explaining away: {self.finding} accounts for {self.effect}, "
            f"so {Finding(self.node, self.state)} is less likely"
        )


def explaining_away(before: Beliefs, after: Beliefs) -> ExplainedAway | None:
    """The clearest case of explaining away in the step between two sets of posteriors, if any.

    The step must bring a finding on just one node. That node and another are parents of a
    collider with a finding on or below it, and are independent but for such colliders. Both the
    new finding and the state that falls must make what is known of the collider likelier.
    """
    network = after.network
    added = [finding for finding in after.findings if finding not in before.findings]
    changed = {finding.node for finding in set(before.findings) ^ set(after.findings)}
    whole = len(before) == len(after) == len(network)
    if before.network.nodes != network.nodes or not whole or not added or len(changed) > 1:
        return None
    cause = network.index[added[-1].node]
    flow = Flow.of(network, after.findings)
    effects = [child for child in flow.children(cause) if child in flow.openers]
    rivals = {parent for effect in effects for parent in flow.parents(effect)} - {cause}
    falls = sorted(_falls(before, after, rivals - flow.known))
    for _, rival, state in falls[:_MOST_CANDIDATES]:
        shared = [effect for effect in effects if rival in flow.parents(effect)]
        explained = (at for at in shared if _both_explain(before, after, at, cause, rival, state))
        effect = next(explained, None)
        if effect is not None and _otherwise_independent(flow, cause, rival, shared):
            node, cell = network.nodes[rival], network.offsets[rival] + state
            chances = float(before.flat[cell]), float(after.flat[cell])
            return ExplainedAway(
                added[-1], network.names[effect], node.name, node.states[state], *chances
            )
    return None


def _falls(before: Beliefs, after: Beliefs, nodes: set[int]) -> Iterator[tuple[float, int, int]]:
    """(change, node, state) for each node's largest fall, where it is surely a real one."""
    if getattr(before, "trouble", "") or getattr(after, "trouble", ""):
        return
    # An estimate's fall counts only where it clears both intervals.
    least, most = getattr(before, "low", before.flat), getattr(after, "high", after.flat)
    for node in nodes:
        span = after.span(after.network.names[node])
        changes = after.flat[span] - before.flat[span]
        state = int(changes.argmin())
        if most[span][state] < least[span][state] * (1 - _NOTICEABLE):
            yield float(changes[state]), node, state


def _otherwise_independent(flow: Flow, cause: int, rival: int, effects: list[int]) -> bool:
    """Whether nothing would join the two without the findings on and below these effects."""
    network = flow.network
    children = [flow.children(node) for node in range(len(network))]
    dropped = graph.reachable(children, effects) | {cause}
    rest = replace(flow, known=flow.known - dropped, heard=flow.heard - dropped)
    if cause in flow.cut and cause in rest.openers:
        # The cut also stops other findings from reaching the rival, which may be why it fell.
        rest = replace(rest, cut=flow.cut - {cause})
    return rival not in rest.connected(cause)


def _both_explain(
    before: Beliefs, after: Beliefs, effect: int, cause: int, rival: int, state: int
) -> bool:
    network = after.network
    weights = {parent: before.vector(network.names[parent]) for parent in network.parents[effect]}
    expected = _predict(before, effect, weights)
    logs = Evidence(network, before.findings).log_weights.get(effect)
    if logs is not None:
        support = np.exp(logs - logs.max())
    else:
        # Findings further down favour the states that are likelier than the parents account for.
        seen = before.vector(network.names[effect])
        support = np.divide(seen, expected, out=np.zeros_like(seen), where=expected > 0)

    def fit(parent: int, chances: Array) -> float:
        return float(_predict(before, effect, {**weights, parent: chances}) @ support)

    new_cause, new_rival = (after.vector(network.names[node]) for node in (cause, rival))
    certain = (np.arange(len(new_rival)) == state).astype(float)
    return (
        fit(cause, new_cause) > float(expected @ support) * _ROUNDING
        and fit(rival, certain) > fit(rival, new_rival) * _ROUNDING
    )


def _predict(beliefs: Beliefs, child: int, weights: Mapping[int, Array]) -> Array:
    """The child's distribution if its parents were independent, with these distributions."""
    cpt = beliefs.network.nodes[child].cpt
    chances = [weights[parent] / weights[parent].sum() for parent in beliefs.network.parents[child]]
    if isinstance(cpt, NoisyMax):
        mixed = tuple((own @ rows)[None] for own, rows in zip(chances, cpt.effects, strict=True))
        return NoisyMax(cpt.leak, mixed).rows([0] * len(mixed))
    for own in chances:
        cpt = own @ cpt.reshape(len(own), -1)
    return cpt
