"""Findings, their one grammar, and what a set of them asks of an engine."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bncore.errors import Error
from bncore.network import Network
from bncore.node import Array, Node
from bncore.text import QUOTED, format_number, parse_number, quote, split_outside, unquote

_WRAPPED = re.compile(r"(do|likelihood|belief)\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_COMPARISON = re.compile(rf"\s*({QUOTED}\s*|[^=]+?)(!=|≠|=)(.*)", re.DOTALL)


class Kind(StrEnum):
    OBSERVED = "observed"
    RULED_OUT = "ruled out"
    LIKELIHOOD = "likelihood"
    BELIEF = "belief"
    DO = "do"


# Looking a member up in its enum is slow, and this one is needed for nearly every finding.
_OBSERVED = Kind.OBSERVED


class Finding(NamedTuple):
    """A likelihood or a belief has `weights`, in state order; the other kinds have a `state`."""

    node: str
    state: str = ""
    kind: Kind = Kind.OBSERVED
    weights: tuple[float, ...] = ()

    def __str__(self) -> str:
        value = ":".join(map(format_number, self.weights)) or quote(self.state)
        text = f"{quote(self.node)}{'!=' if self.kind is Kind.RULED_OUT else '='}{value}"
        return text if self.kind in (Kind.OBSERVED, Kind.RULED_OUT) else f"{self.kind}({text})"

    @property
    def fixes_state(self) -> bool:
        return self.kind in (Kind.OBSERVED, Kind.DO)


Findings = Mapping[str, str] | Iterable[Finding | str] | str | None


def parse_finding(network: Network, text: str) -> Finding:
    wrapped = _WRAPPED.fullmatch(text.strip())
    match = _COMPARISON.fullmatch(wrapped[2] if wrapped and "=" in wrapped[2] else text)
    if match is None or not match[3].strip() or (wrapped and match[2] != "="):
        raise Error(
            f"cannot read the finding {text.strip()!r}; write Node=state, Node!=state, "
            "do(Node=state), likelihood(Node=0.8:0.1) or belief(Node=0.8:0.2)"
        )
    plain = Kind.OBSERVED if match[2] == "=" else Kind.RULED_OUT
    kind = Kind(wrapped[1].lower()) if wrapped and "=" in wrapped[2] else plain
    node = network.find(unquote(match[1]))
    if kind not in (Kind.LIKELIHOOD, Kind.BELIEF):
        return Finding(node.name, node.find_state(unquote(match[3])), kind)
    weights = []
    for part in match[3].split(":"):
        weight = parse_number(part)
        if weight is None:
            raise Error(f"{text.strip()}: {part.strip()!r} is not a number; write 0.8:0.2")
        weights.append(weight)
    return _checked(node, Finding(node.name, "", kind, tuple(weights)))


def parse_findings(network: Network, text: str) -> tuple[Finding, ...]:
    """Findings separated by commas, semicolons or line ends."""
    parts = split_outside(text, ",;\n\r")
    return tuple(parse_finding(network, part) for part in parts if part.strip())


def _checked(node: Node, finding: Finding) -> Finding:
    if finding.kind not in (Kind.LIKELIHOOD, Kind.BELIEF):
        if finding.node == node.name and finding.state in node.states:
            return finding
        return Finding(node.name, node.find_state(finding.state), finding.kind)
    if len(finding.weights) != len(node.states):
        raise Error(f"{finding} needs one number for each state: {':'.join(node.states)}")
    if not all(0 <= weight < math.inf for weight in finding.weights) or not any(finding.weights):
        raise Error(f"{finding}: no number may be negative, and one must be above 0")
    if finding.kind is Kind.BELIEF and abs(sum(finding.weights) - 1) > 0.01 + 1e-12:
        raise Error(f"{finding}: a belief must sum to 1, not {sum(finding.weights):.6g}")
    return finding._replace(node=node.name)


def _observations(network: Network, states: Mapping[str, str]) -> tuple[Finding, ...]:
    index, nodes, findings = network.index, network.nodes, []
    for name, state in states.items():
        node = nodes[index[name]] if name in index else network.find(str(name))
        state = str(state)
        state = state if state in node.states else node.find_state(state)
        findings.append(Finding._make((node.name, state, _OBSERVED, ())))
    return tuple(findings)


def resolve(network: Network, findings: Findings) -> tuple[Finding, ...]:
    """Findings in any accepted form, checked, with names as the network spells them."""
    if isinstance(findings, (dict, Mapping)):
        return _observations(network, findings)
    if findings is None or isinstance(findings, str):
        findings = parse_findings(network, findings or "")
    resolved = []
    for item in findings:
        if isinstance(item, str):
            resolved.append(parse_finding(network, item))
        elif isinstance(item, Finding):
            resolved.append(_checked(network.find(item.node), item))
        else:
            raise Error(f"{item!r} is not a finding; write it as text, such as 'Node=state'")
    _refuse_rivals(resolved)
    return tuple(resolved)


def _refuse_rivals(findings: list[Finding]) -> None:
    first: dict[tuple[str, Kind], Finding] = {}
    for finding in findings:
        if finding.kind in (Kind.DO, Kind.BELIEF):
            rival = first.setdefault((finding.node, finding.kind), finding)
            if rival != finding:
                raise Error(f"{rival} and {finding} contradict each other; keep one")


def still_applying(network: Network, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Those findings whose node and states this network still has."""
    kept = []
    for finding in findings:
        try:
            kept.append(_checked(network[finding.node], finding))
        except Error:
            continue
    return tuple(kept)


