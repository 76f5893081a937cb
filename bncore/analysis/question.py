"""The grammar of questions, such as `P(Success, Size | do(Treatment=open))`."""

from __future__ import annotations

import re
from typing import NamedTuple

from bncore.errors import Error
from bncore.evidence import Finding, Kind, parse_finding
from bncore.network import Network
from bncore.text import QUOTED, quote, split_outside, unquote

_OPENING = re.compile(r"\s*Pr?\s*\(", re.IGNORECASE)
_DO = re.compile(r"do\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_EXAMPLES = "write P(A=yes), P(A, B) or P(A=yes | B=no, do(C=yes))"


class Open(NamedTuple):
    """A node named without a state. The answer has rows for each of its states."""

    node: str
    kind: Kind = Kind.OBSERVED

    def __str__(self) -> str:
        return f"do({quote(self.node)})" if self.kind is Kind.DO else quote(self.node)

    def at(self, state: str) -> Finding:
        return Finding(self.node, state, self.kind)


Term = Finding | Open


class Question(NamedTuple):
    """What is asked, left of the bar, and the conditions right of it."""

    asked: tuple[Term, ...]
    given: tuple[Term, ...] = ()

    def __str__(self) -> str:
        sides = (", ".join(map(str, side)) for side in self if side)
        return f"P({' | '.join(sides)})"


def parse_question(network: Network, text: str) -> Question:
    """Read a question. The `P( )` around it may be left out."""
    sides = split_outside(_inside(text.strip()), "|")
    if len(sides) > 2:
        raise Error(f"a question has one | at most; {_EXAMPLES}")
    question = Question(*(_terms(network, side) for side in sides))
    for term in question.asked:
        if term.kind not in (Kind.OBSERVED, Kind.RULED_OUT):
            raise Error(f"{term} is a condition, and has no chance; put it after the |")
    return question


def _inside(text: str) -> str:
    unquoted = re.sub(QUOTED, "", text)
    if unquoted.count("(") != unquoted.count(")"):
        missing = ")" if unquoted.count("(") > unquoted.count(")") else "("
        raise Error(f"the question lacks a {missing}; {_EXAMPLES}")
    opening = _OPENING.match(text)
    if opening and not text.endswith(")"):
        raise Error(f"nothing may follow the question's last ); {_EXAMPLES}")
    return text[opening.end() : -1] if opening else text


def _terms(network: Network, side: str) -> tuple[Term, ...]:
    parts = [part.strip() for part in split_outside(side, ",;")]
    if not all(parts):
        raise Error(f"a node is missing from the question; {_EXAMPLES}")
    terms = [_term(network, part) for part in parts]
    # Two like reports are twice the evidence. Anything else said twice is said once.
    return tuple(
        term
        for place, term in enumerate(terms)
        if term.kind is Kind.LIKELIHOOD or terms.index(term) == place
    )


def _term(network: Network, text: str) -> Term:
    if re.search("[=≠]", re.sub(QUOTED, "", text)):
        return parse_finding(network, text)
    if text not in network and (done := _DO.fullmatch(text)):
        return Open(network.find(unquote(done[1])).name, Kind.DO)
    return Open(network.find(unquote(text)).name)


def complete_question(network: Network, text: str) -> list[str]:
    """The ways to finish the node or state that is being typed, each as the whole text."""
    start, node = 0, None
    for mark in re.finditer(rf'{QUOTED}|".*|!=|[(),;|=≠]', text):
        if mark[0] in ("=", "!=", "≠"):
            if node is None:  # a later = belongs to a state, such as >=7.5
                node, start = unquote(text[start : mark.start()]), mark.end()
        elif not mark[0].startswith('"'):
            node, start = None, mark.end()
    typed = text[start:].lstrip()
    head = text[: len(text) - len(typed)]
    if head.rstrip().endswith(")"):
        return []
    try:
        names = network.names if node is None else network.find(node).states
    except Error:
        return []
    typed = typed.strip('"').casefold()
    holding = [name for name in names if typed in name.casefold()]
    holding.sort(key=lambda name: not name.casefold().startswith(typed))
    return [head + quote(name) for name in holding]
