import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import bncore
from bncore import Cancelled, Error, Network, Node, NoisyMax, enumeration
from bncore.learning import EMOptions, ReadOptions, learn_tables, naive_bayes
from bncore.progress import watching
from tests.casefiles import TENNIS, as_csv, draw, stream, uniform
from tests.generate import random_network, seeds

GARDEN = uniform(Soil="dry damp wet", Mould="None Some | Soil")
GARDEN_CASES = "Soil,Mould\n" + "dry,None\n" * 3 + "dry,Some\n" + "damp,Some\n" * 2
PAIR = uniform(A="yes no", B="yes no | A")
EXPERT = Network(
    (
        Node("A", ("yes", "no"), (), [0.8, 0.2]),
        Node("B", ("yes", "no"), ("A",), [[0.9, 0.1], [0.0, 1.0]]),
    )
)


def test_tennis():
    raw = naive_bayes(TENNIS, "Play", smoothing=0).network
    day = {"Outlook": "sunny", "Temperature": "cool", "Humidity": "high", "Wind": "strong"}
    assert enumeration.posteriors(raw, day)["Play"]["no"] == approx(0.7954, abs=5e-5)
    assert enumeration.posteriors(raw, "Outlook=overcast")["Play"]["yes"] == 1
    smoothed = naive_bayes(TENNIS, "play").network
    assert smoothed.targets == ("Play",)
    assert smoothed["Play"].table == approx([9 / 14, 5 / 14])
    assert enumeration.posteriors(smoothed, "Outlook=overcast")["Play"]["yes"] == approx(6 / 7)
    for network, chance in ((raw, 0.6), (smoothed, 0.5)):
        assert enumeration.posteriors(network, "Play=no")["Outlook"]["sunny"] == approx(chance)


def test_states_that_are_not_in_the_data():
    raw = learn_tables(GARDEN, stream(GARDEN_CASES), smoothing=0)
    assert raw.network["Soil"].table == approx([2 / 3, 1 / 3, 0])
    assert raw.network["Mould"].table[2] == approx([0.5, 0.5])
    assert raw.empty_rows("Mould").tolist() == [2]
    assert "no data for 1 row, left uniform: Mould (Soil=wet)" in raw.describe()
    for smoothed in (learn_tables(GARDEN, stream(GARDEN_CASES)).network, raw.resmoothed(1)):
        assert smoothed["Soil"].table == approx([5 / 9, 3 / 9, 1 / 9])
        assert smoothed["Mould"].table[1] == approx([1 / 4, 3 / 4])


def test_blanks_are_not_dropped():
    text = "A,B\nyes,yes\nyes,yes\nyes,no\nno,no\n" + ",yes\n" * 4
    learned = learn_tables(PAIR, stream(text), smoothing=0)
    assert (learned.method, learned.converged, learned.cases) == ("em", True, 8)
    assert learned.network["A"].table[0] == approx(7 / 8, abs=1e-6)
    assert learned.network["B"].table[0, 0] == approx(6 / 7, abs=1e-6)
    assert learned.log_likelihood == approx(6 * math.log(6 / 8) + 2 * math.log(1 / 8), abs=1e-5)
    stopped = learn_tables(PAIR, stream(text), smoothing=0, em=EMOptions(iterations=1))
    assert "NOT converged after 1 iteration" in stopped.describe()[1]


def test_a_weight_is_so_many_rows():
    text = "Soil,Mould,n\ndry,None,3\ndry,Some,1\ndamp,Some,2\nwet,Some,0\n"
    weighted = learn_tables(GARDEN, stream(text), read=ReadOptions(weight="n")).network
    repeated = learn_tables(GARDEN, stream(GARDEN_CASES)).network
    assert weighted["Mould"].table == approx(repeated["Mould"].table)


def test_a_prior_weight_updates_the_numbers_and_keeps_zeros():
    text = "A,B\n" + "yes,no\n" * 5 + "no,no\n" * 5
    network = learn_tables(EXPERT, stream(text), prior_weight=10).network
    assert network["A"].table == approx([13 / 20, 7 / 20])
    assert network["B"].table == approx(np.array([[9 / 15, 6 / 15], [0, 1]]))
    assert (
        learn_tables(EXPERT, stream(text), prior_weight=10, smoothing=1).network["B"].table[1, 0]
        == 0
    )


@pytest.mark.parametrize("extra", ["", "a"])
def test_a_case_against_a_kept_zero_is_reported_and_counts_elsewhere(extra):
    network = EXPERT.with_node(Node("C", ("a", "b"), (), [0.5, 0.5]))
    learned = learn_tables(network, stream(f"A,B,C\nno,yes,{extra}\nno,no,a\n"), prior_weight=2)
    assert learned.network["B"].table[1].tolist() == [0, 1]
    assert learned.network["A"].table == approx([1.6 / 4, 2.4 / 4])
    assert learned.log_likelihood == -math.inf
    assert "1 on P(B=yes | A=no)" in learned.remarks[0]


