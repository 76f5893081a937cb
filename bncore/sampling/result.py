"""The one result of every sampler."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bncore.beliefs import Beliefs
from bncore.errors import Error
from bncore.evidence import Evidence
from bncore.node import Array


class Spread(NamedTuple):
    """Estimates between the ends of their 95% intervals."""

    flat: Array
    low: Array
    high: Array


class Estimate(Beliefs):
    """Sampled posteriors with 95% intervals, which `low` and `high` hold as `flat` does.

    Where `trouble` says something, the numbers are no answer: looking up a node raises it as an
    error, and each open interval is 0 to 1.
    `accepted` counts the samples that agreed with the findings. `stopped` is empty while the run
    goes on, and then "samples", "precision", "time" or "declined".
    """

    def __init__(
        self,
        evidence: Evidence,
        nodes: Collection[str] | None,
        spread: Spread,
        log10_evidence: tuple[float, float, float],
        *,
        method: str,
        seed: int,
        samples: int,
        accepted: int,
        effective_samples: float,
        trouble: str,
    ) -> None:
        super().__init__(evidence.network, evidence.findings, spread.flat, log10_evidence[0], nodes)
        spread.low.flags.writeable = spread.high.flags.writeable = False
        self.low = spread.low
        self.high = spread.high
        self.log10_evidence_interval = log10_evidence[1:]
        self.method = method
        self.seed = seed
        self.samples = samples
        self.accepted = accepted
        self.effective_samples = effective_samples
        self.trouble = trouble
        self.stopped = ""

    def __getitem__(self, name: str) -> Mapping[str, float]:
        if self.trouble:
            raise Error(f"no estimate: {self.trouble}")
        return super().__getitem__(name)

    def __contains__(self, name: object) -> bool:
        return name in self._nodes if self.trouble else super().__contains__(name)

    @property
    def acceptance(self) -> float:
        return self.accepted / self.samples if self.samples else 0.0

    @cached_property
    def margin(self) -> float:
        """How far from its estimate the farthest end of any interval lies."""
        return float(np.maximum(self.high - self.flat, self.flat - self.low).max(initial=0))

    @cached_property
    def intervals(self) -> dict[str, dict[str, tuple[float, float]]]:
        """(low, high) by node and state."""
        ends = list(zip(self.low.tolist(), self.high.tolist(), strict=True))
        return {
            name: dict(zip(self.network[name].states, ends[self.span(name)], strict=True))
            for name in self
        }
