"""The selected node's table, with each row's chance under the evidence."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bncore.errors import LimitExceeded
from bncore.evidence import Kind
from bncore.exact import Engine
from bncore.node import Array, Node
from tui.commands.action import Shortcut
from tui.draw import numbers
from tui.draw.findings import by_node
from tui.draw.text import Row, clip, pad, restyle, row_width, share_out, width
from tui.panes.base import MOST_COPIED_ROWS, Pane, clamp, position_caption, scrolled
from tui.solver import Job

if TYPE_CHECKING:
    from tui.session import Session

_READABLE = 7
_RULE = (" │", "border")
_RULED_OUT = (" x", "")


class TablePane(Pane):
    """`row` is the cursor's row; `column` is a state or, below 0, a parent counted from the last.

    A noisy node shows its parameters unless `expanded`: the leak, then one row for each cause.
    """

    help = (
        "The chance of each state, for each combination of the parents' states. On the right is "
        "how likely that combination is, given the findings; those ruled out are marked x."
    )
    cell_cursor = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.row = self.column = 0
        self.expanded = self._hide_ruled_out = self._moved = False
        self._name = ""
        self._top = self._first_state = self._last_state = self._count = self._shown = 0
        self._possible: tuple[Array, Sequence[int]] | None = None
        self._columns_cut = self._too_big = False
        self._out_of_view = ""

    @property
    def node(self) -> Node:
        node = self.session.node
        if node.name != self._name:
            self._name, self._moved, self.expanded = node.name, False, False
            self.row = self.column = self._top = self._first_state = 0
        return node

    @property
    def by_parameters(self) -> bool:
        return self.node.noisy is not None and not self.expanded

    def causes(self) -> list[tuple[int, int]]:
        """The (parent position, parent state) of each row after the leak."""
        return self.node.noisy.causes if self.node.noisy else []

    def row_count(self) -> int:
        return 1 + len(self.causes()) if self.by_parameters else self.node.row_count

    def label_heads(self) -> Sequence[str]:
        return ["cause"] if self.by_parameters else self.node.parents

    def labels(self, row: int) -> list[str]:
        node, network = self.node, self.session.network
        if not self.by_parameters:
            pairs = zip(node.parents, node.row_states(row), strict=True)
            return [network[parent].states[state] for parent, state in pairs]
        if row == 0:
            return ["leak"]
        position, state = self.causes()[row - 1]
        return [f"{node.parents[position]} = {network[node.parents[position]].states[state]}"]

    def values(self, row: int) -> Array:
        node = self.node
        if node.noisy is None or self.expanded:
            return node.rows(node.row_states(row))
        if row == 0:
            return node.noisy.leak
        position, state = self.causes()[row - 1]
        return np.asarray(node.noisy.effects[position][state])

    def cell(self, row: int, state: int, value: float) -> str:
        return numbers.decimal(value)

    def title(self) -> str:
        if not len(self.session.network):
            return "Table"
        node = self.node
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        if width(node.name + given) > self.width - 20 and node.parents:
            given = f" | {len(node.parents)} parents" if len(node.parents) > 1 else given
        return f"P({node.name}{given})"

    def note(self) -> Row:
        if not len(self.session.network):
            return []
        if any(one.kind is Kind.DO for one in by_node(self.session.findings).get(self._name, ())):
            return [("not in use: do cuts these arrows", "warning")]
        if self.by_parameters:
            return [(f"noisy-{'OR' if len(self.node.states) == 2 else 'MAX'} parameters", "dim")]
        return [("ruled-out rows hidden", "dim")] if self._hide_ruled_out else []

    def caption(self) -> Row:
        rows = position_caption(self._top, self._shown, self._count)
        rest = clip(self._out_of_view or "more columns", self.width - row_width(rows) - 9)
        more = [(f"←→ {rest}", "dim")] * self._columns_cut
        return [*more, ("  ", ""), *rows] if more and rows else more or rows

    def shortcuts(self) -> Sequence[Shortcut]:
        hint = "show ruled-out rows" if self._hide_ruled_out else "hide ruled-out rows"
        own = [Shortcut("ruled-out-rows", (".",), hint, self._toggle_ruled_out)]
        if len(self.session.network) and self.node.noisy:
            hint = "parameters" if self.expanded else "full table"
            own.append(Shortcut("full-table", ("F",), hint, self._toggle_expanded))
        return own

    def _toggle_ruled_out(self) -> None:
        self._hide_ruled_out = not self._hide_ruled_out

    def _toggle_expanded(self) -> None:
        self.expanded, self.row, self._moved = not self.expanded, 0, False

    def prepare(self) -> None:
        if len(self.session.network):
            self._chances()

    def _chances(self) -> Array | None:
        """Each row's exact chance now, where that is known."""
        session, node, findings = self.session, self.node, self.session.findings
        past_budget = session.live.over_budget is not None
        self._too_big = past_budget and self.by_parameters
        if not node.parents or session.view.hidden or self._too_big:
            return None
        if self.by_parameters:
            exact = session.live.exact
            active = (exact.vector(node.parents[at])[state] for at, state in self.causes() if exact)
            return np.array([1.0, *active]) if exact else None

        def solve(engine: Engine) -> Array:
            return engine.row_chances(node.name, findings).reshape(-1)

        lane = "part" if past_budget else "live"
        job: Job[Array] = session.want((self, "rows"), node.name, solve, lane)
        self._too_big = isinstance(job.error, LimitExceeded)
        return job.value

    def _listed(self, chances: Array | None) -> Sequence[int]:
        if not self._hide_ruled_out or chances is None:
            return range(min(self.row_count(), 2**62))
        if self._possible is None or self._possible[0] is not chances:
            self._possible = chances, np.flatnonzero(chances).tolist()
        return self._possible[1]

    def _line(self, listed: Sequence[int]) -> int:
        return min(bisect_left(listed, self.row), len(listed) - 1)

    def move(self, rows: int) -> None:
        listed = self._listed(self._chances())
        self.row = listed[clamp(self._line(listed) + rows, 0, len(listed) - 1)]
        self._moved = True

    def sideways(self, step: int) -> None:
        if self.cell_cursor:
            self.column = clamp(self.column + step, 0, len(self.node.states) - 1)
        elif step > 0:
            self.column = self._last_state + 1 if self.column >= 0 else self.column + 1
        else:
            self.column = min(self._first_state, self.column) - 1

    def click(self, x: int, y: int) -> None:
        if 0 < y <= self._shown:
            self.move(self._top + y - 1 - self._line(self._listed(self._chances())))

    def draw(self, width: int, height: int) -> list[Row]:
        if not len(self.session.network):
            self._count = self._shown = 0
            return []
        chances, room = self._chances(), max(height - 1, 1)
        listed = self._listed(chances)
        if chances is not None and not self._moved and len(listed) > room:
            self.row = int(chances.argmax())
        line = self._line(listed)
        self.row = listed[line]
        self._top = scrolled(self._top, line, len(listed), room)
        rows = listed[self._top : self._top + room]
        self._count, self._shown = len(listed), len(rows)
        return self._grid(rows, chances, width)

    def text(self) -> list[Row]:
        chances = self._chances()
        return self._grid(self._listed(chances)[:MOST_COPIED_ROWS], chances, 10**5)

    def _grid(self, rows: Sequence[int], chances: Array | None, cells: int) -> list[Row]:
        heads, states = self.label_heads(), self.node.states
        labels = [self.labels(row) for row in rows]
        values = [self.values(row).tolist() for row in rows]
        self.column = clamp(self.column, 0 if self.cell_cursor else -len(heads), len(states) - 1)

        def texts(state: int) -> list[str]:
            return [
                self.cell(row, state, own[state]) for row, own in zip(rows, values, strict=True)
            ]

        def state_width(state: int) -> int:
            return max(min(width(states[state]), max(cells // 6, 8)), *map(len, texts(state)), 5)

        chance_cells = numbers.number_format.width + 4 if heads and cells >= 50 else 0
        # The probabilities come first: the parents get what they leave, or else a third.
        needed = sum(state_width(state) + 2 for state in range(min(len(states), 12)))
        room = cells - chance_cells - 2
        parents = self._parent_columns(heads, labels, max(room - needed, room // 3))
        room -= sum(size + 1 for size in parents.values())
        shown = self._state_columns(state_width, room)
        self._columns_cut = len(shown) < len(states) or len(parents) < len(heads)
        pairs = enumerate(zip(heads, self.labels(self.row), strict=True))
        self._out_of_view = ", ".join("=".join(pair) for at, pair in pairs if at not in parents)
        spare = room - sum(size + 2 for size in shown.values())
        head: Row = [(f" {pad(heads[at], size)}", "heading") for at, size in parents.items()]
        head += [_RULE] * bool(heads)
        head += [(f"  {pad(states[at], size, '>')}", "heading") for at, size in shown.items()]
        if chance_cells:
            subject = "cause" if self.by_parameters else "row"
            title = (
                f" chance of this {subject} now" if spare >= 20 else " now".rjust(chance_cells - 3)
            )
            head += [_RULE, (title, "dim")]
        grid, columns = [head], {state: texts(state) for state in shown}
        for line, row in enumerate(rows):
            here = self.focused and row == self.row
            own: Row = [(f" {pad(labels[line][at], size)}", "") for at, size in parents.items()]
            ruled_out = chances is not None and chances[row] == 0
            own += [_RULED_OUT if ruled_out else _RULE] * bool(heads)
            for state, size in shown.items():
                style = "cursor" if here and self.cell_cursor and state == self.column else ""
                own += [(" ", ""), (columns[state][line].rjust(size + 1), style)]
            if chance_cells:
                own += [_RULE, *self._chance(row, chances, min(spare - 2, 18))]
            # The caption gives this row's parents that are out of view.
            if self._out_of_view and row == self.row:
                own[0] = (">" + own[0][0][1:], "")
            own = restyle(own, "dim") if ruled_out else own
            grid.append(restyle(own, "cursor") if here and not self.cell_cursor else own)
        return grid

    def _chance(self, row: int, chances: Array | None, bar_cells: int) -> Row:
        cells = numbers.number_format.width + 1
        if chances is None:
            reason = numbers.HIDDEN if self.session.view.hidden else "n/a" * self._too_big
            return [(reason.rjust(cells), "dim")]
        if self.by_parameters and row == 0:
            return [("always".rjust(cells), "dim")]
        value = float(chances[row])
        certain = value >= 1 - 1e-12 and (self.by_parameters or np.count_nonzero(chances) == 1)
        text = (numbers.chance(value, bool(certain)).rjust(cells) + " ", "")
        return [text, *numbers.bar(value, bar_cells)[:1]] if bar_cells >= 6 else [text]

    def _parent_columns(
        self, heads: Sequence[str], labels: list[list[str]], room: int
    ) -> dict[int, int]:
        """Headers give way before the states under them; then the columns scroll."""
        widths = [max(4, *(width(own[at]) for own in labels)) for at in range(len(heads))]
        room, most = max(room, 5), len(heads)
        while most > 1 and sum(min(size, _READABLE) + 1 for size in widths[-most:]) > room:
            most -= 1
        hidden = len(heads) - most
        self.column = max(self.column, -hidden)
        first = hidden + min(self.column, 0)
        shown = range(first, first + most)
        content = [widths[at] for at in shown]
        sizes = share_out(content, room - len(shown))
        extra = [max(width(heads[at]) + 1 - size, 0) for at, size in zip(shown, sizes, strict=True)]
        extra = share_out(extra, room - len(shown) - sum(sizes), least=0)
        return {at: size + more for at, size, more in zip(shown, sizes, extra, strict=True)}

    def _state_columns(self, state_width: Callable[[int], int], room: int) -> dict[int, int]:
        """From the first state in view, as many as fit, the cursor's among them."""
        wanted = max(self.column, 0)
        first = clamp(self._first_state, wanted - room // 7, wanted)
        while True:
            shown: dict[int, int] = {}
            left = room
            for state in range(first, len(self.node.states)):
                size = state_width(state)
                if shown and (left - size - 2) < 0:
                    break
                shown[state], left = size, left - size - 2
            if wanted in shown:
                self._first_state, self._last_state = first, max(shown)
                return shown
            first += 1
