"""The table entries that matter to a target, one entry's curve, and changing it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bncore.analysis.entries import Entry
from bncore.analysis.parameters import Parameter, Sensitivity, sensitivity
from bncore.editing import set_cell
from bncore.errors import Error
from bncore.text import parse_number
from tui.commands import edit_mode
from tui.commands.action import Shortcut
from tui.dialogs.prompt import Prompt
from tui.draw.numbers import decimal
from tui.draw.sensitivity import curve_chart, nothing_found, reach_table, summary, tornado
from tui.draw.text import fit, plain, wrap
from tui.panes.base import Sheet, clamp
from tui.panes.what_if import MOST_ROWS, AboutOneState
from tui.solver import Work

if TYPE_CHECKING:
    from bncore.exact import Engine
    from tui.session import Session

_SPREADS = (None, 0.01, 0.1, 1.0)
_STOPS = 20  # of the arrows along the curve
_TALL, _CURVE_ROWS = 28, 15


class Listing(NamedTuple):
    found: Sensitivity
    parameters: list[Parameter]


def typed_chance(text: str) -> float:
    value = parse_number(text)
    if value is None or not 0 <= value <= 1:
        raise Error(f"{text!r} is not a chance; write 0.3 or 30%")
    return value


class SensitivityPane(AboutOneState[Listing]):
    help = (
        "The slope is the change in the target's chance for each unit of change in the entry, "
        "while the rest of the entry's row follows in proportion. A row of two is listed once."
    )

    def __init__(self, session: Session, named: Sequence[str] = (), state: str = "") -> None:
        super().__init__(session, named, state)
        self.goal: float | None = None
        self._spread: float | None = None
        self._name_rows = 0  # for the cursor's entry in full, where the list cuts some short
        self._on_curve = False
        self._tried: float | None = None

    def title(self) -> str:
        return f"Sensitivity of {self.target}"

    def question(self) -> Hashable:
        return self.target, self.goal, self._spread

    def work(self) -> Work[Listing]:
        target, findings, goal, spread = self.target, self.session.findings, self.goal, self._spread

        def weigh(engine: Engine) -> Listing:
            found = sensitivity(engine, target, findings)
            ranked = found.ranked(MOST_ROWS, goal=goal, spread=spread, mirrors=False)
            return Listing(found, [one for one in ranked if one.slope])

        return weigh

    def _parameter(self) -> Parameter | None:
        listed = result.parameters if (result := self.result) else []
        return listed[min(self.cursor, len(listed) - 1)] if listed else None

    def show(self, result: Listing, width: int) -> Sheet:
        found, one = result.found, self._parameter()
        if one is None:
            return Sheet(wrap(nothing_found(found, self.goal), width))
        if self._on_curve:
            return Sheet(curve_chart(found, one, width, min(self.height, 30), self._tried))
        sheet = self.kept(result, width, lambda: self._lay_out(result, width))
        if self.height >= _TALL:
            chart = curve_chart(found, one, width, _CURVE_ROWS)
            return sheet._replace(foot=[[("─" * width, "border")], *chart])
        return sheet._replace(foot=[*wrap(str(one.entry), width, "accent"), []][: self._name_rows])

    def _lay_out(self, result: Listing, width: int) -> Sheet:
        found, listed = result
        if self.goal is None:
            header, *body = tornado(listed, found.probability, self._spread, width)
        else:
            header, *body = reach_table(listed, width)
        names = [str(one.entry) for one in listed]
        cut = [
            name
            for name, row in zip(names, body, strict=True)
            if name not in plain(fit(row, width))
        ]
        self._name_rows = min(2, max((len(wrap(name, width)) for name in cut), default=0))
        head = wrap(summary(found, self.goal, self._spread), width)
        return Sheet(body, [*head, header], has_cursor=True)

    def node_at_cursor(self) -> str | None:
        return one.entry.node if (one := self._parameter()) else None

    def move(self, rows: int) -> None:
        if result := self.result:
            self.cursor = clamp(self.cursor + rows, 0, len(result.parameters) - 1)
            self._tried = None
            self.cursor_moved()

    def sideways(self, step: int) -> None:
        one = self._parameter()
        if not (self._on_curve and one):
            super().sideways(step)
            return
        stop = round(self._proposed(one) * _STOPS + step * 0.51)
        self._tried = clamp(stop, 0, _STOPS) / _STOPS

    def _proposed(self, one: Parameter) -> float:
        values = (self._tried, one.new_value, one.entry.value)
        return next(value for value in values if value is not None)

    def choose(self) -> None:
        if self._on_curve:
            self._offer_change()
        else:
            self._on_curve = self._parameter() is not None

    def back(self) -> bool:
        if self._on_curve:
            self._on_curve, self._tried = False, None
        elif self.goal is not None:
            self.goal, self.cursor = None, 0
        else:
            return False
        return True

    def shortcuts(self) -> Sequence[Shortcut]:
        if self._on_curve:
            return (
                Shortcut("try-higher", ("right",), "try a value", partial(self.sideways, 1)),
                Shortcut("set-entry", ("enter", "a"), "apply", self._offer_change),
            )
        return (
            Shortcut("entry-curve", ("enter",), "curve", self.choose),
            Shortcut("reach-a-value", ("R",), "reach", self.ask_for_goal),
            Shortcut("set-entry", ("a",), "apply", self._offer_change),
            Shortcut("swing", ("%",), "swing", self._next_spread),
            *super().shortcuts(),
        )

    def _next_spread(self) -> None:
        self._spread = _SPREADS[(_SPREADS.index(self._spread) + 1) % len(_SPREADS)]
        self.goal, self.cursor = None, 0

    def ask_for_goal(self) -> None:
        self.session.show(
            Prompt(f"Bring P({self.target}) to", self.reach, explain="Such as 0.3 or 30%.")
        )

    def reach(self, typed: str) -> None:
        self.goal = typed_chance(typed) if typed else None
        self.cursor, self._on_curve = 0, False

    def _offer_change(self) -> None:
        if one := self._parameter():
            explain = (
                f"{one.entry} is {decimal(one.entry.value, 6)}. The rest of its row will follow in "
                "proportion. This turns edit mode on, and can be undone."
            )
            proposed = self._proposed(one)
            value = "" if proposed == one.entry.value else decimal(proposed, 6)
            submit = partial(self._apply, one.entry)
            self.session.show(Prompt("Set the entry to", submit, value, explain=explain))

    def _apply(self, entry: Entry, typed: str) -> None:
        value, session = typed_chance(typed), self.session
        edit_mode.apply(
            session,
            f"{entry} = {decimal(value, 6)}",
            lambda network: set_cell(network, entry.node, entry.given, entry.state, value),
        )
        session.select(entry.node)
        self.goal, self.cursor, self._on_curve, self._tried = None, 0, False, None
