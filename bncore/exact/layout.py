"""How a join's tensors lie in memory, so that it is one product of stacked matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bncore.exact.tree import Scope

Axes = tuple[int, ...]

# A join's variables fall into four groups: in both operands and kept, in the left one only,
# in both and summed out, and in the right one only.
STACK, ROWS, SUMMED, COLUMNS = range(4)


class Layout(NamedTuple):
    """result[stack, row, column] = sum of left[stack, row, summed] x right[stack, summed, column].

    Strides count entries, and are listed in the order of those brackets. Where the next join
    wants another order than the product gives, `shuffle` holds the (size, stride in the product)
    of each axis that it wants. `stack_fastest` suits many tiny matrices.
    """

    stack: int
    rows: int
    summed: int
    columns: int
    left: Axes
    right: Axes
    product: Axes
    shuffle: tuple[tuple[int, int], ...]
    stack_fastest: bool

    @property
    def entries(self) -> int:
        return self.stack * self.rows * self.columns

    @property
    def terms(self) -> int:
        return self.entries * self.summed

    def operand_starts(self, entry: Any) -> tuple[Any, Any]:
        """Where the terms of this stored entry of the result begin in each operand.

        An array of entries works too.
        """
        if self.shuffle:
            rest, entry = entry, 0
            for size, stride in reversed(self.shuffle):
                rest, state = divmod(rest, size)
                entry = entry + state * stride
        stack = entry // self.product[0] % self.stack
        row = entry // self.product[1] % self.rows
        column = entry // self.product[2] % self.columns
        return (
            stack * self.left[0] + row * self.left[1],
            stack * self.right[0] + column * self.right[2],
        )


def lay_out(
    wanted: Axes, left: Scope, right: Scope, sizes: Sequence[int]
) -> tuple[Layout, Axes, Axes]:
    """The layout of a join whose result must have the `wanted` axes, and its operands' axes."""
    axes = (*wanted, *sorted((left & right).difference(wanted)))
    kinds = [(ROWS, STACK)[at in right] if at in left else COLUMNS for at in wanted]
    kinds += [SUMMED] * (len(axes) - len(wanted))
    layout, left_order, right_order = _lay_out(tuple(kinds), tuple([sizes[at] for at in axes]))
    return layout, tuple([axes[at] for at in left_order]), tuple([axes[at] for at in right_order])


@lru_cache(maxsize=4096)
def _lay_out(kinds: Axes, sizes: Axes) -> tuple[Layout, Axes, Axes]:
    groups = [[at for at, own in enumerate(kinds) if own == kind] for kind in range(4)]
    counts = [math.prod(sizes[at] for at in group) for group in groups]
    stack, rows, summed, columns = counts
    stack_fastest = stack >= max(8, rows, summed, columns) and rows * summed * columns <= 72

    def arrange(first: int, second: int) -> Axes:
        return (first, second, STACK) if stack_fastest else (STACK, first, second)

    def strides(order: Axes, asked: Axes) -> Axes:
        steps = {order[0]: counts[order[1]] * counts[order[2]], order[1]: counts[order[2]]}
        return tuple(steps.get(kind, 1) for kind in asked)

    def axes(order: Axes) -> Axes:
        return tuple(at for kind in order for at in groups[kind])

    rows_last = groups[ROWS][-1:] > groups[COLUMNS][-1:]
    if summed == 1 and not stack_fastest and min(rows, columns) < 16:
        rows_last = rows > columns
    product = arrange(COLUMNS, ROWS) if rows_last else arrange(ROWS, COLUMNS)
    left, right = arrange(SUMMED, ROWS), arrange(SUMMED, COLUMNS)
    layout = Layout(
        stack,
        rows,
        summed,
        columns,
        strides(left, (STACK, ROWS, SUMMED)),
        strides(right, (STACK, SUMMED, COLUMNS)),
        strides(product, (STACK, ROWS, COLUMNS)),
        _shuffle(axes(product), sizes),
        stack_fastest,
    )
    return layout, axes(left), axes(right)


def _shuffle(produced: Axes, sizes: Axes) -> tuple[tuple[int, int], ...]:
    """The axes in ascending order, with those that stay side by side merged into one."""
    strides, stride = {}, 1
    for axis in reversed(produced):
        strides[axis] = stride
        stride *= sizes[axis]
    runs: list[tuple[int, int]] = []
    for axis in sorted(produced):
        size = sizes[axis]
        if runs and runs[-1][1] == size * strides[axis]:
            size *= runs.pop()[0]
        runs.append((size, strides[axis]))
    return tuple(runs) if len(runs) > 1 else ()
