"""The fraction that a float stands for, so that arithmetic on typed numbers stays tidy."""

from __future__ import annotations


def small_ratio(value: float, most: int) -> tuple[int, int] | None:
    """The fraction that rounds to this very float, if its denominator is at most `most`."""
    top, bottom = value.as_integer_ratio()
    part, whole, last_part, last_whole = 1, 0, 0, 1
    while bottom:
        step, top, bottom = top // bottom, bottom, top % bottom
        part, last_part = step * part + last_part, part
        whole, last_whole = step * whole + last_whole, whole
        if whole > most:
            break
        if part / whole == value:
            return part, whole
    return None
