"""Questions on d-separation: one that a teacher sets, and an endless supply of others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bncore import graph
from bncore.evidence import Finding
from bncore.independence import Path, Shape, d_separated, separation
from bncore.lessons.lesson import Choice, Drill, Scene, Step
from bncore.network import Network
from bncore.node import YES_NO, Node
from bncore.text import listing

_QUESTIONS_PER_NETWORK = 3
_MOST_TRIES = 100
_MOST_VISITS = 20_000


def independence_choice(network: Network, first: str, second: str, given: Sequence[str]) -> Choice:
    found = separation(network, first, second, given=given, most=3)
    paths = [path for path in found.paths if path.open][:1] or found.paths
    reasons = [_reason(path) for path in paths] or ["No path joins them."]
    if found.independent and not found.complete:
        reasons.append("All other paths are blocked too.")
    condition = f"given {listing(given)}" if given else "with nothing observed"
    return Choice(
        f"Are {first} and {second} d-separated, {condition}?",
        ("Yes, every path is blocked", "No, a path is open"),
        frozenset([0 if found.independent else 1]),
        (" ".join(reasons),),
    )


def _reason(path: Path) -> str:
    route = str(path).replace(" -> ", " → ").replace(" <- ", " ← ")
    if block := path.blocked_at:
        return f"{route} is blocked at the {block.shape} {block.node} ({block.reason})."
    colliders = [own for own in path.junctions if own.opened_by]
    why = "; ".join(f"the collider {own.node}: {own.reason}" for own in colliders)
    return f"{route} is open" + (f" ({why})." if why else ".")


def drill_step(step: Step, drill: Drill, seed: int, number: int) -> Step:
    """The drill's question of this number. About half of the answers are yes."""
    network = step.scene.network
    if drill.fresh_networks:
        network = _fresh_network(np.random.default_rng([seed, number // _QUESTIONS_PER_NETWORK, 0]))
    rng = np.random.default_rng([seed, number, 1])
    first, second, *given = _pose(network, rng, separated=bool(rng.integers(2)))
    scene = Scene(network, _possible_findings(network, given, rng), (), first, step.scene.view)
    return replace(step, scene=scene, ask=independence_choice(network, first, second, given))


def _possible_findings(
    network: Network, names: Sequence[str], rng: np.random.Generator
) -> tuple[Finding, ...]:
    needed = graph.reachable(network.parents, (network.index[name] for name in names))
    states: dict[int, int] = {}
    for at in filter(needed.__contains__, network.order):
        row = network.nodes[at].rows([states[parent] for parent in network.parents[at]])
        states[at] = int(rng.choice(len(row), p=row))
    return tuple(Finding(name, network[name].states[states[network.index[name]]]) for name in names)


def _pose(network: Network, rng: np.random.Generator, separated: bool) -> list[str]:
    """Two nodes and then those given. Neighbours are too easy, and colliders need most practice."""
    needs_collider = bool(rng.integers(2))
    tries = max(2, min(_MOST_TRIES, _MOST_VISITS // len(network)))
    for tries_left in reversed(range(tries)):
        size = min(len(network), 2 + int(rng.choice([0, 1, 1, 1, 2, 2])))
        first, second, *given = (network.names[at] for at in rng.choice(len(network), size, False))
        adjacent = first in network[second].parents or second in network[first].parents
        if adjacent or d_separated(network, first, second, given=given) != separated:
            continue
        paths = separation(network, first, second, given=given, most=1).paths
        shapes = [own.shape for path in paths for own in path.junctions]
        if not needs_collider or Shape.COLLIDER in shapes or tries_left < tries // 2:
            break
    return [first, second, *sorted(given)]


def _fresh_network(rng: np.random.Generator) -> Network:
    """Five or six nodes in three layers, which a small screen can draw."""
    shapes = ((2, 2, 1), (2, 1, 2), (1, 2, 2), (2, 2, 2), (3, 2, 1), (2, 3, 1), (1, 3, 2))
    letters = iter("ABCDEF")
    above: list[str] = []
    nodes = []
    for width in shapes[rng.integers(len(shapes))]:
        layer = [next(letters) for _ in range(width)]
        arrows = rng.random((width, len(above))) < 0.3
        for turn in range(max(width, len(above)) if above else 0):
            arrows[turn % width, turn % len(above)] = True
        for name, incoming in zip(layer, arrows, strict=True):
            parents = tuple(parent for parent, on in zip(above, incoming, strict=True) if on)
            chances = rng.integers(1, 10, (2,) * len(parents)) / 10
            nodes.append(Node(name, YES_NO, parents, np.stack([chances, 1 - chances], axis=-1)))
        above = layer
    return Network(tuple(nodes), "Practice", "A generated network, with illustrative numbers.")
