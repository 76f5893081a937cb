"""What learning gives: a network, the counts behind it, and a report."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bncore.learning.cases import Reading
from bncore.learning.counts import Estimator, Prior, with_parameters
from bncore.network import Network
from bncore.node import Array, Indices
from bncore.progress import checkpoint
from bncore.text import count, format_number, listing, quote


@dataclass(frozen=True, eq=False)
class Learned:
    """`counts` holds, for each learned node, a row of counts for each row of its parameters.

    Under EM they are expected counts. `before` has the same nodes with their old tables.
    `log_likelihood` is natural, and -inf where the network rules out a case.
    """

    network: Network
    before: Network
    counts: Mapping[str, Array]
    prior: Prior
    cases: float
    log_likelihood: float
    iterations: int = 0
    converged: bool = True
    starts: int = 1
    unsmoothed: tuple[str, ...] = ()
    reading: Reading | None = None
    remarks: tuple[str, ...] = ()
    bic: float | None = None

    @property
    def method(self) -> str:
        return "em" if self.iterations else "counting"

    @property
    def no_data(self) -> float:
        """A row with no greater count has no data. Expected counts are seldom exactly zero."""
        return min(0.01, self.cases / 10_000) if self.iterations else 0.0

    def estimator(self, name: str, smoothing: float | None = None) -> Estimator:
        prior = self.prior if smoothing is None else replace(self.prior, smoothing=smoothing)
        return Estimator(self.before[name], Prior(0) if name in self.unsmoothed else prior)

    def resmoothed(self, smoothing: float) -> Network:
        """The network that the same counts give with another pseudo-count."""
        nodes = list(self.network)
        for name, counts in self.counts.items():
            checkpoint()
            rows = self.estimator(name, smoothing).estimate(counts)
            nodes[self.network.index[name]] = with_parameters(self.network[name], rows)
        return replace(self.network, nodes=tuple(nodes))

    def empty_rows(self, name: str) -> Indices:
        """The rows that no case bears on. A noisy node's rows that are no cause do not count."""
        empty = self.counts[name].sum(axis=1) <= self.no_data
        if self.before[name].noisy:
            empty &= self.estimator(name).allowed[:, :-1].any(axis=1)
        return np.flatnonzero(empty)

    def describe_row(self, name: str, row: int) -> str:
        """The parents' states in a row of the counts: `Soil=wet`, or a noisy node's cause."""
        node = self.before[name]
        if not node.noisy:
            given = list(zip(node.parents, node.row_states(row), strict=True))
        else:
            sizes = zip(node.parents, node.shape, strict=False)
            causes = [(parent, state) for parent, size in sizes for state in range(size)]
            given = causes[row - 1 : row] if row else []
        texts = (f"{quote(one)}={quote(self.before[one].states[state])}" for one, state in given)
        return ", ".join(texts) or ("the leak" if node.noisy else "")

    def summary(self) -> str:
        how = "EM" if self.iterations else "counting"
        settings = [f"smoothing {format_number(self.prior.pseudo_count)}"]
        if self.prior.weight:
            settings.append(f"prior weight {format_number(self.prior.weight)}")
        cases = f"{self.cases:,.10g} case{'' if self.cases == 1 else 's'}"
        tables = count(len(self.counts), "table")
        return f"learned {tables} from {cases} by {how}, with {listing(settings)}"

    def describe(self) -> list[str]:
        """What was done, and all that the user should know of it, a sentence a line."""
        fit = "-infinity" if math.isinf(self.log_likelihood) else f"{self.log_likelihood:,.2f}"
        fit = f"log-likelihood {fit}" + ("" if self.bic is None else f"; BIC {self.bic:,.2f}")
        if self.iterations:
            verdict = "converged" if self.converged else "NOT converged"
            fit += f"; {verdict} after {count(self.iterations, 'iteration')}"
        if self.starts > 1:
            fit += f"; the best of {self.starts} starts"
        return [self.summary(), fit, *self._describe_empty_rows(), *self.remarks]

    def _describe_empty_rows(self) -> list[str]:
        empty = {name: rows for name in self.counts if len(rows := self.empty_rows(name))}
        if not empty:
            return []
        places = (
            f"{name} ({self.describe_row(name, int(rows[0])) or 'its only row'})"
            if len(rows) == 1
            else f"{name} ({len(rows):,} rows)"
            for name, rows in empty.items()
        )
        fate = "left as before" if self.prior.weight else "left uniform"
        if self.prior.weight and self.prior.pseudo_count:
            fate = "only smoothed"
        total = count(sum(map(len, empty.values())), "row")
        return [f"no data for {total}, {fate}: {listing(places)}"]
