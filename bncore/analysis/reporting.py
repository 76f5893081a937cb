"""A whole case as Markdown."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from bncore.analysis.comparison import compare
from bncore.analysis.explanations import best_explanations
from bncore.analysis.impact import Reasons, why
from bncore.analysis.information import next_observations, too_many_together
from bncore.analysis.markdown import heading, paragraph, table
from bncore.analysis.target import honest, leading_state, main_states, split
from bncore.beliefs import Beliefs
from bncore.errors import Error, LimitExceeded
from bncore.evidence import Finding, Findings, Kind
from bncore.files import PathLike, write_atomically
from bncore.text import listing

if TYPE_CHECKING:
    from bncore.exact import Engine

_TOP = 10
_MEANINGS = {
    Kind.OBSERVED: "observed",
    Kind.RULED_OUT: "ruled out",
    Kind.LIKELIHOOD: "an unreliable report",
    Kind.BELIEF: "a posterior held fixed",
    Kind.DO: "an intervention",
}


def _decimal(chance: float) -> str:
    return "over 0.9999" if 0.9999 < chance < 1 else f"{chance:.4g}"


def report(
    engine: Engine,
    findings: Findings = None,
    targets: Iterable[str] = (),
    *,
    title: str = "",
    skip: Collection[str] = (),
    chance: Callable[[float], str] = _decimal,
) -> str:
    """The findings, what follows from them, why, and what to check next.

    The targets default to the network's own, and then to the node that moved most.
    """
    network = engine.network
    named = tuple(dict.fromkeys(network.find(name).name for name in targets)) or network.targets
    case = _Case(engine, engine.posteriors(findings), named, skip, chance)
    blocks = [heading(title or network.name or "Case report", 1), paragraph(network.about)]
    for name, section in (
        ("Findings", case.findings),
        ("Targets", case.conclusions),
        ("Largest changes", case.changes),
        ("Why", case.impacts),
        ("Conflict", case.conflict),
        ("Best explanations of the targets", case.combinations),
        ("Best explanations of everything", case.explanations),
        ("What to observe next", case.checks),
        ("All posteriors", case.posteriors),
    ):
        try:
            body = list(section())
        except LimitExceeded as error:
            body = [paragraph(f"Left out: {error}.")]
        blocks += [heading(name), *body] if body else []
    return "\n\n".join(filter(None, blocks)) + "\n"


def write_report(path: PathLike, text: str) -> None:
    """A slip of the name must not replace a network or a file of cases."""
    if os.path.isfile(path) and not os.fspath(path).lower().endswith((".md", ".markdown", ".txt")):
        raise Error(f"{os.fspath(path)} exists, and is not a Markdown file; choose another name")
    write_atomically(path, text.encode())


@dataclass
class _Case:
    engine: Engine
    now: Beliefs
    named: tuple[str, ...]
    skip: Collection[str]
    chance: Callable[[float], str]

    @cached_property
    def prior(self) -> Beliefs:
        return self.engine.posteriors()

    @cached_property
    def moved(self) -> list[Finding]:
        """The states that the findings moved most, other than their own nodes'."""
        found = {finding.node for finding in self.now.findings}
        differences = compare(self.engine, {"now": self.now.findings}).differences
        return [Finding(*one[:2]) for one in differences if one.gap and one.node not in found]

    @cached_property
    def targets(self) -> list[Finding]:
        return [
            leading_state(self.engine, [name], self.now.findings) for name in self.named
        ] or self.moved[:1]

    @cached_property
    def reasons(self) -> list[Reasons]:
        findings = self.now.findings
        return [why(self.engine, target, findings) for target in self.targets if findings]

    def log_chance(self, log10: float) -> str:
        """A chance that may be too small for a float."""
        if log10 > -4:
            return self.chance(10**log10)
        return f"{Decimal(10) ** Decimal(log10):.2e}"

    def findings(self) -> Iterator[str]:
        if not self.now.findings:
            yield "None. All numbers are exact priors."
            return
        network = self.now.network
        rows = (
            (str(finding), _MEANINGS[finding.kind], network[finding.node].about)
            for finding in self.now.findings
        )
        yield table(("Finding", "Kind", "About"), "<<<", rows)
        log10 = self.now.log10_evidence
        yield paragraph(f"P(evidence) is {self.log_chance(log10)}. All numbers are exact.")

    def conclusions(self) -> Iterator[str]:
        if self.named:
            states = (main_states(self.now, name)[:_TOP] for name in self.named)
            yield self._then_and_now(state for own in states for state in own)

    def changes(self) -> Iterator[str]:
        if self.moved:
            yield self._then_and_now(self.moved[:_TOP])

    def _then_and_now(self, states: Iterable[Finding]) -> str:
        rows = (
            (
                str(one),
                *(self.chance(split(beliefs, one)[0]) for beliefs in (self.prior, self.now)),
                self.now.network[one.node].about,
            )
            for one in states
        )
        return table(("State", "Prior", "Now", "About"), "<>><", rows)

    def impacts(self) -> Iterator[str]:
        for reasons in self.reasons:
            yield heading(f"{reasons.target} at {self.chance(reasons.probability)}", 3)
            rows = (
                (
                    str(one.finding),
                    "" if one.without is None else self.chance(one.without),
                    one.verdict,
                )
                for one in reasons.impacts
            )
            yield table(("Finding", "Without it", "Speaks"), "<><", rows)

    def conflict(self) -> Iterator[str]:
        if not self.reasons or len(self.reasons[0].fits) < 2:
            return
        reasons = self.reasons[0]
        yield f"The conflict measure is {reasons.conflict:+.2f} bits: {reasons.verdict}."
        if misfit := reasons.misfit:
            yield paragraph(
                f"{misfit.finding} fits the rest least. Its chance is "
                f"{self.log_chance(misfit.log10_alone)} alone, and "
                f"{self.log_chance(misfit.log10_given_rest)} given the other findings."
            )

    def combinations(self) -> Iterator[str]:
        if len(self.named) > 1:
            yield from self.explanations(self.named, k=5)

    def explanations(self, nodes: Iterable[str] = (), k: int = 3) -> Iterator[str]:
        found = best_explanations(self.engine, self.now.findings, nodes, k)
        yield paragraph(f"These are {found.label}. {found.legend}")
        rows = (
            (str(rank + 1), self.log_chance(one.log10_probability), found.gist(rank))
            for rank, one in enumerate(found.best)
        )
        yield table(("Rank", "Probability", "States"), ">><", rows)

    def checks(self) -> Iterator[str]:
        if not (names := [target.node for target in self.targets]):
            return
        separately = too_many_together(self.now, names)
        ranking = next_observations(
            self.engine, names, self.now.findings, skip=self.skip, separately=separately
        )
        rows = [
            (node, f"{bits:.3g}", "" if cost is None else f"{cost:g}", self.now.network[node].about)
            for node, bits, cost in ranking.candidates[:_TOP]
            if bits
        ]
        if rows:
            summed = ", summed over them one at a time" if ranking.separately else ""
            per_cost = ", for each unit of cost" if ranking.has_costs else ""
            yield paragraph(f"Ranked by information about {listing(names)}{summed}{per_cost}.")
            yield table(("Node", "Bits", "Cost", "About"), "<>><", rows)

    def posteriors(self) -> Iterator[str]:
        rows = []
        for node in self.now.network:
            texts = map(self.chance, honest(self.now.vector(node.name)).tolist())
            rows.append((node.name, ", ".join(map(" ".join, zip(node.states, texts, strict=True)))))
        yield table(("Node", "Posterior"), "<<", rows)
