"""Choosing how to sample, and watching it converge."""

from __future__ import annotations

from dataclasses import replace

from bncore.errors import Error
from bncore.sampling import SAMPLERS, Settings
from bncore.text import format_number, parse_number, parse_whole
from tui.dialogs.form import Field, Form
from tui.panes.convergence import ConvergencePane
from tui.session import Session

_SAMPLERS_HELP = (
    "sampled looks at the findings before it draws, and copes with unlikely ones. The other three "
    "are the textbook's: rejection, likelihood weighting and Gibbs."
)


def samplers(session: Session, typed: str) -> list[str]:
    return [name for name in SAMPLERS if name.startswith(typed)]


def settings(session: Session, typed: str) -> None:
    now = session.live.sampler
    if typed:
        _use(session, replace(now, method=typed.lower()))
        return
    fields = [
        Field("Sampler", now.method, SAMPLERS, _SAMPLERS_HELP),
        Field("Seed", _text(now.seed), help="A seed repeats a run exactly. Blank picks a new one."),
        Field(
            "Precision",
            f"{now.precision * 100:.12g}%",
            help="Stop once every 95% interval is within this of its estimate: 0.5% or 0.005.",
        ),
        Field(
            "Time limit",
            f"{format_number(now.seconds)} s",
            help="Stop after this many seconds, even short of the precision.",
        ),
        Field(
            "Samples",
            _text(now.samples),
            help="Draw exactly this many. Blank leaves it to the precision and the time limit.",
        ),
    ]
    session.show(Form("Sampler settings", fields, lambda values: _use(session, _read(now, values))))


def _text(number: int | None) -> str:
    return "" if number is None else str(number)


def _read(now: Settings, values: list[str]) -> Settings:
    method, seed, precision, seconds, samples = values
    return replace(
        now,
        method=method,
        seed=_whole("the seed", seed),
        precision=_number("the precision", precision.removeprefix("±"), "0.5% or 0.005"),
        seconds=_number("the time limit", seconds.removesuffix("s"), "10"),
        samples=_whole("the number of samples", samples),
    )


def _whole(what: str, text: str) -> int | None:
    number = parse_whole(text)
    if text and number is None:
        raise Error(f"{what} must be a whole number or blank, not {text!r}")
    return number


def _number(what: str, text: str, example: str) -> float:
    number = parse_number(text)
    if number is None:
        raise Error(f"{what} must be a number such as {example}, not {text!r}")
    return number


def _use(session: Session, chosen: Settings) -> None:
    session.view.sampler = chosen = chosen.seeded()
    session.view.sampled = True
    way_back = f"; {session.keyboard.label('method')} returns to exact"
    session.say(
        f"Sampler: {chosen.method}, seed {chosen.seed}{way_back * (not session.live.over_budget)}"
    )


def convergence(session: Session, _: str) -> None:
    session.panes.toggle(ConvergencePane)


def race(session: Session, _: str) -> None:
    pane = ConvergencePane(session)
    pane.racing = True
    session.panes.open(pane)
