import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import bncore
from bncore import Error, ImpossibleEvidence, enumeration
from bncore.learning import Cases, evaluate, naive_bayes, predict, sheet
from tests.casefiles import TENNIS, as_csv, stream, uniform
from tests.generate import random_network, seeds


def predicted(network, data, *targets, **options):
    with predict(network, data, targets, **options) as rows:
        return list(csv.reader(io.StringIO("".join(rows.csv())))), rows.reading


@settings(max_examples=30)
@given(seeds)
def test_predictions_agree_with_enumeration(seed):
    network, rng = random_network(seed), np.random.default_rng(seed)
    states = np.array([rng.integers(-1, size, 12) for size in network.sizes])
    states[:, :6] = np.maximum(states[:, :6], 0)
    (_, *rows), _ = predicted(network, as_csv(network, states), network.names[0])
    states[0] = -1
    assert len(rows) == 12
    for number, row in enumerate(rows):
        *chances, note = row[len(network) :]
        try:
            findings = Cases(states, np.arange(12)).findings(network, number)
            wanted = enumeration.posteriors(network, findings).vector(network.names[0])
        except ImpossibleEvidence:
            assert (set(chances), note) == ({""}, "impossible")
        else:
            assert (list(map(float, chances)), note) == (approx(wanted, rel=1e-8), "")


def test_other_columns_are_kept_as_text_and_an_impossible_row_does_not_stop_it():
    text = 'note;Rain;Sprinkler;WetGrass\n"=1+1";no;no;yes\n"a, ""b""\nc";;;yes\n-3;yes;;\n'
    rows, reading = predicted(bncore.load("wet-grass"), stream(text), "Sprinkler", "Sprinkler")
    assert rows[0] == [*text.split("\n")[0].split(";"), "Sprinkler=yes", "Sprinkler=no", "note_"]
    assert [row[0] for row in rows[1:]] == ["'=1+1", 'a, "b"\nc', "-3"]
    assert [float(row[4]) for row in (rows[1], rows[3])] == approx([1, 0.01])
    network = bncore.load("wet-grass")
    network = network.with_node(uniform(Coin="heads tails")["Coin"])
    rows, reading = predicted(network, stream(text), "Coin")
    assert [row[-1] for row in rows[1:]] == ["impossible", "", ""]
    assert "marked 1 row as impossible: row 2" in reading.remarks


@pytest.mark.parametrize("piece", [16, 4096])
def test_empty_rows_keep_their_place_except_at_the_end(monkeypatch, piece):
    monkeypatch.setattr(sheet, "PIECE_BYTES", piece)
    text = "JohnCalls,MaryCalls\nyes,yes\n" + ",\n" * 300 + "yes,\n" + ",\n" * 300
    rows, _ = predicted(bncore.load("burglary"), stream(text), "Burglary")
    assert [float(row[2]) for row in rows[1:]] == approx([0.2842, *[0.001] * 300, 0.0163], abs=5e-5)


def test_an_intervention_overrides_its_column():
    text = "Sprinkler,WetGrass\nno,yes\n"
    rows, _ = predicted(
        bncore.load("wet-grass"), stream(text), "Rain", findings="do(Sprinkler=yes)"
    )
    assert float(rows[1][2]) == approx(0.2 * 0.99 / (0.2 * 0.99 + 0.8 * 0.9))


def test_leave_one_out_agrees_with_doing_it_by_hand():
    network = naive_bayes(TENNIS, "Play").network
    header, *days = TENNIS.read_text().splitlines()
    chances = []
    for number, day in enumerate(days):
        rest = stream("\n".join([header, *days[:number], *days[number + 1 :]]))
        *signs, (_, answer) = zip(header.split(","), day.split(","), strict=True)
        learned = bncore.learning.learn_tables(network, rest).network
        chances.append(enumeration.posteriors(learned, dict(signs))["Play"][answer])
    result, chances = evaluate(network, TENNIS, "Play", folds=14), np.array(chances)
    assert result.scores.accuracy == approx(np.mean(chances > 0.5))
    assert result.scores.log_loss == approx(-np.log(chances).mean())
    assert result.scores.brier == approx(2 * np.mean((1 - chances) ** 2))
    assert result.scores.confusion.sum(axis=1).tolist() == [9, 5]
    assert result.baseline.accuracy == approx(9 / 14)


def test_a_memorised_column_does_not_leak_into_the_score():
    network = uniform(Key=" ".join(f"k{at}" for at in range(200)), Y="a b | Key")
    answers = np.random.default_rng(0).integers(0, 2, 200)
    result = evaluate(network, as_csv(network, np.array([np.arange(200), answers])), "Y")
    assert result.scores.log_loss == approx(math.log(2))


def test_one_fold_tests_the_tables_as_they_stand():
    network = bncore.load("wet-grass").with_node(uniform(Coin="heads tails")["Coin"])
    text = "Rain,Sprinkler,WetGrass,Coin\nno,no,yes,heads\nno,no,no,heads\nno,no,no,\n"
    result = evaluate(network, stream(text), "Coin", folds=1)
    assert (result.impossible, result.scores.cases, result.scores.accuracy) == (1, 2, 0.5)
    assert result.scores.log_loss == math.inf
    with pytest.raises(Error, match="cannot make 3 folds from the 2 rows"):
        evaluate(network, stream(text), "Coin", folds=3)