@lru_cache(maxsize=1024)
def log_indicator(size: int, state: int, observed: bool) -> Array:
    """Log weights that allow only this state, or all but it.

    Equal findings share one array, so an engine can tell at a glance that they have not changed.
    """
    logs = np.where((np.arange(size) == state) == observed, 0.0, -np.inf)
    logs.flags.writeable = False
    return logs


@lru_cache(maxsize=1024)
def _log_likelihood(weights: tuple[float, ...]) -> Array:
    with np.errstate(divide="ignore"):
        logs: Array = np.log(weights) - math.log(max(1, *weights))
    logs.flags.writeable = False
    return logs


class Evidence:
    """Resolved findings as numbers, keyed by the node's position.

    `log_weights` is the natural log of the chance of a node's reports and observations, in each
    state; a likelihood with a number above 1 is a ratio, and is scaled so that its largest is 1.
    `interventions` is the state that each `do` forces, and `beliefs` the posterior at which each
    `belief` holds its node.
    """

    def __init__(self, network: Network, findings: tuple[Finding, ...]) -> None:
        self.network = network
        self.findings = findings
        self.interventions: dict[int, int] = {}
        self.beliefs: dict[int, Array] = {}
        self.log_weights: dict[int, Array] = {}
        index, nodes, logs = network.index, network.nodes, self.log_weights
        for name, state, kind, weights in findings:
            position = index[name]
            states = nodes[position].states
            if kind is _OBSERVED or kind is Kind.RULED_OUT:
                own = log_indicator(len(states), states.index(state), kind is _OBSERVED)
            elif kind is Kind.LIKELIHOOD:
                own = _log_likelihood(tuple(weights))
            elif kind is Kind.DO:
                self.interventions[position] = states.index(state)
                continue
            else:
                self.beliefs[position] = np.array(weights) / sum(weights)
                continue
            logs[position] = logs[position] + own if position in logs else own

    @classmethod
    def of(cls, network: Network, findings: Findings) -> Evidence:
        return cls(network, resolve(network, findings))

    @cached_property
    def intervened(self) -> Network:
        """The network with each `do` node cut from its parents and set to its state."""
        if not self.interventions:
            return self.network
        nodes = list(self.network.nodes)
        for position, state in self.interventions.items():
            certain = np.arange(len(nodes[position].states)) == state
            nodes[position] = replace(nodes[position], parents=(), cpt=certain.astype(float))
        return replace(self.network, nodes=tuple(nodes))
