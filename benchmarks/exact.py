"""Exact inference against its peers: `python -m benchmarks.exact [NETWORK...]`.

A step changes one finding and reads every node's posterior. A sitting is the plan, the first
answer and 20 steps. Each contender runs in a process of its own, on one thread, and is timed
by the processor time that it takes.
"""

from __future__ import annotations

import argparse
import math
import os
import resource
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from statistics import geometric_mean

import numpy as np

import bncore
from benchmarks.harness import isolated, network_path, peak_megabytes, print_table
from benchmarks.peers import CONTENDERS, agrum_network, possible_findings, state_numbers, walk

MIDDLING = (
    "asia child insurance alarm hailfinder hepar2 win95pts andes pathfinder pigs mildew diabetes"
)
LARGE = "barley munin2 munin4 munin"
OTHERS = "cancer earthquake survey sachs water munin3 link munin1"

OURS, CPP, COMPILED = "bntui", "bayesian-cpp", "compiled-knowledge"
AGRUM = ("pyAgrum lazy", "pyAgrum Shafer-Shenoy")
SITTINGS = 5


@dataclass
class Sitting:
    """Seconds for the first answer and for each step taken, and all those answers."""

    first: float
    steps: list[float]
    answers: list[np.ndarray]
    nodes: int
    megabytes: float

    @property
    def total(self) -> float:
        return self.first + sum(self.steps)


Results = dict[str, Sitting | None]


def sit(contender: str, name: str, seed: int, seconds: float) -> Sitting:
    """Sit again from scratch while time allows, and keep the shortest time for each part.

    A peer stops walking when its time is up, so its sitting may be understated.
    """
    # The peers that the targets name get longer to give any answer at all.
    patience = math.ceil({OURS: 60, COMPILED: 2 * seconds}.get(contender, 5 * seconds))
    # Under this limit Linux reads the process's clock in whole ticks, but not the thread's.
    resource.setrlimit(resource.RLIMIT_CPU, (patience, patience))
    network = bncore.load(network_path(name))
    path = [{}, *walk(network, np.random.default_rng(seed))]
    start = CONTENDERS[contender][1](network)
    began = time.thread_time()
    sittings: list[list[float]] = []
    while len(sittings) < SITTINGS and (not sittings or time.thread_time() - began < seconds / 4):
        times, answers, answer = [], [], None
        for findings in path:
            if contender != OURS and len(times) > 2 and time.thread_time() - began > seconds:
                break
            before = time.thread_time()
            answer = answer or start()
            posteriors = answer(findings)
            times.append(time.thread_time() - before)
            answers.append(np.fromiter(chain.from_iterable(posteriors), float))
        sittings.append(times)
    first, *steps = map(min, zip(*sittings, strict=False))
    return Sitting(first, steps, answers, len(network), peak_megabytes())


def quietly_sit(contender: str, name: str, seed: int, seconds: float) -> Sitting | None:
    """A peer that runs out of memory gives no answer. Any other failure shows."""
    try:
        return sit(contender, name, seed, seconds)
    except Exception as error:
        if contender == OURS or not (isinstance(error, MemoryError) or "bad_alloc" in str(error)):
            raise
        return None


def spot_check(name: str, seed: int) -> float:
    """The gap to pyAgrum on a few single nodes, which it can manage where all are too much."""
    import pyagrum

    network, rng = bncore.load(network_path(name)), np.random.default_rng(seed)
    model, engine, gaps = agrum_network(network), bncore.Engine(network), []
    for position in rng.permutation(len(network))[:12].tolist():
        findings = possible_findings(network, rng, 3)
        peer = pyagrum.VariableElimination(model)
        peer.setNumberOfThreads(1)
        peer.setEvidence(state_numbers(network, findings))
        peer.addTarget(position)
        ours = engine.posteriors(findings).vector(network.names[position])
        gaps.append(np.abs(peer.posterior(position).toarray() - ours).max())
    return float(np.max(gaps))


def run_all(names: Sequence[str], seed: int, seconds: float) -> dict[str, Results]:
    installed = [name for name, (module, _) in CONTENDERS.items() if find_spec(module)]
    if missing := CONTENDERS.keys() - installed:
        print(f"Not installed: {', '.join(sorted(missing))}.")
    results: dict[str, Results] = {}

    def rows() -> Iterator[list[object]]:
        for name in names:
            results[name] = {
                own: isolated(quietly_sit, own, name, seed, seconds, seconds=600, gigabytes=6)
                for own in installed
            }
            yield [name, *(describe(sitting) for sitting in results[name].values())]

    print("\nMilliseconds a step (and to the first answer). A walk cut short shows its steps.")
    print_table(["Network", *installed], rows())
    return results


