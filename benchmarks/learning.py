"""Learning and prediction against pyAgrum and R's bnlearn, from a CSV file to the result.

Each contender runs in a fresh process, and is timed once its libraries and the network are
loaded. The last column is the whole `bntui` command, with its start-up and its output file.
The search needs R with bnlearn: `Rscript` on the PATH, or named by `$RSCRIPT`.
"""

from __future__ import annotations

import argparse
import csv
import io
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import bncore
from benchmarks.harness import best_time, isolated, network_path, peak_megabytes, print_table
from benchmarks.peers import agrum_network
from bncore import learning
from bncore.sampling import simulate_csv

TARGETS = {"alarm": "HYPOVOLEMIA", "hepar2": "Cirrhosis"}
PREDICTED_ROWS = 100_000
PEER_ROWS = 2_000

_HILL_CLIMBING = """
suppressMessages(library(bnlearn))
arguments <- commandArgs(TRUE)
job <- function() { cases <<- read.csv(arguments[1], colClasses = "factor"); found <<- hc(cases) }
seconds <- min(replicate(3, system.time(job())[["elapsed"]]))
cat(seconds, sprintf("%.4f", c(score(found, cases), score(model2network(arguments[2]), cases))))
"""


def load(name: str) -> bncore.Network:
    return bncore.load(network_path(name))


def write_cases(folder: Path, name: str, rows: int, blank: float = 0.0) -> str:
    """Fresh cases. With blanks they are distinct, so that no contender gains from repeats."""
    seed = secrets.randbits(32)
    lines = b"".join(simulate_csv(load(name), rows + 1000, None, seed, blank)).splitlines(True)
    path = folder / f"{name}-{rows}.csv"
    path.write_bytes(b"".join(islice(dict.fromkeys(lines) if blank else lines, rows + 1)))
    return str(path)


def labelled_model(network: bncore.Network) -> Any:
    model = agrum_network(network)
    for position, node in enumerate(network):
        for number, state in enumerate(node.states):
            model.changeVariableLabel(position, str(number), f"#{state}")
        for state in node.states:
            model.changeVariableLabel(position, f"#{state}", state)
    return model


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    results: list[Any] = []
    return best_time(lambda: results.append(work()), repeats), results[-1]


def our_predictions(name: str, path: str) -> tuple[float, list[float], float]:
    network, output = load(name), f"{path}.out"

    def job() -> None:
        with learning.predict(network, path, [TARGETS[name]]) as rows, open(output, "w") as stream:
            stream.writelines(rows.csv())

    seconds = best_time(job)
    with open(output) as stream:
        first = [float(row[len(network)]) for row in islice(csv.reader(stream), 1, PEER_ROWS + 1)]
    return PREDICTED_ROWS / seconds, first, peak_megabytes()


def agrum_predictions(name: str, path: str, kind: str) -> tuple[float, list[float]]:
    """The first rows only: the loop's cost is the same for each, and all would take minutes."""
    import pyagrum

    model, target = labelled_model(load(name)), TARGETS[name]

    def job() -> list[float]:
        engine, writer, first = getattr(pyagrum, kind)(model), csv.writer(io.StringIO()), []
        engine.addTarget(target)
        with open(path) as stream:
            for row in islice(csv.DictReader(stream), PEER_ROWS):
                engine.setEvidence(
                    {key: cell for key, cell in row.items() if cell and key != target}
                )
                chances = engine.posterior(target).tolist()
                writer.writerow([*row.values(), *chances])
                first.append(chances[0])
        return first

    seconds, first = timed(job, 2)
    return PEER_ROWS / seconds, first


def our_tables(name: str, path: str, iterations: int) -> tuple[float, Any]:
    network, options = load(name), learning.EMOptions(iterations)
    seconds, learned = timed(lambda: learning.learn_tables(network, path, em=options))
    return seconds, np.concatenate([node.table.ravel() for node in learned.network])


def agrum_tables(name: str, path: str, blanks: bool) -> tuple[float, Any]:
    import pyagrum

    network = load(name)
    model = labelled_model(network)

    def job() -> Any:
        learner = pyagrum.BNLearner(path, model, [""])
        learner.useSmoothingPrior(1)
        if blanks:
            learner.useEM(1e-12)
            learner.EMsetMaxIter(1)
        return learner.learnParameters(model.dag())

    seconds, fitted = timed(job, 1 if blanks else 3)
    tables = (
        fitted.cpt(node.name).reorganize([node.name, *reversed(node.parents)]) for node in network
    )
    return seconds, np.concatenate([np.ravel(table.tolist()) for table in tables])


def our_search(path: str) -> tuple[float, float, str]:
    seconds, learned = timed(lambda: learning.search(path))
    families = (f"{node.name}|{':'.join(node.parents)}".rstrip("|") for node in learned.network)
    return seconds, learned.bic, "".join(f"[{family}]" for family in families)


