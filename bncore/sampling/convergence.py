"""How one node's estimate moves as samples come in, for one sampler or several side by side."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bncore.evidence import Findings, resolve
from bncore.network import Network
from bncore.sampling.result import Estimate
from bncore.sampling.run import estimates
from bncore.sampling.settings import SAMPLERS, Settings

# Steps closer than this, in samples, would fall on one column of a chart.
_STEP_RATIO = 1.05


class Step(NamedTuple):
    """The node's estimate and interval, by state. It is no answer if `troubled`."""

    samples: int
    chances: list[float]
    low: list[float]
    high: list[float]
    troubled: bool


class Trace(NamedTuple):
    """`steps` start at the first sample that matched the findings, and end at `last`."""

    steps: tuple[Step, ...]
    last: Estimate


def race(
    network: Network,
    findings: Findings,
    node: str,
    settings: Settings,
    methods: Sequence[str] = SAMPLERS,
) -> Iterator[dict[str, Trace]]:
    """The traces so far, by method. The samplers take turns, each on its own clock."""
    findings = resolve(network, findings)
    each = settings.seeded()
    runs = {m: estimates(network, findings, replace(each, method=m), [node]) for m in methods}
    spent = dict.fromkeys(methods, 0.0)
    traces: dict[str, Trace] = {}
    while spent:
        method = min(spent, key=spent.__getitem__)
        started = time.perf_counter()
        last = next(runs[method])
        spent[method] += time.perf_counter() - started
        if last.stopped:
            del spent[method]
        traces[method] = _extended(traces[method].steps if method in traces else (), last, node)
        if len(traces) == len(methods):
            yield dict(traces)


def _extended(steps: tuple[Step, ...], last: Estimate, node: str) -> Trace:
    if not last.accepted:
        return Trace(steps, last)
    if len(steps) > 1 and steps[-1].samples < _STEP_RATIO * steps[-2].samples:
        steps = steps[:-1]
    chances, low, high = (
        ends[last.span(node)].tolist() for ends in (last.flat, last.low, last.high)
    )
    return Trace((*steps, Step(last.samples, chances, low, high, bool(last.trouble))), last)
