import csv
import io
import sys

import numpy as np
import pytest
from pytest import approx

import bncore
from bncore import Network, Node
from tests.command import bntui

EXPERT = """\
# From the clinic's notes.
nodes:
  Flu: {table: 10%}   # in winter
  Fever:
    parents: [Flu]
    table:
      yes: 0.9
      no:  0   # never
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flu.yaml").write_text(EXPERT)
    (tmp_path / "flu.csv").write_text("Flu,Fever\n" + "yes,yes\n" * 4 + "no,no\n" * 6)
    return tmp_path


def test_naive_bayes_from_the_bundled_cases_is_the_bundled_network():
    done = bntui("learn", "tennis.csv", "--naive-bayes", "Play", "-o", "out.yaml")
    assert "learned 5 tables from 14 cases" in done.out and "bundled tennis.csv" in done.err
    for network in ("out.yaml", "tennis"):
        answer = bntui("query", network, "-e", "Outlook=overcast", "--json").json
        assert answer["posteriors"]["Play"]["yes"] == approx(6 / 7)


@pytest.mark.parametrize("output", ["flu.yaml", "new.yaml"])
def test_the_experts_comments_and_locked_numbers_stay(folder, output):
    options = ("--prior-weight", 10, "--lock", "Fever", "-o", output)
    assert bntui("learn", "flu.csv", "--network", "flu.yaml", *options).status == 0
    changed = set((folder / output).read_text().splitlines()) - set(EXPERT.splitlines())
    assert len(changed) == 1 and "# in winter" in changed.pop()
    assert bncore.load(output)["Flu"].table[0] == approx(0.25)


def test_an_existing_output_keeps_its_comments(folder):
    assert bntui("learn", "flu.csv", "--search", "-o", "flu.yaml").status == 0
    assert "# From the clinic's notes." in (folder / "flu.yaml").read_text()
    assert bncore.load("flu.yaml").arrows == 1


@pytest.mark.parametrize("blank", [0, 0.2])
def test_simulate_then_learn_gives_awkward_names_back(blank):
    states = (">=7.5", "=1+1", "NA", "None", "?", "'=x", 'a, "b"', "-3", " a", "A", "01", "1")
    chances = np.arange(1, 13) / 78
    first = Node("@size; cm", states, (), chances)
    second = Node("-x", ("*", "+"), (first.name,), np.stack([chances * 6, 1 - chances * 6], -1))
    bncore.save(Network((first, second)), "odd.yaml")
    bntui("simulate", "odd.yaml", "-n", 40_000, "--seed", 1, "--blank", blank, "-o", "odd.csv")
    report = bntui("learn", "odd.csv", "--network", "odd.yaml", "-o", "back.yaml", "--json").json
    assert report["converged"] and report["method"] == ("em" if blank else "counting")
    back = bncore.load("back.yaml")
    assert back[first.name].table == approx(first.table, abs=0.01)
    assert back[second.name].table == approx(second.table, abs=0.05)
    assert bntui("predict", "odd.yaml", "odd.csv", "-o", "more.csv", "@size; cm").status == 0
    again = bntui("learn", "more.csv", "--network", "odd.yaml", "-o", "back.yaml", "--json").json
    assert again["log_likelihood"] == approx(report["log_likelihood"])


def test_bins_are_stored_and_map_later_cases(folder):
    rows = (f"p{age},{age},{'old' if age >= 50 else 'young'}\n" for age in range(0, 100, 2))
    (folder / "ages.csv").write_text("Name,Age,Group\n" + "".join(rows))
    done = bntui("learn", "ages.csv", "--naive-bayes", "Group", "--bins", 2, "-o", "ages.yaml")
    assert "binned Age: <50, >=50" in done.err and "Name (identifiers)" in done.err
    (folder / "later.csv").write_text("Age\n49.9\n50\n1000\n")
    rows = csv.DictReader(io.StringIO(bntui("predict", "ages.yaml", "later.csv", "Group").out))
    assert [float(row["Group=old"]) for row in rows] == approx([1 / 27, 26 / 27, 26 / 27])


def test_predict_reads_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"id\tjohncalls\n7\tYES\n")))
    assert bntui("predict", "burglary", "-", "Burglary").out.splitlines() == [
        "id,johncalls,Burglary=yes,Burglary=no,note",
        "7,YES,0.0162837299,0.98371627,",
    ]


def test_evaluate():
    result = bntui("evaluate", "flu.yaml", "flu.csv", "Flu", "--folds", 2, "--json").json
    assert (result["accuracy"], result["baseline"]["accuracy"]) == (1, 0.6)
    assert result["confusion"] == {"yes": {"yes": 4, "no": 0}, "no": {"yes": 0, "no": 6}}
    lines = bntui("evaluate", "flu.yaml", "flu.csv", "Flu", "--folds", 2).out.splitlines()
    assert lines[4].split()[:2] == ["majority", "60.0%"] and lines[-1].split() == ["no", "0", "6"]


def test_a_wide_confusion_matrix_gives_way_to_the_mistakes(folder):
    (folder / "many.csv").write_text("X,Y\n" + "".join(f"s{at % 60},a\n" for at in range(180)))
    bntui("learn", "many.csv", "--naive-bayes", "X", "-o", "many.yaml")
    assert "commonest mistakes" in bntui("evaluate", "many.yaml", "many.csv", "X").out


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("learn flu.csv -o out.yaml", 2, "choose one of"),
        ("learn flu.csv --search --naive-bayes Flu -o out.yaml", 2, "choose one of"),
        ("learn flu.csv --search --prior-weight 3 -o out.yaml", 2, "only for --network"),
        ("learn flu.csv --network flu.yaml --smoothing=-1 -o out.yaml", 2, "from 0 up"),
        ("learn flu.csv --naive-bayes Flue -o out.yaml", 1, "did you mean Flu?"),
        ("learn none.csv --search -o out.yaml", 1, "cannot read"),
        ("learn flu.csv --network burglary -o flu.yaml", 1, "no column is named"),
        ("predict flu.yaml flu.csv Flu -o flu.csv", 1, "the file of cases itself"),
        ("predict flu.yaml flu.csv Flu -o flu.yaml", 1, "the network itself"),
        ("evaluate flu.yaml flu.csv Flu --folds 11", 1, "cannot make 11 folds"),
    ],
)
def test_mistakes_are_refused_and_change_no_file(folder, line, status, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = bntui(*line.split())
    assert (done.status, done.out) == (status, "") and cause in done.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_missing_folder_is_found_before_any_learning(tmp_path):
    result = bntui("learn", "tennis.csv", "--search", "-o", str(tmp_path / "no" / "out.yaml"))
    assert result.status == 1 and "does not exist" in result.err and "read 14" not in result.err
