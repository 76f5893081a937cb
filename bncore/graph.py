"""Walks over a directed graph, given as each node's list of neighbours. None recurses."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence

Neighbours = Sequence[Sequence[int]]


def reverse(parents: Neighbours) -> tuple[tuple[int, ...], ...]:
    children: list[list[int]] = [[] for _ in parents]
    for child, own_parents in enumerate(parents):
        for parent in own_parents:
            children[parent].append(child)
    return tuple(map(tuple, children))


def topological_order(parents: Neighbours) -> tuple[int, ...]:
    """Parents first, then lowest number first. Nodes on or below a cycle are left out."""
    children = reverse(parents)
    waiting = [len(own) for own in parents]
    ready = [node for node, count in enumerate(waiting) if not count]
    order = []
    while ready:
        node = heapq.heappop(ready)
        order.append(node)
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, child)
    return tuple(order)


def find_cycle(parents: Neighbours) -> list[int]:
    """A path along the arrows that ends where it starts, or an empty list."""
    stuck = set(range(len(parents))).difference(topological_order(parents))
    if not stuck:
        return []
    visited: dict[int, int] = {}
    node = min(stuck)
    while node not in visited:
        visited[node] = len(visited)
        node = next(parent for parent in parents[node] if parent in stuck)
    return [node, *reversed(list(visited)[visited[node] :])]


def reachable(neighbours: Neighbours, starts: Iterable[int]) -> set[int]:
    """The starts with their ancestors (given parents) or descendants (given children)."""
    found = set(starts)
    frontier = list(found)
    while frontier:
        for neighbour in neighbours[frontier.pop()]:
            if neighbour not in found:
                found.add(neighbour)
                frontier.append(neighbour)
    return found
