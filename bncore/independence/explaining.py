"""Noticing that one cause has just explained another away."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bncore import graph
from bncore.beliefs import Beliefs
from bncore.evidence import Finding
from bncore.independence.flow import Flow
from bncore.node import Array, NoisyMax

# A fall of less than this share of the old chance is not worth a remark.
_NOTICEABLE = 0.02
# Each candidate costs a walk over the graph, so only the largest falls are examined.
_MOST_CANDIDATES = 6
_MOST_EFFECTS = 3
_MARGIN = 1.001
_SMALL_TABLE = 4096
_FITTED = 1e-4
_FITTING_ROUNDS = 40
_FITTING_CELLS = 200_000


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
        if not _otherwise_independent(flow, cause, rival, shared):
            continue
        for effect in shared[:_MOST_EFFECTS]:
            if not _both_explain(before, after, effect, cause, rival, state):
                continue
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
    children = (
        [flow.children(node) for node in range(len(network))] if flow.cut else network.children
    )
    dropped = graph.reachable(children, effects) | {cause}
    rest = replace(flow, known=flow.known - dropped, heard=flow.heard - dropped)
    if cause in flow.cut and cause in rest.openers:
        # The cut also stops other findings from reaching the rival, which may be why it fell.
        rest = replace(rest, cut=flow.cut - {cause})
    return rival not in rest.connected(cause)


def _both_explain(
    before: Beliefs, after: Beliefs, effect: int, cause: int, rival: int, state: int
) -> bool:
    """Whether the new finding and the rival's state each make the effect's evidence likelier."""
    network = after.network
    parents = network.parents[effect]
    small = math.prod(network.nodes[effect].shape) <= _SMALL_TABLE
    kept = [parent for parent in parents if small or parent in (cause, rival)]
    table = _averaged(before, effect, kept)
    *alone, support = _scales(table, [before.vector(network.names[at]) for at in (*kept, effect)])

    def fit(parent: int, chances: Array) -> float:
        total = table @ support
        for other, own in zip(kept, alone, strict=True):
            total = (chances if other == parent else own) @ total.reshape(len(own), -1)
        return float(total[0])

    usual = fit(cause, alone[kept.index(cause)]) * _MARGIN
    certain = (np.arange(network.sizes[rival]) == state).astype(float)
    return min(fit(cause, after.vector(network.names[cause])), fit(rival, certain)) > usual


def _averaged(beliefs: Beliefs, child: int, kept: list[int]) -> Array:
    """The child's table over the `kept` parents, with the others averaged by their posteriors."""
    network = beliefs.network
    cpt, parents = network.nodes[child].cpt, network.parents[child]
    weights = [None if at in kept else beliefs.vector(network.names[at]) for at in parents]
    shape = [network.sizes[at] for at in (*kept, child)]
    if isinstance(cpt, NoisyMax):
        effects = tuple(
            rows if own is None else (own @ rows / own.sum())[None]
            for own, rows in zip(weights, cpt.effects, strict=True)
        )
        axes = iter(np.indices(shape[:-1], sparse=True))
        return NoisyMax(cpt.leak, effects).rows([next(axes) if w is None else 0 for w in weights])
    leading = 1
    for parent, own in zip(parents, weights, strict=True):
        if own is None:
            leading *= network.sizes[parent]
        else:
            cpt = own @ cpt.reshape(leading, len(own), -1)
    return cpt.reshape(shape)


def _scales(table: Array, marginals: list[Array]) -> list[Array]:
    """A weight for each state on each axis, under which the table has these marginals.

    For a family's posteriors, those are the parents' chances without the evidence on the child,
    and that evidence's likelihood. Proportional fitting recovers them without any inference.
    """
    scales = [np.ones(size) for size in table.shape]
    fitted = np.array(table)
    for _ in range(min(_FITTING_ROUNDS, max(_FITTING_CELLS // table.size, 2))):
        worst = 0.0
        for axis in reversed(range(table.ndim)):
            view = fitted.reshape(math.prod(table.shape[:axis]), table.shape[axis], -1)
            sums = view.sum(axis=(0, 2))
            ratio = np.divide(marginals[axis], sums, out=np.zeros_like(sums), where=sums > 1e-150)
            worst = max(worst, float(abs(ratio[ratio > 0] - 1).max(initial=0)))
            view *= ratio[:, None]
            scales[axis] *= ratio
            scales[axis] /= scales[axis].sum() or 1
        if worst < _FITTED:
            break
    return scales
