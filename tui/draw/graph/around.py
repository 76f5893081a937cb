"""One node's neighbourhood: its parents above it, and its children below."""

from __future__ import annotations

from collections.abc import Sequence

from bncore.text import count
from tui.draw.graph import lines
from tui.draw.graph.boxes import AROUND_ROW, Box, box_rows
from tui.draw.graph.scene import Scene
from tui.draw.text import Row, Span, fit, width

_WIDEST = 92
_SPINE = 4
_MOST_STATES = 6
_NEIGHBOUR_COUNTS = 10


def neighbourhood(
    scene: Scene,
    node: int,
    cells: int,
    rows: int | None = None,
    ways: tuple[int | None, int | None] = (None, None),
) -> list[tuple[int | None, Row]]:
    """Each row with the node that it shows. Only the arrows of `node` itself are drawn.

    `ways` are the parent and the child that the arrow keys lead to; they stay in view.
    """
    network = scene.network
    cells = min(cells, _WIDEST)
    parents, children = network.parents[node], network.children[node]
    states = min(network.sizes[node], _MOST_STATES if rows is None else max(rows // 4, 1))
    above, below = len(parents), len(children)
    if rows is not None:
        room = max(rows - states - 3, 4)
        above = min(above, max(room // 2, room - below))
        below = min(below, room - above)
    names = [network.names[one] for one in (*parents[:200], *children[:200])]
    name_cells = min(max([12, *map(width, names)]) + 4, (cells - _SPINE - 4) // 2)

    def line(one: int, lead: Row, way: int | None) -> Row:
        rest = cells - _SPINE - 4 - name_cells - 1
        counts = _NEIGHBOUR_COUNTS if rest >= 30 else 0
        family = f"  ↑{len(network.parents[one])} ↓{len(network.children[one])}"
        pointer = ("↑" if one in parents else "↓") if one == way else " "
        return [
            (f" {pointer}".ljust(_SPINE), "key"),
            *lead,
            *fit(scene.title(one, name_cells), name_cells),
            (" ", ""),
            *scene.summary(one, rest - counts),
            (family if counts else "", "dim"),
        ]

    drawn: list[tuple[int | None, Row]] = []
    cut, style = node in scene.cut, scene.arrow_style(-1, [node])
    shown, more = _window(parents, above, ways[0])
    if more:
        drawn.append((None, [(" " * (_SPINE + 4) + count(more, "more parent"), "dim")]))
    for one in shown:
        turn = lines.DOWN | lines.RIGHT | lines.UP * (one != shown[0])
        lead = lines.sign(turn) + lines.sign(lines.LEVEL, cut) * 2 + " "
        drawn.append((one, line(one, [(lead, style)], ways[0])))
    if parents:
        head: Span = (lines.CUT, "error") if cut else ("▼", style)
        drawn.append((None, [(" " * _SPINE, ""), head]))
    label = min(scene.label_width(node), cells // 3)
    box = Box(0, 0, min(cells, max(name_cells, label) + 40 + AROUND_ROW), states, label)
    drawn += [(node, row) for row in box_rows(scene, node, box, [_SPINE] if children else [])]
    shown, more = _window(children, below, ways[1])
    for one in shown:
        cut, style = one in scene.cut, scene.arrow_style(node, [one])
        turn = lines.UP | lines.RIGHT | lines.DOWN * (one != shown[-1])
        head = (f"{lines.CUT} ", "error") if cut else ("▶ ", style)
        start = lines.sign(turn) + lines.sign(lines.LEVEL, cut)
        drawn.append((one, line(one, [(start, style), head], ways[1])))
    if more:
        note = count(more, "more child", "more children")
        drawn.append((None, [(" " * (_SPINE + 4) + note, "dim")]))
    return drawn


def _window(nodes: Sequence[int], room: int, kept: int | None) -> tuple[Sequence[int], int]:
    """Those that fit, `kept` among them, and how many do not. That count takes a row too."""
    if len(nodes) <= room:
        return nodes, 0
    size = max(room - 1, 1)
    start = min(max(nodes.index(kept) - size // 2, 0), len(nodes) - size) if kept in nodes else 0
    return nodes[start : start + size], len(nodes) - size
