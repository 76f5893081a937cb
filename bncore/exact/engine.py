"""The public face of exact inference."""

from __future__ import annotations

import copy
import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bncore import limits
from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold, Error, ImpossibleEvidence, LimitExceeded
from bncore.evidence import Evidence, Finding, Findings, Kind
from bncore.exact.algebra import PLAIN
from bncore.exact.batch import Batch, BatchJob
from bncore.exact.best import Best, find_best
from bncore.exact.clash import find_clash
from bncore.exact.drawing import draw
from bncore.exact.gradients import Gradients, add_slopes, parameter_offsets
from bncore.exact.holding import Weights, hold, with_weights
from bncore.exact.model import Given
from bncore.exact.passes import Pass
from bncore.exact.plan import Cost
from bncore.exact.solver import Compiled, Solver, log_chance
from bncore.network import Network
from bncore.node import Array, Indices
from bncore.text import listing

_LN_10 = math.log(10)
_MOST_AXES = 64

Names = Iterable[str] | str


class Engine:
    """Plans on first use, and reuses work from one question to the next.

    It serves one thread at a time, and stays usable after an error or a cancelled question.
    `memory` bounds, in bytes, all that it holds to compute with.
    """

    def __init__(self, network: Network, memory: int = limits.DEFAULT_MEMORY) -> None:
        self.network = network
        self.memory = memory
        self._solver = Solver(network, memory)
        self._unbundled: Pass | None = None
        self._fitted: tuple[tuple[Finding, ...], Weights] | None = None

    def fork(self) -> Engine:
        """An engine with the same plans and a memory budget of its own."""
        return self.with_network(self.network)

    def with_network(self, network: Network) -> Engine:
        """An engine for an edited network. A change of numbers alone keeps the plans."""
        other = copy.copy(self)
        other.network, other._solver = network, self._solver.fork(network)
        other._unbundled = other._fitted = None
        return other

    @property
    def cost(self) -> Cost:
        """What the plan for the whole network needs."""
        return self._solver.whole().cost

    def cost_of(self, findings: Findings = None, nodes: Names | None = None) -> Cost:
        """What the plan that `posteriors` would use needs."""
        evidence = Evidence.of(self.network, findings)
        wanted = None if nodes is None else [*self._positions(nodes), *evidence.beliefs]
        return self._solver.compile(Given.of(evidence), wanted).cost

    def posteriors(self, findings: Findings = None, nodes: Names | None = None) -> Beliefs:
        network = self.network
        evidence = Evidence.of(network, findings)
        wanted = None if nodes is None else self._positions(nodes)
        log_evidence = self._solver.log_evidence(Given.of(evidence)) if evidence.beliefs else None
        solved = self._solve(evidence, wanted)
        log10 = (log_chance(solved) if log_evidence is None else log_evidence) / _LN_10
        if wanted is None:
            return Beliefs(network, evidence.findings, solved.posteriors(), log10)
        flat = np.zeros(network.offsets[-1])
        for position, chances in solved.posteriors_of(wanted).items():
            flat[network.offsets[position] : network.offsets[position + 1]] = chances
        return Beliefs(
            network, evidence.findings, flat, log10, [network.names[at] for at in wanted]
        )

    def log10_evidence(self, findings: Findings) -> float:
        """-inf if the evidence is impossible. Beliefs take no part."""
        return self._solver.log_evidence(Given.of(Evidence.of(self.network, findings))) / _LN_10

    def joint(self, nodes: Names, findings: Findings = None) -> Array:
        """The joint posterior, with an axis for each node."""
        evidence, wanted = Evidence.of(self.network, findings), self._positions(nodes)
        if len(set(wanted)) < len(wanted):
            raise Error("a joint posterior cannot have the same node twice")
        self._check_size(wanted)
        if len(wanted) == 1:
            return self._solve(evidence, wanted).posteriors_of(wanted)[wanted[0]]
        given = self._held(evidence)
        model = self._solver.part(given, wanted)
        variables = [model.variable[position] for position in wanted]
        kept = tuple(own for own in variables if model.sizes[own] > 1)
        compiled = self._solver.plan_for(model, model.structure._replace(kept=kept))
        solved = self._possible(evidence, compiled, given)
        result = solved.result
        chances = result if solved.algebra is PLAIN else np.exp(result - result.max())
        return model.restore(variables, chances / chances.sum())

    def row_chances(self, node: str, findings: Findings = None) -> Array:
        """The posterior of each row of the node's table, with an axis for each parent."""
        evidence, (position,) = Evidence.of(self.network, findings), self._positions(node)
        parents = self.network.parents[position]
        self._check_size(parents)
        if position not in evidence.interventions:
            solved = self._solve(evidence, [position])
            if len(solved.model.leaves[position]) == 1:
                rows = solved.family(position).sum(axis=-1)
                return np.asarray(rows / rows.sum())
            del solved
        return self.joint(self.network.nodes[position].parents, evidence.findings)

    def belief_weights(self, findings: Findings) -> tuple[Finding, ...]:
        """The same findings, with each belief replaced by the likelihood that holds it."""
        evidence = Evidence.of(self.network, findings)
        logs = self._belief_logs(evidence) if evidence.beliefs else {}
        replaced = []
        for finding in evidence.findings:
            if finding.kind is not Kind.BELIEF:
                replaced.append(finding)
            elif (own := logs.pop(self.network.index[finding.node], None)) is not None:
                weights = tuple(np.exp(own).tolist())
                replaced.append(Finding(finding.node, "", Kind.LIKELIHOOD, weights))
        return tuple(replaced)

    def gradients(self, findings: Findings = None, nodes: Names | None = None) -> Gradients:
        """The slope of ln P(evidence) in every table entry and every noisy node's parameter.

        Given `nodes`, the slopes of all others are left at 0.
        """
        evidence = self._without_beliefs(findings, "slopes")
        given = Given.of(evidence)
        solved = self._possible(evidence, self._solver.compile(given, (), complete=True), given)
        leaves = solved.model.leaves
        if nodes is None:
            wanted, route = set(leaves), solved.route_to_tables
        else:
            wanted = leaves.keys() & self._positions(nodes)
            route = solved.route([leaf for position in wanted for leaf in leaves[position]])
        solved.differentiate(route)
        offsets = parameter_offsets(self.network)
        flat = np.zeros(offsets[-1])
        add_slopes(solved, flat, offsets, wanted)
        return Gradients(self.network, flat, offsets, log_chance(solved) / _LN_10)

    def log_without(self, findings: Findings, nodes: Names) -> list[Array]:
        """For each node, ln P(each of its states, and the findings on all the other nodes).

        One pass of the whole network's plan gives them all, even for impossible evidence.
        """
        given = Given.of(self._without_beliefs(findings, "slopes"))
        compiled = self._solver.whole_under(given, complete=False)
        solved = self._solver.solve(compiled, given, in_logs=True)
        return solved.log_weight_slopes(self._positions(nodes))

    def best(self, findings: Findings = None, nodes: Names | None = None, k: int = 1) -> list[Best]:
        """Up to k likeliest joint states: of these nodes, or of all that no finding fixes."""
        if k < 1:
            raise Error(f"the number of explanations must be at least 1, not {k}")
        network = self.network
        evidence = Evidence.of(network, findings)
        if nodes is None:
            fixed = {finding.node for finding in evidence.findings if finding.fixes_state}
            asked = [at for at, name in enumerate(network.names) if name not in fixed]
        else:
            asked = list(dict.fromkeys(self._positions(nodes)))
        given = self._held(evidence)
        compiled = self._solver.compile(given, None if nodes is None else ())
        total = self._possible(evidence, compiled, given).log_total
        own = [network.nodes[position] for position in asked]
        return [
            Best(
                {node.name: node.states[state] for node, state in zip(own, states, strict=True)},
                min(0.0, log - total) / _LN_10,
            )
            for log, states in find_best(self._solver, given, asked, k, is_full=nodes is None)
        ]

    def sample(self, findings: Findings, n: int, rng: np.random.Generator) -> Indices:
        """Worlds drawn from the exact posterior: a row of n state numbers for each node."""
        if n < 0:
            raise Error(f"the number of samples cannot be {n}")
        return draw(self._solve(Evidence.of(self.network, findings), None), n, rng)

    def batch(
        self,
        cases: ArrayLike,
        nodes: Names = (),
        *,
        counts: bool = False,
        weights: ArrayLike | None = None,
        findings: Findings = None,
    ) -> Batch:
        """Solve many cases: rows with a state number for each node, or -1 for a blank.

        The `findings` apply to every row. A row counts as many times as its `weights` entry says.
        """
        cases = np.asarray(cases)
        if cases.ndim != 2 or cases.shape[1] != len(self.network) or cases.dtype.kind not in "iu":
            raise Error("cases need a row each, with a state number for each node")
        if cases.dtype.kind == "u":
            cases = cases.astype(np.int32)
        if cases.size and (cases.min() < -1 or (cases.max(axis=0) >= self.network.sizes).any()):
            raise Error("a case has a state number that its node does not have")
        times = np.ones(len(cases)) if weights is None else np.asarray(weights, dtype=float)
        if times.shape != (len(cases),) or not (np.isfinite(times) & (times >= 0)).all():
            raise Error("each case needs one weight, of 0 or more")
        given = Given.of(self._without_beliefs(findings, "batches"))
        wanted = self._positions(nodes)
        return BatchJob(self._solver, given, cases, wanted, times if counts else None).run()

    def full_pass(self, findings: Findings = None) -> Array:
        """All posteriors, join by join and with nothing reused: the benchmarks' unit of work.

        It has no guard against underflow, and its memory comes on top of the budget.
        """
        given = Given.of(Evidence.of(self.network, findings))
        compiled = self._solver.compile(given, None)
        if self._unbundled is None or self._unbundled.model is not compiled.model:
            self._unbundled = Pass(compiled.model, compiled.plan, PLAIN, bundled=False)
        self._unbundled.stale_all()
        self._unbundled.enter(given)
        self._unbundled.differentiate(self._unbundled.route_to_weights)
        return self._unbundled.weight_posteriors()

    def _positions(self, nodes: Names) -> list[int]:
        names = [nodes] if isinstance(nodes, str) else nodes
        index, find = self.network.index, self.network.find
        return [index[name if name in index else find(name).name] for name in names]

    def _check_size(self, positions: Sequence[int]) -> None:
        entries = math.prod(self.network.sizes[position] for position in positions)
        if entries > limits.TABLE_ENTRIES or len(positions) >= _MOST_AXES:
            raise LimitExceeded(
                f"a table over these {len(positions)} nodes would pass the limit of "
                f"{limits.TABLE_ENTRIES:,} entries and {_MOST_AXES - 1} nodes"
            )

    def _without_beliefs(self, findings: Findings, what: str) -> Evidence:
        evidence = Evidence.of(self.network, findings)
        if evidence.beliefs:
            raise Error(f"{what} are not offered under a belief; use a likelihood in its place")
        return evidence

    def _belief_logs(self, evidence: Evidence) -> Weights:
        """Fitting takes many passes, so the next question about these findings reuses it."""
        if self._fitted is not None and self._fitted[0] == evidence.findings:
            return dict(self._fitted[1])
        given = Given.of(evidence)
        if self._solver.log_evidence(given) == -math.inf:
            raise ImpossibleEvidence(find_clash(self._solver, evidence))
        logs = hold(self._solver, given, evidence.beliefs)
        if logs is None:
            beliefs = listing(str(own) for own in evidence.findings if own.kind is Kind.BELIEF)
            raise BeliefsCannotHold(f"these beliefs cannot hold with the other findings: {beliefs}")
        self._fitted = evidence.findings, logs
        return dict(logs)

    def _held(self, evidence: Evidence) -> Given:
        given = Given.of(evidence)
        return with_weights(given, self._belief_logs(evidence)) if evidence.beliefs else given

    def _solve(self, evidence: Evidence, wanted: Collection[int] | None) -> Pass:
        given = self._held(evidence)
        return self._possible(evidence, self._solver.compile(given, wanted), given)

    def _possible(self, evidence: Evidence, compiled: Compiled, given: Given) -> Pass:
        solved = self._solver.solve(compiled, given)
        if solved.log_total > -math.inf:
            return solved
        del solved
        raise ImpossibleEvidence(find_clash(self._solver, evidence))