def command_seconds(*arguments: object) -> float:
    command = [Path(sys.executable).with_name("bntui"), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def verdict(met: bool) -> str:
    return "yes" if met else "NO"


def predicting(folder: Path, names: Sequence[str]) -> Iterator[Sequence[object]]:
    for name in names:
        path = write_cases(folder, name, PREDICTED_ROWS, 0.7)
        speed, ours, megabytes = isolated(our_predictions, name, path)
        kinds = ("LazyPropagation", "VariableElimination")
        peer, theirs = max(isolated(agrum_predictions, name, path, kind) for kind in kinds)
        gap = float(np.abs(np.subtract(ours, theirs)).max())
        whole = command_seconds("predict", network_path(name), path, TARGETS[name])
        met = speed >= 20 * peer and gap < 1e-8
        yield name, speed, peer, speed / peer, verdict(met), f"{gap:.0e}", megabytes, whole


def learn_command(folder: Path, path: str, *options: object) -> float:
    return command_seconds("learn", path, *options, "-o", folder / f"{secrets.token_hex(4)}.yaml")


def iterating(folder: Path, names: Sequence[str], patience: float) -> Iterator[Sequence[object]]:
    """Where pyAgrum is stopped early, the ratio is a lower bound."""
    for name in names:
        path = write_cases(folder, name, 5_000, 0.2)
        seconds, _ = isolated(our_tables, name, path, 1)
        converged, _ = isolated(our_tables, name, path, 1000)
        start, cap = time.perf_counter(), max(patience, 120 * seconds)
        peer = isolated(agrum_tables, name, path, True, seconds=cap + 2)
        if peer is None and time.perf_counter() - start < cap:
            sys.exit(f"pyAgrum failed on {name}")
        ratio = (peer[0] if peer else cap) / seconds
        shown = (peer[0], ratio) if peer else (f"over {cap:.0f}", f"over {ratio:,.0f}")
        whole = learn_command(folder, path, "--network", network_path(name), "--iterations", 1)
        yield name, seconds, *shown, verdict(ratio >= 100), converged, whole


def counting(folder: Path, names: Sequence[str]) -> Iterator[Sequence[object]]:
    for name in names:
        path = write_cases(folder, name, 200_000)
        seconds, ours = isolated(our_tables, name, path, 1)
        peer, theirs = isolated(agrum_tables, name, path, False)
        gap = float(np.abs(ours - theirs).max())
        whole = learn_command(folder, path, "--network", network_path(name))
        met = seconds <= peer and gap < 1e-9
        yield name, seconds, peer, peer / seconds, verdict(met), f"{gap:.0e}", whole


def searching(folder: Path, names: Sequence[str], rscript: str) -> Iterator[Sequence[object]]:
    """bnlearn scores both graphs, and that must agree with the score reported here."""
    for name in names:
        path = write_cases(folder, name, 20_000)
        seconds, reported, graph = isolated(our_search, path)
        answer = subprocess.run(
            [rscript, "-", path, graph], input=_HILL_CLIMBING, text=True, capture_output=True
        )
        if answer.returncode:
            sys.exit(answer.stderr)
        peer, theirs, ours = map(float, answer.stdout.split())
        met = ours >= theirs and seconds <= peer and abs(ours - reported) < 0.01
        whole = learn_command(folder, path, "--search")
        yield name, seconds, peer, ours, theirs, ours - theirs, verdict(met), whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("predict", "em", "counting", "search")
    parser.add_argument("--only", choices=parts, help="run one part")
    parser.add_argument("--patience", type=float, default=30, help="seconds for pyAgrum's EM")
    parser.add_argument("--searches", type=int, default=2, help="data sets for each network")
    args = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    names, rscript = list(TARGETS), shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        tables = {
            "predict": (
                "predict: 100,000 distinct rows, 70% blank. Target: 20x a pyAgrum loop",
                "rows/s|pyAgrum rows/s|ratio|met|largest gap|peak MB",
                predicting(folder, names),
            ),
            "em": (
                "One EM iteration: 5,000 rows, 20% blank. Target: 100x pyAgrum",
                "seconds|pyAgrum|ratio|met|to convergence, s",
                iterating(folder, names, args.patience),
            ),
            "counting": (
                "A 200,000-row CSV to tables. Target: no slower than pyAgrum",
                "seconds|pyAgrum|ratio|met|largest gap",
                counting(folder, names),
            ),
            "search": (
                "Search on 20,000 rows. Target: a BIC as high as that of hc, in no more time",
                "seconds|hc seconds|BIC|hc BIC|lead|met",
                searching(folder, names * args.searches, rscript) if rscript else (),
            ),
        }
        for part in [args.only] if args.only else parts:
            title, header, rows = tables[part]
            print(f"\n### {title}" + ("" if rows else "\n\nNot run: there is no Rscript."))
            print_table(["network", *header.split("|"), "command, s"], rows)


if __name__ == "__main__":
    main()
