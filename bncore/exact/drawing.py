"""Exact samples, by a walk down the results of a forward pass."""

from __future__ import annotations

import numpy as np

from bncore.exact.algebra import BLOCK, FINITE_FLOOR, PLAIN
from bncore.exact.passes import Pass
from bncore.node import Indices
from bncore.progress import checkpoint

_SAMPLES_AT_ONCE = 2**14


def draw(solved: Pass, count: int, rng: np.random.Generator) -> Indices:
    """A row of state numbers for each node. Each join picks one term of the entry picked above."""
    plan, model = solved.plan, solved.model
    nodes = len(model.nodes)
    samples = np.zeros((nodes, count), np.min_scalar_type(max(model.network.sizes, default=1) - 1))
    above = plan.above(range(nodes))
    for start in range(0, count if nodes else 0, _SAMPLES_AT_ONCE):
        block = samples[:, start : start + _SAMPLES_AT_ONCE]
        picked: dict[int, Indices] = {plan.root: np.zeros(block.shape[1], dtype=np.intp)}
        for at in filter(above.__contains__, reversed(plan.joins)):
            checkpoint()
            entries = _pick(solved, at, picked.pop(at), rng)
            for operand, own in zip(plan.joins[at][:2], entries, strict=True):
                if operand < nodes:
                    block[operand] = model.states(operand)[own]
                elif operand in above:
                    picked[operand] = own
    return samples


def _pick(
    solved: Pass, at: int, entries: Indices, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """For each of these entries of a join, the two operands' entries in a term drawn from it."""
    layout = solved.plan.joins[at].layout
    if layout.terms <= len(entries):
        distinct, which = np.arange(layout.entries), entries
    else:
        distinct, which = np.unique(entries, return_inverse=True)
    left, right = layout.operand_starts(distinct)
    if layout.summed == 1:
        return left[which], right[which]
    terms = np.empty_like(which)
    step = max(1, BLOCK // layout.summed)
    for start in range(0, len(distinct), step):
        rows = slice(start, start + step)
        own = slice(None) if step >= len(distinct) else which // step == start // step
        terms[own] = _draw_terms(solved, at, left[rows], right[rows], which[own] - start, rng)
    return left[which] + terms * layout.left[2], right[which] + terms * layout.right[1]


def _draw_terms(
    solved: Pass, at: int, left: Indices, right: Indices, rows: Indices, rng: np.random.Generator
) -> Indices:
    plan, values = solved.plan, solved.values
    join = plan.joins[at]
    width = join.layout.summed
    steps = np.arange(width)
    terms = solved.algebra.times(
        values[plan.starts[join.left] + left[:, None] + steps * join.layout.left[2]],
        values[plan.starts[join.right] + right[:, None] + steps * join.layout.right[1]],
    )
    if solved.algebra is not PLAIN:
        terms = np.exp(terms - terms.max(axis=1, keepdims=True, initial=FINITE_FLOOR))
    totals = terms.cumsum(axis=1).ravel()
    first = rows * width
    last = first + (width - 1)
    # A mark in (0, total] can only fall in a term above 0. Bisect for all samples at once.
    marks = np.maximum((1 - rng.random(len(rows))) * totals[last], 5e-324)
    place = first.copy()
    for power in reversed(range((width - 1).bit_length())):
        place += (totals[np.minimum(place + (2**power - 1), last)] < marks) * 2**power
    drawn: Indices = place - first
    return drawn
