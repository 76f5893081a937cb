"""Independence in numbers: P(A, B) beside P(A) P(B)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bncore.evidence import Finding, Findings, Kind, resolve
from bncore.independence.flow import pair, positions
from bncore.node import Array

if TYPE_CHECKING:
    from bncore.exact import Engine

MOST_CASES = 4
_MOST_CELLS = 2**14
_MOST_AXES = 16
_ROUNDING = 1e-9


def agree(joint: Array | float, product: Array | float) -> bool:
    """Judged cell by cell in proportion, so that a dependence between rare states counts."""
    return bool(np.allclose(joint, product, rtol=_ROUNDING, atol=1e-300))


@dataclass(frozen=True, eq=False)
class Case:
    """The two nodes' joint posterior, where the `given` nodes are in these states."""

    given: Mapping[str, str]
    joint: Array

    @property
    def product(self) -> Array:
        return np.outer(self.joint.sum(axis=1), self.joint.sum(axis=0))

    @property
    def gap(self) -> float:
        return float(np.abs(self.joint - self.product).max())

    @property
    def equal(self) -> bool:
        return agree(self.joint, self.product)


@dataclass(frozen=True)
class Comparison:
    """Cases with the widest gap first. `complete`: the given nodes can be in no other states."""

    first: str
    second: str
    cases: tuple[Case, ...]
    complete: bool

    @property
    def equal(self) -> bool:
        return all(case.equal for case in self.cases)


def compare(
    engine: Engine,
    first: str,
    second: str,
    findings: Findings = None,
    given: Iterable[str] = (),
    most: int = MOST_CASES,
) -> Comparison:
    """Exact numbers for a few states of the `given` nodes, or for one likely case of very many."""
    network = engine.network
    ends = pair(network, first, second)
    names = [network.names[end] for end in ends]
    resolved = resolve(network, findings)
    nodes = [network.nodes[position] for position in positions(network, given)]
    axes = list(dict.fromkeys([*(node.name for node in nodes), *names]))
    size = math.prod(len(network[name].states) for name in axes)
    if nodes and (size > _MOST_CELLS or len(axes) > _MOST_AXES):
        case = _likely_case(engine, names, resolved, [node.name for node in nodes])
        return Comparison(names[0], names[1], (case,), complete=False)
    joint = engine.joint(axes, resolved)
    cases = []
    for index in np.ndindex(joint.shape[: len(nodes)]):
        cells = np.zeros([network.sizes[end] for end in ends])
        # An end that is itself given fills only its own row or column.
        place = dict(zip(axes, index, strict=False))
        cells[tuple(place.get(name, slice(None)) for name in names)] = joint[index]
        if total := cells.sum():
            states = {node.name: node.states[at] for node, at in zip(nodes, index, strict=True)}
            cases.append(Case(states, cells / total))
    cases.sort(key=lambda case: 0 if case.equal else -case.gap)
    return Comparison(names[0], names[1], tuple(cases[:most]), len(cases) <= most)


def _likely_case(
    engine: Engine, ends: list[str], findings: tuple[Finding, ...], given: list[str]
) -> Case:
    """Each node in its likeliest state given those before it, which is always possible."""
    states = {}
    for name in given:
        chances = engine.posteriors(findings, [name]).vector(name)
        states[name] = engine.network[name].states[int(chances.argmax())]
        kept = (old for old in findings if (old.node, old.kind) != (name, Kind.BELIEF))
        findings = (*kept, Finding(name, states[name]))
    return Case(states, engine.joint(ends, findings))
