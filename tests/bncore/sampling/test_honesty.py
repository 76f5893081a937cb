from itertools import combinations

import numpy as np
import pytest

from benchmarks import generated
from bncore import Error, enumeration, load
from bncore.inference import infer
from bncore.sampling import SAMPLERS, Settings, estimate
from bncore.sampling.intervals import wilson
from tests.bncore.sampling.cases import BURGLARY, CALLS, holds, network_of

RARE_CAUSE = network_of(("Cause", [], 1e-7), ("Sign", ["Cause"], [0.9, 1e-9]))


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize("findings", ["G3_3=yes, G1_2=no", "belief(G2_2=0.9:0.1), G3_0=yes"])
def test_intervals_hold_the_exact_value_and_are_not_much_wider_than_that_takes(method, findings):
    network = generated.grid(4)
    exact = enumeration.posteriors(network, findings)
    results = [estimate(network, findings, Settings(method, seed, 3000)) for seed in range(20)]
    assert not any(result.trouble for result in results)
    is_open = results[0].low < results[0].high
    assert np.mean([holds(result, exact)[is_open] for result in results]) > 0.9
    assert np.mean([holds(result, exact, widened=0.4)[is_open] for result in results]) < 0.8


def test_wilson_intervals_with_the_correction_for_continuity():
    _, low, high = wilson(np.array([81 / 263, 0 / 20, 1 / 29]), np.array([263, 20, 29]))
    assert low == pytest.approx([0.2535, 0, 0.0018], abs=1e-4)
    assert high == pytest.approx([0.3682, 0.2005, 0.1963], abs=1e-4)


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_state_never_drawn_keeps_a_width(method):
    result = estimate(RARE_CAUSE, None, Settings(method, 1, 1000))
    assert result["Cause"] == {"yes": 0, "no": 1}
    assert result.intervals["Cause"]["yes"] == (0, pytest.approx(0.0048, abs=1e-3))
    assert result.intervals["Cause"]["no"] == (pytest.approx(0.9952, abs=1e-3), 1)


def test_only_what_the_findings_settle_has_no_width():
    result = estimate(BURGLARY, "John=yes, do(Earthquake=no)", Settings(seed=1, samples=100))
    assert result.intervals["John"] == {"yes": (1, 1), "no": (0, 0)}
    assert result.intervals["Earthquake"] == {"yes": (0, 0), "no": (1, 1)}


def test_no_match_is_trouble_and_never_impossible():
    result = estimate(RARE_CAUSE, {"Sign": "yes"}, Settings("rejection", 1, 5000))
    assert result.trouble.startswith("no sample matched the findings, of 5,000 drawn")
    assert result.intervals["Cause"]["yes"] == (0, 1)
    assert np.isfinite([*result.flat, result.log10_evidence]).all()


def test_weighting_notices_the_heavy_weights_that_it_never_drew():
    # Every sample drawn weighs the same, and all of them are on the wrong side.
    result = estimate(RARE_CAUSE, {"Sign": "yes"}, Settings("weighting", 1, 50_000))
    assert "the weights collapsed: 50,000 samples are worth only about 1;" in result.trouble


@pytest.mark.parametrize("method", ["sampled", "gibbs"])
def test_very_unlikely_evidence(method):
    result = estimate(RARE_CAUSE, {"Sign": "yes"}, Settings(method, 1))
    assert result["Cause"]["yes"] == pytest.approx(0.989, abs=0.005)


def test_chains_that_never_cross_disagree():
    sticky = network_of(("A", [], 0.5), ("B", ["A"], [1 - 1e-7, 1e-7]), ("C", ["B"], [0.6, 0.5]))
    result = estimate(sticky, {"C": "yes"}, Settings("gibbs", 1, 10_000))
    assert result.trouble.startswith("the 64 chains disagree about ")


def test_a_small_peak_that_no_chain_starts_in_is_not_passed_over():
    sticky = network_of(("A", [], 0.005), ("B", ["A"], [1 - 1e-9, 1e-9]), ("C", ["B"], [0.5, 0.5]))
    runs = [estimate(sticky, {"C": "yes"}, Settings("gibbs", seed, 20_000)) for seed in range(4)]
    assert all(run.trouble for run in runs)
    assert any("none has reached A=yes" in run.trouble for run in runs)


