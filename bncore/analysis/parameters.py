"""Sensitivity: how the target's posterior depends on each table entry.

P(target, evidence) and P(not target, evidence) are each a straight line in any one entry, so two
gradient passes give every entry's whole curve (Castillo, Gutiérrez and Hadi 1997).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bncore import graph
from bncore.analysis.entries import Entries, Entry
from bncore.analysis.target import find_target, split
from bncore.errors import Error, OverBudget
from bncore.evidence import Finding, Findings, Kind, resolve
from bncore.exact.gradients import parameter_arrays
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.text import listing

if TYPE_CHECKING:
    from bncore.exact import Engine

_ROUNDING = 1e-12
_BYTES_AN_ENTRY = 120
_STEEPEST = 1e150


class Curve(NamedTuple):
    """The target's chance against one entry.

    Each pair is a weight with the entry at 0 and at 1, and is straight in between.
    """

    toward: tuple[float, float]
    against: tuple[float, float]

    def at(self, value: float) -> float:
        """At an end where the evidence becomes impossible, this is the limit."""
        toward, against = (low * (1 - value) + high * value for low, high in self)
        if toward + against == 0:
            toward, against = sum(self.toward), sum(self.against)
        return toward / (toward + against)


class Parameter(NamedTuple):
    """`new_value` is set where the entry was chosen to reach a goal."""

    entry: Entry
    slope: float
    curve: Curve
    new_value: float | None = None

    def swing(self, spread: float) -> tuple[float, float]:
        """The target's chance with the entry this much lower, and this much higher."""
        value = self.entry.value
        return self.curve.at(max(0, value - spread)), self.curve.at(min(1, value + spread))


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Every entry's effect on the target, with the rest of its row following in proportion.

    `mirrors=False` lists a row of two states once, by its first entry.
    """

    target: Finding
    probability: float
    complement: float
    entries: Entries
    slopes: Array
    toward: Array  # the slope of P(target, evidence), over P(evidence)
    against: Array

    def ranked(
        self, k: int, *, goal: float | None, spread: float | None, mirrors: bool
    ) -> list[Parameter]:
        """By `reaching` for a goal, by `widest` for a spread, and otherwise by `steepest`."""
        if goal is not None:
            return self.reaching(goal, k, mirrors=mirrors)
        if spread is not None:
            return self.widest(spread, k, mirrors=mirrors)
        return self.steepest(k, mirrors=mirrors)

    def steepest(self, k: int = 20, *, mirrors: bool = True) -> list[Parameter]:
        """By the size of the slope. Entries with no effect come last, if `k` reaches them."""
        places = self._moving(mirrors)
        listed = self._parameters(places[_largest(np.abs(self.slopes[places]), k)])
        return [*listed, *islice(self._idle(mirrors), k - len(listed))]

    def _idle(self, mirrors: bool) -> Iterator[Parameter]:
        network, weighed = self.entries.network, set(self.entries.positions)
        level = Curve((self.probability,) * 2, (self.complement,) * 2)
        for place in np.flatnonzero(self.entries.adjustable(mirrors) & (self.slopes == 0)):
            yield Parameter(self.entries[int(place)], 0.0, level)
        for position in range(len(network)):
            if position not in weighed:
                entries = Entries(network, [position])
                for place in np.flatnonzero(entries.adjustable(mirrors)):
                    yield Parameter(entries[int(place)], 0.0, level)

    def widest(self, spread: float, k: int = 20, *, mirrors: bool = True) -> list[Parameter]:
        """The entries that swing the target most when they move by `spread` either way."""
        if not 0 < spread <= 1:
            raise Error(f"the spread must be above 0 and at most 1, not {spread:g}")
        places = self._moving(mirrors)
        values, (toward, against) = self.entries.values[places], self._ends(places)
        chances = []
        for moved in (np.maximum(values - spread, 0), np.minimum(values + spread, 1)):
            part, rest = (low * (1 - moved) + high * moved for low, high in (toward, against))
            now = np.full(len(places), self.probability)
            chances.append(np.divide(part, part + rest, out=now, where=part + rest > 0))
        return self._parameters(places[_largest(np.abs(chances[1] - chances[0]), k)])

    def reaching(self, goal: float, k: int = 20, *, mirrors: bool = True) -> list[Parameter]:
        """The single changes that bring the target to `goal`, smallest first."""
        if not 0 <= goal <= 1:
            raise Error(f"a chance to reach lies between 0 and 1, not {goal:g}")
        places = self._moving(mirrors)
        toward, against = self._ends(places)
        misses = toward * (1 - goal) - against * goal
        misses[np.abs(misses) < _ROUNDING * against * goal] = 0
        crossing = np.sign(misses[0]) != np.sign(misses[1])
        places, misses = places[crossing], misses[:, crossing]
        values = np.abs(misses[0] / (misses[0] - misses[1]))
        old = self.entries.values[places]
        values = np.where(np.abs(values - old) < _ROUNDING * old, old, values)
        chosen = _largest(-np.abs(values - old), k)
        return [
            parameter._replace(new_value=value)
            for parameter, value in zip(
                self._parameters(places[chosen]), values[chosen].tolist(), strict=True
            )
        ]

    def _moving(self, mirrors: bool) -> Indices:
        return np.flatnonzero(self.entries.adjustable(mirrors) & (self.slopes != 0))

    def _ends(self, places: Indices) -> tuple[Array, Array]:
        """Both lines at an entry of 0 and of 1."""
        steps = np.array([[0.0], [1.0]]) - self.entries.values[places]
        ends = []
        for now, slopes in ((self.probability, self.toward), (self.complement, self.against)):
            line = now + slopes[places] * steps
            ends.append(np.where(line > _ROUNDING * now, line, 0))
        return ends[0], ends[1]

    def _parameters(self, places: Indices) -> list[Parameter]:
        toward, against = (ends.T.tolist() for ends in self._ends(places))
        return [
            Parameter(self.entries[place], float(self.slopes[place]), Curve(tuple(up), tuple(down)))
            for place, up, down in zip(places.tolist(), toward, against, strict=True)
        ]


def sensitivity(engine: Engine, target: Finding | str, findings: Findings = None) -> Sensitivity:
    known = resolve(engine.network, findings)
    if beliefs := [str(finding) for finding in known if finding.kind is Kind.BELIEF]:
        raise Error(
            f"sensitivity cannot be given under {listing(beliefs)}: a belief's weight shifts with "
            "every table entry. Switch it off, or enter it as a likelihood"
        )
    target = find_target(engine, target, known)
    network = engine.network
    # A table with neither a finding nor the target on or below it sums to 1, whatever it holds.
    ends = (network.index[finding.node] for finding in (*known, target))
    positions = sorted(graph.reachable(network.parents, ends))
    count = sum(array.size for at in positions for array in parameter_arrays(network.nodes[at]))
    if count * _BYTES_AN_ENTRY > engine.memory:
        raise OverBudget(count * _BYTES_AN_ENTRY, engine.memory)
    entries = Entries(network, positions)
    chance, complement, toward, against = _gradients(engine, target, known, entries)
    checkpoint(0.9, "weighing table entries")
    noise = (toward * complement + against * chance) * _ROUNDING
    noise += entries.row_totals(noise * entries.values)
    toward, against = entries.covaried(toward), entries.covaried(against)
    slopes = toward * complement - against * chance
    slopes[np.abs(slopes) <= noise] = 0
    return Sensitivity(target, chance, complement, entries, slopes, toward, against)


def _gradients(
    engine: Engine, target: Finding, known: tuple[Finding, ...], entries: Entries
) -> tuple[float, float, Array, Array]:
    """The chances of the target and of its complement, then their joint chances' gradients."""
    sides = [(*known, target), (*known, target._replace(kind=Kind.RULED_OUT))]
    shares = split(engine.posteriors(known, [target.node]), target)
    names = [node.name for node in entries.nodes]

    def gradient(findings: tuple[Finding, ...]) -> Array:
        return np.minimum(entries.select(engine.gradients(findings, names)), _STEEPEST)

    gradients = {}
    for side, share in enumerate(shares):
        checkpoint(0.1 + 0.4 * side, "weighing table entries")
        if share:
            gradients[side] = gradient(sides[side]) * share
    for side in {0, 1}.difference(gradients):
        # What cannot happen has no log to differentiate, yet a zero entry can revive it.
        whole = gradient(known)
        revived = whole - gradients[1 - side]
        gradients[side] = np.where(revived > _ROUNDING * whole, revived, 0)
    return shares[0], shares[1], gradients[0], gradients[1]


def _largest(scores: Array, k: int) -> NDArray[np.intp]:
    """The places of the k largest, in order. Scores equal but for rounding keep table order."""
    if k < 1:
        raise Error(f"ask for at least one entry, not {k}")
    places = np.arange(len(scores))
    if k < len(scores):
        least = np.partition(scores, -k)[-k]
        places = np.flatnonzero(scores >= least - abs(least) * 1e-9)
    fractions, powers = np.frexp(scores[places])
    return places[np.argsort(-np.ldexp(fractions.round(11), powers), kind="stable")[:k]]
