"""Inference by listing every world: slow, plainly right, and the oracle for all the rest."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold, ImpossibleEvidence, LimitExceeded
from bncore.evidence import Evidence, Finding, Findings, Kind
from bncore.network import Network
from bncore.node import Array

MOST_WORLDS = 2**22
_MOST_AXES = 60


def spread(network: Network, table: Array, positions: Sequence[int]) -> Array:
    """The table over these nodes, with its axes laid out to broadcast over all worlds."""
    shape = [size if at in positions else 1 for at, size in enumerate(network.sizes)]
    return table.transpose(np.argsort(positions)).reshape(shape)


def log_joint(network: Network) -> Array:
    """The natural log of each world's chance, with an axis for each node."""
    if math.prod(network.sizes) > MOST_WORLDS or len(network) > _MOST_AXES:
        raise LimitExceeded(
            f"enumeration is limited to {MOST_WORLDS:,} worlds and {_MOST_AXES} nodes, and this "
            f"network has about 10^{network.log10_worlds:.0f} worlds over {len(network):,} nodes"
        )
    worlds = np.zeros(network.sizes)
    for position, node in enumerate(network):
        with np.errstate(divide="ignore"):
            worlds += spread(network, np.log(node.table), (*network.parents[position], position))
    return worlds


def marginal(worlds: Array, positions: Sequence[int]) -> Array:
    """Sum out all the other nodes, and leave the axes in the order asked for."""
    others = tuple(axis for axis in range(worlds.ndim) if axis not in positions)
    return np.asarray(worlds.sum(axis=others)).transpose(np.argsort(np.argsort(positions)))


def posterior_worlds(network: Network, findings: Findings = None) -> tuple[Array, float]:
    """Each world's chance given the findings, and log10 P(evidence)."""
    evidence = Evidence.of(network, findings)
    logs = _weighted_logs(evidence)
    largest = logs.max()
    if largest == -np.inf:
        raise ImpossibleEvidence(_clash(evidence))
    worlds = np.exp(logs - largest)
    total = worlds.sum()
    return _hold_beliefs(evidence, worlds / total), float(largest + np.log(total)) / math.log(10)


def posteriors(network: Network, findings: Findings = None) -> Beliefs:
    evidence = Evidence.of(network, findings)
    worlds, log10_evidence = posterior_worlds(network, evidence.findings)
    marginals = [marginal(worlds, [position]) for position in range(len(network))]
    return Beliefs(network, evidence.findings, np.concatenate([[], *marginals]), log10_evidence)


def _weighted_logs(evidence: Evidence) -> Array:
    logs = log_joint(evidence.intervened)
    for position, weights in evidence.log_weights.items():
        logs += spread(evidence.network, weights, [position])
    return logs


def _clash(evidence: Evidence) -> list[Finding]:
    clash = list(evidence.findings)
    # Dropping a `do` changes the network, so go round until nothing more can be dropped.
    while True:
        for index in range(len(clash)):
            rest = clash[:index] + clash[index + 1 :]
            if _weighted_logs(Evidence(evidence.network, tuple(rest))).max() == -np.inf:
                clash = rest
                break
        else:
            return clash


def _hold_beliefs(evidence: Evidence, worlds: Array) -> Array:
    """Jeffrey's rule for each belief in turn, until all hold at once."""
    for _ in range(5000):
        worst = 0.0
        for position, wanted in evidence.beliefs.items():
            current = marginal(worlds, [position])
            worst = max(worst, float(np.abs(current - wanted).max()))
            ratio = np.divide(wanted, current, out=np.zeros_like(wanted), where=current > 0)
            worlds = worlds * spread(evidence.network, ratio, [position])
        if worst < 1e-12:
            return worlds
    beliefs = (str(finding) for finding in evidence.findings if finding.kind is Kind.BELIEF)
    raise BeliefsCannotHold(
        f"these beliefs cannot hold with the other findings: {', '.join(beliefs)}"
    )
