import random

from tests.bncore.formats.test_fuzz import mutated
from tests.bncore.formats.yaml_fuzz import check, seed_files

SIGNS = [
    b"- ",
    b": ",
    b"? ",
    b"\t",
    b"[",
    b"]",
    b"&a ",
    b"*a0",
    b"<<: ",
    b"|\n",
    b">",
    b"---\n",
    b"!",
]


def test_any_input_gives_a_network_or_an_error():
    rng, outcomes = random.Random(1), set()
    for data in seed_files() * 15:
        at = rng.randrange(len(data))
        damaged = [mutated(data + b"\n", rng), data[:at], data[:at] + rng.choice(SIGNS) + data[at:]]
        outcomes.update(map(check, damaged))
    assert outcomes == {True, False}