def describe(sitting: Sitting | None) -> str | None:
    if sitting is None:
        return None
    step, first = (float(f"{1e3 * own:.3g}") for own in (np.mean(sitting.steps), sitting.first))
    return f"{step:,g} ({first:,g})" + f", {len(sitting.steps)} steps" * (len(sitting.steps) < 20)


def step_ratio(results: Results, peers: Sequence[str]) -> float | None:
    """How many times longer the fastest of these peers takes, over the steps that it took."""
    ours = results[OURS]
    theirs = [sitting.steps for peer in peers if (sitting := results.get(peer))]
    if not ours or not theirs:
        return None
    return min(sum(steps) / sum(ours.steps[: len(steps)]) for steps in theirs)


def best_peer_sitting(results: Results) -> float | None:
    return min((own.total for peer, own in results.items() if own and peer != OURS), default=None)


def sitting_ratio(results: Results) -> float | None:
    ours, theirs = results[OURS], best_peer_sitting(results)
    return theirs / ours.total if ours and theirs else None


def gap(results: Results, peers: Sequence[str]) -> float | None:
    """The largest difference between our posteriors and those of these peers."""
    ours = results[OURS]
    gaps = [
        float(np.abs(np.array(own.answers) - ours.answers[: len(own.answers)]).max())
        for peer in peers
        if ours and (own := results.get(peer))
    ]
    return float(np.max(gaps)) if gaps else None


def comparison(name: str, results: Results) -> list[object]:
    ours = results[OURS]
    ratios = [
        step_ratio(results, peers) if peers[0] in results else "not installed"
        for peers in (AGRUM, [CPP], [COMPILED])
    ]
    gaps = [gap(results, peers) for peers in ([*AGRUM, COMPILED], [CPP])]
    return [name, *ratios, sitting_ratio(results), *gaps, ours and ours.megabytes]


def targets(results: dict[str, Results], seed: int) -> Iterator[list[object]]:
    def verdict(measure: str, figures: Sequence[float | None], low: float, high: float = np.inf):
        """Judged by the worst figure. A missing one is a miss."""
        known = [figure for figure in figures if figure is not None]
        worst = float(np.min(known) if high == np.inf else np.max(known)) if known else None
        met = worst is not None and len(known) == len(figures) and low <= worst <= high
        target = f"at least {low:g}" if high == np.inf else f"at most {high:g}"
        return [measure, target, worst, "yes" if met else "NO"]

    for label, group, least in (("12 networks", MIDDLING, 12), ("4 large networks", LARGE, 40)):
        ratios = [step_ratio(results[name], AGRUM) for name in group.split() if name in results]
        if len(ratios) == len(group.split()):
            mean = geometric_mean(ratios) if None not in ratios else None
            yield verdict(f"Step against pyAgrum, geometric mean of {label}", [mean], least)
            yield verdict(f"Step against pyAgrum, worst of {label}", ratios, 3)
    everything = results.values()
    raced = [own for own in everything if (peer := own.get(CPP)) and peer.nodes >= 30]
    if raced:
        ratios = [step_ratio(own, [CPP]) for own in raced]
        yield verdict(f"Step against {CPP}, from 30 nodes up", ratios, 1)
    if slow := [own for own in everything if (best_peer_sitting(own) or 0) > 0.1]:
        yield verdict("Sitting against a best peer over 100 ms", list(map(sitting_ratio, slow)), 2)
    peaks = [ours.megabytes if (ours := own[OURS]) else None for own in everything]
    yield verdict(f"Peak MB, exact on all {len(results)} networks", peaks, 0, 500)
    for peer in (*AGRUM, COMPILED):
        if gaps := [gap(own, [peer]) for own in everything if own.get(peer)]:
            yield verdict(f"Gap to {peer}, {len(gaps)} networks", gaps, 0, 1e-9)
    for name, own in results.items():
        if gap(own, AGRUM) is None and AGRUM[0] in own:
            found = isolated(spot_check, name, seed, gigabytes=6)
            yield verdict(f"Gap to pyAgrum, single nodes of {name}", [found], 0, 1e-9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=f"{MIDDLING} {LARGE} {OTHERS}".split())
    parser.add_argument(
        "--seconds",
        type=float,
        default=2,
        help="how long a peer may walk; at 15, compiled-knowledge answers on more networks",
    )
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(3)))
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    print(f"Seed {options.seed}.")
    results = run_all(options.networks, options.seed, options.seconds)
    print("\nHow many times faster bntui is, and the largest gap between the answers.")
    header = ["Network", "Step: pyAgrum", f"Step: {CPP}", f"Step: {COMPILED}", "Sitting: best peer"]
    header += ["Gap", f"Gap: {CPP}", "Peak MB"]
    print_table(header, (comparison(name, own) for name, own in results.items()))
    print(f"\n{CPP}'s junction tree disagrees with all the others, so it is timed but not trusted.")
    print_table(["Measure", "Target", "Measured", "Met"], targets(results, options.seed))


if __name__ == "__main__":
    main()
