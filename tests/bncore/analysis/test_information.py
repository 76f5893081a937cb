from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from bncore.analysis import next_observations
from bncore.enumeration import marginal
from bncore.evidence import Finding, Kind
from tests.cases import chance_of, possible_case, worlds_or_none
from tests.generate import seeds


def entropy(network, worlds, names):
    chances = marginal(worlds, [network.index[name] for name in names])
    return -float((chances[chances > 0] * np.log2(chances[chances > 0])).sum())


def information(network, worlds, targets, node):
    apart = entropy(network, worlds, targets) + entropy(network, worlds, [node])
    return apart - entropy(network, worlds, [*targets, node])


@given(seeds)
def test_bits_match_enumeration(seed):
    network, findings, worlds, rng = possible_case(seed)
    targets = rng.permutation(network.names)[: rng.integers(1, 4)].tolist()
    fixed = {finding.node for finding in findings if finding.fixes_state}
    for groups in ([targets], [[name] for name in targets]):
        ranking = next_observations(
            bncore.Engine(network), targets, findings, separately=len(groups) > 1
        )
        expected = {
            name: sum(information(network, worlds, group, name) for group in groups)
            for name in set(network.names) - fixed - set(targets)
        }
        assert {one.node: one.bits for one in ranking.candidates} == approx(expected, abs=1e-8)
        bits = [one.bits for one in ranking.candidates]
        assert bits == sorted(bits, reverse=True)
        doubt = sum(entropy(network, worlds, group) for group in groups)
        assert ranking.entropy == approx(doubt, abs=1e-8)


@given(seeds)
def test_outcomes_are_what_observing_gives(seed):
    network, findings, worlds, rng = possible_case(seed)
    engine, targets = bncore.Engine(network), rng.permutation(network.names)[:2].tolist()
    ranking = next_observations(engine, targets, findings)
    for node, _, _ in ranking.candidates:
        outcomes = ranking.outcomes(node)
        assert sum(outcome.chance for outcome in outcomes) == approx(1)
        kept = [one for one in findings if (one.node, one.kind) != (node, Kind.BELIEF)]
        for state, chance, posteriors in outcomes:
            assert chance == approx(chance_of(network, worlds, {node: state}), abs=1e-8)
            after = worlds_or_none(network, [*kept, Finding(node, state)])
            assert (after is None) == (not posteriors)
            for target, chances in posteriors.items():
                expected = marginal(after, [network.index[target]])
                assert list(chances.values()) == approx(expected, abs=1e-7)


def listed(network, *arguments, **options):
    ranking = next_observations(bncore.Engine(network), *arguments, **options)
    return [one.node for one in ranking.candidates]


def test_costs_reorder_and_filters_remove():
    network = bncore.load("burglary")
    assert listed(network, "Burglary") == ["Alarm", "MaryCalls", "JohnCalls", "Earthquake"]
    assert listed(network, "Burglary", leaves_only=True, skip=["marycalls"]) == ["JohnCalls"]
    network = network.with_node(replace(network["Alarm"], cost=100))
    assert listed(network, "Burglary")[:3] == ["MaryCalls", "JohnCalls", "Alarm"]
    assert listed(network, "Burglary", by_cost=False)[0] == "Alarm"
    network = network.with_node(replace(network["JohnCalls"], cost=0))
    network = network.with_node(replace(network["MaryCalls"], observable=False))
    assert listed(network, "Burglary") == ["JohnCalls", "Alarm", "Earthquake"]


def test_an_independent_node_tells_exactly_nothing():
    ranking = next_observations(bncore.Engine(bncore.load("asia")), "Visit")
    assert {one.node for one in ranking.candidates if one.bits == 0} == {
        "Smoker",
        "Cancer",
        "Bronchitis",
    }


def test_too_many_targets_must_be_taken_separately():
    network = bncore.load("outage")
    with pytest.raises(bncore.LimitExceeded, match="separately"):
        listed(network, network.names[:14])
    assert listed(network, network.names[:14], separately=True)


def test_only_the_likeliest_outcomes_are_worked_out():
    network = bncore.load("outage")
    ranking = next_observations(bncore.Engine(network), "SlowQuery", network.scenarios["paged"])
    pegged, _, normal = ranking.outcomes("DatabaseCpu")
    assert ranking.outcomes("DatabaseCpu", most=2) == [pegged, normal]
