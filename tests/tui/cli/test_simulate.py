import pytest

from tests.command import bntui


def test_cases_go_to_stdout_or_a_file_alike(tmp_path):
    arguments = "simulate", "burglary", "-n", 50, "--seed", 3, "-e", "Alarm=yes"
    printed = bntui(*arguments)
    header, *rows = printed.out.splitlines()
    assert header == "Burglary,Earthquake,Alarm,JohnCalls,MaryCalls"
    assert [row.split(",")[2] for row in rows] == ["yes"] * 50
    assert bntui(*arguments, "-o", tmp_path / "cases.csv").out == ""
    assert (tmp_path / "cases.csv").read_text() == printed.out


def test_the_seed_that_was_picked_repeats_the_cases():
    first = bntui("simulate", "asia", "-n", 100, "--blank", "20%")
    seed = first.err.split()[-1]
    assert ",," in first.out
    assert bntui("simulate", "asia", "-n", 100, "--blank", 0.2, "--seed", seed).out == first.out


def test_impossible_evidence_leaves_the_old_file(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("old")
    findings = "Rain=no, Sprinkler=no, WetGrass=yes"
    outcome = bntui("simulate", "wet-grass", "-n", 5, "-e", findings, "-o", path)
    assert (outcome.status, path.read_text()) == (1, "old")
    assert "impossible evidence" in outcome.err


def test_the_network_is_never_overwritten(tmp_path):
    path = tmp_path / "coin.yaml"
    path.write_text("nodes: {Coin: {table: 0.5}}")
    assert "the network itself" in bntui("simulate", path, "-n", 5, "-o", path).err
    assert path.read_text().startswith("nodes")


@pytest.mark.parametrize("arguments", [(), ("-n", "-1"), ("-n", 5, "--blank", 20)])
def test_bad_usage(arguments):
    assert bntui("simulate", "asia", *arguments).status == 2
