"""Narrows impossible evidence down to findings of which none can be dropped."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bncore.clash import fewest
from bncore.errors import OverBudget
from bncore.evidence import Evidence, Finding, Kind
from bncore.exact.model import Given
from bncore.exact.solver import Solver
from bncore.network import Network


def find_clash(solver: Solver, evidence: Evidence) -> Sequence[Finding]:
    findings: Sequence[Finding] = [own for own in evidence.findings if own.kind is not Kind.BELIEF]
    if not solver.whole().cost.fits:
        findings = _local_clash(solver, Given.of(evidence), findings)
    return _minimal(solver, findings)


def _impossible(solver: Solver, findings: Sequence[Finding]) -> bool:
    """Whether the findings can be shown to be impossible within the budget."""
    try:
        return solver.log_evidence(Given.of(Evidence(solver.network, tuple(findings)))) == -math.inf
    except OverBudget:
        return False


def _minimal(solver: Solver, findings: Sequence[Finding]) -> Sequence[Finding]:
    return fewest(findings, partial(_impossible, solver))


def _local_clash(solver: Solver, given: Given, findings: Sequence[Finding]) -> Sequence[Finding]:
    """Look around the place where the zero arose, since fewer findings may mean a larger plan."""
    network = solver.network
    region = _zero_region(solver, given)
    solver.make_room(solver.budget)
    while True:
        local = _cut_out(network, region)
        inside = [finding for finding in findings if finding.node in local]
        local_solver = Solver(local, solver.budget)
        if _impossible(local_solver, inside):
            return _minimal(local_solver, inside)
        if len(local) == len(region):
            return findings
        size = len(region)
        while len(region) < 2 * size and (
            border := {parent for at in region for parent in network.parents[at]} - region
        ):
            region |= border


def _zero_region(solver: Solver, given: Given) -> set[int]:
    """The nodes below a lowest tensor that is zero throughout."""
    solved = solver.solve(solver.compile(given, ()), given)
    plan, model = solved.plan, solved.model

    def is_zero(tensor: int) -> bool:
        start = plan.starts[tensor]
        return bool(
            solved.values[start : start + plan.entries[tensor]].max() == solved.algebra.zero
        )

    lowest = next(tensor for tensor in (*range(plan.leaves), *plan.joins) if is_zero(tensor))
    owners = [*model.nodes, *(factor.node for factor in model.factors)]
    below = [lowest]
    for tensor in below:
        below += plan.tree.pairs.get(tensor, ())
    return {owners[tensor] for tensor in below if tensor < plan.leaves}


def _cut_out(network: Network, region: set[int]) -> Network:
    """The region, with its outside parents free to take any state.

    What is impossible there is impossible in the whole network.
    """
    nodes = [network.nodes[position] for position in sorted(region)]
    for position in sorted({parent for at in region for parent in network.parents[at]} - region):
        size = network.sizes[position]
        nodes.append(replace(network.nodes[position], parents=(), cpt=np.full(size, 1 / size)))
    return Network(tuple(nodes))
