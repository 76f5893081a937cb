import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from benchmarks.generated import all_pairs
from bncore.analysis import why
from bncore.enumeration import posterior_worlds
from bncore.evidence import Kind
from bncore.node import YES_NO, Node
from tests.cases import chance_of, possible_case, random_target, worlds_or_none
from tests.generate import seeds


def both_ways(test):
    """A pass for each finding, and then two passes for all, as with many findings."""

    @pytest.mark.parametrize("many", [1000, 1])
    @given(seed=seeds)
    def run(many, seed):
        with patch("bncore.analysis.impact._MANY", many):
            test(seed)

    return run


@both_ways
def test_impacts_match_enumeration(seed):
    network, findings, worlds, rng = possible_case(seed)
    target = random_target(network, rng)
    states = {target.node: target.state}
    reasons = why(bncore.Engine(network), target, findings)
    assert reasons.probability == approx(chance_of(network, worlds, states), abs=1e-8)
    assert reasons.prior == approx(chance_of(network, worlds_or_none(network, ()), states))
    assert sorted(one.finding for one in reasons.impacts) == sorted(findings)
    changes = []
    for finding, without, bits in reasons.impacts:
        rest = worlds_or_none(network, [one for one in findings if one != finding])
        assert (rest is None) == (without is None)
        if rest is not None:
            assert without == approx(chance_of(network, rest, states), abs=1e-8)
            change = reasons.probability - without
            assert abs(change) < 1e-7 or change * bits > 0
            changes.append(round(abs(change), 7))
    assert changes == sorted(changes, reverse=True)


@both_ways
def test_conflict_matches_enumeration(seed):
    network, findings, _, rng = possible_case(seed)
    done = [one for one in findings if one.kind is Kind.DO]
    seen = [one for one in findings if one.kind not in (Kind.DO, Kind.BELIEF)]

    def bits(some):
        return posterior_worlds(network, [*done, *some])[1] * math.log2(10)

    reasons = why(bncore.Engine(network), random_target(network, rng), findings)
    assert reasons.conflict == approx(sum(bits([one]) for one in seen) - bits(seen), abs=1e-8)
    assert {fit.finding: fit.conflict for fit in reasons.fits} == approx(
        {one: bits([one]) + bits(set(seen) - {one}) - bits(seen) for one in seen}, abs=1e-8
    )


def test_both_neighbours_speak_for_a_burglary():
    calls = ["JohnCalls=yes", "MaryCalls=yes", "JohnCalls=yes"]
    reasons = why(bncore.Engine(bncore.load("burglary")), "Burglary", calls)
    assert reasons.probability == approx(0.2842, abs=1e-4)
    assert [(str(one.finding), one.verdict) for one in reasons.impacts] == [
        ("MaryCalls=yes", "for"),
        ("JohnCalls=yes", "for"),
    ]
    assert reasons.impacts[0].without == approx(0.0163, abs=1e-4)
    assert reasons.conflict < 0
    assert reasons.misfit is None


def test_the_odd_reading_is_pointed_at():
    network = bncore.load("outage")
    reasons = why(bncore.Engine(network), "SlowQuery=yes", network.scenarios["odd-reading"])
    assert str(reasons.misfit.finding) == "DatabaseCpu=normal"


def test_a_do_that_the_other_findings_need():
    findings = "Rain=no, Sprinkler=no, do(WetGrass=yes), WetGrass=yes"
    reasons = why(bncore.Engine(bncore.load("wet-grass")), "Rain=yes", findings)
    assert [str(one.finding) for one in reasons.impacts if one.without is None] == [
        "do(WetGrass=yes)"
    ]


def test_thousands_of_findings_take_a_few_passes_and_do_not_underflow():
    table = np.array([[0.01, 0.99], [0.02, 0.98]])
    signs = [Node(f"S{at}", YES_NO, ("H",), table[:: 1 if at % 2 else -1]) for at in range(2200)]
    engine = bncore.Engine(bncore.Network((Node("H", YES_NO, (), np.array([0.25, 0.75])), *signs)))
    with patch.object(engine, "posteriors", wraps=engine.posteriors) as posteriors:
        reasons = why(engine, "H=yes", {sign.name: "yes" for sign in signs})
    assert posteriors.call_count < 5
    assert {one.finding.node: one.without for one in reasons.impacts} == approx(
        {sign.name: 2 / 5 if at % 2 else 1 / 7 for at, sign in enumerate(signs)}
    )


def test_many_findings_past_the_budget_of_the_whole_network():
    network = all_pairs(30)
    findings = {f"C0_{other}": "yes" for other in range(1, 30)}
    engine = bncore.Engine(network)
    assert not engine.cost.fits
    first = why(engine, "R0=yes", findings).impacts[0]
    del findings[first.finding.node]
    assert first.without == approx(engine.posteriors(findings, "R0")["R0"]["yes"])
