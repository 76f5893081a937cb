"""The one state of one node that an analysis is about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bncore.analysis.question import Open, Term, parse_question
from bncore.beliefs import Beliefs
from bncore.errors import Error
from bncore.evidence import Finding, Findings, Kind
from bncore.network import Network

if TYPE_CHECKING:
    from bncore.exact import Engine


def parse_target(network: Network, text: str) -> Term:
    question = parse_question(network, text)
    if question.given or len(question.asked) > 1 or question.asked[0].kind is not Kind.OBSERVED:
        raise Error(f"the target is one node in one state, as in Node=state, not {text!r}")
    return question.asked[0]


def find_target(engine: Engine, target: Finding | str, findings: Findings = None) -> Finding:
    """Read `Node=state`. A node alone stands for the first of its `main_states`."""
    term = parse_target(engine.network, str(target))
    if isinstance(term, Open):
        return main_states(engine.posteriors(findings, [term.node]), term.node)[0]
    return term


def telling_states(states: tuple[str, ...]) -> tuple[str, ...]:
    """Of two states, `yes` or else the first says it all."""
    return states if len(states) != 2 else ("yes",) if "yes" in states else states[:1]


def main_states(beliefs: Beliefs, node: str) -> list[Finding]:
    """The states worth showing, likeliest first."""
    chances = beliefs[node]
    states = sorted(telling_states(tuple(chances)), key=lambda state: -chances[state])
    return [Finding(node, state) for state in states]
