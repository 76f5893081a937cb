"""The three forms of the graph view, each with its own way of scrolling and of being walked."""

from __future__ import annotations

from collections.abc import Sequence

from bncore.network import Network
from tui.draw.graph.around import neighbourhood
from tui.draw.graph.lanes import Lanes
from tui.draw.graph.scene import Scene
from tui.draw.graph.whiteboard import Whiteboard
from tui.draw.text import Row, crop
from tui.panes.base import clamp, position_caption, scrolled


class Form:
    """Nodes are known by position. Each move gives the node that it leads to."""

    name: str

    def draw(self, scene: Scene, node: int, width: int, height: int) -> list[Row]:
        raise NotImplementedError

    def whole(self, scene: Scene, node: int, width: int) -> list[Row]:
        raise NotImplementedError

    def caption(self) -> Row:
        raise NotImplementedError

    def down(self, node: int, rows: int) -> int:
        raise NotImplementedError

    def across(self, node: int, step: int) -> int:
        raise NotImplementedError

    def node_at(self, x: int, y: int) -> int | None:
        raise NotImplementedError


class BoxesForm(Form):
    name = "boxes"

    def __init__(self, network: Network, board: Whiteboard) -> None:
        self._network, self._board = network, board
        self._left = self._top = self._width = self._height = 0
        self._came_from: int | None = None

    def draw(self, scene: Scene, node: int, width: int, height: int) -> list[Row]:
        board, box = self._board, self._board.boxes[node]
        self._left = _origin(self._left, box.left, box.left + box.width, board.width, width)
        self._top = _origin(self._top, box.top, box.bottom + 1, board.height, height)
        self._width, self._height = width, height
        rows = board.rows(scene)[max(self._top, 0) : self._top + height]
        margin = (" " * -self._left, "")
        shown = ([margin, *crop(row, max(self._left, 0), width)] for row in rows)
        return [*([] for _ in range(-self._top)), *shown]

    def whole(self, scene: Scene, node: int, width: int) -> list[Row]:
        return self._board.rows(scene)

    def caption(self) -> Row:
        board = self._board
        beyond = {
            "←": self._left > 0,
            "↑": self._top > 0,
            "↓": self._top + self._height < board.height,
            "→": self._left + self._width < board.width,
        }
        sides = "".join(sign for sign, more in beyond.items() if more)
        return [("more ", "dim"), (sides, "key")] if sides else []

    def down(self, node: int, rows: int) -> int:
        for _ in range(min(max(abs(rows) // 5, 1), len(self._network))):
            node, self._came_from = self._next_layer(node, rows), node
        return node

    def across(self, node: int, step: int) -> int:
        boxes = self._board.boxes
        layer = [other for other, box in boxes.items() if box.top == boxes[node].top]
        return layer[clamp(layer.index(node) + step, 0, len(layer) - 1)]

    def _next_layer(self, node: int, way: int) -> int:
        """Back to the last box if it is there, else along an arrow, else to the nearest."""
        boxes, network = self._board.boxes, self._network
        here, linked = boxes[node], (network.children if way > 0 else network.parents)[node]

        def distance(other: int) -> tuple[float, ...]:
            rows, columns = boxes[other].top - here.top, boxes[other].middle - here.middle
            return abs(rows), other != self._came_from, other not in linked, abs(columns) // 4

        ahead = (other for other, box in boxes.items() if (box.top - here.top) * way > 0)
        return min(ahead, key=distance, default=node)

    def node_at(self, x: int, y: int) -> int | None:
        x, y = x + self._left, y + self._top
        for node, box in self._board.boxes.items():
            if 0 <= x - box.left < box.width and box.top <= y <= box.bottom:
                return node
        return None


def _origin(old: int, start: int, end: int, size: int, room: int) -> int:
    """Where the window begins: centred on all that fits, or else moved to hold start to end."""
    if size <= room:
        return -((room - size) // 2)
    if start < old or end > old + room:
        old = min((start + end - room) // 2, start)
    return clamp(old, 0, size - room)


class LanesForm(Form):
    name = "lanes"

    def __init__(self, lanes: Lanes, top: int = 0) -> None:
        self._lanes, self._layout = lanes, lanes.layout
        self.top, self._shown = top, 0

    def draw(self, scene: Scene, node: int, width: int, height: int) -> list[Row]:
        size = len(self._layout.order)
        self.top = scrolled(self.top, self._layout.row[node], size, height)
        self._shown = min(height, size)
        return [self._lanes.row(scene, self.top + at) for at in range(self._shown)]

    def whole(self, scene: Scene, node: int, width: int) -> list[Row]:
        return list(self._lanes.all_rows(scene))

    def caption(self) -> Row:
        place = position_caption(self.top, self._shown, len(self._layout.order))
        return [("arrows run downward" + ", " * bool(place), "dim"), *place]

    def down(self, node: int, rows: int) -> int:
        order = self._layout.order
        return order[clamp(self._layout.row[node] + rows, 0, len(order) - 1)]

    def across(self, node: int, step: int) -> int:
        """To the nearest parent, or the nearest child."""
        network, row = self._layout.network, self._layout.row
        linked = (network.children if step > 0 else network.parents)[node]
        return min(linked, key=lambda other: abs(row[other] - row[node]), default=node)

    def node_at(self, x: int, y: int) -> int | None:
        return self._layout.order[self.top + y] if y < self._shown else None


class AroundForm(Form):
    """Up and down follow arrows. Left and right try the others that the last step could reach."""

    name = "around"

    def __init__(self, network: Network) -> None:
        self._network = network
        self._ways: dict[tuple[int, bool], int] = {}
        self._origin: tuple[int, bool] | None = None
        self._nodes: list[int | None] = []
        self._node = 0

    def draw(self, scene: Scene, node: int, width: int, height: int) -> list[Row]:
        ways = self._way(node, downward=False), self._way(node, downward=True)
        drawn = neighbourhood(scene, node, width, height, ways)
        nodes = [shown for shown, _ in drawn]
        # The box keeps its place from one node to the next, as far as their families allow.
        blank = clamp(height // 3 - nodes.index(node), 0, height - len(drawn))
        self._node, self._nodes = node, [*[None] * blank, *nodes]
        return [*([] for _ in range(blank)), *(row for _, row in drawn)]

    def whole(self, scene: Scene, node: int, width: int) -> list[Row]:
        return [row for _, row in neighbourhood(scene, node, width)]

    def caption(self) -> Row:
        origin, peers = self._peers(self._node)
        place = f"{peers.index(self._node) + 1:,} of {len(peers):,}"
        if origin is None:
            text = f"root {place}"
        else:
            text = (
                f"{self._network.names[origin[0]]}'s {'child' if origin[1] else 'parent'} {place}"
            )
        return [("←→ ", "key"), (text, "dim")] if len(peers) > 1 else []

    def down(self, node: int, rows: int) -> int:
        for _ in range(min(abs(rows), len(self._network))):
            following = self._way(node, rows > 0)
            if following is None:
                break
            node = self._go((node, rows > 0), following)
        return node

    def across(self, node: int, step: int) -> int:
        origin, peers = self._peers(node)
        following = peers[(peers.index(node) + step) % len(peers)]
        return following if origin is None else self._go(origin, following)

    def node_at(self, x: int, y: int) -> int | None:
        return self._nodes[y] if y < len(self._nodes) else None

    def _linked(self, node: int, downward: bool) -> Sequence[int]:
        return (self._network.children if downward else self._network.parents)[node]

    def _way(self, node: int, downward: bool) -> int | None:
        return self._ways.get((node, downward), next(iter(self._linked(node, downward)), None))

    def _go(self, origin: tuple[int, bool], node: int) -> int:
        """Remember the step in both directions, so that the opposite key goes back."""
        self._origin, self._ways[origin], self._ways[node, not origin[1]] = origin, node, origin[0]
        return node

    def _peers(self, node: int) -> tuple[tuple[int, bool] | None, Sequence[int]]:
        if self._origin and node in self._linked(*self._origin):
            return self._origin, self._linked(*self._origin)
        parent = self._way(node, downward=False)
        if parent is not None:
            return (parent, True), self._network.children[parent]
        return None, [at for at, parents in enumerate(self._network.parents) if not parents]
