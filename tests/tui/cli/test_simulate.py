import gzip

import pytest

import bncore
from tests.command import bntui


def test_cases_go_to_stdout_or_a_file_alike(tmp_path):
    arguments = "simulate", "burglary", "-n", 50, "--seed", 3, "-e", "Alarm=yes"
    printed = bntui(*arguments)
    header, *rows = printed.out.splitlines()
    assert header == "Burglary,Earthquake,Alarm,JohnCalls,MaryCalls"
    assert [row.split(",")[2] for row in rows] == ["yes"] * 50
    assert bntui(*arguments, "-o", tmp_path / "cases.csv").out == ""
    assert (tmp_path / "cases.csv").read_text() == printed.out
    bntui(*arguments, "-o", tmp_path / "cases.csv.gz")
    assert gzip.decompress((tmp_path / "cases.csv.gz").read_bytes()).decode() == printed.out


def test_learning_gives_back_the_tables_and_awkward_names(tmp_path):
    source, cases, learned = (tmp_path / name for name in ("in.yaml", "cases.csv", "out.yaml"))
    source.write_text("""nodes:
  "=A": {states: ["-x", "@y, z", NA], table: [0.2, 0.3, 0.5]}
  B: {parents: ["=A"], states: ["+1", "'=q"], table: [[0.9, 0.1], [0.4, 0.6], [0.01, 0.99]]}
""")
    bntui("simulate", source, "-n", 20_000, "--seed", 1, "--blank", 0.1, "-o", cases)
    assert bntui("learn", cases, "--network", source, "-o", learned).status == 0
    for right, found in zip(bncore.load(source), bncore.load(learned), strict=True):
        assert found.table == pytest.approx(right.table, abs=0.02)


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
