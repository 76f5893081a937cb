"""Whole cases drawn from the posterior, each counting once, in a stream of blocks."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from bncore.errors import LimitExceeded, OverBudget
from bncore.network import Network
from bncore.sampling.draws import States, generator
from bncore.sampling.guided import Guided
from bncore.sampling.model import Model
from bncore.sampling.proof import refuse_if_impossible

_BLOCK = 8192
_PILOT_SAMPLES = 32_768
_LEAST_ACCEPTANCE = 0.01


def draw_cases(model: Model, seed: int) -> Iterator[tuple[States, int]]:
    """Blocks of cases and their sizes, without end."""
    rest = generator(seed, 1)
    for states, count in _cores(model, min(_BLOCK, model.widest_block), generator(seed, 0)):
        if count:
            model.complete(states, count, rest)
            yield states, count


def _cores(model: Model, count: int, rng: np.random.Generator) -> Iterator[tuple[States, int]]:
    while not model.core:
        yield {}, count
    from bncore.exact import Engine

    # Nodes outside the core cost exact inference much, and drawing them needs none of it.
    evidence = model.evidence
    kept = {*model.core, *evidence.interventions}
    engine = Engine(Network(tuple(model.network.nodes[node] for node in kept)), model.memory)
    try:
        while True:
            drawn = dict(zip(kept, engine.sample(evidence.findings, count, rng), strict=True))
            yield {node: drawn[node] for node in model.core}, count
    except OverBudget as error:
        if evidence.beliefs:
            raise LimitExceeded(f"cases under a belief need exact inference, but {error}") from None
        yield from _by_rejection(model, count, rng, error)


def _by_rejection(
    model: Model, count: int, rng: np.random.Generator, reason: OverBudget
) -> Iterator[tuple[States, int]]:
    """Keep each of the default sampler's draws with a chance in proportion to its weight.

    The ceiling on weights is twice the heaviest ever met, in a long pilot run or since.
    """
    guided = Guided.at_its_best(model, rng)
    pilots = [guided.draw(count).log_weights for _ in range(-(-_PILOT_SAMPLES // count))]
    pilot = np.concatenate(pilots)
    ceiling = float(pilot.max()) + math.log(2)
    if ceiling == -math.inf:
        refuse_if_impossible(model)
    if ceiling == -math.inf or np.exp(pilot - ceiling).mean() < _LEAST_ACCEPTANCE:
        raise LimitExceeded(
            f"cannot draw true cases given these findings: {reason}, and rejection would keep "
            f"under {_LEAST_ACCEPTANCE:.0%} of its draws"
        )
    while True:
        block = guided.draw(count)
        ceiling = max(ceiling, float(block.log_weights.max()) + math.log(2))
        kept = np.flatnonzero(rng.random(count) < np.exp(block.log_weights - ceiling))
        yield block.select(kept).states, len(kept)
