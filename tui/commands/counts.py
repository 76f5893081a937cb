"""The counts behind learned tables, and their live pseudo-count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bncore.errors import Error
from bncore.learning import Learned
from bncore.learning.counts import Prior
from bncore.network import Network
from bncore.text import format_number, parse_number
from tui.commands.action import Mode, Shortcut
from tui.dialogs.notice import Notice
from tui.dialogs.prompt import Prompt
from tui.panes.counts import CountsPane
from tui.session import Session
from tui.study import Origin, study_of

_LADDER = (0, 0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000)
_STEP = "Smoothing "


class CountsMode(Mode):
    """Its keys work while the nodes are walked, so that the posteriors can be watched."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.pane = CountsPane(session)
        self._asked: tuple[object, float] | None = None

    @property
    def showing(self) -> bool:
        return self.session.panes.table is self.pane

    def badge(self) -> str:
        return "COUNTS" * self.showing

    def shortcuts(self) -> Sequence[Shortcut]:
        if not self.showing:
            return ()
        session = self.session
        return (
            Shortcut("more-smoothing", ("+",), "smooth more", partial(self._nudge, 1)),
            Shortcut("less-smoothing", ("-",), "less", partial(self._nudge, -1)),
            Shortcut("pseudo-count", ("p",), "pseudo-count", partial(smoothing, session, "")),
            Shortcut(
                "what-was-learned", ("R",), "report", lambda: report(session, _origin(session))
            ),
        )

    def _nudge(self, step: int) -> None:
        now = _origin(self.session).smoothing
        if self._asked and self._asked[0] is self.session.task:
            now = self._asked[1]
        rungs = (rung for rung in _LADDER[::step] if (rung - now) * step > 0)
        wanted = next(rungs, now)
        _smooth(self.session, wanted)
        self._asked = self.session.task, wanted

    def leave(self) -> None:
        if self.showing:
            self.session.panes.set_table(None)


def _origin(session: Session) -> Origin:
    origin = study_of(session).origin_in(session.network, session.view.selected)
    if origin is None:
        key = session.keyboard.label("data")
        raise Error(f"no table here has counts behind it; {key} learns from a file of cases")
    return origin


def show(session: Session) -> None:
    session.leave_mode("edit")
    mode = CountsMode(session)
    session.enter_mode("counts", mode)
    session.panes.set_table(mode.pane)


def toggle(session: Session, _: str) -> None:
    if isinstance(session.panes.table, CountsPane):
        session.leave_mode("counts")
    else:
        _origin(session)
        show(session)


def report(session: Session, origin: Origin, *more: str) -> None:
    learned = origin.learned
    lines = [*(learned.reading.describe() if learned.reading else ()), *learned.describe(), *more]
    if origin.smoothing != learned.prior.pseudo_count:
        lines.append(f"the same counts have since been smoothed by {origin.smoothing:g} instead")
    names = learned.network.names
    lines = [line if line.split(":")[0] in names else sentence(line) for line in lines]
    session.show(Notice("What was learned", "\n".join(lines)))


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}" if text.split()[0].islower() else text


def smoothing(session: Session, typed: str) -> None:
    now = _origin(session).smoothing
    if typed:
        _smooth(session, amount("the pseudo-count", typed))
    else:
        explain = f"Added to every count; now {format_number(now)}. 0 gives the raw counts."
        session.show(Prompt("Pseudo-count", partial(_typed, session), explain=explain))


def _typed(session: Session, text: str) -> None:
    _smooth(session, amount("the pseudo-count", text))


def amount(what: str, text: str) -> float:
    value = parse_number(text)
    if value is None or value < 0:
        raise Error(f"{what} must be a number from 0 up, not {text!r}")
    return value


def _smooth(session: Session, value: float) -> None:
    Prior(value)
    learned = _origin(session).learned
    session.start_task(
        "smoothing", lambda _: learned.resmoothed(value), partial(_adopt, session, learned, value)
    )


def _adopt(session: Session, learned: Learned, value: float, smoothed: Network) -> None:
    """Only the tables that still come from these counts change."""
    study = study_of(session)
    origins = [study.origins.get(node) for node in session.network]
    stale = [bool(one and one.learned is learned and one.smoothing != value) for one in origins]
    step = f"{_STEP}{format_number(value)}"
    if learned.iterations:
        step += ", on EM's expected counts as they were"
    pairs = zip(session.network, stale, strict=True)
    nodes = tuple(smoothed[node.name] if own else node for node, own in pairs)
    study.record(smoothed, Origin(learned, value))
    network = replace(session.network, nodes=nodes) if any(stale) else session.network
    # What was saved stays a step of its own, for undo to return to.
    merge = session.unsaved and session.document.step.startswith(_STEP)
    session.change(step, network=network, merge=merge)
