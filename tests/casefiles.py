"""Case files for tests."""

import io

import numpy as np

from bncore import csvtext
from bncore.formats import bundled_folder
from bncore.network import Network
from bncore.node import Node

TENNIS = bundled_folder() / "tennis.csv"


def stream(text, encoding="utf-8"):
    return io.BytesIO(text.encode(encoding))


def uniform(**nodes):
    """A network from `Name="state state | Parent Parent"`."""
    made = {}
    for name, text in nodes.items():
        states, _, parents = (part.split() for part in text.partition("|"))
        shape = [*(len(made[parent].states) for parent in parents), len(states)]
        made[name] = Node(name, states, parents, np.full(shape, 1 / len(states)))
    return Network(tuple(made.values()))


def draw(network, rows, seed=0, blanks=0.0):
    """State numbers with a row for each node, and -1 for a blank."""
    rng = np.random.default_rng(seed)
    states = np.zeros((len(network), rows), dtype=int)
    for position in network.order:
        chances = network.nodes[position].rows([states[at] for at in network.parents[position]])
        states[position] = (np.cumsum(chances, -1)[..., :-1] < rng.random((rows, 1))).sum(-1)
    states[rng.random(states.shape) < blanks] = -1
    return states


def as_csv(network, states, without=()):
    kept = [
        (node, row) for node, row in zip(network, states, strict=True) if node.name not in without
    ]
    columns = [[node.name, *((*node.states, "?")[at] for at in row)] for node, row in kept]
    return stream("".join(map(csvtext.line, zip(*columns, strict=True))))
