"""Small networks that break samplers."""

import numpy as np

from bncore.network import Network
from bncore.node import YES_NO, Node


def yes_no(name, parents, chances):
    """`chances` of yes, with the last parent running fastest and yes before no."""
    yes = np.reshape(chances, [2] * len(parents))
    return Node(name, YES_NO, tuple(parents), np.stack([yes, 1 - yes], axis=-1))


def network_of(*nodes):
    return Network(tuple(yes_no(*node) for node in nodes))


BURGLARY = network_of(
    ("Burglary", [], 0.001),
    ("Earthquake", [], 0.002),
    ("Alarm", ["Burglary", "Earthquake"], [0.95, 0.94, 0.29, 0.001]),
    ("John", ["Alarm"], [0.9, 0.05]),
    ("Mary", ["Alarm"], [0.7, 0.01]),
)
CALLS = {"John": "yes", "Mary": "yes"}
XOR = [0, 1, 1, 0]
LAMP = network_of(("Power", [], 0.8), ("Lamp", ["Power"], [0.9, 0]), ("Coin", [], 0.5))


def parity(bits):
    """`S{bits - 1}` is yes when an odd number of the `B{i}` are."""
    nodes = [("S0", [], 0.3)]
    for i in range(1, bits):
        nodes += [(f"B{i}", [], 0.3), (f"S{i}", [f"S{i - 1}", f"B{i}"], XOR)]
    return network_of(*nodes)


def holds(result, exact, widened=1.0):
    """Whether each interval, made that much wider, holds the exact value."""
    slack = (widened - 1) * (result.high - result.low) / 2 + 1e-9
    return (result.low - slack <= exact.flat) & (exact.flat <= result.high + slack)
