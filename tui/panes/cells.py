"""The table in edit mode, with a cursor on one cell."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from bncore import editing
from bncore.errors import Error
from bncore.network import Network
from bncore.node import Array
from bncore.text import format_number, parse_number
from tui.commands.action import Shortcut
from tui.dialogs.line import Line
from tui.draw import numbers
from tui.draw.text import Row
from tui.panes.base import clamp
from tui.panes.table import TablePane

if TYPE_CHECKING:
    from tui.session import Session

_WIDEST_TYPING = 22
_STEP = 0.01
_ENDS_TYPING = {"enter", "tab", "shift+tab", "up", "down"}


def nudged(value: float, direction: int) -> float:
    """The next round value: by 0.01, or within 0.01 of either end by the leading digit."""
    if value > 0.5:
        return round(1 - nudged(round(1 - value, 15), -direction), 15)
    step = _STEP
    if 0 < value <= _STEP:
        step = 10.0 ** max(math.floor(math.log10(value) + direction * 1e-9), -12)
    steps = round(value / step, 6)
    steps = math.floor(steps) + 1 if direction > 0 else math.ceil(steps) - 1
    return max(round(steps * step, 15), 0.0)


class CellPane(TablePane):
    help = (
        "Type a chance as 0.05, 5% or 1/20 and press Enter, or nudge it with + and -. The rest of "
        "the row keeps its proportions. To set a whole row, type its numbers with spaces between "
        "them. A noisy node shows its leak, and what each state of each parent does alone."
    )
    cell_cursor = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._typing: Line | None = None
        self._typing_at: tuple[object, ...] = ()
        self._last_nudge: tuple[object, ...] = ()

    def start_at(self, other: TablePane) -> None:
        if not self.node.noisy:
            self.row, self.column = other.row, max(other.column, 0)

    def causes(self) -> list[tuple[int, int]]:
        """Those with no effect too, so that they can be given one."""
        sizes = self.node.shape[:-1]
        return [(position, state) for position, size in enumerate(sizes) for state in range(size)]

    def _cursor(self) -> tuple[str, int, int]:
        node = self.node
        self.row = clamp(self.row, 0, self.row_count() - 1)
        self.column = clamp(self.column, 0, len(node.states) - 1)
        return node.name, self.row, self.column

    @property
    def state(self) -> str:
        """The state under the cursor."""
        return self.node.states[self._cursor()[2]]

    @property
    def typing(self) -> Line | None:
        """What is being typed. It is dropped once the cursor or the focus goes elsewhere."""
        here = self._typing and self.focused and len(self.session.network)
        if not (here and self._typing_at == self._cursor()):
            self._typing = None
        return self._typing

    def cell(self, row: int, state: int, value: float) -> str:
        if (row, state) != (self.row, self.column) or not (line := self.typing):
            return super().cell(row, state, value)
        start = max(line.at - _WIDEST_TYPING, 0)
        return f"{line.text[start : line.at]}_{line.text[line.at :]}"[: _WIDEST_TYPING + 1]

    def note(self) -> Row:
        if self.typing:
            return [("Enter sets, Esc cancels", "accent")]
        return super().note()

    def draw(self, width: int, height: int) -> list[Row]:
        if not len(self.session.network):
            return [[(" Press a to add the first node.", "dim")]]
        return super().draw(width, height)

    def shortcuts(self) -> Sequence[Shortcut]:
        if not len(self.session.network):
            return ()
        if self.typing:
            return [Shortcut("type-chance", ("enter",), "set", self.choose)]
        inherited = [one._replace(hint="") for one in super().shortcuts() if "." not in one.keys]
        return [
            Shortcut("type-chance", ("enter",), "type", self.choose),
            Shortcut("nudge-up", ("+",), "up", partial(self.nudge, 1)),
            Shortcut("nudge-down", ("-",), "down", partial(self.nudge, -1)),
            Shortcut("next-node", (">",), "", partial(self._step_node, 1)),
            Shortcut("previous-node", ("<",), "", partial(self._step_node, -1)),
            *inherited,
        ]

    def _step_node(self, step: int) -> None:
        network = self.session.network
        at = network.order.index(network.index[self.node.name])
        self.session.select(network.names[network.order[(at + step) % len(network)]])

    def choose(self) -> None:
        self._begin(Line(format_number(self._values()[self.column]), selected=True))

    def _begin(self, line: Line) -> None:
        self._given()
        self.move(0)
        self.session.panes.focus = self
        self._typing, self._typing_at = line, self._cursor()

    def take_key(self, key: str) -> bool:
        if (line := self.typing) is None:
            starts = len(key) == 1 and key in "0123456789." and len(self.session.network) > 0
            if starts:
                self._begin(Line(key))
            return starts
        if key not in _ENDS_TYPING:
            return line.key(key)
        if line.text.strip():
            self.set_typed(line.text)
        self._typing = None
        return key == "enter"

    def back(self) -> bool:
        was_typing, self._typing = self.typing is not None, None
        return was_typing

    def _values(self) -> Array:
        return self.values(self._cursor()[1])

    def _given(self) -> dict[str, str]:
        node, row = self.node, self._cursor()[1]
        if not node.noisy:
            return dict(zip(node.parents, self.labels(row), strict=True))
        if not self.by_parameters:
            raise Error(f"{node.name} is noisy: F shows the parameters to edit, N makes it plain")
        if row == 0:
            return {}
        position, state = self.causes()[row - 1]
        parent = self.session.network[node.parents[position]]
        return {parent.name: parent.states[state]}

    def set_typed(self, typed: str) -> None:
        """One chance for the cell, or one for each state of its row."""
        words = re.sub(r"\s*/\s*", "/", re.sub(r"\s+%", "%", typed)).strip("[] ")
        chances = [_chance(word) for word in re.split(r",?\s+|\s*;\s*", words)]
        if len(chances) == 1:
            self._set(chances[0])
        else:
            self._change(
                editing.set_row(self.session.network, self.node.name, self._given(), chances)
            )

    def nudge(self, direction: int) -> None:
        """A run of nudges on one cell is one step to undo and to compare with. A save ends it."""
        session, before = self.session, self.session.document
        value = nudged(float(self._values()[self.column]), direction)
        self._set(value, merge=session.unsaved and self._last_nudge == (before, self._cursor()))
        if session.document is not before:
            self._last_nudge = session.document, self._cursor()

    def _set(self, chance: float, merge: bool = False) -> None:
        # Within a run, start from the row as it was: proportions survive a visit to 0 or 1.
        session = self.session
        network = session.history.past[-1].network if merge else session.network
        self._change(
            editing.set_cell(network, self.node.name, self._given(), self.state, chance), merge
        )

    def _change(self, network: Network, merge: bool = False) -> None:
        node, given = self.node, self._given()
        self.move(0)
        value = numbers.decimal(editing.get_row(network, node.name, given)[self.column], 6)
        condition = ", ".join(f"{parent}={state}" for parent, state in given.items())
        if node.noisy:
            condition = f"{condition or 'the leak'} alone"
        cell = f"P({node.name}={self.state}{' | ' * bool(condition)}{condition})"
        self.session.change(f"{cell} = {value}", network=network, merge=merge)


def _chance(word: str) -> float:
    value = parse_number(word)
    if value is None and parse_number(word.replace(",", ".", 1)) is not None:
        raise Error(f"write decimals with a point, not a comma: {word.replace(',', '.')}")
    if value is None:
        raise Error(f"{word!r} is not a number; write 0.05, 5% or 1/20")
    if 1 < value <= 100 and "%" not in word:
        raise Error(f"a chance lies between 0 and 1; did you mean {word}%?")
    return value
