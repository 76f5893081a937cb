import pytest

import bncore
from tests.command import bntui
from tests.graphs import ladder


def test_json_has_the_verdict_and_the_paths():
    found = bntui("independent", "asia", "Visit", "Smoker", "--given", "xray", "--json").json
    assert found["independent"] is False
    assert [(path["open"], path["blocked_at"]) for path in found["paths"]] == [
        (True, None),
        (False, "Dyspnoea"),
    ]
    assert found["paths"][0]["junctions"][1] == {
        "node": "Either",
        "shape": "collider",
        "open": True,
        "opened_by": "XRay",
    }


def test_text_names_the_block_and_shows_the_numbers():
    out = bntui("independent", "dentist", "Toothache", "Catch", "--given", "Cavity").out
    assert "Given Cavity, Toothache and Catch are independent" in out
    assert "at the fork Cavity: observed" in out
    assert "0.54  =  0.54" in out
    assert "0.124  ≠  0.068" in bntui("independent", "dentist", "Toothache", "Catch").out


def test_numbers_that_agree_by_chance_are_told_from_separation():
    out = bntui("independent", "monty-hall", "Prize", "SwitchWins").out
    assert "are not independent" in out
    assert "the graph does not promise it" in out


def test_the_verdict_comes_even_where_the_numbers_cannot(tmp_path):
    bncore.save(ladder(30), tmp_path / "ladder.yaml")
    outcome = bntui("independent", tmp_path / "ladder.yaml", "L0", "R29", "--memory", "10")
    assert outcome.status == 0
    assert "are not independent" in outcome.out
    assert "(24 more)" in outcome.out
    assert "the numbers are left out" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Alarm", "alarm"], "not Alarm twice"),
        (["Alarm", "Burglery"], "did you mean Burglary?"),
        (["JohnCalls", "MaryCalls", "--given", "Alarm=yes"], "write -e Alarm=yes"),
        (["JohnCalls", "MaryCalls", "-e", "Alarm=yes, Alarm!=yes"], "impossible evidence"),
    ],
)
def test_bad_input(arguments, message):
    outcome = bntui("independent", "burglary", *arguments)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
