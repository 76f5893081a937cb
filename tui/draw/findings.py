"""Findings as the panes show them. Each kind has its own sign, so colour is never needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from bncore.evidence import Finding, Kind

MEANINGS = {
    Kind.OBSERVED: "observed",
    Kind.RULED_OUT: "ruled out",
    Kind.LIKELIHOOD: "unreliable report",
    Kind.BELIEF: "posterior held",
    Kind.DO: "forced; arrows cut",
}


@lru_cache(maxsize=4)
def by_node(findings: tuple[Finding, ...]) -> Mapping[str, Sequence[Finding]]:
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.node, []).append(finding)
    return grouped


def mark(findings: Iterable[Finding]) -> str:
    """`= yes`, `!= loud`, `~ 0.8:0.1`, `held 0.8:0.2` or `do(yes)`, for one node."""
    return " ".join(map(_mark, findings))


def _mark(finding: Finding) -> str:
    value = ":".join(f"{weight:.3g}" for weight in finding.weights) or finding.state
    if finding.kind is Kind.DO:
        return f"do({value})"
    signs = {Kind.OBSERVED: "=", Kind.RULED_OUT: "!=", Kind.LIKELIHOOD: "~", Kind.BELIEF: "held"}
    return f"{signs[finding.kind]} {value}"


def describe(finding: Finding) -> str:
    """A finding in a sentence."""
    return (
        f"{finding.node} {_mark(finding)}"
        if finding.state and finding.kind is not Kind.DO
        else str(finding)
    )


def state_keys(states: Sequence[str]) -> list[str]:
    """The digit that observes each state, or "". Where states are named by digits, a digit
    means the name and never the position."""
    if any(len(state) == 1 and state in "0123456789" for state in states):
        return [state if len(state) == 1 and state in "0123456789" else "" for state in states]
    return [str(number) if number <= 9 else "" for number in range(1, len(states) + 1)]


def has_data(findings: Iterable[Finding]) -> bool:
    """Whether any finding takes part in P(evidence)."""
    return any(finding.kind not in (Kind.DO, Kind.BELIEF) for finding in findings)