def test_a_locked_node_is_untouched():
    learned = learn_tables(EXPERT, stream("A,B\nyes,no\n"), locked=["b"])
    assert learned.network["B"] is EXPERT["B"]
    assert learned.network["A"].table == approx([2 / 3, 1 / 3])


def test_a_misspelt_or_blank_column_cannot_overwrite_a_table():
    with pytest.raises(Error, match=r"no column for Mould \(is it 'Muold'\?\)"):
        learn_tables(GARDEN, stream("Soil,Muold\ndry,None\n"))
    with pytest.raises(Error, match="no case has a value for Mould"):
        learn_tables(GARDEN, stream("Soil,Mould\ndry,\n"))
    for way in ("locked", "hidden"):
        learned = learn_tables(EXPERT, stream("A\nyes\n"), **{way: ["B"]})
        assert learned.network["B"] is EXPERT["B"]


@pytest.mark.parametrize("value", [-1, math.nan, math.inf])
def test_bad_pseudo_counts_are_refused(value):
    with pytest.raises(Error, match="smoothing must be"):
        learn_tables(GARDEN, stream(GARDEN_CASES), smoothing=value)


def log_likelihood(network, states):
    worlds = np.exp(enumeration.log_joint(network))
    rows = (tuple(slice(None) if at < 0 else at for at in row) for row in states.T.tolist())
    return sum(math.log(worlds[row].sum()) for row in rows)


@settings(max_examples=25)
@given(seeds)
def test_em_reports_its_true_log_likelihood_and_no_step_loses(seed):
    truth = random_network(seed, most_nodes=5)
    states = draw(truth, 40, seed, blanks=0.3)
    scores = []
    for iterations in (1, 2, 5, 40):
        learned = learn_tables(truth, as_csv(truth, states), smoothing=0, em=EMOptions(iterations))
        assert learned.log_likelihood == approx(log_likelihood(learned.network, states), abs=1e-7)
        scores.append(learned.log_likelihood)
    assert np.diff(scores).min() > -1e-7
    assert scores[-1] >= log_likelihood(truth, states) - 0.5


@pytest.mark.parametrize("blanks", [0, 0.3])
def test_simulated_cases_give_the_network_back(blanks):
    truth = bncore.load("wet-grass")
    learned = learn_tables(truth, as_csv(truth, draw(truth, 20_000, blanks=blanks))).network
    assert learned["Sprinkler"].table[:, 0] == approx([0.01, 0.40], abs=0.012)
    assert learned["Rain"].table[0] == approx(0.2, abs=0.01)


def test_restarts_find_a_hidden_cause_from_uniform_tables_and_repeat():
    signs = {f"S{number}": "yes no | H" for number in range(4)}
    blank = uniform(H="yes no", **signs)
    nodes = (replace(blank[name], cpt=[[0.9, 0.1], [0.2, 0.8]]) for name in signs)
    truth = Network((replace(blank["H"], cpt=[0.3, 0.7]), *nodes))
    states = draw(truth, 5000)
    first, second = (learn_tables(blank, as_csv(truth, states, "H"), hidden=["H"]) for _ in "12")
    assert sorted(first.network["H"].table) == approx([0.3, 0.7], abs=0.03)
    assert sorted(first.network["S0"].table[:, 0]) == approx([0.2, 0.9], abs=0.03)
    assert first.network["S0"].table.tolist() == second.network["S0"].table.tolist()
    kept = learn_tables(truth, as_csv(truth, states), hidden=["H"])
    assert kept.network["H"].table == approx([0.3, 0.7], abs=0.03)
    assert "H (hidden)" in kept.reading.ignored


def test_a_noisy_or_with_30_parents_stays_noisy():
    strengths = np.linspace(0.1, 0.9, 30)
    causes = [Node(f"C{at}", ("yes", "no"), (), [0.05, 0.95]) for at in range(30)]

    def with_strengths(values):
        noisy = NoisyMax([0.1, 0.9], tuple([[one, 1 - one], [0, 1]] for one in values))
        return Network((*causes, Node("E", ("yes", "no"), [c.name for c in causes], noisy)))

    truth = with_strengths(strengths)
    learned = learn_tables(with_strengths([0.5] * 30), as_csv(truth, draw(truth, 8000)))
    noisy = learned.network["E"].noisy
    assert [effect[0, 0] for effect in noisy.effects] == approx(strengths, abs=0.13)
    assert noisy.causes == truth["E"].noisy.causes
    assert noisy.leak[0] == approx(0.1, abs=0.02)
    assert learned.converged and "still noisy" in learned.remarks[0]


def test_learning_can_be_stopped():
    def stop(share, label):
        if label.startswith("EM"):
            raise Cancelled

    with watching(stop), pytest.raises(Cancelled):
        learn_tables(PAIR, stream("A,B\nyes,\n,no\n"))
