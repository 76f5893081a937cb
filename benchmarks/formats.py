"""Reading speed: against pyAgrum, and as files grow.

Times are the best of a few runs in a fresh process, on files that are not compressed.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import bncore
from benchmarks.harness import best_time, isolated, network_path, peak_megabytes, print_table
from bncore import Network, Node
from bncore.formats import read_bytes

ENDINGS = ("yaml", "bif", "bifxml", "net", "xdsl")
COPIES = 10
LINEAR = 1.5  # the most that the time for a byte may grow


def ours(path: str, repeats: int) -> tuple[float, float]:
    return best_time(lambda: bncore.load(path), repeats), peak_megabytes()


def pyagrum(path: str, repeats: int) -> float:
    import pyagrum as gum

    return best_time(lambda: gum.loadBN(path), repeats)


def race(path: Path) -> tuple[float, float | None]:
    peer = None if path.suffix == ".yaml" else isolated(pyagrum, str(path), 5)
    return isolated(ours, str(path), 5)[0], peer


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


def saved(network: Network, path: Path) -> Path:
    bncore.save(network, path)
    return path


def large_bifs(folder: Path) -> Iterator[list[object]]:
    for packed in sorted(network_path("munin").parent.glob("*.bif.gz")):
        path = folder / packed.stem
        path.write_bytes(read_bytes(packed))
        if megabytes(path) > 1:
            own, peer = race(path)
            met = verdict(own <= peer) if peer else "no peer"
            yield [path.stem, megabytes(path), own * 1e3, peer and peer * 1e3, met]


def each_format(munin: Network, folder: Path) -> Iterator[list[object]]:
    for ending in ENDINGS:
        path = folder / f"written.{ending}"
        writing = best_time(lambda path=path: bncore.save(munin, path), 1)
        own, peer = race(path)
        met = verdict(own < 1 and own <= (peer or own))
        yield [ending, megabytes(path), writing * 1e3, own * 1e3, peer and peer * 1e3, met]


def copies(network: Network) -> Network:
    return Network(
        tuple(
            replace(
                node,
                name=f"{node.name}_{copy}",
                parents=tuple(f"{parent}_{copy}" for parent in node.parents),
            )
            for copy in range(COPIES)
            for node in network
        )
    )


def growth(munin: Network, folder: Path) -> Iterator[list[object]]:
    many = copies(munin)
    for ending in ENDINGS:
        small = isolated(ours, str(folder / f"written.{ending}"), 3)[0]
        large, peak = isolated(ours, str(saved(many, folder / f"many.{ending}")), 2)
        yield [ending, small, large, large / small, peak, verdict(large / small <= LINEAR * COPIES)]


def million_rows(folder: Path) -> Iterator[list[object]]:
    states = tuple(f"s{state}" for state in range(10))
    roots = [Node(f"P{at}", states, (), np.full(10, 0.1)) for at in range(6)]
    table = np.random.default_rng().dirichlet([1, 1], (10,) * 6)
    network = Network((*roots, Node("C", ("a", "b"), tuple(root.name for root in roots), table)))
    for ending in ENDINGS[1:]:
        path = saved(network, folder / f"rows.{ending}")
        seconds, peak = isolated(ours, str(path), 1)
        yield [ending, megabytes(path), seconds, isolated(pyagrum, str(path), 1), peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="add a table of a million rows")
    args = parser.parse_args()
    munin = bncore.load(network_path("munin"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = ["BIF over 1 MB", "MB", "Read, ms", "pyAgrum, ms", "No slower"]
        print_table(header, large_bifs(folder))
        header = ["munin as", "MB", "Write, ms", "Read, ms", "pyAgrum, ms", "Under 1 s, no slower"]
        print_table(header, each_format(munin, folder))
        header = ["Format", "munin, s", f"{COPIES} munins, s", "Ratio", "Peak MB"]
        print_table([*header, f"Ratio at most {LINEAR * COPIES:g}"], growth(munin, folder))
        if args.large:
            header = ["A million rows as", "MB", "Read, s", "pyAgrum, s", "Peak MB"]
            print_table(header, million_rows(folder))


if __name__ == "__main__":
    main()
