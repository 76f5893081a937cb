"""The sample files, and random networks with awkward names."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bncore import FileError, Network
from bncore.formats import parse
from tests.generate import random_findings, random_network

SAMPLES = Path(__file__).with_name("samples")
GARDENS = sorted(path.name for path in SAMPLES.glob("garden.*"))

AWKWARD = [
    *("yes", "no", "null", "01", "1.0", "0", "1e5", "-1", "<5", ">=7.5", "_35_45]", "~R", "*"),
    *("'(-inf-9.8]'", "a b", "a  b", "a_b", "A_B", " edge ", "a,b", "a;b", "a|b", "x=y", "a: b"),
    *('say "hi"', "back\\slash", "c:\\new\\", "50%", "%41", "// c", "/* c", "#1", "{x}", "[x]"),
    *("<b>&amp;", "]]>", "café", "温度", "湿度", "🙂", "table", "default", "variable", "node"),
    *("my node", "my_node", "the probability", "data", "potential", "do(x)", "s", "n", "a\xa0b"),
]


def sample(name, *edits):
    """A sample's text, with each old piece replaced by the new one that follows it."""
    text = (SAMPLES / name).read_text("utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def read(text, name="file"):
    return parse(text.encode(), name)


def problems(text, name="file"):
    with pytest.raises(FileError) as caught:
        read(text, name)
    return caught.value.problems


def awkward_network(seed):
    rng = np.random.default_rng([seed, 2])

    def pick(number):
        return [AWKWARD[position] for position in rng.permutation(len(AWKWARD))[:number]]

    def maybe(value, otherwise):
        return value if rng.random() < 0.4 else otherwise

    plain = random_network(seed)
    names = dict(zip(plain.names, pick(len(plain)), strict=True))
    nodes = [
        replace(
            node,
            name=names[node.name],
            states=pick(len(node.states)),
            parents=[names[parent] for parent in node.parents],
            label=maybe(" ".join(pick(2)) + "?", ""),
            about=maybe(" ".join(pick(3)) + "\nA second line.", ""),
            cost=maybe(float(rng.integers(4)) / 3, None),
            observable=maybe(False, True),
            bins=maybe(tuple(0.1 * edge for edge in range(len(node.states) - 1)), ()),
        )
        for node in plain
    ]
    targets = [name for name in reversed(names.values()) if rng.random() < 0.3]
    network = Network(nodes, maybe(pick(1)[0], ""), maybe(" ".join(pick(4)), ""), targets)
    scenarios = {name: random_findings(seed + at, network) for at, name in enumerate(pick(2))}
    return replace(network, scenarios=scenarios)


def described(network):
    """All that a file must keep, in a form that can be compared."""
    nodes = [
        (
            *(node.name, node.states, node.parents, node.table.tolist()),
            *(node.label, node.about, node.cost, node.observable, node.bins),
        )
        for node in network
    ]
    return nodes, network.name, network.about, network.targets, list(network.scenarios.items())
