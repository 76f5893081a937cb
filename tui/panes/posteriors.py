"""Every node's posterior, live, with the targets on top."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bncore.network import Network
from bncore.node import Node
from tui.draw.findings import by_node
from tui.draw.numbers import HIDDEN, short_count
from tui.draw.posteriors import Bars
from tui.draw.text import Row, restyle, row_width, width, wrap
from tui.panes.base import Pane, clamp, position_caption, progress_row
from tui.panes.tree import outline

if TYPE_CHECKING:
    from tui.session import Session

_FEW_STATES = 4
_BASELINES = {"last step": "since last step", "prior": "since the prior", "pinned": "since pinned"}


class PosteriorPane(Pane):
    help = (
        "Each state's chance given the findings, and its change in points. The digit before a "
        "state observes it. When sampling, ± is the 95% interval, shaded on the bar, and the "
        "last column is the exact value. Past the memory budget it is the change, or after = the "
        "exact value where that can be had."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._top = self._shown = self._listed = 0
        self.names_by_row: list[str] = []
        self._spaced = self._compares = False
        self._rewound_at = ""
        self._order_key: object = None
        self._sorted: tuple[object, object] = (None, None)
        self._order: list[str] = []
        self._measured: Network | None = None
        self._widest = (0, 0)

    def title(self) -> str:
        order = self.session.view.order
        return "Posteriors" if order == "tree" else f"Posteriors by {order}"

    def note(self) -> Row:
        live, view = self.session.live, self.session.view
        if view.hidden:
            return [("hidden", "warning")]
        if live.trouble:
            return []
        if not live.fresh:
            return [("updating…", "warning")]
        last = [(_BASELINES[view.baseline], "dim")] if live.baseline else []
        if live.estimate and live.exact and not (last and live.over_budget):
            last = [("exact", "accent")]
        last *= self._compares
        if live.estimate:
            return [("estimate ±95%", "estimate"), ("  " * bool(last), ""), *last]
        return last

    def caption(self) -> Row:
        live, place = self.session.live, position_caption(self._top, self._shown, self._listed)
        # The share of samples that count gives away P(evidence).
        if self.session.view.hidden or not (live.estimate and live.fresh and live.job):
            return place
        drawn, effective = map(
            short_count, (live.estimate.samples, live.estimate.effective_samples)
        )
        text = f"{drawn} samples, {effective} effective{'…' * (not live.job.done)}"
        fits = place and len(text) + row_width(place) + 7 <= self.width
        return [(text, "estimate"), *([("  ", ""), *place] if fits else [])]

    def rewind(self) -> None:
        """Show the top of the list, until the selection moves."""
        self._top, self._rewound_at = 0, self.session.view.selected

    def order(self) -> list[str]:
        """All nodes as listed: the targets, then the others."""
        session, live = self.session, self.session.live
        network, order = session.network, session.view.order
        by_change = order == "change" and not session.view.hidden
        # While new numbers are on their way, the old order stays.
        if live.fresh and (
            live.shown is not self._sorted[0] or live.baseline is not self._sorted[1]
        ):
            self._sorted = live.shown, live.baseline
            self._order_key = None if by_change else self._order_key
        key = network, order, by_change, session.targets
        if key != self._order_key:
            names = [network.names[node] for node in outline(network.parents).order]
            if by_change:
                names.sort(key=self._changes().__getitem__, reverse=True)
                self.rewind()
            elif order in ("name", "file"):
                names = sorted(names, key=str.casefold) if order == "name" else [*network.names]
            self._order_key, self._order = key, list(dict.fromkeys((*session.targets, *names)))
        return self._order

    def _changes(self) -> dict[str, float]:
        """Each node's largest change. Those that a finding fixes go last."""
        network, now, before = (
            self.session.network,
            self.session.live.beliefs,
            self.session.live.baseline,
        )
        changes = dict.fromkeys(network.names, 0.0)
        if (
            now
            and before
            and (before.network.names, before.network.sizes) == (network.names, network.sizes)
        ):
            largest = np.maximum.reduceat(np.abs(now.flat - before.flat), network.offsets[:-1])
            changes = dict(zip(network.names, largest.round(12).tolist(), strict=True))
        return changes | {one.node: -1.0 for one in self.session.findings if one.fixes_state}

    def move(self, rows: int) -> None:
        order = self.order()
        if order:
            # A page is counted in rows, and a node takes about three.
            step = rows if abs(rows) < 3 else int(rows / 3)
            at = order.index(self.session.view.selected) + step
            self.session.select(order[clamp(at, 0, len(order) - 1)])

    def sideways(self, step: int) -> None:
        if step < 0:
            self.session.panes.focus = self.session.panes.tree

    def click(self, x: int, y: int) -> None:
        if y < len(self.names_by_row) and self.names_by_row[y]:
            self.session.select(self.names_by_row[y])

    def _bars(self, cells: int) -> Bars:
        session, live = self.session, self.session.live
        network = session.network
        if network is not self._measured:
            self._measured = network
            states = {state for node in network for state in node.states}
            self._widest = (
                max(map(width, network.names), default=0),
                min(max(map(width, states), default=0), 18),
            )
        masked = session.view.hidden or bool(live.trouble)
        bars = Bars(
            None if masked else live.shown,
            by_node(session.findings),
            live.baseline,
            live.exact,
            session.targets,
            sampled=live.estimate is not None,
            interactive=True,
            exact_sign="=" * bool(live.over_budget),
            placeholder=HIDDEN if session.view.hidden else "",
        )
        starred = max((width(name) + 2 for name in session.targets), default=0)
        bars.fit_columns(max(self._widest[0], starred), self._widest[1], cells)
        return bars

    def text(self) -> list[Row]:
        bars, network = self._bars(120), self.session.network
        return [row for name in self.order() for row in bars.rows(network[name], 10**6)]

    def draw(self, width: int, height: int) -> list[Row]:
        live, bars, order = self.session.live, self._bars(width), self.order()
        self._compares = bars.columns.compares
        rows = self._banner(width)[: max(height - 2, 1)]
        self.names_by_row = [""] * len(rows)
        pinned = order[: min(len(self.session.targets), (height - len(rows)) // 2)]
        listed = order[len(pinned) :]
        roomy = len(order) <= height and self.session.network.offsets[-1] <= height - len(rows)
        heights = self._target_heights(bars, pinned, height if roomy else (height - len(rows)) // 2)
        self._spaced = self.session.network.offsets[-1] + len(order) <= height - len(rows) + 1
        for name, most in zip(pinned, heights, strict=True):
            self._add(rows, bars, name, most)
        if pinned and listed and not roomy:
            rows.append([("─" * width, "border")])
            self.names_by_row.append("")
        room = height - len(rows)
        self._scroll(bars, listed, room, roomy)
        self._shown, self._listed = 0, len(listed)
        for name in listed[self._top : self._top + room]:
            if len(rows) < height:
                self._add(rows, bars, name, self._most(name, room, roomy))
                self._shown += 1
        if not live.fresh and live.job and live.job.age > 0.25:
            return [restyle(row, "dim") for row in rows]
        return rows

    def _banner(self, cells: int) -> list[Row]:
        live = self.session.live
        if live.trouble and live.job and not live.job.done:
            early = live.job.age < 0.25
            return [] if early else wrap(f"No estimate yet: {live.trouble}", cells, "warning")
        if live.trouble and not self.session.view.hidden:
            return wrap(
                f"No {'estimate' if live.sampling else 'answer'}: {live.trouble}", cells, "error"
            )
        if live.shown is None and live.job and live.job.age > 0.25 and not live.trouble:
            return [progress_row(live.job, "planning")]
        return []

    def _add(self, rows: list[Row], bars: Bars, name: str, most: int) -> None:
        style = "cursor bold" if self.focused else "bold accent"
        selected = name == self.session.view.selected
        own = bars.rows(self.session.network[name], most, style * selected)
        rows += own + [[]] * self._spaced
        self.names_by_row += [name] * len(own) + [""] * self._spaced

    def _most(self, name: str, room: int, roomy: bool) -> int:
        """How many rows a node may take."""
        if roomy or name == self.session.view.selected:
            return max(room if roomy else min(room, max(room * 2 // 3, _FEW_STATES)), 1)
        return _FEW_STATES

    def _target_heights(self, bars: Bars, names: list[str], room: int) -> list[int]:
        """One row each, and then more while there is room, the selection first."""
        selected = self.session.view.selected
        nodes: list[Node] = [self.session.network[name] for name in names]
        few = room if len(names) == 1 or room >= self.height else _FEW_STATES
        while few > 1 and sum(bars.height(node, few) for node in nodes) > room:
            few -= 1
        heights = [bars.height(node, few) for node in nodes]
        if selected in names:
            at = names.index(selected)
            heights[at] = bars.height(nodes[at], room - sum(heights) + heights[at])
        return heights

    def _scroll(self, bars: Bars, listed: list[str], room: int, roomy: bool) -> None:
        """Keep the selection whole in view. As in the tree, the view moves in jumps."""

        def height(at: int) -> int:
            return bars.height(
                self.session.network[listed[at]], self._most(listed[at], room, roomy)
            )

        def first_above(at: int, rows: int) -> int:
            rows -= height(at)
            while at > 0 and (rows := rows - height(at - 1)) >= 0:
                at -= 1
            return at

        if not listed:
            self._top = 0
            return
        view = self.session.view
        if self._rewound_at != view.selected:
            self._rewound_at = ""
        # Sorted by change, the top is what matters, wherever the node just observed has gone.
        if view.selected in listed and not self._rewound_at:
            at = listed.index(view.selected)
            if at < self._top:
                self._top = first_above(at, room * 3 // 4)
            elif first_above(at, room) > self._top:
                self._top = first_above(at, max(room // 3, height(at)))
        self._top = min(self._top, first_above(len(listed) - 1, room))
