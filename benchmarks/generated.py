"""Large networks of awkward shapes, with illustrative numbers, for benchmarks and tests."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from bncore.network import Network
from bncore.node import YES_NO, Array, Node, NoisyMax


def _table(rng: np.random.Generator, *shape: int) -> Array:
    return rng.dirichlet(np.ones(shape[-1]), shape[:-1])


def _yes_no(rng: np.random.Generator, name: str, parents: Sequence[str]) -> Node:
    return Node(name, YES_NO, tuple(parents), _table(rng, *[2] * (len(parents) + 1)))


def _root(name: str, chance: float) -> Node:
    return Node(name, YES_NO, (), np.array([chance, 1 - chance]))


def _noisy_or(name: str, leak: float, causes: dict[str, float]) -> Node:
    effects = tuple(np.array([[chance, 1 - chance], [0, 1]]) for chance in causes.values())
    return Node(name, YES_NO, tuple(causes), NoisyMax(np.array([leak, 1 - leak]), effects))


def grid(side: int = 30, seed: int = 0) -> Network:
    """`G{row}_{column}` has the nodes above it and to its left as parents."""
    rng = np.random.default_rng(seed)
    nodes = []
    for row in range(side):
        for column in range(side):
            before = ((row - 1, column), (row, column - 1))
            parents = [f"G{r}_{c}" for r, c in before if min(r, c) >= 0]
            nodes.append(_yes_no(rng, f"G{row}_{column}", parents))
    return Network(tuple(nodes), name=f"{side}x{side} grid")


def diagnostic(causes: int = 200, symptoms: int = 1000, most: int = 12, seed: int = 0) -> Network:
    """Rare causes `Cause{i}` above noisy-OR `Symptom{i}`, each with 2 to `most` of them."""
    rng = np.random.default_rng(seed)
    nodes = [_root(f"Cause{i}", 10 ** rng.uniform(-2.5, -1.2)) for i in range(causes)]
    for i in range(symptoms):
        parents = rng.choice(causes, min(causes, rng.integers(2, most + 1)), replace=False)
        strengths = {f"Cause{parent}": rng.uniform(0.1, 0.9) for parent in parents}
        nodes.append(_noisy_or(f"Symptom{i}", 10 ** rng.uniform(-3, -1.5), strengths))
    return Network(tuple(nodes), name=f"{causes} causes and {symptoms} symptoms")


def sparse(size: int = 10_000, reach: int = 8, seed: int = 0) -> Network:
    """`N{i}` has 2 to 4 states and up to 3 parents among the `reach` nodes before it."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 2, 3, 4], size).tolist()
    nodes = []
    for i, own in enumerate(sizes):
        parents = rng.permutation(np.arange(max(0, i - reach), i))[: rng.integers(0, 4)].tolist()
        table = _table(rng, *(sizes[parent] for parent in parents), own)
        states = tuple(f"s{state}" for state in range(own))
        nodes.append(Node(f"N{i}", states, tuple(f"N{parent}" for parent in parents), table))
    return Network(tuple(nodes), name=f"{size} nodes")


def chain(length: int = 3000, seed: int = 0) -> Network:
    """`N0 -> N1 -> ...`"""
    rng = np.random.default_rng(seed)
    nodes = [_yes_no(rng, f"N{i}", [f"N{i - 1}"] if i else []) for i in range(length)]
    return Network(tuple(nodes), name=f"chain of {length}")


def many_states(size: int = 500, seed: int = 0) -> Network:
    """`A -> B -> C`, each with `size` states, then a yes/no `Flag`."""
    rng = np.random.default_rng(seed)
    states = tuple(f"s{state}" for state in range(size))
    nodes = (
        Node("A", states, (), _table(rng, size)),
        Node("B", states, ("A",), _table(rng, size, size)),
        Node("C", states, ("B",), _table(rng, size, size)),
        Node("Flag", YES_NO, ("C",), _table(rng, size, 2)),
    )
    return Network(nodes, name=f"{size} states")


def long_table(parents: int = 20, seed: int = 0) -> Network:
    """`Effect` has a plain table of 2^parents rows (a million by default), over roots `P{i}`."""
    rng = np.random.default_rng(seed)
    roots = [_yes_no(rng, f"P{i}", []) for i in range(parents)]
    return Network((*roots, _yes_no(rng, "Effect", [root.name for root in roots])), "long table")


def wide_noisy_or(parents: int = 30, seed: int = 0) -> Network:
    """`Effect` is a noisy-OR of the roots `P{i}`."""
    rng = np.random.default_rng(seed)
    roots = [_root(f"P{i}", rng.uniform(0.01, 0.1)) for i in range(parents)]
    effect = _noisy_or("Effect", 0.01, {root.name: rng.uniform(0.1, 0.9) for root in roots})
    return Network((*roots, effect), name=f"noisy-OR of {parents}")


def all_pairs(roots: int = 40, seed: int = 0) -> Network:
    """A child `C{i}_{j}` for each pair of roots `R{i}`. Observing them all ties every root."""
    rng = np.random.default_rng(seed)
    nodes = [_yes_no(rng, f"R{i}", []) for i in range(roots)]
    pairs = combinations(range(roots), 2)
    nodes += [_yes_no(rng, f"C{i}_{j}", [f"R{i}", f"R{j}"]) for i, j in pairs]
    return Network(tuple(nodes), name=f"all pairs of {roots}")


def leaves(network: Network) -> list[str]:
    return [name for name, own in zip(network.names, network.children, strict=True) if not own]


def possible_findings(
    network: Network, count: int, seed: int, among: Sequence[str] | None = None
) -> dict[str, str]:
    """Observations of `count` nodes (of any, or `among` these), all from one sampled world."""
    rng = np.random.default_rng(seed)
    world = [0] * len(network)
    for position in network.order:
        row = network.nodes[position].rows([world[p] for p in network.parents[position]])
        world[position] = int(rng.choice(len(row), p=row))
    names = network.names if among is None else among
    chosen = (names[index] for index in rng.permutation(len(names))[:count])
    return {name: network[name].states[world[network.index[name]]] for name in chosen}
