"""Seeded random networks and findings, awkward on purpose."""

import numpy as np
from hypothesis import strategies

from bncore.evidence import Finding, Kind
from bncore.network import Network
from bncore.node import Node, NoisyMax

seeds = strategies.integers(0, 2**32 - 1)


def random_rows(rng, shape, zeros):
    rows = rng.uniform(0.05, 1, shape) * (rng.random(shape) >= zeros)
    rows[..., 0] += rows.sum(axis=-1) == 0
    return rows / rows.sum(axis=-1, keepdims=True)


def random_network(seed, most_nodes=7, zeros=0.2, noisy=0.2):
    """Has zeros, one-state nodes, unequal sizes, separate pieces, and nodes out of order."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 2, 2, 3, 3, 4], rng.integers(1, most_nodes + 1)).tolist()
    nodes = []
    for position, size in enumerate(sizes):
        parents = rng.permutation(position)[: rng.integers(0, 4)].tolist()
        if parents and size > 1 and rng.random() < noisy:
            effects = [random_rows(rng, (sizes[parent], size), zeros) for parent in parents]
            for effect in effects:
                effect[-1] = np.arange(size) == size - 1
            cpt = NoisyMax(random_rows(rng, (size,), zeros), tuple(effects))
        else:
            cpt = random_rows(rng, (*(sizes[parent] for parent in parents), size), zeros)
        states = tuple(f"s{state}" for state in range(size))
        nodes.append(Node(f"N{position}", states, tuple(f"N{parent}" for parent in parents), cpt))
    return Network(tuple(nodes[position] for position in rng.permutation(len(nodes))))


def random_findings(seed, network, kinds=tuple(Kind), most=3):
    """Findings on distinct nodes. Together they may be impossible."""
    rng = np.random.default_rng([seed, 1])
    findings = []
    for position in rng.permutation(len(network))[: rng.integers(0, most + 1)]:
        node = network.nodes[position]
        kind = kinds[rng.integers(len(kinds))]
        if kind in (Kind.LIKELIHOOD, Kind.BELIEF):
            weights = random_rows(rng, (len(node.states),), 0.1)
            findings.append(Finding(node.name, "", kind, tuple(weights.tolist())))
        else:
            findings.append(Finding(node.name, node.states[rng.integers(len(node.states))], kind))
    return tuple(findings)
