import numpy as np
import pytest
from hypothesis import assume, given

import bncore
from bncore import Engine, Finding, Kind, enumeration
from bncore.independence import compare, d_separated
from tests.generate import random_findings, random_network, seeds
from tests.graphs import from_parents


def test_the_dentist():
    engine = Engine(bncore.load("dentist"))
    [case] = compare(engine, "Toothache", "Catch").cases
    assert (case.joint[0, 0], case.product[0, 0]) == pytest.approx((0.124, 0.068))
    assert not case.equal
    numbers = compare(engine, "Toothache", "Catch", given=["Cavity"])
    assert numbers.equal
    assert [case.joint[0, 0] for case in numbers.cases] == pytest.approx([0.54, 0.02])


@given(seeds)
def test_cases_match_enumeration(seed):
    network = random_network(seed)
    assume(len(network) >= 2)
    findings = random_findings(seed, network, (Kind.LIKELIHOOD, Kind.DO, Kind.OBSERVED), most=2)
    known = np.random.default_rng(seed).permutation(network.names)[: seed % 3].tolist()
    ends = network.names[:2]
    try:
        numbers = compare(Engine(network), *ends, findings, known)
    except bncore.ImpossibleEvidence:
        assume(False)
    assert numbers.cases
    for case in numbers.cases:
        observed = [*findings, *(Finding(*item) for item in case.given.items())]
        worlds, _ = enumeration.posterior_worlds(network, observed)
        assert case.joint == pytest.approx(enumeration.marginal(worlds, [0, 1]))
    assert numbers.equal or not d_separated(network, *ends, findings, known)


def test_very_many_given_nodes_get_one_likely_case():
    signs = [f"S{at}" for at in range(40)]
    network = from_parents({"A": [], "B": [], **{sign: ["A", "B"] for sign in signs}})
    numbers = compare(Engine(network), "A", "B", given=signs)
    assert [list(case.given) for case in numbers.cases] == [signs]
    assert not numbers.complete
