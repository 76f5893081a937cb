"""Which panes are open, and which has the focus."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui.panes.about import AboutPane
from tui.panes.base import Pane
from tui.panes.posteriors import PosteriorPane
from tui.panes.table import TablePane
from tui.panes.tree import TreePane

if TYPE_CHECKING:
    from tui.session import Session


class Workspace:
    """Tree, posteriors and table are always there; the other slots hold a pane or nothing.

    `strip` is a few rows under the header, and `lesson` stays open beside any other pane.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.tree = TreePane(session)
        self.posteriors = PosteriorPane(session)
        self.table: Pane = TablePane(session)
        self.about = AboutPane(session)
        self.slots: dict[str, Pane] = {}
        self.focus: Pane = self.tree
        # On a small screen, a lesson may want the table above it in place of the nodes.
        self.table_in_front = False
        self.cramped = False

    def reset(self) -> None:
        """Another network is open. Only a lesson stays."""
        for slot, pane in list(self.slots.items()):
            if slot != "lesson":
                self.close(pane)
        self.set_table(None)
        self.focus = self.slots.get("lesson", self.home)
        self.tree.move(-len(self.session.network))

    def all(self) -> list[Pane]:
        return [self.tree, self.posteriors, self.table, *self.slots.values()]

    def open(self, pane: Pane, focus: bool = True) -> None:
        """Put the pane in the slot that its `placement` names: main, side, strip or lesson."""
        if pane.placement in self.slots:
            self.close(self.slots[pane.placement])
        self.slots[pane.placement] = pane
        if focus or (pane.placement == "main" and self.focus in (self.tree, self.posteriors)):
            self.focus = pane

    def toggle(self, kind: type[Pane]) -> None:
        """Open a pane of this kind, or go to it if it is open, or close it if it has the focus."""
        pane = self.slots.get(kind.placement)
        if type(pane) is not kind:
            self.open(kind(self.session))
        elif pane.focused:
            self.close(pane)
        else:
            self.focus = pane

    def close(self, pane: Pane) -> None:
        if pane in self.slots.values():
            self.slots = {slot: other for slot, other in self.slots.items() if other is not pane}
            if self.focus is pane:
                self.focus = self.home
                self.session.view.zoomed = False
            pane.closed()

    def set_table(self, pane: Pane | None) -> None:
        """Put another pane in the table's place, or with None the plain table."""
        had_focus = self.focus is self.table
        self.table = pane or TablePane(self.session)
        if had_focus:
            self.focus = self.table

    @property
    def home(self) -> Pane:
        """The pane in which the nodes are walked. Alone on screen, it must show the numbers."""
        return self.slots.get("main", self.posteriors if self.cramped else self.tree)

    def ring(self) -> list[Pane]:
        """The panes that Tab goes through. The layout always shows the one in focus."""
        top = [self.slots["main"]] if "main" in self.slots else [self.tree, self.posteriors]
        others = (self.slots.get(slot) for slot in ("side", "lesson", "strip"))
        return [*top, *(pane for pane in others if pane), self.table]
