"""Things for the student to do in the app, judged by the state that the app is in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bncore.evidence import Finding
from bncore.network import Network
from bncore.node import Array, Node
from bncore.text import listing

# A student may type 0.333 for a third, but not 0.0015 for 0.001.
_TYPED = 2e-3


class Situation(NamedTuple):
    """The app as it is now. `views` names the panes that are open."""

    network: Network
    findings: Sequence[Finding] = ()
    targets: Sequence[str] = ()
    selection: str | None = None
    views: Sequence[str] = ()
    sampled: bool = False


@dataclass(frozen=True)
class Task:
    """Each part that is not None must come true.

    `recipe` says how to get the network, where a list of edits would not.
    """

    network: Network | None = None
    findings: tuple[Finding, ...] | None = None
    targets: tuple[str, ...] | None = None
    selection: str | None = None
    view: str | None = None
    sampled: bool | None = None
    recipe: str = ""

    def lacking(self, now: Situation) -> str:
        """The first thing that is still to be done, or nothing if the task is complete."""
        return next(self._lacks(now), "")

    def _lacks(self, now: Situation) -> Iterator[str]:
        if self.network is not None:
            yield from (self.recipe or edit for edit in differences(self.network, now.network))
        if self.findings is not None:
            for finding in self.findings:
                if not any(_same_finding(finding, other) for other in now.findings):
                    yield f"enter the finding {finding}"
            for finding in now.findings:
                if not any(_same_finding(finding, other) for other in self.findings):
                    yield f"retract {finding}"
        if self.targets is not None:
            yield from (f"pin {name}" for name in self.targets if name not in now.targets)
        if self.selection not in (None, now.selection):
            yield f"select {self.selection}"
        if self.view is not None and self.view not in now.views:
            yield f"open the {self.view} view"
        if self.sampled not in (None, now.sampled):
            yield f"switch to {'sampled' if self.sampled else 'exact'} answers"


def _same_finding(one: Finding, other: Finding) -> bool:
    if one[:3] != other[:3] or len(one.weights) != len(other.weights):
        return False
    shares = [np.divide(own.weights, sum(own.weights)) for own in (one, other)]
    return not _apart(shares[0], shares[1], _TYPED).any()


def _apart(wanted: Array, actual: Array, tolerance: float) -> NDArray[np.bool_]:
    return np.abs(actual - wanted) > tolerance * wanted + 1e-12


def differences(wanted: Network, actual: Network, tolerance: float = _TYPED) -> Iterator[str]:
    """The edits that would turn one network into the other, whatever the order of its parts."""
    if wanted.nodes == actual.nodes:
        return
    missing = [name for name in wanted.names if name not in actual]
    extra = [name for name in actual.names if name not in wanted]
    if len(missing) == len(extra) == 1:
        yield f"rename {extra[0]} to {missing[0]}"
    else:
        yield from (f"add the node {name}" for name in missing)
        yield from (f"remove the node {name}" for name in extra)
    pairs = [(node, actual[node.name]) for node in wanted if node.name in actual]
    structure = [edit for pair in pairs for edit in _structure(*pair)]
    yield from structure
    if not structure:
        yield from (
            edit for node, own in pairs for edit in _numbers(wanted, node, actual, own, tolerance)
        )


def _structure(wanted: Node, actual: Node) -> Iterator[str]:
    if set(wanted.states) != set(actual.states):
        yield f"give {wanted.name} the states {listing(wanted.states)}"
    for verb, one, other in (("add an", wanted, actual), ("remove the", actual, wanted)):
        for parent in one.parents:
            if parent not in other.parents:
                yield f"{verb} arrow from {parent} to {wanted.name}"


def _numbers(
    network: Network, wanted: Node, built: Network, actual: Node, tolerance: float
) -> Iterator[str]:
    if wanted is actual:
        return
    family = (*wanted.parents, wanted.name)
    table = actual.table.transpose([(*actual.parents, actual.name).index(name) for name in family])
    for axis, name in enumerate(family):
        table = table.take([built[name].states.index(own) for own in network[name].states], axis)
    wrong = np.argwhere(_apart(wanted.table, table, tolerance))
    if len(wrong):
        cell = tuple(wrong[0].tolist())
        *given, head = (
            f"{name}={network[name].states[at]}" for name, at in zip(family, cell, strict=True)
        )
        entry = f"{head} | {', '.join(given)}" if given else head
        yield f"make P({entry}) {wanted.table[cell]:.4g}"
