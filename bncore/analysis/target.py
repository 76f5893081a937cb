"""The one state of one node that an analysis is about."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bncore.analysis.question import Open, Term, parse_question
from bncore.beliefs import Beliefs
from bncore.errors import Error
from bncore.evidence import Finding, Findings, Kind
from bncore.network import Network
from bncore.node import Array

if TYPE_CHECKING:
    from bncore.exact import Engine


_NEARLY_ONE = math.nextafter(1, 0)


def honest(chances: Array) -> Array:
    """The distribution with 1 standing for certainty alone, and never for a rounded 0.999..."""
    if np.count_nonzero(chances) == 1:
        return np.sign(chances)
    return np.minimum(chances, _NEARLY_ONE)


def split(beliefs: Beliefs, target: Finding) -> tuple[float, float]:
    """The target's chance and its complement, which may be too small for 1 - chance."""
    chances = honest(beliefs.vector(target.node)).tolist()
    chance = chances.pop(beliefs.network[target.node].states.index(target.state))
    return chance, math.fsum(chances)


def parse_target(network: Network, text: str) -> Term:
    question = parse_question(network, text)
    if question.given or len(question.asked) > 1 or question.asked[0].kind is not Kind.OBSERVED:
        raise Error(f"the target is one node in one state, as in Node=state, not {text!r}")
    return question.asked[0]


def find_target(engine: Engine, target: Finding | str, findings: Findings = None) -> Finding:
    """Read `Node=state`. A node alone stands for its `leading_state`."""
    term = parse_target(engine.network, str(target))
    return leading_state(engine, [term.node], findings) if isinstance(term, Open) else term


def leading_state(engine: Engine, nodes: Sequence[str], findings: Findings) -> Finding:
    """The telling state that the findings raise most, or the first of those that tie."""
    network = engine.network
    choices = [Finding(name, own) for name in nodes for own in telling_states(network[name].states)]
    if len(choices) == 1:
        return choices[0]
    prior, now = dict(engine.posteriors(None, nodes)), dict(engine.posteriors(findings, nodes))
    return max(
        choices, key=lambda one: round(now[one.node][one.state] - prior[one.node][one.state], 12)
    )


def telling_states(states: tuple[str, ...]) -> tuple[str, ...]:
    """Of two states, `yes` or else the first says it all."""
    return states if len(states) != 2 else ("yes",) if "yes" in states else states[:1]


def main_states(beliefs: Beliefs, node: str) -> list[Finding]:
    """The states worth showing, likeliest first."""
    chances = beliefs[node]
    states = sorted(telling_states(tuple(chances)), key=lambda state: -chances[state])
    return [Finding(node, state) for state in states]
