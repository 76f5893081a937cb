import pytest

from tests.command import bntui


def test_the_marked_worlds_are_summed_and_normalised():
    out = bntui("joint", "dentist", "Cavity=no", "-e", "Toothache=yes").out
    assert [line.split()[0] for line in out.splitlines() if "0.064" in line] == ["●"] * 3
    assert "P(Cavity=no | Toothache=yes) = 0.08 / 0.2 = 0.4" in out
    assert "5 numbers in the tables, against the joint's 7" in out


def test_json_weighs_worlds_by_an_uncertain_finding():
    result = bntui("joint", "asia", "Cancer", "-e", "likelihood(Smoker=0.8:0.1)", "--json").json
    assert result["value"] == pytest.approx(0.09)
    assert {round(world["weight"], 12) for world in result["worlds"]} == {0.8, 0.1}
    assert sum(world["probability"] for world in result["worlds"]) == pytest.approx(1)


def test_one_world():
    world = "JohnCalls=yes,MaryCalls=yes,Alarm=yes"
    out = bntui("joint", "burglary", "--world", world).out
    assert "0.999 × 0.998 × 0.001 × 0.9 × 0.7 = 0.0006281" in out
    assert "one state" in bntui("joint", "burglary", "--world", "Alarm!=yes").err


def test_a_large_network_gets_its_counts_and_one_world(test_data):
    out = bntui("joint", test_data / "networks/alarm.bif.gz").out
    assert "509 numbers in the tables, against the joint's about 10^16" in out
    assert "too many worlds" in out
