"""Speed, honesty and accuracy of the samplers: `python -m benchmarks.sampling [PART...]`.

The speed part needs R with bnlearn: `Rscript` on the PATH, or named by `$RSCRIPT`.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import bncore
from benchmarks import generated
from benchmarks.generated import leaves, possible_findings
from benchmarks.harness import best_time, isolated, network_path, peak_megabytes, print_table
from bncore import Beliefs, Network
from bncore.inference import infer
from bncore.sampling import SAMPLERS, Estimate, Settings, estimate, estimates, fresh_seed

Rows = Iterator[tuple[object, ...]]
HARD = {"andes": 25, "hepar2": 30, "pigs": 60}
HONESTY = (
    "asia",
    "child",
    "alarm",
    "insurance",
    "hepar2",
    "win95pts",
    "hailfinder",
    "andes",
    "pigs",
)

# Our time covers set-up, tallies and intervals; bnlearn only draws and weighs. We leave a sample
# unfinished once it weighs 0, which is why the table gives the share that do not.
_BNLEARN = """
suppressMessages(library(bnlearn))
given <- commandArgs(TRUE)
fit <- read.bif(given[1])
n <- as.integer(given[2])
pairs <- matrix(given[-(1:2)], nrow = 2)
evidence <- as.list(setNames(pairs[2, ], pairs[1, ]))
draw <- function() cpdist(fit, nodes = names(fit), evidence = evidence, method = "lw", n = n)
cat(n / min(replicate(5, sum(system.time(draw())[1:2]))))
"""


@cache
def load(name: str) -> Network:
    return replace(bncore.load(network_path(name)), name=name)


@cache
def engine(name: str) -> bncore.Engine:
    return bncore.Engine(load(name))


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def worst_error(result: Estimate, exact: Beliefs) -> float:
    return float(np.abs(result.flat - exact.flat).max())


def leaf_findings(network: Network, count: int) -> dict[str, str]:
    return possible_findings(network, count, fresh_seed(), leaves(network))


def bnlearn_rate(name: str, findings: dict[str, str], samples: int) -> float | None:
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    if rscript is None:
        return None
    pairs = [text for pair in findings.items() for text in pair]
    command = [rscript, "-", str(network_path(name)), str(samples), *pairs]
    done = subprocess.run(command, input=_BNLEARN, capture_output=True, text=True, check=False)
    return float(done.stdout) if done.returncode == 0 else None


def speed() -> Rows:
    yield "Network, 5 findings", "Weights above 0", "Samples/s", "bnlearn", "Ratio", "4x or more"
    for name in ("alarm", "hepar2", "andes", "pigs"):
        network = load(name)
        findings = leaf_findings(network, 5)
        # Each side gets runs of some tenths of a second, and the best of five by CPU time.
        samples = max(150_000_000 // len(network), 1_000_000)
        seconds = []
        for _ in range(5):
            start = time.process_time()
            result = estimate(network, findings, Settings("weighting", samples=samples))
            seconds.append(time.process_time() - start)
        ours = samples / min(seconds)
        theirs = bnlearn_rate(name, findings, samples // 10)
        ratio = theirs and ours / theirs
        outcome = verdict(ratio >= 4) if ratio else "needs R and bnlearn"
        yield name, f"{result.acceptance:.0%}", ours, theirs, ratio, outcome


def held(result: Estimate, exact: Beliefs) -> tuple[int, int]:
    """How many intervals hold the exact value, of those whose answer is neither 0 nor 1."""
    counted = (exact.flat > 1e-12) & (exact.flat < 1 - 1e-12)
    inside = (result.low <= exact.flat) & (exact.flat <= result.high)
    return int((inside & counted).sum()), int(counted.sum())


def honesty() -> Rows:
    yield "Sampler", "Runs", "Answered", "Intervals that hold", "Worst network", "90% or more"
    cases = []
    for name in HONESTY:
        network = load(name)
        for count in (1, 2, 3, 5, 10, 20):
            for among in (None, leaves(network)):
                findings = possible_findings(network, count, fresh_seed(), among)
                cases.append((name, findings, engine(name).posteriors(findings)))
    for method in SAMPLERS:
        counts = {name: np.zeros(2) for name in HONESTY}
        answered = 0
        for number, (name, findings, exact) in enumerate(cases):
            samples = (2000, 10_000, 30_000)[number % 3]
            result = estimate(load(name), findings, Settings(method, samples=samples))
            if not result.trouble:
                answered += 1
                counts[name] += held(result, exact)
        shares = {name: inside / total for name, (inside, total) in counts.items() if total}
        share, worst = float(np.divide(*sum(counts.values()))), min(shares, key=shares.get)
        weakest = f"{worst}, {shares[worst]:.1%}"
        yield method, len(cases), answered, f"{share:.1%}", weakest, verdict(share >= 0.9)


def accuracy() -> Rows:
    yield "Network", "Leaves seen", "Worst error in 10 runs of 50,000 samples", "Under 0.05"
    for name, count in HARD.items():
        worst = 0.0
        for _ in range(10):
            findings = leaf_findings(load(name), count)
            result = estimate(load(name), findings, Settings(samples=50_000))
            error = worst_error(result, engine(name).posteriors(findings))
            worst = max(worst, 1.0 if result.trouble else error)
        yield name, count, worst, verdict(worst < 0.05)


def equal_time() -> Rows:
    yield (
        "Network",
        "Mean seconds",
        "Default's worst error, mean of 20",
        "Weighting's",
        "Ratio",
        "5x or more",
    )
    for name in ("andes", "pigs"):
        network, runs = load(name), []
        for _ in range(20):
            findings = leaf_findings(network, HARD[name])
            exact = engine(name).posteriors(findings)
            start = time.perf_counter()
            ours = estimate(network, findings, Settings(samples=50_000))
            seconds = time.perf_counter() - start
            rival = estimate(network, findings, Settings("weighting", None, None, 1e-9, seconds))
            runs.append((seconds, worst_error(ours, exact), worst_error(rival, exact)))
        seconds, error, rival_error = np.mean(runs, axis=0).tolist()
        ratio = rival_error / error
        yield name, seconds, error, rival_error, ratio, verdict(ratio >= 5)


def million_on_munin(method: str) -> tuple[float, float]:
    network = load("munin")
    start = time.perf_counter()
    estimate(network, leaf_findings(network, 10), Settings(method, samples=1_000_000))
    return time.perf_counter() - start, peak_megabytes()


def memory() -> Rows:
    yield "A million samples on munin", "Seconds", "Peak MB of the process", "Within 500 MB"
    for method in ("sampled", "weighting"):
        seconds, peak = isolated(million_on_munin, method) or (None, None)
        yield method, seconds, peak, verdict(peak is not None and peak <= 500)


def scale() -> Rows:
    yield (
        "Network",
        "Findings",
        "First estimate, ms",
        "`auto` chose",
        "Its seconds",
        "Effective samples",
        "Widest margin",
    )
    grid, diagnostic = generated.grid(), generated.diagnostic()
    cases = [
        (load("munin"), leaves(load("munin")), (0, 10)),
        (grid, None, (5, 100)),
        (diagnostic, leaves(diagnostic), (10, 1000)),
    ]
    for network, among, counts in cases:
        for count in counts:
            findings = possible_findings(network, count, fresh_seed(), among)
            first = best_time(lambda n=network, f=findings: next(estimates(n, f)))
            start = time.perf_counter()
            result = infer(network, findings)
            row = (network.name, count, first * 1000, result.method, time.perf_counter() - start)
            sampled = isinstance(result, Estimate)
            yield (*row, result.effective_samples, result.margin) if sampled else (*row, "", "")


PARTS = {part.__name__: part for part in (speed, honesty, accuracy, equal_time, memory, scale)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", metavar="PART", nargs="*", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in chosen:
        rows = PARTS[name]()
        print_table([str(title) for title in next(rows)], rows)


if __name__ == "__main__":
    main()
