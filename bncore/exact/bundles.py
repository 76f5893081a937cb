"""All the small joins of one level as a single list of terms, to spare numpy's cost per call."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bncore.exact.layout import Layout
from bncore.node import Indices
from bncore.progress import checkpoint

if TYPE_CHECKING:
    from bncore.exact.plan import Plan


class Level(NamedTuple):
    """For each term, the places of its two factors and of the entry that it adds to."""

    left: Indices
    right: Indices
    result: Indices


def bundle(plan: Plan) -> list[Level]:
    by_level: dict[int, list[int]] = {}
    for at, level in plan.levels.items():
        by_level.setdefault(level, []).append(at)
    levels = []
    for level in sorted(by_level):
        checkpoint()
        terms, starts = [], []
        for at in by_level[level]:
            left, right, layout = plan.joins[at]
            terms.append(_terms(layout))
            starts.append((plan.starts[left], plan.starts[right], plan.starts[at]))
        places = np.concatenate(terms, axis=1)
        places += np.repeat(np.transpose(starts), [own.shape[1] for own in terms], axis=1)
        levels.append(Level(*places))
    return levels


@lru_cache(maxsize=1024)
def _terms(layout: Layout) -> Indices:
    entries = np.arange(layout.entries)
    starts = np.array((*layout.operand_starts(entries), entries))
    steps = np.multiply.outer((layout.left[2], layout.right[1], 0), np.arange(layout.summed))
    terms: Indices = (starts[:, None, :] + steps[:, :, None]).reshape(3, -1)
    return terms
