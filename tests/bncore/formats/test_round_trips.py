import gzip
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import bncore
from bncore import Network, Node, NoisyMax
from bncore.formats import FORMATS, parse
from tests.bncore.formats.support import SAMPLES, awkward_network, described, read
from tests.generate import seeds

WRITTEN = ["bif", "xmlbif", "net", "xdsl"]


def garden():
    return bncore.load(SAMPLES / "garden.xdsl")


def with_shade(**changes):
    return Network([replace(garden()["Shade"], **changes)])


@pytest.mark.parametrize("name", [*WRITTEN, "yaml"])
@given(seed=seeds)
@settings(max_examples=80)
def test_awkward_networks_come_back_bit_for_bit(name, seed):
    network = awkward_network(seed)
    text, _ = FORMATS[name].write(network)
    back = parse(text.encode())
    assert described(back) == described(network)
    assert not back.notes


@pytest.mark.parametrize("ending", [".BIF", ".bif.gz", ".xml", ".Net.GZ", ".xdsl.gz", ".yaml.gz"])
def test_saving_goes_by_extension(tmp_path, ending):
    path = tmp_path / f"garden{ending}"
    bncore.save(garden(), path)
    assert described(bncore.load(path)) == described(garden())
    if ending.lower().endswith(".gz"):
        assert b"Shade" in gzip.decompress(path.read_bytes())


@pytest.mark.parametrize("name", ["bif", "net", "xdsl"])
def test_changed_names_are_told(name):
    text, notes = FORMATS[name].write(with_shade(name="a b", states=("x, y", "x_y")))
    assert "a b to a_b" in notes[0]
    assert "state x, y to x_y_2" in notes[0]
    assert "x_y_2" in text


@pytest.mark.parametrize("name", WRITTEN)
def test_a_plain_network_needs_no_note_or_private_property(name):
    text, notes = FORMATS[name].write(with_shade(label="", about=""))
    assert notes == []
    assert "bntui_" not in text


def test_notes_say_what_a_format_has_no_place_for():
    assert "labels, descriptions, targets, costs" in FORMATS["bif"].write(garden())[1][0]
    assert "no place for targets, costs" in FORMATS["net"].write(garden())[1][0]


def test_only_genie_keeps_a_noisy_node():
    network = bncore.load(SAMPLES / "noisy.xdsl")
    text, notes = FORMATS["xdsl"].write(network)
    assert read(text)["Damage"].noisy.causes == network["Damage"].noisy.causes
    assert notes == []
    assert FORMATS["bif"].write(network)[1] == ["noisy nodes became full tables in BIF: Damage"]


def test_a_wide_noisy_node_is_refused_where_it_would_be_expanded(tmp_path):
    causes = [Node(f"C{at}", ("yes", "no"), (), np.array([0.1, 0.9])) for at in range(30)]
    noisy = NoisyMax(np.array([0, 1.0]), (np.array([[0.5, 0.5], [0, 1]]),) * 30)
    network = Network([*causes, Node("E", ("yes", "no"), [own.name for own in causes], noisy)])
    with pytest.raises(bncore.LimitExceeded, match="full table of E"):
        bncore.save(network, tmp_path / "wide.net")
    assert not list(tmp_path.iterdir())
    bncore.save(network, tmp_path / "wide.xdsl")
    assert bncore.load(tmp_path / "wide.xdsl")["E"].parameters == 31


def test_edits_by_another_program_win_over_kept_names():
    network = with_shade(name="a b", states=("x y", "z"))
    network = replace(network, scenarios={"old": [bncore.Finding("a b", "x y")]})
    text, _ = FORMATS["net"].write(network)
    back = read(text.replace("a_b", "Other").replace("x_y", "new"))
    assert back["Other"].states == ("new", "z")
    assert not back.scenarios
    assert "left out the scenario old" in back.notes[0]


def test_dot_keeps_names_as_text():
    text, notes = FORMATS["dot"].write(with_shade(name='a" -> b\\', label="\\N &lt;"))
    assert r'"a\" -> b\\" [label="\\N &amp;lt;"];' in text
    assert "not the tables" in notes[0]
    assert '"Shade" -> "Moss";' in FORMATS["dot"].write(garden())[0]


def test_mermaid_keeps_names_as_text():
    text, _ = FORMATS["mermaid"].write(with_shade(label='<b>"*a_b*"#'))
    assert 'n0("#60;b#62;#34;#42;a_b#42;#34;#35;")' in text
    assert "  n0 --> n2\n  n1 --> n2\n" in FORMATS["mermaid"].write(garden())[0]
