"""Telling evidence that is impossible from evidence that is merely too rare to be drawn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bncore.clash import fewest
from bncore.errors import BeliefsCannotHold, ImpossibleEvidence
from bncore.evidence import Evidence, Finding
from bncore.sampling.draws import generator
from bncore.sampling.factors import Factors
from bncore.sampling.guided import Guided
from bncore.sampling.holding import name_beliefs
from bncore.sampling.model import Model


def refuse_if_impossible(model: Model) -> None:
    """Raise only on a proof from the zeros in the tables, never for want of a sample."""

    def model_of(findings: Sequence[Finding]) -> Model:
        return Model(Evidence(model.evidence.network, tuple(findings)), (), model.memory)

    def by_pruning(findings: Sequence[Finding]) -> bool:
        return Factors(model_of(findings)).constant == -np.inf

    def by_elimination(findings: Sequence[Finding]) -> bool:
        return Guided.at_its_best(model_of(findings), generator(0)).is_impossible

    findings = list(model.evidence.findings)
    if by_pruning(findings):
        findings = fewest(findings, by_pruning)
    elif not by_elimination(findings):
        return
    raise ImpossibleEvidence(fewest(findings, by_elimination))


def refuse_if_unholdable(model: Model) -> None:
    """Raise if a belief gives a chance to a state that the zeros in the tables rule out."""
    factors = Factors(model)
    if factors.constant == -np.inf:
        refuse_if_impossible(model)
    for node, chances in model.evidence.beliefs.items():
        if np.delete(chances, factors.domains[node]).any():
            names = name_beliefs(model.evidence)
            raise BeliefsCannotHold(f"these beliefs cannot hold with the other findings: {names}")
