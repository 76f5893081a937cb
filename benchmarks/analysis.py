"""What each analysis costs, in full passes of the general executor, and `next` against pyAgrum.

Each case has ten findings and one target. Just before each timing the engine does the same job
for an unrelated case: its plans and buffers are ready, as they are for the unit, and what it has
cached belongs to other findings. A timing ends with the top 20 rows in hand.
"""

from __future__ import annotations

import argparse
import secrets
import time
from collections.abc import Callable
from statistics import geometric_mean, mean
from typing import NamedTuple

import numpy as np

import bncore
from benchmarks.harness import best_time, isolated, network_path, print_table
from benchmarks.peers import agrum_network, possible_findings
from bncore import analysis

NETWORKS = ("andes", "pathfinder", "pigs", "munin")
FINDINGS, ROWS = 10, 20
LIMITS = {"next": 3, "sensitivity": 10, "why": 2, "best": 25}
TIMES_FASTER = 10


class Case(NamedTuple):
    findings: dict[str, str]
    target: str
    states: list[int]  # those still possible: the others cost nothing, here or in the peer


def draw_case(engine: bncore.Engine, rng: np.random.Generator) -> Case:
    findings = possible_findings(engine.network, rng, FINDINGS)
    beliefs = engine.posteriors(findings)
    in_doubt = [name for name in beliefs if np.count_nonzero(beliefs.vector(name)) > 1]
    target = in_doubt[rng.integers(len(in_doubt))]
    return Case(findings, target, np.flatnonzero(beliefs.vector(target)).tolist())


def jobs(engine: bncore.Engine, case: Case) -> dict[str, Callable[[], object]]:
    findings, node, states = case
    target = bncore.Finding(node, engine.network[node].states[states[0]])

    def next_rows() -> object:
        ranking = analysis.next_observations(engine, node, findings)
        return [ranking.outcomes(one.node) for one in ranking.candidates[:ROWS]]

    return {
        "pass": lambda: engine.full_pass(findings),
        "next": next_rows,
        "sensitivity": lambda: analysis.sensitivity(engine, target, findings).steepest(ROWS),
        "why": lambda: analysis.why(engine, target, findings),
        "best": lambda: analysis.best_explanations(engine, findings, k=5),
    }


def measure(name: str, seed: int, count: int) -> tuple[list[Case], list[dict[str, float]]]:
    engine = bncore.Engine(bncore.load(network_path(name)))
    rng = np.random.default_rng([seed, len(engine.network)])
    warm_up, *cases = (draw_case(engine, rng) for _ in range(count + 1))
    before, repeats = jobs(engine, warm_up), 2 if name == "munin" else 7

    def seconds(label: str, job: Callable[[], object]) -> float:
        before[label]()
        return best_time(job, 1)

    return cases, [
        {
            label: min(seconds(label, job) for _ in range(repeats))
            for label, job in jobs(engine, case).items()
        }
        for case in cases
    ]


def agrum_seconds(name: str, cases: list[Case], method: str) -> list[float]:
    """All posteriors under each state of the target, in as many cases as time allows."""
    import pyagrum

    network = bncore.load(network_path(name))
    model = agrum_network(network)
    peer = getattr(pyagrum, method)(model)
    peer.setNumberOfThreads(1)
    times: list[float] = []
    for findings, target, states in cases:
        peer.setEvidence({node: network[node].states.index(own) for node, own in findings.items()})
        peer.addEvidence(target, states[-1])
        peer.makeInference()  # its planning is not timed either
        start = time.perf_counter()
        for state in states:
            peer.chgEvidence(target, state)
            peer.makeInference()
            for position in range(len(network)):
                peer.posterior(position)
        times.append(time.perf_counter() - start)
        if sum(times) > 3:
            break
    return times


def passes(cases: list[Case], times: list[dict[str, float]]) -> dict[str, float]:
    """Mean passes: for each state in next, for each finding in why, and in all for the others."""
    return {
        label: mean(
            own[label] / own["pass"] / {"next": len(case.states), "why": FINDINGS}.get(label, 1)
            for case, own in zip(cases, times, strict=True)
        )
        for label in LIMITS
    }


def _verdict(value: float, met: bool) -> str:
    return f"{value:.3g} ({'met' if met else 'NOT met'})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--cases", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    print(f"Seed {args.seed}; means of {args.cases} cases with {FINDINGS} findings.")
    results = {name: measure(name, args.seed, args.cases) for name in args.networks}
    print_table(
        ["network", *(f"{label}, ms" for label in ("pass", *LIMITS))],
        (
            [name, *(1000 * mean(own[label] for own in times) for label in ("pass", *LIMITS))]
            for name, (_, times) in results.items()
        ),
    )
    units = {"next": " for each state", "why": " for each finding"}
    print_table(
        [
            "network",
            *(
                f"{job}: passes{units.get(job, '')} (at most {most})"
                for job, most in LIMITS.items()
            ),
        ],
        (
            [name, *(_verdict(cost, cost <= LIMITS[job]) for job, cost in passes(*result).items())]
            for name, result in results.items()
        ),
    )
    if not args.no_peer:
        against_agrum(results)


def against_agrum(results: dict[str, tuple[list[Case], list[dict[str, float]]]]) -> None:
    rows, ratios = [], []
    for name, (cases, times) in results.items():
        methods = ("LazyPropagation", "ShaferShenoyInference")
        pairs = [
            (mean(own["next"] for own in times[: len(theirs)]), mean(theirs))
            for method in methods
            if (theirs := isolated(agrum_seconds, name, cases, method, seconds=35))
        ]
        if not pairs:
            rows.append([name, 1000 * mean(own["next"] for own in times), None, None])
            continue
        ours, theirs = min(pairs, key=lambda pair: pair[1] / pair[0])
        ratios.append(theirs / ours)
        rows.append([name, 1000 * ours, 1000 * theirs, theirs / ours])
    print_table(["network", "next, ms", "pyAgrum's better engine, ms", "times faster"], rows)
    if ratios:
        overall = geometric_mean(ratios)
        verdict = _verdict(overall, overall >= TIMES_FASTER)
        print(f"\nGeometric mean over {len(ratios)} networks (at least {TIMES_FASTER}): {verdict}")


if __name__ == "__main__":
    main()
