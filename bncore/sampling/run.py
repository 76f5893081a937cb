"""Running a sampler: blocks of samples in, ever sharper estimates out."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

from bncore.evidence import Evidence, Findings
from bncore.network import Network
from bncore.progress import checkpoint
from bncore.sampling.draws import generator
from bncore.sampling.gibbs import Gibbs
from bncore.sampling.guided import Guided
from bncore.sampling.model import Model
from bncore.sampling.proof import refuse_if_impossible, refuse_if_unholdable
from bncore.sampling.rejection import Rejection
from bncore.sampling.result import Estimate
from bncore.sampling.sampler import Declined, Sampler
from bncore.sampling.settings import Settings
from bncore.sampling.summary import Summary
from bncore.sampling.weighting import Weighting

_SAMPLERS: dict[str, type[Sampler]] = {
    "sampled": Guided,
    "rejection": Rejection,
    "weighting": Weighting,
    "gibbs": Gibbs,
}
_SMALL_NETWORK = 100
_DEFAULTS = Settings()


def estimates(
    network: Network,
    findings: Findings = None,
    settings: Settings = _DEFAULTS,
    nodes: Iterable[str] | None = None,
) -> Iterator[Estimate]:
    """Ever sharper estimates, until the run stops by itself. Only the last has `stopped` set.

    Any of them comes back exactly from its own `seed` and `samples`, whichever `nodes` are asked
    for. The time between two of them, when the caller has the floor, is not counted.
    """
    started = time.perf_counter()
    settings = settings.seeded()
    assert settings.seed is not None
    nodes = [nodes] if isinstance(nodes, str) else nodes
    names = None if nodes is None else list(dict.fromkeys(network.find(n).name for n in nodes))
    wanted = None if names is None else [network.index[name] for name in names]
    model = Model(Evidence.of(network, findings), wanted, settings.memory)
    if model.evidence.beliefs:
        refuse_if_unholdable(model)
    kind = _SAMPLERS[settings.method]
    new_summary = partial(Summary, model, names, settings.method, settings.seed, kind)
    summary = new_summary()
    try:
        sampler = kind(model, generator(settings.seed, 0))
    except Declined as declined:
        refuse_if_impossible(model)
        yield summary.declined(str(declined))
        return
    rest = generator(settings.seed, 1)
    spent, unproven = 0.0, True
    for number, count in enumerate(_block_sizes(model, kind.chains, settings.samples)):
        if number == 1 and sampler.improve():
            # The first samples could hold a weight that outweighs all the better ones to come.
            again, summary = summary.samples, new_summary()
            summary.add(sampler.draw(again), rest)
        summary.add(sampler.draw(count), rest)
        result = summary.estimate(sampler)
        spent += time.perf_counter() - started
        result.stopped, share = _progress(result, settings, spent)
        if unproven and not result.accepted and (number or result.stopped):
            refuse_if_impossible(model)
            unproven = False
        checkpoint(share, "sampling")
        if number or result.stopped or not result.trouble:  # a first try is no cause for alarm
            yield result
        if result.stopped:
            return
        started = time.perf_counter()


def estimate(
    network: Network,
    findings: Findings = None,
    settings: Settings = _DEFAULTS,
    nodes: Iterable[str] | None = None,
) -> Estimate:
    """The last of `estimates`."""
    return deque(estimates(network, findings, settings, nodes), maxlen=1)[0]


def _block_sizes(model: Model, chains: int, samples: int | None) -> Iterator[int]:
    """Small at first, for a quick answer. They never depend on the clock, so that runs repeat."""
    unit = max(chains, 16)
    least = unit if len(model.network) <= _SMALL_NETWORK else 256
    widest, done = model.widest_block, 0
    while samples is None or done < samples:
        count = min(widest, max(least, done // 2 // unit * unit))
        yield count if samples is None else min(count, samples - done)
        done += count


def _progress(result: Estimate, settings: Settings, spent: float) -> tuple[str, float]:
    """Why the run stops here, if it does, and about what share of it is done."""
    if settings.samples is not None:
        share = result.samples / settings.samples
        return "samples" if share >= 1 else "", share
    # Near certainties meet the precision at once, but P(evidence) and small chances want more:
    # a quarter of the samples that an even chance would.
    enough = 4 * result.accepted * settings.precision**2 >= 1
    if enough and not result.trouble and result.margin <= settings.precision:
        return "precision", 1.0
    if spent >= settings.seconds:
        return "time", 1.0
    sharpness = 0.0 if result.trouble or not enough else (settings.precision / result.margin) ** 2
    return "", max(spent / settings.seconds, sharpness)
