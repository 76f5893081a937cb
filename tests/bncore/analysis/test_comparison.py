import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from bncore.analysis import compare
from bncore.enumeration import marginal
from tests.cases import possible_case, worlds_or_none
from tests.generate import random_findings, seeds


@given(seeds)
def test_gaps_match_enumeration(seed):
    network, findings, worlds, _ = possible_case(seed)
    others = random_findings(seed + 1, network)
    comparison = compare(bncore.Engine(network), {"a": findings, "b": others})
    against = worlds_or_none(network, others)
    assert bool(comparison.columns[1].trouble) == (against is None)
    against = worlds_or_none(network, ()) if against is None else against
    gaps = [one.gap for one in comparison.differences]
    assert gaps == sorted(gaps, reverse=True)
    for node, state, gap in comparison.differences:
        apart = np.abs(marginal(worlds - against, [network.index[node]]))
        assert gap == approx(apart.max(), abs=1e-8)
        assert gap == approx(apart[network[node].states.index(state)], abs=1e-8)


def test_saved_scenarios_are_found_by_name():
    engine = bncore.Engine(bncore.load("outage"))
    assert [column.name for column in compare(engine, ["PAGED"]).columns] == ["paged"]
    assert not any(column.trouble for column in compare(engine).columns)
    with pytest.raises(bncore.Error, match="did you mean paged"):
        compare(engine, ["pagd"])
