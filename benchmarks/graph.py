"""The graph view and independence, on networks of every size: python -m benchmarks.graph"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import bncore
from benchmarks import generated
from benchmarks.harness import best_time, network_path, print_table
from bncore import Engine, Finding, Network, independence
from tui.draw.graph.around import neighbourhood
from tui.draw.graph.lane_layout import LaneLayout
from tui.draw.graph.lanes import Lanes, lanes_that_fit
from tui.draw.graph.scene import Scene
from tui.draw.graph.whiteboard import whiteboard

WIDTH, HEIGHT = 76, 19
OPENING_MS, FRAME_MS = 100, 10
QUESTIONS = 20


def networks(seed: int) -> Iterator[tuple[str, Network]]:
    yield "asia", bncore.load("asia")
    for name in ("child", "alarm", "andes", "munin"):
        yield name, bncore.load(network_path(name))
    yield "30 by 30 grid", generated.grid(30, seed=seed)
    yield "chain of 3,000", generated.chain(3000, seed=seed)
    yield "10,000 nodes", generated.sparse(10_000, seed=seed)
    yield "noisy-OR of 30", generated.wide_noisy_or(30, seed=seed)


def milliseconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    return 1000 * best_time(lambda: work(*arguments, **options))


def drawing(name: str, network: Network, rng: random.Random) -> list[object]:
    """Opening tries boxes and then lanes; a frame is the slowest form at a random node."""
    node = rng.randrange(len(network))
    scene = Scene(network, selected=node)

    def lay_out() -> Lanes:
        whiteboard(scene, WIDTH, HEIGHT)
        return Lanes(LaneLayout(network, lanes_that_fit(WIDTH)), WIDTH)

    lanes, board = lay_out(), whiteboard(scene, WIDTH, HEIGHT)
    rows = range(len(network))[max(lanes.layout.row[node] - HEIGHT, 0) :][:HEIGHT]
    opening = milliseconds(lay_out)
    frame = max(
        milliseconds(lambda: board and board.rows(scene)),
        milliseconds(lambda: [lanes.row(scene, at) for at in rows]),
        milliseconds(neighbourhood, scene, node, WIDTH, HEIGHT),
    )
    whole = milliseconds(lambda: list(lanes.all_rows(Scene(network))))
    met = opening <= OPENING_MS and frame <= FRAME_MS
    return [name, opening, frame, whole, "yes" if met else "NO"]


def separation(name: str, network: Network, rng: random.Random) -> list[object]:
    """Random pairs, each with up to five given nodes, whose verdicts must match pyAgrum's."""
    import pyagrum

    peer = pyagrum.DAG()
    peer.addNodes(len(network))
    for child, parents in enumerate(network.parents):
        for parent in parents:
            peer.addArc(parent, child)
    ours, theirs, paths, agreed = [], [], [], 0
    for _ in range(QUESTIONS):
        first, second, *given = chosen = rng.sample(range(len(network)), rng.randint(2, 7))
        question = (network, *(network.names[at] for at in chosen[:2]))
        names = [network.names[at] for at in given]
        verdict = independence.d_separated(*question, given=names)
        agreed += verdict == peer.dSeparation(first, second, set(given))
        ours.append(milliseconds(independence.d_separated, *question, given=names))
        theirs.append(milliseconds(peer.dSeparation, first, second, set(given)))
        paths.append(milliseconds(independence.separation, *question, given=names))
    medians = [statistics.median(times) for times in (ours, theirs, paths)]
    return [name, *medians, max(paths), f"{agreed} of {QUESTIONS}"]


def explaining(name: str, rng: random.Random) -> list[object]:
    """Each step observes a parent of an observed collider, the case that costs most.

    The app does this in the background, so no key waits for it.
    """
    network = bncore.load(network_path(name))
    engine, times, named = Engine(network), [], 0
    colliders = [node for node in network if len(node.parents) > 1]
    for effect in rng.sample(colliders, min(QUESTIONS, len(colliders))):
        findings: list[Finding] = []
        steps = [engine.posteriors()]
        for node in (effect.name, rng.choice(effect.parents)):
            possible = [state for state, chance in steps[-1][node].items() if chance > 1e-9]
            findings.append(Finding(node, rng.choice(possible)))
            steps.append(engine.posteriors(findings))
        named += independence.explaining_away(*steps[1:], engine) is not None
        times.append(milliseconds(independence.explaining_away, *steps[1:], engine))
    return [name, f"{named} of {len(times)}", statistics.median(times), max(times)]


def main() -> None:
    seed = time.time_ns() % 2**32
    print(f"Seed {seed}. Times are in milliseconds.")
    rng, cases = random.Random(seed), list(networks(seed))
    target = f"opens in {OPENING_MS}, frame in {FRAME_MS}"
    print_table(
        ["network", "layout", "frame", "all lanes", target], (drawing(*one, rng) for one in cases)
    )
    print_table(
        ["network", "verdict", "pyAgrum", "with paths", "slowest", "same verdict"],
        (separation(*one, rng) for one in cases),
    )
    print_table(
        ["network", "explaining away named", "median", "slowest"],
        (explaining(name, rng) for name in ("alarm", "andes", "munin")),
    )


if __name__ == "__main__":
    main()
