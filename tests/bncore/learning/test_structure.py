import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from bncore import Error
from bncore.learning import Cases, search
from bncore.learning.scores import Scorer
from tests.casefiles import as_csv, draw
from tests.generate import random_network, seeds


def plain_bic(states, sizes, child, parents):
    rows = [tuple(row) for row in states[[*parents, child]].T.tolist()]
    given = Counter(row[:-1] for row in rows)
    fit = sum(n * math.log(n / given[row[:-1]]) for row, n in Counter(rows).items())
    free = math.prod(sizes[parent] for parent in parents) * (sizes[child] - 1)
    return fit - free * math.log(len(rows)) / 2


@given(seeds)
def test_scores_agree_with_plain_counting(seed):
    network = random_network(seed)
    states, sizes = draw(network, 700, seed).astype(np.int8), network.sizes
    cases, child = Cases(states, np.arange(700)), seed % len(network)
    parents = frozenset(network.parents[child])
    score = plain_bic(states, sizes, child, parents)
    for scorer in (Scorer(cases, sizes), Scorer(cases.merged(), sizes)):
        family = scorer.family(child, parents)
        assert family.score == approx(score)
        for other in set(range(len(network))) - {child}:
            change = plain_bic(states, sizes, child, parents ^ {other}) - score
            if family.changes[other] == -np.inf:
                assert change < 1e-8
            else:
                assert family.changes[other] == approx(change, abs=1e-8)


def arrows(network):
    return {(parent, node.name) for node in network for parent in node.parents}


@pytest.fixture(scope="module")
def student():
    return bncore.load("student")


@pytest.mark.parametrize("blanks", [0, 0.25])
def test_search_finds_the_true_arrows_up_to_direction(student, blanks):
    learned = search(as_csv(student, draw(student, 10_000, seed=1, blanks=blanks)))
    assert set(map(frozenset, arrows(learned.network))) == set(map(frozenset, arrows(student)))
    assert set(learned.network["Grade"].parents) == set(student["Grade"].parents)
    assert learned.method == ("em" if blanks else "counting")
    assert "need not be causes" in learned.describe()[-1]


def test_search_on_alarm_scores_about_as_well_as_the_true_graph(test_data):
    alarm = bncore.load(test_data / "networks" / "alarm.bif.gz")
    states = draw(alarm, 5000)
    learned = search(as_csv(alarm, states), alarm)
    scores = [
        sum(plain_bic(states, alarm.sizes, *family) for family in enumerate(network.parents))
        for network in (learned.network, alarm)
    ]
    assert learned.bic == approx(scores[0])
    assert scores[0] > scores[1] - 100


def test_required_and_forbidden_arrows_and_the_cap(student):
    first, second = student["Grade"].parents
    learned = search(
        as_csv(student, draw(student, 3000)),
        replace(student, scenarios={}),
        required=[f"letter -> {first}"],
        forbidden=["*->Letter", (second, "Grade"), ("Grade", second)],
        max_parents=1,
    )
    found = arrows(learned.network)
    assert ("Letter", first) in found and ("Letter", "Grade") in found
    assert not found & {(second, "Grade"), ("Grade", second)}
    assert max(map(len, learned.network.parents)) == 1 and not learned.network["Letter"].parents
    assert learned.network["Grade"].states == student["Grade"].states


def test_search_says_that_noisy_nodes_become_plain():
    network = next(one for one in map(random_network, range(99)) if any(n.noisy for n in one))
    learned = search(as_csv(network, draw(network, 100)), network)
    assert not any(node.noisy for node in learned.network)
    assert learned.remarks[0].startswith("no longer noisy")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"required": ["Grade->Letter", "Letter->Grade"]}, "form a cycle"),
        ({"required": ["Grade->Letter"], "forbidden": ["Grade->*"]}, "both required and forbidden"),
        ({"required": ["Grade->Letter"], "max_parents": 0}, "the cap is 0"),
        ({"required": ["Grade-"]}, "cannot read the arrow"),
        ({"forbidden": ["Grdae->Letter"]}, "did you mean Grade"),
    ],
)
def test_impossible_rules_are_refused(student, rules, cause):
    with pytest.raises(Error, match=cause):
        search(as_csv(student, draw(student, 50)), **rules)
