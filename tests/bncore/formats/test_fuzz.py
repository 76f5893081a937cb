import random
import re

import pytest

from bncore.formats import FORMATS
from tests.bncore.formats.fuzz import check
from tests.bncore.formats.support import GARDENS, SAMPLES, awkward_network

STRANGERS = [
    *(b"", b"0", b"1", b"-1", b"1e999", b"1e-400", b"9" * 30, b"nan", b"*", b"#9", b"\x00"),
    *(b'"', b'""', b"\\", b"(", b")", b"{", b"}", b";", b"/*", b"&#27;", b"&x;", b"\xff", b"\x1b"),
]


def mutated(data, rng):
    """Drop, repeat or replace a few words or lines."""
    pattern = rng.choice([rb"[\w.]+|\s+|.", rb"[\w.]+|\s+|.", rb"[^\n]*\n"])
    parts = re.findall(pattern, data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        parts[at] = rng.choice([rng.choice(STRANGERS), rng.choice(parts), parts[at] * 2, b""])
    return b"".join(parts)


@pytest.mark.parametrize("name", ["bif", "xmlbif", "net", "xdsl"])
def test_damage_to_our_own_properties_gives_a_network_or_an_error(name):
    rng = random.Random(name)
    texts = [FORMATS[name].write(awkward_network(seed))[0].encode() for seed in range(5)]
    assert {check(mutated(data, rng), name) for data in texts * 30} == {True, False}


@pytest.mark.parametrize("name", [*GARDENS, "noisy.xdsl"])
def test_any_input_gives_a_network_or_an_error(name):
    rng, data = random.Random(name), (SAMPLES / name).read_bytes()
    outcomes = {check(mutated(data, rng), name) for _ in range(300)}
    assert outcomes == {True, False}
