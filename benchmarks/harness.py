"""What all benchmarks share: the data, a capped process for each contender, and the table."""

from __future__ import annotations

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any


def network_path(name: str) -> Path:
    """A network of the bnlearn repository, under `$BNTUI_TEST_DATA/networks`."""
    if not os.environ.get("BNTUI_TEST_DATA"):
        sys.exit("Set BNTUI_TEST_DATA to a folder that holds networks/NAME.bif.gz.")
    return Path(os.environ["BNTUI_TEST_DATA"], "networks", f"{name}.bif.gz")


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes() -> float:
    """This process's peak resident memory. Unlike `ru_maxrss`, it is not inherited."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _serve(pipe: Connection, work: Callable[..., Any], arguments: Any, gigabytes: float) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 1e9),) * 2)
    pipe.send(work(*arguments))


def isolated(
    work: Callable[..., Any], *arguments: Any, seconds: float = 60, gigabytes: float = 10
) -> Any:
    """`work(*arguments)` in a fresh process; None if it fails or passes a cap."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(sender, work, arguments, gigabytes))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else None
    except EOFError:
        return None
    finally:
        process.kill()
        process.join()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row at a time, with floats to three significant digits."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "no answer" if value is None else str(value)
