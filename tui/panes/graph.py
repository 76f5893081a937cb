"""The graph view, in the place of the tree and the posteriors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tui.commands.action import Shortcut
from tui.draw.graph.lane_layout import LaneLayout
from tui.draw.graph.lanes import Lanes, lanes_that_fit
from tui.draw.graph.marks import legend, marks
from tui.draw.graph.scene import Scene
from tui.draw.graph.whiteboard import Whiteboard, whiteboard
from tui.draw.text import Row, wrap
from tui.panes.base import Pane
from tui.panes.graph_forms import AroundForm, BoxesForm, Form, LanesForm
from tui.panes.independence import IndependencePane
from tui.solver import Job

if TYPE_CHECKING:
    from tui.session import Session

FORMS = ("boxes", "lanes", "around")
# Laying out more lanes than this would keep a key waiting, so it is done only when asked for.
_MOST_NODES_IN_LANES = 3000
_WIDEST_BOARD = 240
# Results that come within this many seconds are drawn in the same frame, and so do not flicker.
_GRACE = 0.008

_BoardJob = Job[Whiteboard | None]


class GraphPane(Pane):
    placement = "main"
    help = (
        "The arrow keys move between nodes, and the keys for findings work as anywhere else. "
        "╳ is an arrow cut by an intervention. Lines join only at a corner or a junction; ─│─ is "
        "a crossing. In lanes, arrows run down from a node's dot and then across to a child's."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._asked = ""
        self._marking = False
        self._shape: tuple[object, ...] | None = None
        self._room = (0, 0, 0)
        self._form: Form | None = None

    def title(self) -> str:
        if isinstance(self._form, AroundForm):
            return f"Parents and children of {self.session.view.selected}"
        return "Graph"

    def note(self) -> Row:
        live = self.session.live
        if self.session.view.hidden:
            return [("hidden", "warning")]
        if live.trouble:
            return [("no numbers", "error")]
        if not live.fresh:
            return [("updating…", "warning")]
        return [("estimate ±95%", "estimate")] if live.estimate else []

    def caption(self) -> Row:
        if self._form is None:
            return []
        return legend(self._marked()) if self._marked() else self._form.caption()

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("graph-form", ("V",), "form", self._next_form),
            Shortcut("blanket", ("I",), "blanket", self._toggle_marks),
        )

    def draw(self, width: int, height: int) -> list[Row]:
        scene = self._scene()
        if scene.selected is None:
            self._form = self._shape = None
            return wrap("The network has no nodes yet.", width, "dim")
        trouble = "" if scene.hidden else self.session.live.trouble
        foot = wrap(trouble, width, "error")[: height // 4] if trouble else []
        height -= len(foot)
        rows = self._laid_out(scene, width, height).draw(scene, scene.selected, width, height)
        return [*rows[:height], *([] for _ in range(height - len(rows))), *foot]

    def text(self) -> list[Row]:
        scene, form = self._scene(), self._form
        if form is None or scene.selected is None:
            return []
        return form.whole(scene, scene.selected, self.width)

    def move(self, rows: int) -> None:
        if (at := self._position()) is not None:
            self._select(self._current().down(at, rows))

    def sideways(self, step: int) -> None:
        if (at := self._position()) is not None:
            self._select(self._current().across(at, step))

    def click(self, x: int, y: int) -> None:
        if self._position() is not None and (node := self._current().node_at(x, y)) is not None:
            self._select(node)

    def use(self, form: str) -> None:
        """Keep to this form, even where another would fit better."""
        self._asked = form

    def _next_form(self) -> None:
        if self._position() is not None:
            self.use(FORMS[(FORMS.index(self._asked or self._current().name) + 1) % len(FORMS)])

    def _toggle_marks(self) -> None:
        self._marking = not self._marking

    def _position(self) -> int | None:
        return self.session.network.index.get(self.session.view.selected)

    def _select(self, node: int) -> None:
        self.session.select(self.session.network.names[node])

    def _marked(self) -> str:
        """Whose blanket is marked: the independence pane's first node, or else the selection."""
        session, side = self.session, self.session.panes.slots.get("side")
        if session.view.hidden or self._position() is None:
            return ""
        if self._marking:
            return session.view.selected
        return side.pair[0] if isinstance(side, IndependencePane) else ""

    def _marks(self) -> Mapping[int, Row]:
        marked, findings = self._marked(), self.session.findings
        if not marked:
            return {}
        job: Job[dict[int, Row]] = self.session.want(
            self, marked, lambda engine: marks(engine.network, findings, marked), "marks"
        )
        self.session.solver.wait_for_recent("marks", _GRACE)
        return job.value or {}

    def _scene(self) -> Scene:
        session, live = self.session, self.session.live
        return Scene(
            session.network,
            session.findings,
            None if live.trouble else live.shown,
            self._position(),
            session.targets,
            self._marks(),
            hidden=session.view.hidden,
            stale=not live.fresh,
        )

    def _current(self) -> Form:
        """Keys may come faster than frames, so the network may have changed since the last."""
        return self._laid_out(self._scene(), self.width, self.height, refit=False)

    def _laid_out(self, scene: Scene, width: int, height: int, refit: bool = True) -> Form:
        spare = self._scrolling_board(scene, width) if self._asked == "boxes" else None
        shape = (scene.network, scene.cut, self._asked, spare and spare.done)
        room = (width, height, scene.number_width)
        if self._form is None or shape != self._shape or (refit and room != self._room):
            kept = self._form if self._shape and self._shape[0] is scene.network else None
            self._form = self._choose(scene, width, height, kept, spare)
            self._shape, self._room = shape, room
        return self._form

    def _choose(
        self, scene: Scene, width: int, height: int, kept: Form | None, spare: _BoardJob | None
    ) -> Form:
        """Boxes if they fit, else lanes if every arrow does, else the neighbourhood."""
        network, asked = scene.network, self._asked
        fitting = whiteboard(scene, width, height) if asked in ("", "boxes") else None
        if board := fitting or (spare and spare.value):
            return BoxesForm(network, board)
        if spare and spare.done:
            self._asked = "lanes"
            self.session.say("This network is too large for boxes, so it is drawn in lanes")
        elif spare and kept:
            return kept
        if asked != "around" and (asked or len(network) <= _MOST_NODES_IN_LANES):
            layout = LaneLayout(network, lanes_that_fit(width), scene.cut)
            # A cut may cost a lane, which is no reason to change the view under the user.
            if asked or layout.complete or (isinstance(kept, LanesForm) and scene.cut):
                top = kept.top if isinstance(kept, LanesForm) else 0
                return LanesForm(Lanes(layout, width), top)
        return kept if isinstance(kept, AroundForm) else AroundForm(network)

    def _scrolling_board(self, scene: Scene, width: int) -> _BoardJob:
        """Boxes at any price take too long to lay out between two keys."""

        def lay_out(_: object) -> Whiteboard | None:
            boards = (whiteboard(scene, cells, tangled=True) for cells in (width, _WIDEST_BOARD))
            return next(filter(None, boards), None)

        solver, key = self.session.solver, (scene.cut, width, scene.number_width)
        job = solver.want((self, "board"), key, scene.network, lay_out, "marks")
        solver.wait_for_recent("marks", _GRACE)
        return job
