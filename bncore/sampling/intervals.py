"""From totals to 95% intervals.

Each state's variance is turned into the number of independent draws that would give the same,
and the interval is Wilson's for that many draws, which keeps a width at 0 and at 1.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from bncore.node import Array
from bncore.sampling.draws import log
from bncore.sampling.result import Spread
from bncore.sampling.tally import Tally, Weights

_Z = 1.96
# Student's t for the 63 degrees of freedom of Gibbs's chains.
_T = 2.0


def wilson(chances: Array, draws: Array | float) -> Spread:
    """With the correction for continuity, without which a rare state's interval starts too high."""

    def lower(chance: Array) -> Array:
        seen = np.maximum(chance - 0.5 / draws, 0)
        pull = _Z**2 / draws
        reach = np.sqrt(pull * seen * (1 - seen) + pull**2 / 4)
        return np.asarray(seen**2 / (seen + pull / 2 + reach))

    return Spread(chances, lower(chances), np.maximum(1 - lower(1 - chances), chances))


def weighted_draws(tally: Tally, chances: Array) -> Array:
    """By the delta method, for a ratio of sums of independent weights."""
    weights = tally.weights
    outside = np.maximum(weights.squares - tally.squares, 0)
    variance = (tally.squares * (1 - chances) ** 2 + outside * chances**2) / weights.total**2
    return _as_draws(chances, variance, weights.effective)


def chain_draws(tally: Tally, chances: Array, in_core: NDArray[np.bool_]) -> Array:
    """From how far the chains differ, which takes in how slowly each one moves."""
    chains = len(tally.sums)
    gaps = (tally.sums - tally.chain_totals[:, None] * chances) / tally.weights.total
    variance = np.square(gaps).sum(axis=0) * chains / (chains - 1) * (_T / _Z) ** 2
    draws = _as_draws(chances, variance, tally.weights.effective)
    # A state that few chains entered, or few left, cannot vouch for itself.
    entered = np.count_nonzero(tally.sums, axis=0)
    left = np.count_nonzero(tally.sums < tally.chain_totals[:, None] * (1 - 1e-9), axis=0)
    slowest = np.minimum(draws, draws[in_core].min(initial=np.inf))
    return np.where(np.minimum(entered, left) < chains / 2, slowest, draws)


def _as_draws(chances: Array, variance: Array, most: float) -> Array:
    spread = chances * (1 - chances)
    measured = (spread > 1e-12) & (variance * most > spread)
    draws = np.full(len(chances), most)
    np.divide(spread, variance, out=draws, where=measured)
    return draws


def log10_mean(weights: Weights, worth: float) -> tuple[float, float, float]:
    """The mean weight as an estimate of P(evidence), and the two ends of its interval.

    With no weight above 0 there is no estimate, and the upper end stands in for one.
    """
    if not weights.count:
        return 0.0, -math.inf, 0.0
    if weights.total == weights.accepted and weights.accepted < weights.count:
        # Even weights make a plain share.
        share = np.array([weights.accepted / weights.count])
        scale = weights.peak if weights.accepted else 0.0
        middle, low, high = (float(log(end)[0]) + scale for end in wilson(share, weights.count))
        middle = middle if weights.accepted else high
    else:
        middle = weights.log_total - math.log(weights.count)
        reach = _Z * math.sqrt(max(1 / worth - 1 / weights.count, 0))
        low, high = middle - reach, middle + reach
    return min(middle, 0) / math.log(10), min(low, 0) / math.log(10), min(high, 0) / math.log(10)
