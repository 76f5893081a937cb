"""Chances as text and as bars. A small one never reads as 0, nor a near certainty as 1."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tui.draw.text import Row

HIDDEN = "?"
_EIGHTHS = " ▏▎▍▌▋▊▉"


@dataclass
class NumberFormat:
    """`digits` counts the decimals of a percentage; a decimal fraction gets two more."""

    percent: bool = True
    digits: int = 1

    @property
    def width(self) -> int:
        """The cells that a column of chances needs."""
        return max(self.digits, 1) + 5


number_format = NumberFormat()


def _scaled(value: float, extra: int = 0, sign: str = "") -> str:
    if number_format.percent:
        return f"{value * 100:{sign}.{number_format.digits + extra}f}"
    return f"{value:{sign}.{number_format.digits + 2 + extra}f}"


def chance(value: float, certain: bool | None = None) -> str:
    """`28.4%`, `0.06%`, `2e-7%`, `>99.9%`. Pass `certain=False` where 1.0 is only rounding."""
    unit, whole = ("%", "100") if number_format.percent else ("", "1")
    if value <= 0:
        return f"0{unit}"
    if value >= 1 if certain is None else certain:
        return whole + unit
    step = 10.0 ** -(number_format.digits + 2)
    if value < step / 100:
        return _scientific(math.log10(value), 0)
    if 1 - value < step / 10:
        return f">{_scaled(1 - step)}{unit}"
    extra = 2 if value < step / 10 else 1 if value < step * 10 or 1 - value < step else 0
    return _scaled(value, extra) + unit


def chances(values: Sequence[float]) -> list[str]:
    """The states of one node, where a state is certain only if all others are impossible."""
    certain = sum(value > 0 for value in values) == 1
    return [chance(value, certain) for value in values]


def estimated(value: float, low: float, high: float) -> str:
    """A state that was never drawn, or always, is not thereby impossible or certain."""
    return f"~{chance(value)}" if low < high and value in (0, 1) else chance(value)


def short_count(number: float) -> str:
    if number >= 999_500:
        return f"{number / 1e6:.3g}M"
    return f"{number / 1e3:.0f}k" if number >= 10_000 else f"{number:,.0f}"


def log_chance(log10: float) -> str:
    """A chance given by its logarithm, which may be far too small for a float."""
    if log10 >= -5 or log10 == -math.inf:
        return chance(10**log10 if log10 < -1e-14 else 1.0)
    return _scientific(log10, 1, as_percent=False)


def _scientific(log10: float, decimals: int, as_percent: bool = True) -> str:
    unit = "%" if as_percent and number_format.percent else ""
    exponent = math.floor(log10)
    digits, carry = f"{10 ** (log10 - exponent):.{decimals}e}".split("e")
    return f"{digits}e{exponent + int(carry) + (2 if unit else 0)}{unit}"


def change(difference: float) -> str:
    """`+26.8` (points of a percentage), or nothing where it rounds to zero."""
    text = _scaled(difference, sign="+")
    return text if text.strip("+-0.") else ""


def change_style(difference: float) -> str:
    return "up" if difference > 0 else "down"


def margin(value: float, low: float, high: float) -> str:
    """`±0.4`: the longer arm of an interval, rounded up so that it never flatters."""
    step = 10.0 ** -(number_format.digits + 2)
    arm = max(value - low, high - value)
    return "±" + _scaled(max(1, math.ceil(arm / step - 1e-9)) * step)


def decimal(value: float, digits: int = 4) -> str:
    """A table entry, with as many digits as tell it from 0 and from 1."""
    text = f"{value:.{digits}g}"
    while text == "1" and value < 1 - 1e-15:
        digits += 1
        text = f"{value:.{digits}g}"
    return text.replace("e-0", "e-")


def bar(
    value: float, cells: int, style: str = "bar", interval: tuple[float, float] | None = None
) -> Row:
    """A bar on a dotted track. An interval is shaded, from its low end to its high one."""
    if cells <= 0:
        return []
    if interval is not None and (interval[1] - interval[0]) * cells >= 0.5:
        solid = min(round(interval[0] * cells), cells - 1)
        end = max(round(interval[1] * cells), solid + 1)
        return [("█" * solid + "▒" * (end - solid), style), ("·" * (cells - end), "track")]
    eighths = round(min(max(value, 0), 1) * cells * 8)
    if 0 < value < 1:
        eighths = min(max(eighths, 1), cells * 8 - 1)
    filled = "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
    return [(filled, style), ("·" * (cells - len(filled)), "track")]
