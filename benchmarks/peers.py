"""The workload that all contenders get, and the peers' models, built from our own tables."""

from __future__ import annotations

from typing import Any

import numpy as np

from bncore.network import Network


def sample_world(network: Network, rng: np.random.Generator) -> list[int]:
    """One state number for each node, drawn from the network."""
    world = [0] * len(network)
    for position in network.order:
        row = network.nodes[position].rows([world[parent] for parent in network.parents[position]])
        world[position] = int(rng.choice(len(row), p=row))
    return world


def possible_findings(
    network: Network, rng: np.random.Generator, count: int = 10
) -> dict[str, str]:
    """Observations of random nodes, all from one world so that they can hold together."""
    world = sample_world(network, rng)
    chosen = rng.permutation(len(network))[:count]
    return {network.names[at]: network.nodes[at].states[world[at]] for at in chosen}


def walk(
    network: Network, rng: np.random.Generator, steps: int = 20, most: int = 10
) -> list[dict[str, str]]:
    """The findings after each step. A step adds, retracts or moves one finding."""
    world = possible_findings(network, rng, len(network))
    most = min(most, max(1, len(network) - 2))
    findings: dict[str, str] = {}
    path = []
    for _ in range(steps):
        free = [name for name in world if name not in findings]
        move = rng.choice(["add", "retract", "change"], p=[0.6, 0.2, 0.2]) if findings else "add"
        if move != "add" or len(findings) == most:
            del findings[list(findings)[rng.integers(len(findings))]]
        if move != "retract":
            name = free[rng.integers(len(free))]
            findings[name] = world[name]
        path.append(dict(findings))
    return path


def agrum_network(network: Network) -> Any:
    """Node i has id i and keeps its name. States are known by their numbers."""
    import pyagrum

    model = pyagrum.BayesNet()
    for node in network:
        model.add(pyagrum.LabelizedVariable(node.name, "", len(node.states)))
    for position, node in enumerate(network):
        # pyAgrum's first axis runs fastest, so the last parent has to come first.
        for parent in reversed(network.parents[position]):
            model.addArc(parent, position)
        model.cpt(position).fillWith(node.table.ravel().tolist())
    return model
