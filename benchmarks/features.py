"""Every feature through the library, the command and the app: `python -m benchmarks.features`.

Each time is for a first use, on a fresh engine, process or session, with two findings.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import bncore
from benchmarks import generated
from benchmarks.harness import best_time, network_path, print_table
from bncore import Engine, Network, analysis, editing, independence, learning, sampling, working
from tests.driver import Driver
from tests.terminal import BNTUI

CASES, SAMPLES = 2000, 20_000
NETWORKS: dict[str, Callable[..., Network]] = {
    "alarm": lambda seed: bncore.load(network_path("alarm")),
    "munin": lambda seed: bncore.load(network_path("munin")),
    "10,000 nodes": generated.sparse,
    "500 states": generated.many_states,
    "a million rows": generated.long_table,
}


class Feature(NamedTuple):
    """A call, the words of a command, and `:` lines. Not every feature has all three."""

    call: Callable[[], object] | None
    words: list[str] | None
    lines: list[str] | None


def features(network: Network, file: str, given: dict[str, str]) -> dict[str, Feature]:
    first, second, *_ = network.names
    posterior = Engine(network).posteriors(given)[first]
    goal = f"{first}={max(posterior, key=posterior.__getitem__)}"
    case = [file, *(f"-e{node}={state}" for node, state in given.items())]
    data, out = "cases.csv", "out.bif"
    with open(data, "wb") as stream:
        stream.writelines(sampling.simulate_csv(network, CASES))

    def ask(function: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return lambda: function(Engine(network), *arguments)

    def predict() -> object:
        with learning.predict(network, data, [first]) as blocks:
            return list(blocks)

    def edit() -> object:
        row = {parent: network[parent].states[0] for parent in network[first].parents}
        return Engine(
            editing.set_cell(network, first, row, network[first].states[0], 0.3)
        ).posteriors(given)

    question, sampled = f"P({first}, {second})", ["--method", "sampled", "--samples", str(SAMPLES)]
    return {
        "read BIF": Feature(partial(bncore.load, file), None, [f"open {file}"]),
        "posteriors": Feature(ask(Engine.posteriors, given), ["query", *case], [goal]),
        "sampled": Feature(
            partial(bncore.infer, network, given, None, "sampled", SAMPLES),
            ["query", *case, *sampled],
            ["method"],
        ),
        "ask": Feature(ask(analysis.ask, question, given), ["ask", *case, question], [question]),
        "next": Feature(
            ask(analysis.next_observations, first, given), ["next", *case, first], ["next"]
        ),
        "why": Feature(ask(analysis.why, goal, given), ["why", *case, goal], ["why"]),
        "best": Feature(ask(analysis.best_explanations, given), ["best", *case], ["best"]),
        "sensitivity": Feature(
            ask(analysis.sensitivity, goal, given), ["sensitivity", *case, goal], ["sensitivity"]
        ),
        "compare": Feature(ask(analysis.compare, {"now": given}), ["compare", *case], ["compare"]),
        "report": Feature(ask(analysis.report, given, [first]), ["report", *case, first], None),
        "independent": Feature(
            partial(independence.separation, network, first, second, given),
            ["independent", *case, first, second],
            [f"independence {first}, {second}"],
        ),
        "draw": Feature(None, ["draw", *case], ["graph"]),
        "explain": Feature(
            lambda: working.Elimination(working.Question(network, first, given)).plan,
            ["explain", *case, first],
            ["working"],
        ),
        "edit a cell": Feature(edit, None, ["set 0.3"]),
        "write YAML": Feature(
            partial(bncore.save, network, "out.yaml"), ["convert", file, "out.yaml"], None
        ),
        "simulate": Feature(
            lambda: list(sampling.simulate_csv(network, CASES)),
            ["simulate", file, "-n", str(CASES)],
            None,
        ),
        "learn": Feature(
            partial(learning.learn_tables, network, data),
            ["learn", data, "--network", file, "-o", out],
            [f"learn {data}"],
        ),
        "predict": Feature(predict, ["predict", file, data, first], None),
    }


def in_library(call: Callable[[], object]) -> str:
    try:
        return milliseconds(best_time(call, 1))
    except bncore.LimitExceeded:
        return "refused"


def as_command(words: list[str]) -> str:
    start = time.perf_counter()
    result = subprocess.run([BNTUI, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if result.returncode and not re.search(b"limit|budget|at most", result.stderr):
        raise RuntimeError(f"{words}: {result.stderr.decode()}")
    return "refused" if result.returncode else milliseconds(time.perf_counter() - start)


def in_app(network: Network, findings: list[str], lines: list[str]) -> tuple[str, float]:
    """The time until the screen is at rest, and how long the main thread was held."""
    with Driver(network, size=(120, 40)) as app:
        session = app.session
        session.view.sampler = sampling.Settings(samples=SAMPLES)
        session.keyboard.run_line(", ".join(findings))
        session.select(network.names[0])
        app.settle()
        start, busy = time.perf_counter(), time.thread_time()
        for line in lines:
            session.keyboard.run_line(line)
        app.draw()
        held = time.thread_time() - busy
        session.solver.wait(600)
        busy = time.thread_time()
        app.draw()
        held = max(held, time.thread_time() - busy)
        app.settle()
        return milliseconds(time.perf_counter() - start), held


def milliseconds(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):,.0f}"


def column(name: str, seed: int) -> Iterator[tuple[str, str]]:
    network = NETWORKS[name](seed=seed)
    bncore.save(network, "network.bif")
    given = generated.possible_findings(network, 2, seed, network.names[2:])
    findings, longest = [f"{node}={state}" for node, state in given.items()], (0.0, "")
    for feature, (call, words, lines) in features(network, "network.bif", given).items():
        print(f"{name}: {feature}", file=sys.stderr)
        shown, held = in_app(network, findings, lines) if lines else ("-", 0.0)
        longest = max(longest, (held, feature))
        times = (in_library(call) if call else "-", as_command(words) if words else "-", shown)
        yield feature, " / ".join(times)
    yield "longest hold on the keys", f"{milliseconds(longest[0])} ({longest[1]})"


def main() -> None:
    seed, names = int.from_bytes(os.urandom(2)), sys.argv[1:] or list(NETWORKS)
    os.environ["BNTUI_TEST_DATA"] = str(network_path("alarm").parent.parent.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder)
        os.chdir(folder)
        columns = [dict(column(name, seed)) for name in names]
    print(f"Milliseconds, as library / command / app. Seed {seed}.")
    print_table(["Feature", *names], ([row, *(one[row] for one in columns)] for row in columns[0]))


if __name__ == "__main__":
    main()
