"""Nodes in layers, with every arrow pointing down, ordered so that few arrows cross."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from bncore.graph import reverse
from bncore.network import Network

_SWEEPS = 6


@dataclass
class Layers:
    """Items below `nodes` are nodes. The rest are passes: a parent's line through a layer.

    Links join items of adjacent layers. `source` is the node whose arrows an item sends on, and
    `heads` the nodes at which the arrows that enter it end.
    """

    nodes: int
    rows: list[list[int]]
    above: list[list[int]]
    below: list[list[int]]
    source: list[int]
    heads: list[set[int]]

    def is_pass(self, item: int) -> bool:
        return item >= self.nodes

    def crossings(self) -> int:
        total = 0
        for upper, lower in pairwise(self.rows):
            place = {item: at for at, item in enumerate(lower)}
            ends: list[int] = []
            for item in upper:
                own = [place[other] for other in self.below[item]]
                total += sum(earlier > end for end in own for earlier in ends)
                ends += own
        return total


def depths(network: Network, most_abreast: int) -> list[int]:
    """Each node's layer: as high as it can be, then lower where that shortens its arrows."""
    depth = [0] * len(network)
    filled = [0] * (len(network) + 1)
    for node in network.order:
        level = max((depth[parent] + 1 for parent in network.parents[node]), default=0)
        while filled[level] >= most_abreast:
            level += 1
        depth[node] = level
        filled[level] += 1
    for node in reversed(network.order):
        children = network.children[node]
        if len(children) > len(network.parents[node]):
            lower = range(depth[node] + 1, min(depth[child] for child in children))
            level = max((at for at in lower if filled[at] < most_abreast), default=depth[node])
            filled[depth[node]] -= 1
            filled[level] += 1
            depth[node] = level
    rank = {level: at for at, level in enumerate(sorted(set(depth)))}
    return [rank[level] for level in depth]


def arrange(network: Network, depth: list[int]) -> Layers:
    layers = _link(network, depth)
    best, fewest = [row[:] for row in layers.rows], layers.crossings()
    for sweep in range(_SWEEPS):
        if not fewest:
            break
        _sweep(layers, downward=sweep % 2 == 0)
        _swap_neighbours(layers)
        if (crossings := layers.crossings()) < fewest:
            best, fewest = [row[:] for row in layers.rows], crossings
    layers.rows = best
    return layers


def _link(network: Network, depth: list[int]) -> Layers:
    nodes = range(len(network))
    rows: list[list[int]] = [[] for _ in range(max(depth) + 1)]
    above: list[list[int]] = [[] for _ in nodes]
    source, heads = list(nodes), [{node} for node in nodes]
    for node in nodes:
        rows[depth[node]].append(node)
    for node in nodes:
        carrier, waiting, level = node, set(network.children[node]), depth[node]
        while waiting:
            level += 1
            for child in [child for child in waiting if depth[child] == level]:
                above[child].append(carrier)
                waiting.remove(child)
            if waiting:
                above.append([carrier])
                carrier = len(source)
                source.append(node)
                heads.append(set(waiting))
                rows[level].append(carrier)
    below = [list(items) for items in reverse(above)]
    return Layers(len(network), rows, above, below, source, heads)


def _sweep(layers: Layers, downward: bool) -> None:
    """Sort each layer by the mean place of each item's neighbours in the one before."""
    rows = layers.rows if downward else layers.rows[::-1]
    neighbours = layers.above if downward else layers.below
    for settled, row in pairwise(rows):
        place = {item: at for at, item in enumerate(settled)}
        linked = [item for item in row if neighbours[item]]
        linked.sort(key=lambda item: fmean(place[other] for other in neighbours[item]))
        ordered = iter(linked)
        row[:] = [next(ordered) if neighbours[item] else item for item in row]


def _swap_neighbours(layers: Layers) -> None:
    place = {item: at for row in layers.rows for at, item in enumerate(row)}

    def crossings(left: int, right: int) -> int:
        return sum(
            place[one] > place[other]
            for side in (layers.above, layers.below)
            for one in side[left]
            for other in side[right]
        )

    swapped = True
    while swapped:
        swapped = False
        for row in layers.rows:
            for at in range(len(row) - 1):
                left, right = row[at : at + 2]
                if crossings(right, left) < crossings(left, right):
                    row[at : at + 2] = right, left
                    place[right], place[left] = at, at + 1
                    swapped = True
