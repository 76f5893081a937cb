from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import bncore
from bncore.analysis import sensitivity
from bncore.evidence import Kind
from bncore.node import NoisyMax
from tests.cases import chance_of, possible_case, random_target, worlds_or_none
from tests.generate import seeds

NO_BELIEFS = tuple(kind for kind in Kind if kind is not Kind.BELIEF)


def changed(network, entry, value):
    """The oracle's own edit, apart from the library's."""
    node = network[entry.node]
    given = [network[parent].states.index(state) for parent, state in entry.given.items()]
    if node.noisy:
        leak, effects = node.noisy.leak.copy(), [one.copy() for one in node.noisy.effects]
        row = effects[node.parents.index(*entry.given)][given[0]] if given else leak
    else:
        table = node.table.copy()
        row = table[tuple(given)]
    place = node.states.index(entry.state)
    assert row[place] == entry.value
    rest = np.arange(len(row)) != place
    shares = row[rest] if row[rest].any() else np.ones(rest.sum())
    row[rest], row[place] = shares / shares.sum() * (1 - value), value
    cpt = NoisyMax(leak, tuple(effects)) if node.noisy else table
    return network.with_node(replace(node, cpt=cpt))


def after(network, findings, target, entry, value):
    worlds = worlds_or_none(changed(network, entry, value), findings)
    return None if worlds is None else chance_of(network, worlds, {target.node: target.state})


@given(seeds)
def test_curves_and_slopes_match_enumeration(seed):
    network, findings, _, rng = possible_case(seed, NO_BELIEFS, most_nodes=4)
    target = random_target(network, rng)
    found = sensitivity(bncore.Engine(network), target, findings)
    listed = found.steepest(10_000)
    slopes = [abs(one.slope) for one in listed]
    assert slopes == approx(sorted(slopes, reverse=True))
    plain = [node for node in network if not node.noisy and len(node.states) > 1]
    assert sum(not one.entry.noisy for one in listed) == sum(node.table.size for node in plain)
    for place in rng.permutation(len(listed))[:25]:
        entry, slope, curve, _ = listed[place]
        assert curve.at(0.37) == approx(after(network, findings, target, entry, 0.37), abs=1e-9)
        step = 1e-8 if entry.value < 0.5 else -1e-8
        moved = after(network, findings, target, entry, entry.value + step)
        assert slope == approx((moved - found.probability) / step, rel=1e-3, abs=1e-6)


@settings(max_examples=40)
@given(seeds)
def test_reach_lists_just_the_entries_that_get_there(seed):
    network, findings, _, rng = possible_case(seed, NO_BELIEFS, most_nodes=4)
    target, goal = random_target(network, rng), rng.choice([0, 1, *rng.random(3)])
    found = sensitivity(bncore.Engine(network), target, findings)
    listed = found.reaching(goal, 10_000)
    changes = [abs(one.new_value - one.entry.value) for one in listed]
    assert changes == approx(sorted(changes))
    for one in listed[:15]:
        assert after(network, findings, target, one.entry, one.new_value) == approx(goal, abs=1e-9)
    for one in found.steepest(15):
        low, high = sorted(after(network, findings, target, one.entry, x) for x in (1e-9, 1 - 1e-9))
        if low + 1e-12 < goal < high - 1e-12:
            assert one.entry in [other.entry for other in listed]


@given(seeds)
def test_swings_are_ranked_widest_first(seed):
    network, findings, _, rng = possible_case(seed, NO_BELIEFS, most_nodes=4)
    found = sensitivity(bncore.Engine(network), random_target(network, rng), findings)
    every = [abs(np.subtract(*one.swing(0.2))) for one in found.steepest(10_000) if one.slope]
    widths = [abs(np.subtract(*one.swing(0.2))) for one in found.widest(0.2, 5)]
    assert widths == approx(sorted(every, reverse=True)[:5])


def test_the_fire_alarm_report_reaches_three_tenths():
    found = sensitivity(bncore.Engine(bncore.load("fire-alarm")), "Report=yes", "Alarm=yes")
    assert [(str(one.entry), one.new_value) for one in found.reaching(0.3, mirrors=False)] == [
        ("P(Report=yes | Leaving=yes)", approx(0.339545, abs=1e-6)),
        ("P(Leaving=yes | Alarm=yes)", approx(0.391892, abs=1e-6)),
    ]


def test_a_zero_entry_can_revive_an_impossible_target():
    found = sensitivity(
        bncore.Engine(bncore.load("wet-grass")), "WetGrass", "Rain=no, Sprinkler=no"
    )
    assert found.probability == 0
    ((entry, slope, _, value),) = found.reaching(0.25, mirrors=False)
    assert (entry.value, slope, value) == (0, approx(1), approx(0.25))


def test_a_noisy_node_is_weighed_by_its_own_parameters():
    found = sensitivity(bncore.Engine(bncore.load("outage")), "CacheDown=yes")
    own = [one for one in found.steepest(10_000, mirrors=False) if one.entry.node == "CacheDown"]
    assert [str(one.entry) for one in own] == [
        "CacheDown=yes from the leak",
        "CacheDown=yes from BadConfig=yes",
    ]


def test_a_belief_is_declined():
    with pytest.raises(bncore.Error, match=r"under belief\(Smoker"):
        sensitivity(bncore.Engine(bncore.load("asia")), "Cancer", "belief(Smoker=0.8:0.2)")


def test_a_goal_that_is_met_needs_no_change():
    found = sensitivity(bncore.Engine(bncore.load("asia")), "Cancer=yes")
    assert {one.new_value - one.entry.value for one in found.reaching(0.055)} == {0}
