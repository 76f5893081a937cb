"""Posteriors by whichever method suits: exact where that fits in memory, and sampled past it."""

from __future__ import annotations

from collections.abc import Iterable

from bncore.beliefs import Beliefs
from bncore.errors import Error, OverBudget
from bncore.evidence import Findings, resolve
from bncore.limits import DEFAULT_MEMORY
from bncore.network import Network
from bncore.text import suggest

METHODS = ("auto", "exact", "sampled", "rejection", "weighting", "gibbs")


def infer(
    network: Network,
    findings: Findings = None,
    nodes: Iterable[str] | None = None,
    method: str = "auto",
    samples: int | None = None,
    seed: int | None = None,
    memory: int = DEFAULT_MEMORY,
    *,
    precision: float | None = None,
    seconds: float | None = None,
) -> Beliefs:
    """The result's `method` says what was done. A sampled one is a `bncore.sampling.Estimate`.

    `auto` first tries exact inference on just the part of the network that the question needs.
    An estimate that cannot be trusted is an error.
    """
    if method not in METHODS:
        raise Error(f"there is no method {method!r}; {suggest(method, METHODS)}")
    findings = resolve(network, findings)
    names = nodes if nodes is None or isinstance(nodes, str) else list(nodes)
    if method in ("auto", "exact"):
        from bncore.exact import Engine

        try:
            return Engine(network, memory).posteriors(findings, names)
        except OverBudget:
            if method == "exact":
                raise
    from bncore.sampling import Settings, estimate

    settings = Settings(
        "sampled" if method == "auto" else method,
        seed,
        samples,
        Settings.precision if precision is None else precision,
        Settings.seconds if seconds is None else seconds,
        memory,
    )
    result = estimate(network, findings, settings, names)
    if result.trouble:
        why = "exact inference would pass the memory budget, and " * (method == "auto")
        raise Error(f"no estimate: {why}{result.trouble}")
    return result
