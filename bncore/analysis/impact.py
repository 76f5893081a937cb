"""Why: how the target would stand without each finding, and how well the findings agree."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.analysis.target import find_target, honest, split
from bncore.errors import BeliefsCannotHold, OverBudget
from bncore.evidence import Evidence, Finding, Findings, Kind, resolve
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import Engine

_BITS_A_DIGIT = math.log2(10)
_ROUNDING = 1e-9  # in bits
_MANY = 25  # reports; from here on two passes in logs beat a plain pass for each


class Impact(NamedTuple):
    """`bits` is the weight of evidence: above 0 for the target, and below 0 against it.

    `without` is None where the other findings can hold only thanks to this one, a `do`.
    """

    finding: Finding
    without: float | None
    bits: float

    @property
    def verdict(self) -> str:
        if self.without is None:
            return "needed by the others"
        return "for" if self.bits > 0 else "against" if self.bits < 0 else "no effect"


class Fit(NamedTuple):
    """A finding's chance by itself, and given all the others."""

    finding: Finding
    log10_alone: float
    log10_given_rest: float

    @property
    def conflict(self) -> float:
        """In bits. Above 0, the other findings make this one less likely."""
        return _bits(self.log10_alone - self.log10_given_rest)


@dataclass(frozen=True)
class Reasons:
    """Impacts run from the largest change, and fits from the worst.

    `conflict` is log2 of the findings' own chances multiplied, over their joint chance.
    """

    target: Finding
    prior: float
    probability: float
    impacts: tuple[Impact, ...]
    fits: tuple[Fit, ...]
    conflict: float

    @property
    def verdict(self) -> str:
        if self.conflict > 1:
            return "the findings are at odds, or the case is rare"
        if self.conflict > 0:
            return "the findings are slightly at odds"
        if self.misfit:
            return "the findings agree on the whole"
        return "the findings agree" if self.conflict < 0 else "the findings are unrelated"

    @property
    def misfit(self) -> Fit | None:
        """The finding that fits the rest least, if the rest speak against it at all."""
        return self.fits[0] if self.fits and self.fits[0].conflict > 0 else None


class _Standing(NamedTuple):
    """How the target stands under some findings."""

    chance: float
    log2_odds: float
    log10_evidence: float


def why(engine: Engine, target: Finding | str, findings: Findings = None) -> Reasons:
    """Leave out each finding in turn."""
    known = _once(resolve(engine.network, findings))
    target = find_target(engine, target, known)
    now = _standing(engine, known, target)
    rests = _without_each_report(engine, known, target)
    for place in range(len(known)):
        checkpoint(place / len(known), "leaving out each finding")
        if place not in rests and (then := _without(engine, known, place, target)):
            rests[place] = then
    impacts = [_impact(finding, now, rests.get(place)) for place, finding in enumerate(known)]
    impacts.sort(key=lambda one: (-_change(one, now.chance), -abs(one.bits)))
    prior, log10_alones = _before_seeing(engine, known, target)
    fits = [
        Fit(known[place], alone, now.log10_evidence - rests[place].log10_evidence)
        for place, alone in log10_alones.items()
    ]
    # Of two findings in equal conflict, the one that is less likely is the one to doubt.
    fits.sort(key=lambda fit: (-round(fit.conflict, 9), fit.log10_given_rest))
    conflict = _bits(math.fsum(log10_alones.values()) - now.log10_evidence)
    return Reasons(target, prior, now.chance, tuple(impacts), tuple(fits), conflict)


def _once(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """Without repeats, which would hide each other. Like reports do add up, and stay."""
    keyed = {
        (finding, finding.kind is Kind.LIKELIHOOD and place): finding
        for place, finding in enumerate(findings)
    }
    return tuple(keyed.values())


def _standing(engine: Engine, findings: tuple[Finding, ...], target: Finding) -> _Standing:
    beliefs = engine.posteriors(findings, [target.node])
    chances = split(beliefs, target)
    toward, against = (math.log2(chance) if chance else -math.inf for chance in chances)
    return _Standing(chances[0], toward - against, beliefs.log10_evidence)


def _without(
    engine: Engine, findings: tuple[Finding, ...], place: int, target: Finding
) -> _Standing | None:
    """None where the other findings need this one, a `do`."""
    rest, is_do = findings[:place] + findings[place + 1 :], findings[place].kind is Kind.DO
    if is_do and engine.log10_evidence(rest) == -math.inf:
        return None
    try:
        return _standing(engine, rest, target)
    except BeliefsCannotHold:
        if is_do:
            return None
        raise


def _without_each_report(
    engine: Engine, findings: tuple[Finding, ...], target: Finding
) -> dict[int, _Standing]:
    """Many reports left out in turn, by place, from one pass for the target and one against it.

    It gives none where that does not pay or cannot be done.
    """
    reports: dict[str, dict[int, Finding]] = {}
    for place, finding in enumerate(findings):
        if finding.kind is not Kind.DO and finding.node != target.node:
            reports.setdefault(finding.node, {})[place] = finding
    if len(reports) < _MANY or any(finding.kind is Kind.BELIEF for finding in findings):
        return {}
    try:
        sides = [
            engine.log_without([*findings, target._replace(kind=kind)], reports)
            for kind in (Kind.OBSERVED, Kind.RULED_OUT)
        ]
    except OverBudget:
        return {}
    found = {}
    for on_node, *logs in zip(reports.values(), *sides, strict=True):
        checkpoint()
        for place in on_node:
            others = tuple(finding for own, finding in on_node.items() if own != place)
            weights = sum(Evidence(engine.network, others).log_weights.values())
            both = np.logaddexp.reduce(np.add(logs, weights), axis=1)
            total = float(np.logaddexp.reduce(both))
            chance, odds = float(honest(np.exp(both - total))[0]), float(both[0] - both[1])
            found[place] = _Standing(chance, odds / math.log(2), total / math.log(10))
    return found


def _impact(finding: Finding, now: _Standing, without: _Standing | None) -> Impact:
    if without is None:
        return Impact(finding, None, 0.0)
    bits = now.log2_odds - without.log2_odds if now.log2_odds != without.log2_odds else 0.0
    return Impact(finding, without.chance, bits if abs(bits) > _ROUNDING else 0.0)


def _change(impact: Impact, chance: float) -> float:
    return abs(chance - impact.without) if impact.bits and impact.without is not None else 0.0


def _before_seeing(
    engine: Engine, findings: tuple[Finding, ...], target: Finding
) -> tuple[float, dict[int, float]]:
    """The target's prior, and log10 of each report's own chance, after any interventions."""
    done = [finding for finding in findings if finding.kind is Kind.DO]
    reports = {
        place: finding
        for place, finding in enumerate(findings)
        if finding.kind not in (Kind.DO, Kind.BELIEF)
    }
    nodes = dict.fromkeys([target.node, *(finding.node for finding in reports.values())])
    before = engine.posteriors(done, list(nodes))
    prior = engine.posteriors(None, [target.node]) if done else before
    logs = {}
    for place, finding in reports.items():
        (weights,) = Evidence(engine.network, (finding,)).log_weights.values()
        chance = float(before.vector(finding.node) @ np.exp(weights))
        safe = chance > 1e-280
        logs[place] = math.log10(chance) if safe else engine.log10_evidence([*done, finding])
    return split(prior, target)[0], logs


def _bits(log10_ratio: float) -> float:
    bits = log10_ratio * _BITS_A_DIGIT
    return bits if abs(bits) > _ROUNDING else 0.0
