"""One state's estimate against the sample count, with a legend for each sampler."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from itertools import groupby

from bncore.sampling import SAMPLERS, Trace
from tui.draw import numbers
from tui.draw.chart import BAND, LEVEL, Axis, Series, chart
from tui.draw.text import Row, fit, wrap

_LEGEND_CELLS = 32
_ROOMY = 20
_LEAST_CHART_ROWS = 5
_ENDINGS = {"precision": "reached the precision", "time": "out of time", "samples": "all drawn"}


def convergence_rows(
    traces: Mapping[str, Trace], state: int, exact: float | None, cells: int, height: int
) -> list[Row]:
    """The legend stands beside the chart where height is short, and otherwise under it."""
    beside = height < _ROOMY and cells >= 2 * _LEGEND_CELLS
    racing = len(traces) > 1
    entries = [
        _entry(traces[method], state, racing, _LEGEND_CELLS if beside else cells)
        for method in SAMPLERS
        if method in traces
    ]
    share = height if beside else min(height * 2 // 3, height - _LEAST_CHART_ROWS)
    most = max((share - 1) // len(entries), 1)
    legend = [row for entry in entries for row in entry[:most]]
    if exact is not None:
        legend.append([(f"{LEVEL} {'exact':10}", "accent"), (numbers.chance(exact), "accent")])
    if not beside:
        plot = _plot(traces, state, exact, cells, max(height - len(legend), 0))
        return [*plot, *legend] if any(plot) else [*legend, [("no room for the chart", "dim")]]
    room = cells - _LEGEND_CELLS - 2
    plot = _plot(traces, state, exact, room, height)
    legend += [[]] * height
    return [[*fit(row, room + 2), *words] for row, words in zip(plot, legend, strict=False)]


def _style(method: str) -> str:
    return f"series{SAMPLERS.index(method) + 1}"


def _entry(trace: Trace, state: int, racing: bool, cells: int) -> list[Row]:
    last, tight = trace.last, racing and cells <= _LEGEND_CELLS
    head = [
        (f"{last.method[0] if racing else '─'} {last.method:10}", f"{_style(last.method)} bold")
    ]
    if last.trouble:
        head.append(("declines" if last.stopped == "declined" else "no estimate", "warning"))
    else:
        step = trace.steps[-1]
        value = step.chances[state], step.low[state], step.high[state]
        head += [(numbers.estimated(*value), ""), (f" {numbers.margin(*value)}", "dim")]
    if tight and last.samples:
        head.append((f" n {numbers.short_count(last.samples)}", "dim"))
    head.append(("…" * (not last.stopped), "dim"))
    kept = f"{numbers.chance(last.acceptance)} kept"
    if tight:
        brief = re.split("[:,;] ", last.trouble.removeprefix("Gibbs declines: "))[0]
        text = brief or f"{kept}, {numbers.short_count(last.effective_samples)} effective"
        return [head, fit([(f"  {text}", "dim")], cells)]
    facts = [f"{last.samples:,} samples", kept, f"{last.effective_samples:,.0f} effective"]
    facts += [_ENDINGS[last.stopped]] if last.stopped in _ENDINGS and not racing else []
    lines = [", ".join(facts)] if cells > _LEGEND_CELLS else facts
    rows = [row for line in lines for row in wrap(line, cells - 2, "dim")] if last.samples else []
    rows += (
        wrap(last.trouble.partition("; the method")[0], cells - 2, "warning")
        if last.trouble
        else []
    )
    return [head, *([("  ", ""), *row] for row in rows)]


def _plot(
    traces: Mapping[str, Trace], state: int, exact: float | None, cells: int, height: int
) -> list[Row]:
    counts = [step.samples for trace in traces.values() for step in trace.steps] or [10]
    first = math.floor(math.log10(min(counts)))
    last = max(math.ceil(math.log10(max(counts))), first + 1)
    ticks = [10.0**power for power in range(first, last + 1)]
    x = Axis(ticks[0], ticks[-1], _count_label, logarithmic=True, ticks=ticks)
    racing = len(traces) > 1
    series = [] if racing else [_band(trace, state) for trace in traces.values()]
    if exact is not None:
        series.append(Series([(x.low, exact), (x.high, exact)], "accent", LEVEL))
    for method, trace in traces.items():
        for troubled, run in groupby(trace.steps, key=lambda step: step.troubled):
            points = [(step.samples, step.chances[state]) for step in run]
            style = "dim" if troubled else f"{_style(method)} bold"
            series.append(Series(points, style, method[0] * racing, takes_turns=racing))
    return chart(series, x, _chance_axis(traces, state, exact, height - 3), cells, height)


def _band(trace: Trace, state: int) -> Series:
    steps = [step for step in trace.steps if not step.troubled]
    upper = [(step.samples, step.high[state]) for step in steps]
    return Series([(step.samples, step.low[state]) for step in steps], "dim", BAND, upper)


def _chance_axis(traces: Mapping[str, Trace], state: int, exact: float | None, gaps: int) -> Axis:
    """Wide enough for every estimate that counts as an answer, with a round value on each line."""
    values = []
    for trace in traces.values():
        sound = [step for step in trace.steps if not step.troubled]
        values += [step.chances[state] for step in sound]
        if sound:
            halfway = sound[len(sound) // 2]
            values += [halfway.low[state], halfway.high[state]]
    values = [*(values or (0.0, 1.0)), *([] if exact is None else [exact])]
    gaps = max(gaps, 1)
    for step in (size * 10.0**power for power in range(-6, 0) for size in (1, 2, 2.5, 5)):
        low = max(min(math.floor(min(values) / step), round(1 / step) - gaps), 0)
        if (low + gaps) * step >= max(values) and gaps * step <= 1:
            ticks = [(low + line) * step for line in range(0, gaps + 1, 2)]
            return Axis(low * step, (low + gaps) * step, _chance_label, ticks=ticks)
    return Axis(0, 1, _chance_label)


def _chance_label(value: float) -> str:
    return f"{value * 100:g}%" if numbers.number_format.percent else f"{value:g}"


def _count_label(count: float) -> str:
    thousands = min(round(math.log10(count)) // 3, 3)
    return f"{count / 1000**thousands:.0f}{('', 'k', 'M', 'G')[thousands]}"
