"""The first few paths between two nodes, and where each is open or blocked."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice

from bncore.evidence import Findings
from bncore.independence.flow import Flow, Visit, pair
from bncore.network import Network
from bncore.progress import checkpoint

MOST_PATHS = 5
# Steps that may go into looking for further paths. The first is always looked for in full.
_PATIENCE = 40_000
_PATIENCE_PER_ARROW = 12

_Trail = tuple[Visit, ...]


class Shape(StrEnum):
    CHAIN = "chain"
    FORK = "fork"
    COLLIDER = "collider"
    END = "end"


@dataclass(frozen=True)
class Junction:
    """A node on a path. An open collider was `opened_by` a finding on it or on a descendant."""

    node: str
    shape: Shape
    open: bool
    opened_by: str | None = None

    @property
    def reason(self) -> str:
        if self.shape is not Shape.COLLIDER:
            return "not observed" if self.open else "observed"
        if not self.open:
            return "no finding on it or below it"
        if self.opened_by == self.node:
            return "it has a finding"
        return f"its descendant {self.opened_by} has a finding"


@dataclass(frozen=True)
class Path:
    """`forward[i]` says that the arrow runs from `nodes[i]` to `nodes[i + 1]`.

    `junctions` has the inner nodes, and an end only where that end is itself observed.
    """

    nodes: tuple[str, ...]
    forward: tuple[bool, ...]
    junctions: tuple[Junction, ...]

    @property
    def blocked_at(self) -> Junction | None:
        return next((junction for junction in self.junctions if not junction.open), None)

    @property
    def open(self) -> bool:
        return self.blocked_at is None

    def __str__(self) -> str:
        steps = zip(self.forward, self.nodes[1:], strict=True)
        return self.nodes[0] + "".join(f" {'->' if on else '<-'} {node}" for on, node in steps)


@dataclass(frozen=True)
class Separation:
    """The verdict, with open paths first and short ones first. `complete`: there are no others.

    `known_ends` names those of the two that are observed, where nothing else separates them.
    """

    first: str
    second: str
    independent: bool
    paths: tuple[Path, ...]
    complete: bool
    known_ends: tuple[str, ...] = ()


def separation(
    network: Network,
    first: str,
    second: str,
    findings: Findings = None,
    given: Iterable[str] = (),
    most: int = MOST_PATHS,
) -> Separation:
    """Whether two nodes are d-separated, and why. Arrows that `do` has cut make no path."""
    start, end = pair(network, first, second)
    flow = Flow.of(network, findings, given)
    independent = end not in flow.connected(start)

    def any_step(visit: Visit) -> Iterator[Visit]:
        yield from ((parent, False) for parent in flow.parents(visit[0]))
        yield from ((child, True) for child in flow.children(visit[0]))

    patience = _PATIENCE + _PATIENCE_PER_ARROW * network.arrows
    opened, every = (_Search(steps, start, end, patience) for steps in (flow.onward, any_step))
    open_paths = () if independent else (_describe(flow, trail) for trail in opened)
    blocked_paths = (
        path for trail in islice(every, 2 * most + 1) if not (path := _describe(flow, trail)).open
    )
    paths = tuple(islice(chain(open_paths, blocked_paths), most + 1))
    complete = len(paths) <= most and not (opened.gave_up or every.gave_up)
    names, ends = network.names, _known_ends(flow, start, end)
    return Separation(names[start], names[end], independent, paths[:most], complete, ends)


def _known_ends(flow: Flow, start: int, end: int) -> tuple[str, ...]:
    ends = {start, end} & flow.known
    unseen = replace(flow, known=flow.known - ends, heard=flow.heard - ends)
    if ends and end in unseen.connected(start):
        return tuple(flow.network.names[at] for at in (start, end) if at in ends)
    return ()


def _describe(flow: Flow, trail: _Trail) -> Path:
    names = flow.network.names
    nodes = [node for node, _ in trail]
    forward = tuple(from_parent for _, from_parent in trail[1:])
    junctions = [
        Junction(names[end], Shape.END, False) for end in (nodes[0], nodes[-1]) if end in flow.known
    ]
    for node, entered, left in zip(nodes[1:], forward, forward[1:], strict=False):
        shape = Shape.CHAIN if entered == left else Shape.COLLIDER if entered else Shape.FORK
        collider = shape is Shape.COLLIDER
        is_open = flow.passes(node, collider)
        opener = names[flow.openers[node]] if collider and is_open else None
        junctions.append(Junction(names[node], shape, is_open, opener))
    return Path(tuple(names[node] for node in nodes), forward, tuple(junctions))


class _Search:
    """Yen's shortest simple paths, over whichever steps `onward` allows.

    A shortest open walk never repeats a node, since skipping the loop would leave it open.
    """

    def __init__(
        self, onward: Callable[[Visit], Iterable[Visit]], start: int, end: int, patience: int
    ) -> None:
        self._onward = onward
        self._patience = patience
        self._start = (start, False)
        self._end = end
        self._steps = 0
        self.gave_up = False

    def __iter__(self) -> Iterator[_Trail]:
        first = self._shortest(self._start, {self._start[0]}, ())
        self._steps = 0
        # Each entry: length, trail, where it left an earlier one, and the turns already used there.
        waiting: list[tuple[int, _Trail, int, tuple[int, ...]]] = []
        if first:
            waiting.append((0, (self._start, *first), 0, ()))
        while waiting:
            _, trail, branch, used = heapq.heappop(waiting)
            yield trail
            behind = {node for node, _ in trail[:branch]}
            for at in range(branch, len(trail) - 1):
                if self._steps > self._patience:
                    self.gave_up = True
                    break
                behind.add(trail[at][0])
                turns = (*(used if at == branch else ()), trail[at + 1][0])
                if rest := self._shortest(trail[at], behind, turns):
                    self._steps += at
                    heapq.heappush(waiting, (at + len(rest), trail[: at + 1] + rest, at, turns))

    def _shortest(self, origin: Visit, behind: Collection[int], turns: Collection[int]) -> _Trail:
        """The steps to the end that avoid the nodes `behind`, and start with none of `turns`."""
        checkpoint()
        came_from = {origin: origin}
        queue = deque([origin])
        while queue:
            visit = queue.popleft()
            for step in self._onward(visit):
                self._steps += 1
                if step in came_from or step[0] in behind or (visit == origin and step[0] in turns):
                    continue
                came_from[step] = visit
                if step[0] == self._end:
                    steps = [step]
                    while came_from[steps[-1]] != origin:
                        steps.append(came_from[steps[-1]])
                    return tuple(reversed(steps))
                queue.append(step)
        return ()
