import numpy as np
import pytest

import bncore
from bncore import Network, Node, editing
from bncore.formats.yaml.patch import same_network
from bncore.formats.yaml.writer import Writer, write
from tests.bncore.formats.support import read
from tests.bncore.formats.test_yaml_reader import EVERY_FORM
from tests.odd_yaml import NAMES, awkward_network


def written(network):
    text, notes = write(network)
    assert not notes and same_network(read(text), network)
    return text


def test_the_layout_is_the_one_that_a_person_would_type():
    text = written(read(EVERY_FORM))
    assert (
        """
  Alarm:
    label: The alarm
    about: The alarm is ringing.
    parents: [Burglary, Earthquake]
    table:
      yes, yes: 0.95
      yes, no:  0.94
      no, yes:  0.29
      no, no:   0.001
    cost: 2.5

"""
        in text
    )
    assert (
        """
  DogBarks:
    noisy_or:
      leak: 0.05
      causes:
        Burglary:   0.8
        Noise=loud: 0.6
"""
        in text
    )
    assert "\n  quake: {Alarm: yes, Earthquake: yes}\n" in text


@pytest.mark.parametrize("seed", range(40))
def test_awkward_networks_read_back_bit_for_bit(seed):
    written(awkward_network(seed))


def test_every_awkward_name_survives_in_every_role():
    names = [*NAMES, " edge "]
    first = Node("First", names, (), np.full(len(names), 1 / len(names)))
    rows = np.random.default_rng(0).dirichlet([1, 1], (1, len(names)))
    nodes = [Node(name, [name], (), [1], label=name, about=name) for name in names]
    nodes += [first, Node("Last", ("yes", "no"), ["yes", "First"], rows)]
    written(Network(nodes, targets=names))


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ([6 / 7, 1 / 7], "6/7"),
        ([1e-300, 1], "1e-300"),
        ([1, 1e-20], "[1, 1e-20]"),
        ([0.1 + 0.2, 0.7], "0.30000000000000004"),
    ],
)
def test_numbers_are_short_and_lose_nothing(row, text):
    assert f"table: {text}\n" in written(Network([Node("A", ("yes", "no"), (), row)]))


def test_a_writer_that_is_kept_follows_each_edit():
    writer, network = Writer(), read(EVERY_FORM)
    renamed = editing.rename_state(network, "Alarm", "yes", "ringing")
    for own in (network, renamed, editing.set_cell(renamed, "Burglary", {}, "yes", 0.5)):
        assert writer.text(own) == written(own)


def with_parents(rows):
    coins = [Node(f"P{axis}", ("yes", "no"), (), [0.5, 0.5]) for axis in range(rows.ndim - 1)]
    return Network([*coins, Node("C", ("yes", "no"), [coin.name for coin in coins], rows)])


def test_a_row_that_fills_most_of_a_table_is_written_once():
    rows = np.tile([0.0, 1.0], (*[2] * 10, 1))
    rows[(0,) * 10] = [0.9, 0.1]
    assert written(with_parents(rows)).endswith("yes, yes: 0.9\n    otherwise: 0\n")


def test_a_huge_table_is_a_list():
    rows = np.random.default_rng(0).dirichlet([1, 1], [2] * 14)
    assert written(with_parents(rows)).count("\n      - [") == 2**14


@pytest.mark.parametrize("name", ["child", "pathfinder"])
def test_real_networks_read_back_bit_for_bit(test_data, name):
    written(bncore.load(test_data / "networks" / f"{name}.bif.gz"))
