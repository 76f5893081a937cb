"""The installed app on a pseudo-terminal at 120x40: bytes sent, and time to paint."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import bncore
from benchmarks.generated import possible_findings
from benchmarks.harness import network_path, print_table
from tests.terminal import BNTUI, Terminal

SIZE = (120, 40)
BARE_APP = """
import numpy
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("0.10%")
Bare().run()
"""


class Response(NamedTuple):
    """Milliseconds from the key to the last byte that it caused, and how many bytes."""

    milliseconds: float
    size: int


def respond(terminal: Terminal, keys: str, quiet: float = 0.2) -> Response:
    received, start = b"", time.perf_counter()
    end = start
    terminal.send(keys)
    while data := terminal.receive(quiet if received else 2):
        received, end = received + data, time.perf_counter()
    terminal.show(received)
    return Response((end - start) * 1000, len(received))


def time_to(terminal: Terminal, sign: bytes, start: float) -> float:
    """Milliseconds until these bytes arrive. The screen is updated after the clock stops."""
    received = b""
    while sign not in received:
        received += terminal.receive(1)
        if terminal.ended or time.perf_counter() - start > 30:
            raise RuntimeError(f"never saw {sign!r}:\n{terminal.text}")
    elapsed = (time.perf_counter() - start) * 1000
    terminal.show(received)
    return elapsed


def row(measure: str, values: list[float], target: float, unit: str) -> list[object]:
    within = sum(value <= target for value in values)
    median, worst = float(statistics.median(values)), float(max(values))
    return [measure, median, worst, f"{target:g} {unit}", f"{within} of {len(values)}"]


def busy_keys(terminal: Terminal, busy: str) -> list[float]:
    """Pin and unpin a target while the screen shows this sign of work, timing each repaint."""
    times = []
    while len(times) < 20 and busy in terminal.text:
        start = time.perf_counter()
        times.append(time_to(terminal.send("t"), b" a target", start))
        terminal.send("\t\x1b[Z")
        deadline = time.perf_counter() + 0.07
        while time.perf_counter() < deadline:
            terminal.show(terminal.receive(0.01))
    if not times:
        raise RuntimeError(f"no work was running:\n{terminal.text}")
    return times


def cpu_seconds(terminal: Terminal) -> float:
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def exploring(name: str, finding_milliseconds: float) -> Iterator[list[object]]:
    network = bncore.load(network_path(name))
    findings = possible_findings(network, 10, int(np.random.default_rng().integers(2**32)))
    with Terminal(BNTUI, network_path(name), size=SIZE) as terminal:
        terminal.until("%").drain(1)
        changes = []
        for node, state in findings.items():
            respond(terminal, f"/{node}\r")
            digit = network[node].states.index(state) + 1
            changes.append(respond(terminal, str(digit if digit <= 9 else 1), quiet=0.4))
        yield row(f"{name}: a finding", [one.size / 1000 for one in changes], 8, "KB")
        times = [one.milliseconds for one in changes]
        yield row(f"{name}: its new numbers", times, finding_milliseconds, "ms")
        respond(terminal, "g")
        moves = [respond(terminal, "j", quiet=0.15) for _ in range(36)]
        yield row(f"{name}: a cursor move", [one.size / 1000 for one in moves], 4, "KB")
        yield row(f"{name}: its paint", [one.milliseconds for one in moves], 20, "ms")
        terminal.drain(1)
        before = cpu_seconds(terminal)
        yield row(f"{name}: 4 s at rest", [terminal.drain(4)], 0, "bytes")
        yield row(f"{name}: CPU at rest", [(cpu_seconds(terminal) - before) * 25], 1, "%")
        yield from sampling(terminal, name)


def sampling(terminal: Terminal, name: str) -> Iterator[list[object]]:
    terminal.send("M\t\t0.0001\t30\r").until("effective…")
    rates = []
    for _ in range(3):
        before, deadline = len(terminal.output), time.perf_counter() + 1
        while time.perf_counter() < deadline:
            terminal.show(terminal.receive(0.01))
        rates.append((len(terminal.output) - before) / 1000)
    yield row(f"{name}: live sampling", rates, 30, "KB/s")
    yield row(f"{name}: a key while sampling", busy_keys(terminal, "effective…"), 50, "ms")


def working(folder: str) -> Iterator[list[object]]:
    with Terminal(BNTUI, network_path("munin1"), size=SIZE) as terminal:
        terminal.until("updating")
        yield row("munin1: a key while planning", busy_keys(terminal, "updating"), 50, "ms")
    cases, hepar2 = f"{folder}/cases.csv", str(network_path("hepar2"))
    subprocess.run([BNTUI, "simulate", hepar2, "-n", "100000", "--blank", "0.3", "-o", cases])
    with Terminal(BNTUI, hepar2, size=SIZE) as terminal:
        terminal.until("%").send(f":learn {cases}\r").until("Esc stops")
        yield row("hepar2: a key while learning", busy_keys(terminal, "Esc stops"), 50, "ms")


def starting() -> Iterator[list[object]]:
    def app(*command: str) -> float:
        start = time.perf_counter()
        with Terminal(*command, size=SIZE) as terminal:
            return time_to(terminal, b"0.10%", start)

    def command(*words: str) -> float:
        start = time.perf_counter()
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000

    contests = (
        ("start to first posterior", app, [BNTUI], BARE_APP, 1.3),
        ("bntui query burglary", command, [BNTUI, "query", "burglary"], "import numpy, yaml", 1.5),
    )
    for measure, clock, ours, peer, target in contests:
        pairs = [(clock(*ours), clock(sys.executable, "-c", peer)) for _ in range(9)]
        own, other = (statistics.median(times) for times in zip(*pairs, strict=True))
        yield [measure, own, other, own / other, target, "yes" if own <= target * other else "no"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder)
        # Both sides of a ratio start with the one BLAS thread that the command asks for.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        print_table(["Measure", "bntui, ms", "Peer, ms", "Ratio", "Target", "Met"], starting())
        parts = (exploring("alarm", 30), exploring("munin", 150), working(folder))
        header = ["Measure", "Median", "Worst", "Target", "Within it"]
        print_table(header, (line for part in parts for line in part))


if __name__ == "__main__":
    main()
