"""Best explanations: the likeliest joint states, with what sets each apart."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from bncore.errors import Error, LimitExceeded, OverBudget
from bncore.evidence import Finding, Findings, resolve
from bncore.text import count

if TYPE_CHECKING:
    from bncore.exact import Best, Engine

MOST_EXPLANATIONS = 10_000
_FEW = 3


@dataclass(frozen=True)
class Explanations:
    """`summed_out` counts the unobserved nodes that are not in `nodes`.

    With none these are full explanations (MPE), and otherwise marginal ones (MAP).
    `unusual` names, for each and causes first, the nodes that are not in their usual state:
    the one likeliest with no findings. Where states tie, none is usual.
    `disputed` names the nodes on which the explanations differ.
    """

    nodes: tuple[str, ...]
    summed_out: int
    best: tuple[Best, ...]
    unusual: tuple[tuple[str, ...], ...]
    disputed: tuple[str, ...]

    @property
    def log10_covered(self) -> float:
        """Of the chance, given the evidence, that one of them is the truth."""
        top = self.best[0].log10_probability
        return top + math.log10(sum(10 ** (one.log10_probability - top) for one in self.best))

    @property
    def label(self) -> str:
        if self.summed_out:
            chosen = count(len(self.nodes), "chosen node")
            return f"marginal (MAP): {chosen}, {self.summed_out:,} summed out"
        return f"full (MPE): every unobserved node, {len(self.nodes):,} in all"

    @property
    def legend(self) -> str:
        unnamed = "A node that is not named is in its usual state, the likeliest with no findings."
        return unnamed if len(self.nodes) > _FEW else ""

    def gist(self, rank: int) -> str:
        """An explanation by its unusual states or, if shorter, by how it differs from the best."""
        first, states, unusual = self.best[0].states, self.best[rank].states, self.unusual[rank]
        if len(self.nodes) <= _FEW:
            return _listed(states, self.nodes) or "nothing is left unobserved"
        changed = [name for name in self.disputed if states[name] != first[name]]
        if rank and len(unusual) > max(len(changed), _FEW):
            return f"as 1, but {_listed(states, changed)}"
        return _listed(states, unusual) or "nothing unusual"


def _listed(states: dict[str, str], names: Iterable[str]) -> str:
    return ", ".join(str(Finding(name, states[name])) for name in names)


def best_explanations(
    engine: Engine, findings: Findings = None, nodes: Iterable[str] | None = None, k: int = 5
) -> Explanations:
    """The k likeliest joint states of all unobserved nodes, or of these with the rest summed."""
    if k < 1:
        raise Error(f"ask for at least one explanation, not {k}")
    if k > MOST_EXPLANATIONS:
        raise LimitExceeded(f"the limit is {MOST_EXPLANATIONS:,} explanations")
    network = engine.network
    known = resolve(network, findings)
    fixed = {finding.node for finding in known if finding.fixes_state}
    unobserved = [name for name in network.names if name not in fixed]
    chosen = list(dict.fromkeys(network.find(name).name for name in nodes or ()))
    best = engine.best(known, chosen or None, k)
    summed_out = len(set(unobserved).difference(chosen)) if chosen else 0
    names = tuple(chosen or unobserved)
    disputed = tuple(name for name in names if len({one.states[name] for one in best}) > 1)
    return Explanations(names, summed_out, tuple(best), _unusual(engine, best), disputed)


def _unusual(engine: Engine, best: list[Best]) -> tuple[tuple[str, ...], ...]:
    network = engine.network
    names = [network.names[at] for at in network.order if network.names[at] in best[0].states]
    try:
        prior = engine.posteriors(None, names if len(names) < len(network) / 2 else None).flat
    except OverBudget:  # the findings can make a network easier than its prior
        return (tuple(names),) * len(best)
    starts, sizes = network.offsets[:-1], network.sizes
    on_top = prior > np.repeat(np.maximum.reduceat(prior, starts), sizes) - 1e-12
    alone = np.repeat(np.add.reduceat(on_top, starts, dtype=int) == 1, sizes)
    every = ((node.name, state) for node in network for state in node.states)
    usual = set(compress(every, (on_top & alone).tolist()))
    return tuple(
        tuple(name for name in names if (name, one.states[name]) not in usual) for one in best
    )
