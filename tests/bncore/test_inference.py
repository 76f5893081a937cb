import pytest

import bncore
from benchmarks import generated
from bncore.inference import infer

PAIRS = generated.all_pairs(40)
ALL_SEEN = generated.possible_findings(PAIRS, 780, 1, generated.leaves(PAIRS))


def test_auto_is_exact_within_the_budget():
    beliefs = infer(bncore.load("burglary"), "JohnCalls=yes", "burglary")
    assert (beliefs.method, list(beliefs)) == ("exact", ["Burglary"])
    assert beliefs["Burglary"]["yes"] == pytest.approx(0.0163, abs=5e-5)


def test_auto_stays_exact_where_the_question_needs_little_of_a_hard_network():
    assert infer(generated.grid(30), "G3_3=yes", ["G2_5"], memory=10**7).method == "exact"


def test_past_the_budget_auto_samples_and_exact_refuses():
    result = infer(PAIRS, ALL_SEEN, samples=500, seed=7)
    assert (result.method, result.samples, result.seed, result.trouble) == ("sampled", 500, 7, "")
    with pytest.raises(bncore.OverBudget):
        infer(PAIRS, ALL_SEEN, method="exact")


def test_an_unknown_method_is_named():
    with pytest.raises(bncore.Error, match="did you mean weighting"):
        infer(PAIRS, method="weighted")
