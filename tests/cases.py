"""Random cases that can hold, with the oracle's answer to them."""

import numpy as np
from hypothesis import assume

from bncore import Error, enumeration
from bncore.evidence import Finding, Kind
from tests.generate import random_findings, random_network


def worlds_or_none(network, findings):
    try:
        return enumeration.posterior_worlds(network, findings)[0]
    except Error:
        return None


def possible_case(seed, kinds=tuple(Kind), most_nodes=6):
    """A network, findings of mixed kinds, each world's posterior, and a generator."""
    network = random_network(seed, most_nodes)
    findings = random_findings(seed, network, kinds)
    worlds = worlds_or_none(network, findings)
    assume(worlds is not None)
    return network, findings, worlds, np.random.default_rng([seed, 2])


def random_target(network, rng):
    node = network.nodes[rng.integers(len(network))]
    return Finding(node.name, node.states[rng.integers(len(node.states))])


def chance_of(network, worlds, states):
    """The chance that all these nodes are in these states."""
    index = [
        node.states.index(states[node.name]) if node.name in states else slice(None)
        for node in network
    ]
    return float(worlds[tuple(index)].sum())
