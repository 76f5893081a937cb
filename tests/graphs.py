"""Networks of a given shape, for tests in which the numbers do not matter."""

import numpy as np

from bncore.network import Network
from bncore.node import YES_NO, Node, NoisyMax

_CAUSE = np.array([[0.7, 0.3], [0.0, 1.0]])


def from_parents(parents):
    """Noisy-OR nodes, from {name: parent names}."""
    return Network(
        tuple(
            Node(name, YES_NO, own, NoisyMax(np.array([0.1, 0.9]), (_CAUSE,) * len(own)))
            for name, own in parents.items()
        )
    )


def from_arrows(text):
    """From text such as `A>B B>C D`."""
    parents = {}
    for word in text.split():
        *tail, head = word.split(">")
        for name in tail:
            parents.setdefault(name, [])
        parents.setdefault(head, []).extend(tail)
    return from_parents(parents)


def ladder(rungs):
    """Each of L and R is a child of both on the rung before."""
    return from_parents(
        {
            f"{side}{rung}": [f"L{rung - 1}", f"R{rung - 1}"] if rung else []
            for rung in range(rungs)
            for side in "LR"
        }
    )


def random_graph(seed, most_nodes, most_parents=3):
    """Nodes N0, N1, ... in no useful order, with some separate pieces."""
    rng = np.random.default_rng(seed)
    size = rng.integers(1, most_nodes + 1)
    parents = {
        f"N{node}": [f"N{at}" for at in rng.permutation(node)[: rng.integers(most_parents + 1)]]
        for node in range(size)
    }
    return from_parents({f"N{node}": parents[f"N{node}"] for node in rng.permutation(size)})
