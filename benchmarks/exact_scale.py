"""Exact inference on generated networks of awkward shapes: `python -m benchmarks.exact_scale`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import generated
from benchmarks.harness import isolated, peak_megabytes, print_table
from benchmarks.peers import walk
from bncore import Engine, Network, OverBudget

SMALLER, LARGER = "10,000 nodes", "50,000 nodes"
SHAPES: dict[str, Callable[..., Network]] = {
    SMALLER: partial(generated.sparse, 10_000),
    LARGER: partial(generated.sparse, 50_000),
    "chain 3,000 deep": generated.chain,
    "500 states": generated.many_states,
    "table of a million rows": generated.long_table,
    "noisy-OR with 30 parents": generated.wide_noisy_or,
    "18x18 grid": partial(generated.grid, 18),
    "30x30 grid": generated.grid,
    "200 causes, 1,000 symptoms": generated.diagnostic,
    "40 roots, a child for each pair": generated.all_pairs,
}


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1e3 * (time.process_time() - start)


def measure(shape: str, seed: int) -> list[object]:
    network = SHAPES[shape](seed=seed)
    path = walk(network, np.random.default_rng(seed))
    leaves = generated.possible_findings(network, len(network), seed, generated.leaves(network))
    engine = Engine(network)
    start = time.process_time()
    try:
        first = milliseconds(engine.posteriors)
    except OverBudget:
        refusal = f"refused in {1e3 * (time.process_time() - start):.0f}"
        return [shape, refusal, "", "", "", peak_megabytes()]
    step = milliseconds(lambda: [engine.posteriors(findings) for findings in path]) / len(path)
    observed = milliseconds(lambda: engine.posteriors(leaves))
    return [shape, first, step, observed, engine.cost.memory / 1e6, peak_megabytes()]


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    seed = int.from_bytes(os.urandom(3))
    print(f"Seed {seed}. Times are milliseconds of processor time.")
    rows = {shape: isolated(measure, shape, seed, seconds=180) for shape in SHAPES}
    header = ["Network", "First answer", "Step", "All leaves observed", "Planned MB", "Peak MB"]
    print_table(header, (row or [shape, *[None] * 5] for shape, row in rows.items()))
    growth = rows[LARGER][1] / rows[SMALLER][1]
    verdict = ["First answer, five times the nodes", "at most 8 times as long", growth]
    print_table(
        ["Measure", "Target", "Measured", "Met"], [[*verdict, "yes" if growth <= 8 else "NO"]]
    )


if __name__ == "__main__":
    main()
