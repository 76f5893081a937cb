"""Why: how the target would stand without each finding, and how well the findings agree."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.analysis.target import find_target, split
from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold
from bncore.evidence import Evidence, Finding, Findings, Kind, resolve
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import Engine

_BITS_A_DIGIT = math.log2(10)
_ROUNDING = 1e-9  # in bits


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


def why(engine: Engine, target: Finding | str, findings: Findings = None) -> Reasons:
    """Leave out each finding in turn."""
    known = _once(resolve(engine.network, findings))
    target = find_target(engine, target, known)
    now = engine.posteriors(known, [target.node])
    chance, odds = _standing(now, target)
    impacts, log10_rests = [], []
    for place, finding in enumerate(known):
        checkpoint(place / len(known), "leaving out each finding")
        rest = known[:place] + known[place + 1 :]
        then = _posteriors_if_possible(engine, rest, target.node, finding.kind is Kind.DO)
        log10_rests.append(then.log10_evidence if then else -math.inf)
        without, odds_without = _standing(then, target) if then else (None, odds)
        bits = odds - odds_without if odds != odds_without else 0.0
        impacts.append(Impact(finding, without, bits if abs(bits) > _ROUNDING else 0.0))
    impacts.sort(key=lambda one: (-_change(one, chance), -abs(one.bits)))
    prior, log10_alones = _before_seeing(engine, known, target)
    fits = [
        Fit(known[place], alone, now.log10_evidence - log10_rests[place])
        for place, alone in log10_alones.items()
    ]
    # Of two findings in equal conflict, the one that is less likely is the one to doubt.
    fits.sort(key=lambda fit: (-round(fit.conflict, 9), fit.log10_given_rest))
    conflict = _bits(math.fsum(log10_alones.values()) - now.log10_evidence)
    return Reasons(target, prior, chance, tuple(impacts), tuple(fits), conflict)


def _once(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """Without repeats, which would hide each other. Like reports do add up, and stay."""
    keyed = {
        (finding, finding.kind is Kind.LIKELIHOOD and place): finding
        for place, finding in enumerate(findings)
    }
    return tuple(keyed.values())


def _posteriors_if_possible(
    engine: Engine, findings: tuple[Finding, ...], node: str, may_fail: bool
) -> Beliefs | None:
    if may_fail and engine.log10_evidence(findings) == -math.inf:
        return None
    try:
        return engine.posteriors(findings, [node])
    except BeliefsCannotHold:
        return None


def _standing(beliefs: Beliefs, target: Finding) -> tuple[float, float]:
    """The target's chance and its log odds."""
    chance, against = split(beliefs, target)
    if not chance or not against:
        return chance, math.copysign(math.inf, chance - against)
    return chance, math.log2(chance) - math.log2(against)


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
