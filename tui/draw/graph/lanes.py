"""The graph in lanes: a row for each node, with arrows running down to it from its parents."""

from __future__ import annotations

from collections.abc import Iterator

from bncore.text import quote
from tui.draw.graph import lines
from tui.draw.graph.lane_layout import LaneLayout
from tui.draw.graph.scene import Scene
from tui.draw.text import Row, Span, fit, row_width, width, wrap

_LONGEST_NAME = 32
_SUMMARY = 34
_LEAST_SUMMARY = 18
_SIGNS = 4
_RELATION = 2


def lanes_that_fit(cells: int) -> int:
    """How many lanes leave room for a short name and a small bar."""
    return max((cells - _RELATION - 16 - _LEAST_SUMMARY - 2) // 2, 3)


class Lanes:
    """Rows on demand, so that a screenful costs the same in any network."""

    def __init__(self, layout: LaneLayout, cells: int, bars: bool = True) -> None:
        self.layout = layout
        self._cells = cells
        room = cells - 2 * layout.columns - _RELATION
        if not layout.complete:
            room = room * 2 // 3 if bars else room // 2
        longest = min(max(map(width, layout.network.names), default=0), _LONGEST_NAME) + _SIGNS
        bars = bars and room >= _LEAST_SUMMARY + 14
        self._name_cells = max(min(longest, room - (_LEAST_SUMMARY + 1) * bars), 6)
        self._summary_cells = min(room - self._name_cells - 1, _SUMMARY) * bars

    def row(self, scene: Scene, at: int) -> Row:
        return fit([*self._drawn(scene, at), *self._named(scene, at)], self._cells)

    def all_rows(self, scene: Scene) -> Iterator[Row]:
        """The whole drawing, with extra rows where a list of parents is too long for one."""
        for at in range(len(self.layout.order)):
            drawn, named = self._drawn(scene, at), self._named(scene, at)
            if not named:
                yield drawn
                continue
            used = row_width(drawn)
            first, *rest = wrap(named, max(self._cells - used, self._name_cells + 2), indent=3)
            yield [*drawn, *first]
            for more in rest:
                lanes = (self._lane(scene, column, at + 1) for column in range(self.layout.columns))
                yield [*fit([(f"{sign} ", style) for sign, style in lanes], used), *more]

    def _drawn(self, scene: Scene, at: int) -> Row:
        node = self.layout.order[at]
        name = fit(scene.title(node, self._name_cells), self._name_cells)
        row = [*self._graph(scene, at), _relation(scene, node), *name]
        if self._summary_cells:
            row += [(" ", ""), *scene.summary(node, self._summary_cells)]
        return row

    def _named(self, scene: Scene, at: int) -> Row:
        """The parents that have no lane."""
        network, node = scene.network, self.layout.order[at]
        parents = [parent for parent in network.parents[node] if parent not in self.layout.laned]
        names = ", ".join(quote(network.names[parent]) for parent in parents)
        sign = (f" {lines.CUT} ", "error") if node in scene.cut else (" ← ", "dim")
        return [sign, (names, "dim" if node in scene.cut else "parent")] if parents else []

    def _lane(self, scene: Scene, column: int, at: int, directions: int = 0) -> Span:
        """The lane that comes down into this cell: straight through, unless told otherwise."""
        layout = self.layout
        parent = layout.passing(column, at)
        if parent is None:
            return " ", ""
        children = scene.network.children[parent]
        if scene.selected is None and not scene.cut:
            return lines.sign(directions or lines.UPRIGHT), ""
        # Only the selection, the cut nodes and the last child that is not cut decide the look.
        deciding = [layout.order[layout.last[parent]]]
        if deciding[0] in scene.cut:
            deciding = [child for child in children if layout.row[child] >= at]
        elif scene.selected is not None and parent in scene.network.parents[scene.selected]:
            deciding += [scene.selected] * (layout.row[scene.selected] >= at)
        sign = lines.sign(directions or lines.UPRIGHT, scene.cut.issuperset(deciding))
        return sign, _style(scene, parent, deciding)

    def _graph(self, scene: Scene, at: int) -> Row:
        layout = self.layout
        node = layout.order[at]
        own = layout.column[node]
        parents = {layout.column[p]: p for p in scene.network.parents[node] if p in layout.laned}
        first, last = min([own, *parents]), max([own, *parents])
        cut = node in scene.cut

        def level(position: float) -> Span:
            """The line into the node, which here carries the arrows of all parents beyond."""
            beyond = [p for c, p in parents.items() if (c - position) * (position - own) > 0]
            parent = scene.selected if scene.selected in beyond else beyond[0]
            return lines.sign(lines.LEVEL, cut), _style(scene, parent, [node])

        cells = []
        for column in range(layout.columns):
            if column == own:
                cells.append(("●", "evidence") if node in scene.fixed else ("○", "bold"))
            elif column in parents:
                directions = lines.UP | lines.DOWN * (layout.last[parents[column]] > at)
                directions |= lines.LEFT * (column > first) | lines.RIGHT * (column < last)
                cells.append(self._lane(scene, column, at, directions))
            else:
                lane = self._lane(scene, column, at)
                cells.append(level(column) if lane[0] == " " and first < column < last else lane)
            if not first <= column < last:
                cells.append((" ", ""))
            elif cut and own in (column, column + 1):
                cells.append((lines.CUT, "error"))
            else:
                cells.append(level(column + 0.5))
        return lines.merged(cells)


def _style(scene: Scene, parent: int, children: list[int]) -> str:
    """With a selection, the other arrows step back."""
    return scene.arrow_style(parent, children) or ("" if scene.selected is None else "border")


def _relation(scene: Scene, node: int) -> Span:
    """The selection and its family, in signs as well as colours."""
    if scene.selected == node:
        return "> ", "bold focus"
    if scene.selected is not None and node in scene.network.parents[scene.selected]:
        return "↑ ", "parent"
    return ("↓ ", "child") if scene.selected in scene.network.parents[node] else ("  ", "")
