import numpy as np
import pytest
from hypothesis import given

from benchmarks import generated
from bncore import enumeration
from bncore.errors import Error, ImpossibleEvidence
from bncore.network import Network
from bncore.sampling import SAMPLERS, Settings, estimate, factors, guided
from tests.bncore.sampling.cases import BURGLARY, LAMP, XOR, holds, network_of, parity
from tests.generate import random_findings, random_network, seeds

each_sampler = pytest.mark.parametrize("method", SAMPLERS)


def check_against_enumeration(network, findings, run):
    try:
        exact = enumeration.posteriors(network, findings)
    except ImpossibleEvidence:
        with pytest.raises(ImpossibleEvidence) as raised:
            estimate(network, findings, run)
        with pytest.raises(ImpossibleEvidence) as oracle:
            enumeration.posteriors(network, raised.value.findings)
        assert oracle.value.findings == raised.value.findings
        return
    except Error:  # beliefs that cannot hold
        try:
            complaint = estimate(network, findings, run).trouble
        except Error as error:
            complaint = str(error)
        assert "belief(" in complaint
        return
    result = estimate(network, findings, run)
    if result.trouble:
        assert run.method != "sampled"
        assert exact.log10_evidence < -1.5 or "chains disagree" in result.trouble
        return
    assert holds(result, exact, widened=2.5).all()
    low, high = result.log10_evidence_interval
    assert abs(result.log10_evidence - exact.log10_evidence) <= 1.25 * (high - low) + 1e-6


@each_sampler
@given(seeds)
def test_every_kind_of_finding_agrees_with_enumeration(method, seed):
    network = random_network(seed)
    check_against_enumeration(network, random_findings(seed, network), Settings(method, seed, 4000))


@given(seeds)
def test_the_default_is_right_when_memory_splits_every_bucket(seed):
    network = random_network(seed, most_nodes=10)
    findings = random_findings(seed, network, most=5)
    try:
        exact = enumeration.posteriors(network, findings)
    except Error:
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guided, "_LEAST_BOUND", 1)
        result = estimate(network, findings, Settings(seed=seed, samples=1000, memory=1))
    assert not result.trouble
    assert holds(result, exact, widened=2.5).all()


@pytest.mark.parametrize("method", ["sampled", "gibbs"])
@given(seeds)
def test_noisy_nodes_in_parts_agree_with_enumeration(method, seed):
    network = random_network(seed, noisy=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(factors, "_WHOLE_NOISY_ROWS", 1)
        patch.setattr(factors, "_NOISY_GROUP_ROWS", 2)
        findings = random_findings(seed, network)
        check_against_enumeration(network, findings, Settings(method, seed, 2000))


@each_sampler
def test_a_noisy_or_with_sixty_parents_is_never_expanded(method):
    network = generated.wide_noisy_or(60)
    priors = np.array([node.table[0] for node in network.nodes[:-1]])
    strengths = np.array([effect[0, 0] for effect in network["Effect"].noisy.effects])
    off = 0.99 * np.prod(1 - priors * strengths)
    right = priors * (1 - off * (1 - strengths) / (1 - priors * strengths)) / (1 - off)
    result = estimate(network, {"Effect": "yes"}, Settings(method, 1, 40_000))
    assert not result.trouble
    assert result.flat[:120:2] == pytest.approx(right, abs=0.01)
    assert 10**result.log10_evidence == pytest.approx(1 - off, abs=0.02)


@pytest.mark.parametrize("method", ["sampled", "weighting", "gibbs"])
def test_2200_findings_do_not_underflow(method):
    children = [(f"C{i}", ["H"], [0.01, 0.02] if i < 1100 else [0.02, 0.01]) for i in range(2200)]
    network = network_of(("H", [], 0.25), *children)
    result = estimate(network, {name: "yes" for name, *_ in children}, Settings(method, 1, 2000))
    assert result["H"]["yes"] == pytest.approx(0.25, abs=0.04)
    assert result.log10_evidence == pytest.approx(-4068.867005, abs=1e-6)


@each_sampler
def test_500_states(method):
    network = generated.many_states(500)
    joint = network["A"].table @ network["B"].table @ network["C"].table
    joint = joint * network["Flag"].table[:, 0]
    result = estimate(network, {"Flag": "yes"}, Settings(method, 1, 20_000), ["C"])
    assert result.vector("C") == pytest.approx(joint / joint.sum(), abs=0.003)


@each_sampler
def test_impossible_evidence_names_only_the_clash(method):
    with pytest.raises(ImpossibleEvidence) as raised:
        estimate(LAMP, "Coin=yes, Power=no, Lamp=yes", Settings(method), ["Coin"])
    assert [str(finding) for finding in raised.value.findings] == ["Power=no", "Lamp=yes"]


def test_a_clash_round_a_loop_is_proved_too():
    roots = [(name, [], 0.5) for name in "ABC"]
    network = network_of(*roots, *((pair, list(pair), XOR) for pair in ("AB", "BC", "AC")))
    with pytest.raises(ImpossibleEvidence, match="AB=yes, BC=yes and AC=yes"):
        estimate(network, "AB=yes, BC=yes, AC=yes", Settings("rejection"))


def test_gibbs_moves_in_a_block_across_an_xor():
    network = network_of(("X", [], 0.3), ("Y", [], 0.6), ("Z", ["X", "Y"], XOR))
    result = estimate(network, {"Z": "yes"}, Settings("gibbs", 1, 20_000))
    assert result["X"]["yes"] == pytest.approx(2 / 9, abs=0.01)
    assert result.effective_samples > 10_000


def test_gibbs_declines_where_the_block_is_too_large_and_the_default_does_not():
    network = parity(20)
    declined = estimate(network, {"S19": "yes"}, Settings("gibbs"))
    assert declined.stopped == "declined"
    assert "zeros in the tables tie S0, B1, S1 and" in declined.trouble
    assert estimate(network, {"S19": "yes"})["S0"]["yes"] == pytest.approx(0.3, abs=0.01)


def test_gibbs_needs_no_block_where_zeros_cannot_trap():
    causes = [(f"C{i}", [], 0.2) for i in range(12)]
    either = network_of(*causes, ("Any", [name for name, *_ in causes], [1] * 4095 + [0]))
    result = estimate(either, {"Any": "yes"}, Settings("gibbs", 1, 20_000))
    assert result["C0"]["yes"] == pytest.approx(0.2 / (1 - 0.8**12), abs=0.015)


def test_a_belief_in_a_rare_state_is_held():
    network = network_of(("Rare", [], 1e-9), ("Sign", ["Rare"], [0.9, 0.1]))
    result = estimate(network, "belief(Rare=0.5:0.5)", Settings(seed=1))
    assert result["Sign"]["yes"] == pytest.approx(0.5, abs=0.01)
    assert result.log10_evidence == pytest.approx(0, abs=0.02)
    blind = estimate(network, "belief(Rare=0.5:0.5)", Settings("weighting", 1, 1000))
    assert "belief(Rare=0.5:0.5)" in blind.trouble


@each_sampler
def test_an_empty_network_and_a_fully_observed_one(method):
    assert dict(estimate(Network(()), None, Settings(method))) == {}
    result = estimate(BURGLARY, dict.fromkeys(BURGLARY.names, "no"), Settings(method, 1))
    assert (result.margin, result.stopped) == (0, "precision")
    assert 10**result.log10_evidence == pytest.approx(0.9367, abs=0.05)
