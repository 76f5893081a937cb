"""The arithmetic of a join: plain sums, sums of logs, or the largest of logs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from bncore.node import Array, Indices
from bncore.progress import checkpoint

Step = Callable[[], object]

# Work on logs goes in blocks of this many terms, which bounds the memory that it borrows.
BLOCK = 2**17
_FEW_TERMS = 400
# Two numbers whose logs are above half of this have a product that floats can hold.
_LOG_RANGE = -700.0
# Stands in for a largest log of -inf, which could not be subtracted.
FINITE_FLOOR = -1e300


class Algebra(NamedTuple):
    """`contract(x, y, out, stack_fastest)` gives the step that sets out[s, i, k].

    That is the `plus` over j of x[s, i, j] `times` y[s, j, k]. `collect(slots, terms, count)`
    gives the `plus` of the terms in each of `count` slots.
    """

    zero: float
    one: float
    plus: np.ufunc
    times: np.ufunc
    contract: Callable[[Array, Array, Array, bool], Step]
    collect: Callable[[Indices, Array, int], Any]


def _plain_step(x: Array, y: Array, out: Array, stack_fastest: bool) -> Step:
    if x.shape[2] == 1:
        return partial(np.multiply, x, y, out)
    if stack_fastest:
        return partial(np.einsum, "sij,sjk->sik", x, y, out=out)
    return partial(np.matmul, x, y, out)


def _log_step(x: Array, y: Array, out: Array, _: bool) -> Step:
    return _step_on_logs(np.logaddexp, _log_product, x, y, out)


def _max_step(x: Array, y: Array, out: Array, _: bool) -> Step:
    return _step_on_logs(np.maximum, partial(_termwise, np.maximum), x, y, out)


def _step_on_logs(
    plus: np.ufunc, of_block: Callable[[Array, Array], Array], x: Array, y: Array, out: Array
) -> Step:
    if x.shape[2] == 1:
        return partial(np.add, x, y, out)
    if x.shape[2] * out.size <= _FEW_TERMS:
        return partial(_termwise, plus, x, y, out)

    def step() -> None:
        for stack, rows, summed, columns in _blocks([*x.shape, y.shape[2]]):
            checkpoint()
            part = of_block(x[stack, rows, summed], y[stack, summed, columns])
            target = out[stack, rows, columns]
            if summed.start:
                plus(target, part, out=target)
            else:
                target[...] = part

    return step


def _blocks(shape: list[int]) -> Iterator[tuple[slice, ...]]:
    steps = shape[:]
    while prod(steps) > BLOCK:
        longest = steps.index(max(steps))
        steps[longest] = (steps[longest] + 1) // 2
    cuts = zip(shape, steps, strict=True)
    return product(*([slice(at, at + step) for at in range(0, end, step)] for end, step in cuts))


def _termwise(plus: np.ufunc, x: Array, y: Array, out: Array | None = None) -> Array:
    result: Array = plus.reduce(x[:, :, :, None] + y[:, None], 2, None, out)
    return result


def _log_product(x: Array, y: Array) -> Array:
    """A plain product of rescaled numbers where no term can underflow, as is usual."""
    x_scaled, x_top, x_least = _rescaled(x, 2)
    y_scaled, y_top, y_least = _rescaled(y, 1)
    if x_least + y_least < _LOG_RANGE:
        return _termwise(np.logaddexp, x, y)
    result: Array = np.log(x_scaled @ y_scaled)
    result += x_top
    result += y_top
    return result


def _rescaled(logs: Array, axis: int) -> tuple[Array, Array, float]:
    top = logs.max(axis=axis, keepdims=True, initial=FINITE_FLOOR)
    shifted = logs - top
    least = shifted.min(where=shifted > -np.inf, initial=0)
    return np.exp(shifted, shifted), top, float(least)


def _collect_max(slots: Indices, terms: Array, count: int, floor: float = -np.inf) -> Array:
    largest = np.full(count, floor)
    np.maximum.at(largest, slots, terms)
    return largest


def _collect_logs(slots: Indices, terms: Array, count: int) -> Array:
    largest = _collect_max(slots, terms, count, floor=FINITE_FLOOR)
    return largest + np.log(np.bincount(slots, np.exp(terms - largest[slots]), count))


PLAIN = Algebra(0.0, 1.0, np.add, np.multiply, _plain_step, np.bincount)
LOG = Algebra(-np.inf, 0.0, np.logaddexp, np.add, _log_step, _collect_logs)
MAX = Algebra(-np.inf, 0.0, np.maximum, np.add, _max_step, _collect_max)