def test_acceptance_and_effective_samples_in_the_textbook_case():
    rejection = estimate(BURGLARY, CALLS, Settings("rejection", 1, 400_000))
    assert rejection.acceptance == pytest.approx(0.0020841, rel=0.12)
    assert rejection.effective_samples == pytest.approx(rejection.accepted)
    weighting = estimate(BURGLARY, CALLS, Settings("weighting", 1, 400_000))
    assert weighting.effective_samples == pytest.approx(400_000 * 0.0020841**2 / 0.000999, rel=0.15)


@pytest.mark.parametrize("method", ["sampled", "gibbs"])
def test_the_lesser_of_two_far_peaks_is_not_lost(method):
    # The findings say that 40 roots all agree, but not on what.
    roots = [(f"R{i}", [], 0.51) for i in range(40)]
    pairs = [(a + b, [a, b], [0.9, 0.1, 0.1, 0.9]) for (a, *_), (b, *_) in combinations(roots, 2)]
    findings = {name: "yes" for name, *_ in pairs}
    result = estimate(network_of(*roots, *pairs), findings, Settings(method, 1, 5000))
    if method == "gibbs":
        assert "chains disagree" in result.trouble
    else:
        assert result["R0"]["yes"] == pytest.approx(0.51**40 / (0.51**40 + 0.49**40), abs=0.025)


def test_a_diagnostic_network_with_many_causes_to_a_symptom_keeps_its_weights_even():
    network = generated.diagnostic(most=40)
    findings = generated.possible_findings(network, 300, 1, generated.leaves(network))
    assert estimate(network, findings, Settings(seed=1, samples=500), []).effective_samples > 100


def test_numbers_that_are_no_answer_cannot_be_looked_up():
    result = estimate(RARE_CAUSE, {"Sign": "yes"}, Settings("rejection", 1, 100))
    assert "Cause" in result
    with pytest.raises(Error, match="no estimate: no sample matched"):
        result["Cause"]
    with pytest.raises(Error, match="no estimate: no sample matched"):
        infer(RARE_CAUSE, {"Sign": "yes"}, method="rejection", samples=100)


def test_weighting_notices_weights_that_are_heavy_only_under_a_belief():
    # Where Held is yes, nearly all the posterior is on a cause that is never drawn.
    network = network_of(
        ("Held", [], 0.5), ("Cause", [], 1e-6), ("Sign", ["Held", "Cause"], [1e-3, 1e-12, 0.5, 0.5])
    )
    findings = "Sign=yes, belief(Held=0.5:0.5)"
    assert "collapsed" in estimate(network, findings, Settings("weighting", 1, 5000)).trouble
    result = estimate(network, findings, Settings(seed=1))
    assert result["Cause"]["yes"] == pytest.approx(0.4995, abs=0.01)


def test_where_no_split_plan_does_well_an_unsplit_one_is_used(test_data):
    network = load(test_data / "networks" / "diabetes.bif.gz")
    findings = generated.possible_findings(network, 10, 78)
    assert estimate(network, findings, Settings(seed=1, samples=1000), []).effective_samples > 900


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_belief_in_a_state_that_is_seldom_drawn(method):
    # One early draw of it must not pass for the many that the belief needs.
    network = network_of(("Held", [], 3e-4), ("Effect", ["Held"], [0.9, 0.1]))
    runs = [
        estimate(network, "belief(Held=0.4:0.6)", Settings(method, seed, 4000))
        for seed in range(60)
    ]
    answers = [run.intervals["Effect"]["yes"] for run in runs if not run.trouble]
    assert all(low - 0.03 < 0.42 < high + 0.03 for low, high in answers)
    assert len(answers) == 60 or method in ("rejection", "weighting")


@pytest.mark.parametrize("method", ["sampled", "gibbs"])
def test_beliefs_take_no_part_in_the_chance_of_the_evidence(method):
    findings = "John=yes, belief(Burglary=0.99:0.01), belief(Earthquake=0.99:0.01)"
    result = estimate(BURGLARY, findings, Settings(method, 1, 1000))
    exact = enumeration.posteriors(BURGLARY, "John=yes")
    assert result.log10_evidence == pytest.approx(exact.log10_evidence)
