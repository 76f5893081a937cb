"""Where each box and each passing line stands within its layer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from tui.draw.graph.layers import Layers

_ROUNDS = 30
# A passing line pulls harder on the next than a box does, which keeps long arrows straight.
_PASS_PULL = 6
# Boxes pull harder as they slide apart, since an arrow drops straight only while they overlap.
_STRAIN = 8
_NEARLY_ALIGNED = 3


def least_width(layers: Layers, widths: Sequence[int], gap: int) -> int:
    return max(_starts(layers, row, widths, gap)[-1] + widths[row[-1]] for row in layers.rows)


def place(layers: Layers, widths: Sequence[int], gap: int, room: int) -> list[int]:
    """Each item's left column, near the middle of its neighbours, from column 0."""
    starts = [_starts(layers, row, widths, gap) for row in layers.rows]
    left = [0.0] * len(widths)
    for row, own in zip(layers.rows, starts, strict=True):
        for item, start in zip(row, own, strict=True):
            left[item] = start + (room - own[-1] - widths[row[-1]]) / 2
    levels = list(range(len(layers.rows)))
    for turn in range(_ROUNDS):
        for level in levels[:: -1 if turn % 2 else 1]:
            _settle(layers, layers.rows[level], starts[level], left, widths, room)
    columns = [int(column + 0.5) for column in left]
    for upper, row, own in zip([[], *layers.rows], layers.rows, starts, strict=False):
        _straighten(layers, upper, row, own, columns, widths, room)
    margin = min(columns)
    return [column - margin for column in columns]


def _starts(layers: Layers, row: list[int], widths: Sequence[int], gap: int) -> list[int]:
    """The left columns of a layer packed tight."""
    steps = (
        widths[one] + (1 if layers.is_pass(one) and layers.is_pass(other) else gap)
        for one, other in pairwise(row)
    )
    return [0, *accumulate(steps)]


def _settle(
    layers: Layers,
    row: list[int],
    starts: list[int],
    left: list[float],
    widths: Sequence[int],
    room: int,
) -> None:
    """Least squares in order: items that would overlap move as one block."""
    blocks: list[tuple[float, float, int]] = []
    for item, start in zip(row, starts, strict=True):
        # A faint pull to where it stands holds an item that has no neighbours.
        weight, total, size = 0.01, 0.01 * (left[item] - start), 1
        for other in (*layers.above[item], *layers.below[item]):
            level = left[other] + (widths[other] - widths[item]) / 2
            if layers.is_pass(item) and layers.is_pass(other):
                pull: float = _PASS_PULL
            else:
                pull = (
                    1
                    + min(_STRAIN * abs(level - left[item]) / (widths[item] + widths[other]), 3)
                    ** 2
                )
            weight += pull
            total += pull * (level - start)
        while blocks and blocks[-1][1] / blocks[-1][0] > total / weight:
            last = blocks.pop()
            weight, total, size = weight + last[0], total + last[1], size + last[2]
        blocks.append((weight, total, size))
    spare = room - starts[-1] - widths[row[-1]]
    shifts = (total / weight for weight, total, size in blocks for _ in range(size))
    for item, start, shift in zip(row, starts, shifts, strict=True):
        # Half a step at a time, since a full one overshoots under the changing pulls.
        left[item] = (left[item] + start + min(max(shift, 0), spare)) / 2


def _straighten(
    layers: Layers,
    upper: list[int],
    row: list[int],
    starts: list[int],
    left: list[int],
    widths: Sequence[int],
    room: int,
) -> None:
    """Line each item up under its one parent, and keep passing lines clear of those above."""
    passes = [item for item in upper if layers.is_pass(item)]
    for at, item in enumerate(row):
        least = left[row[at - 1]] + starts[at] - starts[at - 1] if at else 0
        most = (
            room - widths[item]
            if item == row[-1]
            else left[row[at + 1]] + starts[at] - starts[at + 1]
        )
        wanted = max(left[item], least)
        if len(layers.above[item]) == 1:
            [parent] = layers.above[item]
            under = left[parent] + (widths[parent] - widths[item]) // 2
            if layers.is_pass(parent) and layers.is_pass(item):
                most = room - (starts[-1] + widths[row[-1]] - starts[at])
                wanted = under if least <= under <= most else wanted
            elif abs(under - wanted) <= _NEARLY_ALIGNED and least <= under <= most:
                wanted = under
        if layers.is_pass(item):
            others = (left[other] for other in passes if other not in layers.above[item])
            taken = {column + side for column in others for side in (-1, 0, 1)}
            free = (c for c in range(least, max([wanted, *taken]) + 2) if c not in taken)
            wanted = min(free, key=lambda column: (column > most, abs(column - wanted)))
        left[item] = wanted
