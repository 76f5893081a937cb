"""The node tree: each node once, under one of its parents."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from bncore import graph
from bncore.text import count
from tui.draw.findings import by_node, mark
from tui.draw.text import Row, clip, fit, restyle, row_width, squeeze, width
from tui.panes.base import Pane, clamp, position_caption, scrolled

if TYPE_CHECKING:
    from tui.session import Session

Parents = tuple[tuple[int, ...], ...]


class Outline(NamedTuple):
    """By position: the node that it hangs under (-1 for a root), those under it, its depth."""

    above: list[int]
    below: list[list[int]]
    depth: list[int]
    order: list[int]


@lru_cache(maxsize=2)
def outline(parents: Parents) -> Outline:
    """Hang each node under its shallowest parent, which keeps the tree narrow."""
    above, depth = [-1] * len(parents), [0] * len(parents)
    below: list[list[int]] = [[] for _ in parents]
    for node in graph.topological_order(parents):
        if parents[node]:
            above[node] = min(parents[node], key=depth.__getitem__)
            depth[node] = depth[above[node]] + 1
            below[above[node]].append(node)
    order, stack = [], [node for node in reversed(range(len(parents))) if above[node] < 0]
    while stack:
        order.append(stack.pop())
        stack += reversed(below[order[-1]])
    return Outline(above, below, depth, order)


class TreePane(Pane):
    help = (
        "Each node stands under one of its parents. + names its other parents, and → the "
        "children that stand elsewhere. ↑ and ↓ mark the parents and children of the selection; "
        "* marks a target."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._top = 0
        self._key: object = None
        self._visible: list[int] = []
        self._line: dict[int, int] = {}

    def title(self) -> str:
        return "Nodes"

    def caption(self) -> Row:
        shown = min(self.height, len(self._visible))
        return position_caption(self._top, shown, len(self._visible))

    def _refresh(self) -> Outline:
        network, folded = self.session.network, self.session.view.folded
        key = network, frozenset(folded)
        if key != self._key:
            self._key, self._visible = key, []
            self._outline = outline(network.parents)
            skip_below = len(network)
            for node in self._outline.order:
                if self._outline.depth[node] <= skip_below:
                    self._visible.append(node)
                    is_folded = network.names[node] in folded
                    skip_below = self._outline.depth[node] if is_folded else len(network)
            self._line = {node: line for line, node in enumerate(self._visible)}
        return self._outline

    def reveal(self, name: str) -> None:
        network, folded = self.session.network, self.session.view.folded
        if folded and name in network:
            above, node = self._refresh().above, network.index[name]
            while (node := above[node]) >= 0:
                folded.discard(network.names[node])

    def _cursor(self) -> int:
        selected = self.session.view.selected
        self._refresh()
        if self.session.network.index.get(selected) not in self._line:
            self.reveal(selected)
            self._refresh()
        return self._line.get(self.session.network.index.get(selected, -1), 0)

    def move(self, rows: int) -> None:
        line = clamp(self._cursor() + rows, 0, len(self._visible) - 1)
        if self._visible:
            self.session.view.selected = self.session.network.names[self._visible[line]]

    def sideways(self, step: int) -> None:
        session, name = self.session, self.session.node.name
        tree, node = self._refresh(), session.network.index[name]
        folded = session.view.folded
        if tree.below[node] and (name in folded) == (step > 0):
            folded ^= {name}
        elif step < 0 and tree.above[node] >= 0:
            session.select(session.network.names[tree.above[node]])
        elif step > 0 and (children := tree.below[node] or session.network.children[node]):
            session.select(session.network.names[children[0]])

    def click(self, x: int, y: int) -> None:
        if self._top + y < len(self._visible):
            self.move(self._top + y - self._cursor())

    def draw(self, width: int, height: int) -> list[Row]:
        cursor = self._cursor()
        self._top = scrolled(self._top, cursor, len(self._visible), height)
        rows = self._rows(self._visible[self._top : self._top + height], width)
        if rows:
            at = cursor - self._top
            rows[at] = restyle(fit(rows[at], width), "cursor" if self.focused else "bold")
        return rows

    def text(self) -> list[Row]:
        self._refresh()
        return self._rows(self._visible, 120)

    def _rows(self, nodes: list[int], cells: int) -> list[Row]:
        """Indent from the shallowest node in view, by no more than leaves room for the names."""
        depth, names = self._outline.depth, self.session.network.names
        base = min((depth[node] for node in nodes), default=0)
        deepest = max((depth[node] for node in nodes), default=0) - base
        longest = max((width(names[node]) for node in nodes), default=0)
        room = max(cells - longest - 4, cells // 5)
        step = 2 if 2 * deepest <= room + 2 else 1
        rows = []
        for node in nodes:
            level = (depth[node] - base) * step
            indent = " " * level if level <= room + 2 else f"{depth[node]:>{room + 1}} "
            rows.append(self._row(node, indent, cells))
        return rows

    def _row(self, node: int, indent: str, cells: int) -> Row:
        session, network, tree = self.session, self.session.network, self._outline
        name, selected = network.names[node], network.index.get(session.view.selected, -1)
        gutter = (" ", "")
        if node == selected:
            gutter = (">", "")
        elif selected in network.parents[node]:
            gutter = ("↓", "child")
        elif node in network.parents[selected]:
            gutter = ("↑", "parent")
        if tree.below[node]:
            sign = "▸" if name in session.view.folded else "▾"
        elif tree.above[node] >= 0:
            sign = "└" if tree.below[tree.above[node]][-1] == node else "├"
        else:
            sign = " "
        found = mark(by_node(session.findings).get(name, ()))
        star = " *" if name in session.view.targets else ""
        row = [gutter, (f"{indent}{sign} ", "dim")]
        room = cells - row_width(row) - len(star)
        found = found and " " + clip(
            found, max(room - width(name) - 1, room // 3, min(room - 6, 7))
        )
        row += [(squeeze(name, room - width(found)) + star, gutter[1]), (found, "evidence")]
        return [*row, (self._relatives(node, cells - row_width(row)), "dim")]

    def _relatives(self, node: int, room: int) -> str:
        """The arrows that the indentation does not show: by name, or else by count."""
        network, above = self.session.network, self._outline.above
        others = [parent for parent in network.parents[node] if parent != above[node]]
        sign, counted = "+", f"+{count(len(others), 'parent')}"
        if not others:
            others = [child for child in network.children[node] if above[child] != node]
            sign, counted = "→", f"→ {count(len(others), 'child', 'children')}"
        names = ", ".join(network.names[other] for other in others[:room])
        forms = (f"  {sign} {names}", f" {sign}{names}", f" {counted}", f" {sign}{len(others)}")
        return next((form for form in forms if others and width(form) <= room), "")
