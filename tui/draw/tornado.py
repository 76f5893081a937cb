"""Bars that grow both ways from an axis."""

from __future__ import annotations

from collections.abc import Iterable

from tui.draw.text import Row


def two_way_bar(arms: Iterable[tuple[float, str]], scale: float, half: int) -> Row:
    """Each arm is a signed length and the sign to draw it with. `scale` fills `half` cells."""
    left, right = [" "] * half, [" "] * half
    for length, sign in sorted(arms, key=lambda arm: -abs(arm[0])):
        cells = (
            min(half, max(1, round(abs(length) / scale * half))) if abs(length) > scale / 100 else 0
        )
        (right if length > 0 else left)[:cells] = sign * cells
    return [("".join(reversed(left)), "bar down"), ("│", "track"), ("".join(right), "bar up")]
