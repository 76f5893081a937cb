import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from bncore.analysis import best_explanations
from bncore.enumeration import marginal
from bncore.network import Network
from bncore.node import Node
from tests.cases import chance_of, possible_case
from tests.generate import seeds


@given(seeds)
def test_the_k_best_match_enumeration(seed):
    network, findings, worlds, rng = possible_case(seed)
    chosen = rng.permutation(network.names)[: rng.integers(0, 4)].tolist()
    found = best_explanations(bncore.Engine(network), findings, chosen, k=4)
    chances = marginal(worlds, [network.index[name] for name in found.nodes]).ravel()
    expected = sorted(chances[chances > 0], reverse=True)[:4]
    assert [one.probability for one in found.best] == approx(expected, abs=1e-8)
    assert len({tuple(one.states.items()) for one in found.best}) == len(expected)
    for one in found.best:
        assert set(one.states) == set(found.nodes)
        assert one.probability == approx(chance_of(network, worlds, one.states), abs=1e-8)


def test_the_best_of_all_is_not_the_best_of_one():
    a = Node("A", ("a0", "a1"), (), np.array([0.4, 0.6]))
    b = Node("B", ("b0", "b1", "b2"), ("A",), np.array([[0.9, 0.05, 0.05], [0.2, 0.4, 0.4]]))
    engine = bncore.Engine(Network((a, b)))
    full, alone = best_explanations(engine), best_explanations(engine, nodes=["a"])
    assert (full.gist(0), full.best[0].probability) == ("A=a0, B=b0", approx(0.36))
    assert (alone.gist(0), alone.best[0].probability) == ("A=a1", approx(0.6))
    assert full.label.startswith("full (MPE)")
    assert alone.label == "marginal (MAP): 1 chosen node, 1 summed out"


def test_a_long_explanation_is_told_by_what_is_unusual():
    engine = bncore.Engine(bncore.load("burglary"))
    found = best_explanations(engine, "Alarm=yes", k=2)
    assert found.gist(0) == "JohnCalls=yes, MaryCalls=yes"
    assert found.gist(1) == "Burglary=yes, JohnCalls=yes, MaryCalls=yes"
    with pytest.raises(bncore.Error, match="at least one"):
        best_explanations(engine, k=0)


def test_explanations_that_differ_in_tied_states_read_differently():
    for name in ("monty-hall", "asia"):
        found = best_explanations(bncore.Engine(bncore.load(name)), k=8)
        assert len({found.gist(rank) for rank in range(8)}) == 8
