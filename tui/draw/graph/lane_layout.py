"""One row for each node, and a column down which its arrows run."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Collection

from bncore.network import Network

# Where some parents must be named in words, the words need the room more than the lanes do.
_MOST_IF_INCOMPLETE = 8


def lane_order(network: Network) -> list[int]:
    """Parents first, each just before it is needed, so that few lanes are open at once."""
    order: list[int] = []
    placed = [False] * len(network)
    missing = [len(own) for own in network.parents]
    # `needed` is the goal with its unplaced ancestors; `next_up` has children of placed nodes.
    needed: list[int] = []
    next_up = list(reversed(network.order))
    unplaced_parents = [iter(own) for own in network.parents]
    while needed or next_up:
        if not needed:
            needed.append(next_up.pop())
        node = needed[-1]
        if placed[node]:
            needed.pop()
        elif missing[node]:
            needed.append(next(p for p in unplaced_parents[node] if not placed[p]))
        else:
            placed[node] = True
            order.append(node)
            for child in reversed(network.children[node]):
                missing[child] -= 1
                ready_leaf = not missing[child] and not network.children[child]
                (needed if ready_leaf else next_up).append(child)
    return order


class LaneLayout:
    """Where there are more than `most` lanes at once, the longest are left out of `laned`.

    A column is taken over at once only by a child; anyone else leaves a blank row. A node in
    `cut` never takes one over, so that there is a stretch of line on which to show the cut.
    """

    def __init__(self, network: Network, most: int, cut: Collection[int] = ()) -> None:
        self.network = network
        self.order = lane_order(network)
        self.row = [0] * len(network)
        for row, node in enumerate(self.order):
            self.row[node] = row
        self.last = [max((self.row[c] for c in own), default=0) for own in network.children]
        self.laned = {node for node, own in enumerate(network.children) if own}
        if not self._assign(most, cut):
            # Two columns stay free for the dots of nodes that have no lane.
            self.laned = self._shortest_lanes(min(most, _MOST_IF_INCOMPLETE) - 2)
            self._assign(len(network), cut)

    @property
    def complete(self) -> bool:
        """Whether every arrow is drawn."""
        return len(self.laned) == sum(map(bool, self.network.children))

    @property
    def columns(self) -> int:
        return len(self._starts)

    def end(self, node: int) -> int:
        return self.last[node] if node in self.laned else self.row[node]

    def passing(self, column: int, row: int) -> int | None:
        """The node whose lane comes down into this cell from the row above."""
        starts = self._starts[column]
        at = bisect_right(starts, row - 1)
        node = self.order[starts[at - 1]] if at else None
        return node if node is not None and self.end(node) >= row else None

    def _assign(self, most: int, cut: Collection[int]) -> bool:
        self.column = [0] * len(self.order)
        self._starts: list[list[int]] = []
        busy_until: list[int] = []
        for row, node in enumerate(self.order):
            parents = [parent for parent in self.network.parents[node] if parent in self.laned]
            ending = [self.column[parent] for parent in parents if self.last[parent] == row]
            if ending and node not in cut:
                column = min(ending)
            else:
                near = max((self.column[parent] for parent in parents), default=0)
                free = (at for at, until in enumerate(busy_until) if until < row - 1)
                column = min(free, key=lambda at: abs(at - near - 0.1), default=len(busy_until))
            if column == len(busy_until):
                if column >= most:
                    return False
                busy_until.append(0)
                self._starts.append([])
            self.column[node] = column
            busy_until[column] = self.end(node)
            self._starts[column].append(row)
        return True

    def _shortest_lanes(self, most: int) -> set[int]:
        """As many lanes as fit: whenever too many are open, drop the one that ends last."""
        kept = set(self.laned)
        running: list[tuple[int, int]] = []
        for row, node in enumerate(self.order):
            while running and running[0][0] < row - 1:
                del running[0]
            if node in kept:
                insort(running, (self.last[node], node))
                if len(running) > most:
                    kept.remove(running.pop()[1])
        return kept
