"""Noticing that one cause has just explained another away."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bncore import graph
from bncore.beliefs import Beliefs
from bncore.errors import LimitExceeded
from bncore.evidence import Finding, Kind
from bncore.exact import Engine
from bncore.independence.flow import Flow
from bncore.text import listing

# A fall of less than this share of the old chance is not worth a remark.
_NOTICEABLE = 0.02
# Each candidate costs some inference, so only the largest falls are examined.
_MOST_CANDIDATES = 6
_LOG10_MARGIN = 1e-6


@dataclass(frozen=True)
class ExplainedAway:
    """The `finding` accounts for `effects`, so `node`=`state` fell from `before` to `after`."""

    finding: Finding
    effects: tuple[str, ...]
    node: str
    state: str
    before: float
    after: float

    def __str__(self) -> str:
        return (
            f"explaining away: {self.finding} accounts for {listing(self.effects, most=3)}, "
            f"so {Finding(self.node, self.state)} is less likely"
        )


def explaining_away(
    before: Beliefs, after: Beliefs, engine: Engine | None = None
) -> ExplainedAway | None:
    """The clearest case of explaining away in the step between two sets of posteriors, if any.

    The step must bring a finding on just one node. That node and another are parents of a
    collider with a finding on or below it, and are independent but for such colliders. Both the
    new finding and the state that falls must make what is known of the collider likelier. That
    takes exact inference, so nothing is named where the engine's memory budget forbids it.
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
    with suppress(LimitExceeded):
        for _, rival, state in falls[:_MOST_CANDIDATES]:
            shared = [effect for effect in effects if rival in flow.parents(effect)]
            below = _at_or_below(flow, shared)
            if not _otherwise_independent(flow, cause, rival, below):
                continue
            node, cell = network.nodes[rival], network.offsets[rival] + state
            fallen = Finding(node.name, node.states[state])
            engine = engine or Engine(network)
            if _both_explain(engine, before.findings, after.findings, fallen, below):
                names = tuple(network.names[effect] for effect in shared)
                chances = float(before.flat[cell]), float(after.flat[cell])
                return ExplainedAway(added[-1], names, fallen.node, fallen.state, *chances)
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


def _at_or_below(flow: Flow, effects: list[int]) -> set[int]:
    network = flow.network
    children = (
        [flow.children(node) for node in range(len(network))] if flow.cut else network.children
    )
    return graph.reachable(children, effects)


def _otherwise_independent(flow: Flow, cause: int, rival: int, below: set[int]) -> bool:
    """Whether nothing would join the two without the findings on the nodes `below`."""
    dropped = below | {cause}
    rest = replace(flow, known=flow.known - dropped, heard=flow.heard - dropped)
    if cause in flow.cut and cause in rest.openers:
        # The cut also stops other findings from reaching the rival, which may be why it fell.
        rest = replace(rest, cut=flow.cut - {cause})
    return rival not in rest.connected(cause)


def _both_explain(
    engine: Engine,
    old: Sequence[Finding],
    new: Sequence[Finding],
    fallen: Finding,
    below: set[int],
) -> bool:
    """Whether the new finding and the fallen state each make the findings `below` likelier."""
    index = engine.network.index

    def apart(findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
        plain = engine.belief_weights(findings)
        seen = [one for one in plain if index[one.node] in below and one.kind is not Kind.DO]
        return seen, [one for one in plain if one not in seen]

    def support(given: list[Finding]) -> float:
        return engine.log10_evidence([*given, *seen]) - engine.log10_evidence(given)

    (seen, rest), (_, with_cause) = apart(old), apart(new)
    with_rival = [*(one for one in rest if one.node != fallen.node), fallen]
    usual = support(rest) + _LOG10_MARGIN
    return support(with_cause) > usual and support(with_rival) > usual
