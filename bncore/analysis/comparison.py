"""Scenarios side by side with the prior."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold, Error, ImpossibleEvidence
from bncore.evidence import Finding, Findings, resolve
from bncore.network import Network
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import Engine


class Column(NamedTuple):
    """A scenario with its posteriors, or with the `trouble` that leaves it none."""

    name: str
    findings: tuple[Finding, ...]
    beliefs: Beliefs | None
    trouble: str = ""


class Difference(NamedTuple):
    """The state on which the scenarios differ most, and by how much."""

    node: str
    state: str
    gap: float


@dataclass(frozen=True)
class Comparison:
    prior: Beliefs
    columns: tuple[Column, ...]
    differences: tuple[Difference, ...]


def compare(
    engine: Engine, scenarios: Mapping[str, Findings] | Iterable[str] | None = None
) -> Comparison:
    """Compare saved scenarios by name (all, by default), or any named sets of findings.

    Nodes are sorted by the widest gap between two scenarios, or between a lone one and the prior.
    """
    network = engine.network
    if not isinstance(scenarios, Mapping):
        names = [network.find_scenario(name) for name in scenarios or network.scenarios]
        scenarios = {name: network.scenarios[name] for name in names}
    if not scenarios:
        raise Error("there are no scenarios to compare")
    prior = engine.posteriors()
    columns = []
    for done, (name, findings) in enumerate(scenarios.items()):
        checkpoint(done / len(scenarios), "comparing scenarios")
        known = resolve(network, findings)
        try:
            columns.append(Column(name, known, engine.posteriors(known)))
        except (ImpossibleEvidence, BeliefsCannotHold) as error:
            columns.append(Column(name, known, None, str(error)))
    return Comparison(prior, tuple(columns), _differences(prior, columns))


def with_now(
    network: Network, names: Iterable[str], findings: tuple[Finding, ...]
) -> dict[str, tuple[Finding, ...]]:
    """These saved scenarios and, unless one of them is the same, the findings as `now`."""
    scenarios = {name: network.scenarios[name] for name in names}
    if findings and all(set(findings) != set(saved) for saved in scenarios.values()):
        name = "now"
        while name in network.scenarios:
            name += "'"
        scenarios[name] = findings
    return scenarios


def _differences(prior: Beliefs, columns: list[Column]) -> tuple[Difference, ...]:
    flats = [column.beliefs.flat for column in columns if column.beliefs]
    with_prior = np.ptp([*flats, prior.flat], axis=0)
    # Rounding lets the first of two mirrored states stand for the node.
    gaps = (np.ptp(flats, axis=0) if len(flats) > 1 else with_prior).round(12)
    ranked: list[tuple[float, float, int, Difference]] = []
    for node in prior.network:
        span = prior.span(node.name)
        state = int(gaps[span].argmax())
        difference = Difference(node.name, node.states[state], float(gaps[span][state]))
        ranked.append(
            (-difference.gap, -round(with_prior[span].max(), 12), len(ranked), difference)
        )
    return tuple(row[-1] for row in sorted(ranked))
