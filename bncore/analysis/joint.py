"""Ask: any joint or conditional probability."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.analysis.question import Open, Question, Term, parse_question
from bncore.analysis.target import honest
from bncore.errors import BeliefsCannotHold, Error, ImpossibleEvidence, LimitExceeded
from bncore.evidence import Finding, Findings, Kind, resolve
from bncore.network import Network
from bncore.node import Array
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact import Engine

MOST_ROWS = 1_000_000


class Row(NamedTuple):
    """`probability` is None where the row's conditions cannot hold."""

    states: dict[str, str]
    given: dict[str, str]
    probability: float | None


class Case(NamedTuple):
    """The answer under one setting of the open conditions.

    The chances are `10 ** log10_scale` times `table`, which has an axis for each open node.
    """

    states: tuple[str, ...]
    table: Array | None
    log10_scale: float = 0.0


@dataclass(frozen=True)
class Answer:
    network: Network
    question: Question
    findings: tuple[Finding, ...]
    set_aside: tuple[Finding, ...]
    cases: tuple[Case, ...]

    @property
    def nodes(self) -> list[Open]:
        return _open(self.question.asked)

    @property
    def conditions(self) -> list[Open]:
        return _open(self.question.given)

    @property
    def is_table(self) -> bool:
        return bool(self.nodes or self.conditions)

    @property
    def row_count(self) -> int:
        return len(self.cases) * _count(self.network, self.nodes)

    @property
    def log10_value(self) -> float:
        """Right even where `value` is too small for a float."""
        if self.is_table:
            raise Error(f"{self.question} is a table; read its rows")
        return self.cases[0].log10_scale

    @property
    def value(self) -> float:
        return float(10**self.log10_value)

    def rows(self) -> Iterator[Row]:
        """In table order: conditions first, and the last node fastest."""
        names = [term.node for term in self.nodes]
        for case in self.cases:
            given = dict(zip((term.node for term in self.conditions), case.states, strict=True))
            scale = 10**case.log10_scale
            for place, states in enumerate(_combinations(self.network, self.nodes)):
                chance = None if case.table is None else case.table.item(place) * scale
                yield Row(dict(zip(names, states, strict=True)), given, chance)


def ask(engine: Engine, question: Question | str, findings: Findings = None) -> Answer:
    """Answer a question, whose conditions are added to the findings as findings.

    A condition that fixes a node takes the place of a belief on it, and of a finding that fixes
    it in another state. A `do` takes the place of any other finding on its node too.
    """
    network = engine.network
    question = parse_question(network, str(question))
    known = resolve(network, findings)
    set_aside = tuple(one for one in known if any(_rivals(term, one) for term in question.given))
    known = tuple(one for one in known if one not in set_aside)
    given = resolve(network, [*known, *_closed(question.given)])
    conditions = _open(question.given)
    count = _count(network, conditions)
    if count * _count(network, _open(question.asked)) > MOST_ROWS:
        raise LimitExceeded(
            f"the answer would pass the limit of {MOST_ROWS:,} rows; give some nodes a state"
        )
    cases = []
    for done, states in enumerate(_combinations(network, conditions)):
        checkpoint(done / count, "asking")
        setting = [term.at(state) for term, state in zip(conditions, states, strict=True)]
        cases.append(_case(engine, question, (*given, *setting), states))
    if all(case.table is None for case in cases):
        engine.posteriors(given, [])  # names the findings that clash
        raise ImpossibleEvidence(given)
    return Answer(network, question, known, set_aside, tuple(cases))


def _rivals(term: Term, finding: Finding) -> bool:
    if term.node != finding.node or term.kind not in (Kind.OBSERVED, Kind.DO):
        return False
    if finding.fixes_state:
        return isinstance(term, Open) or term.state != finding.state
    return finding.kind is Kind.BELIEF or term.kind is Kind.DO


def _case(
    engine: Engine, question: Question, given: tuple[Finding, ...], states: tuple[str, ...]
) -> Case:
    if engine.log10_evidence(given) == -math.inf:
        return Case(states, None)
    try:
        given = engine.belief_weights(given)
    except BeliefsCannotHold:
        return Case(states, None)
    events = _closed(question.asked)
    log10_scale = _log10_chance(engine, events, given)
    names = [term.node for term in _open(question.asked)]
    if names and log10_scale > -math.inf:
        return Case(states, honest(engine.joint(names, [*given, *events])), log10_scale)
    return Case(states, np.ones([len(engine.network[name].states) for name in names]), log10_scale)


def _log10_chance(engine: Engine, events: list[Finding], given: tuple[Finding, ...]) -> float:
    """Exactly 0 for a certainty, and only for one."""
    before = engine.log10_evidence(given)
    log10 = engine.log10_evidence([*given, *events]) - before
    if log10 < -1e-9:
        return log10
    opposites = {Kind.OBSERVED: Kind.RULED_OUT, Kind.RULED_OUT: Kind.OBSERVED}
    denials = ([*given, event._replace(kind=opposites[event.kind])] for event in events)
    if all(engine.log10_evidence(denial) == -math.inf for denial in denials):
        return 0.0
    return min(log10, -1e-16)


def _open(terms: Sequence[Term]) -> list[Open]:
    return [term for term in terms if isinstance(term, Open)]


def _closed(terms: Sequence[Term]) -> list[Finding]:
    return [term for term in terms if isinstance(term, Finding)]


def _count(network: Network, terms: Sequence[Open]) -> int:
    return math.prod(len(network[term.node].states) for term in terms)


def _combinations(network: Network, terms: Sequence[Open]) -> Iterator[tuple[str, ...]]:
    return product(*(network[term.node].states for term in terms))
