from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import assume, given

from bncore import Error, enumeration
from bncore.independence import Flow, can_affect, d_separated, markov_blanket, separation
from tests.generate import random_findings, random_network, seeds
from tests.graphs import from_arrows, ladder

BURGLARY = from_arrows("Burglary>Alarm Earthquake>Alarm Alarm>John Alarm>Mary")


def every_path(network, findings, first, second):
    """By the textbook definition and exhaustive search: {nodes: whether it is open}."""
    flow = Flow.of(network, findings)
    known, heard = set(flow.names(flow.known)), set(flow.names(flow.heard))
    cut = flow.names(flow.cut)
    arrows = {(p, node.name) for node in network for p in node.parents if node.name not in cut}

    def is_heard(node):
        return node in heard or any(is_heard(child) for parent, child in arrows if parent == node)

    def is_open(path):
        return not known & {first, second} and all(
            is_heard(node) if {(left, node), (right, node)} <= arrows else node not in known
            for left, node, right in zip(path, path[1:], path[2:], strict=False)
        )

    paths, stack = {}, [(first,)]
    while stack:
        path = stack.pop()
        if path[-1] == second:
            paths[path] = is_open(path)
            continue
        near = (n for n in network.names if {(n, path[-1]), (path[-1], n)} & arrows)
        stack.extend((*path, node) for node in near if node not in path)
    return paths


@given(seeds)
def test_paths_are_the_first_of_an_exhaustive_search(seed):
    network = random_network(seed, most_nodes=8)
    findings = random_findings(seed, network)
    for first, second in list(combinations(network.names, 2))[:8]:
        expected = every_path(network, findings, first, second)
        found = separation(network, first, second, findings, most=4)
        assert found.independent == (not any(expected.values()))
        assert found.complete == (len(expected) <= 4)
        assert len({path.nodes for path in found.paths}) == len(found.paths)
        ranks = sorted((not is_open, len(nodes)) for nodes, is_open in expected.items())
        assert [(not path.open, len(path.nodes)) for path in found.paths] == ranks[:4]
        for path in found.paths:
            assert expected[path.nodes] == path.open
            steps = pairwise(path.nodes)
            assert path.forward == tuple(left in network[right].parents for left, right in steps)


@given(seeds)
def test_separated_nodes_are_independent_in_the_joint_and_no_others(seed):
    network = random_network(seed, zeros=0, noisy=0)
    findings = random_findings(seed, network)
    try:
        worlds, _ = enumeration.posterior_worlds(network, findings)
    except Error:
        assume(False)
    for first, second in combinations(range(len(network)), 2):
        joint = enumeration.marginal(worlds, [first, second])
        gap = np.abs(joint - np.outer(joint.sum(axis=1), joint.sum(axis=0))).max()
        if d_separated(network, network.names[first], network.names[second], findings):
            assert gap < 1e-13
        elif min(network.sizes) > 1:
            assert gap > 1e-13


@pytest.mark.parametrize(
    ("findings", "causes_apart", "calls_apart"),
    [
        ("", True, False),
        ("Alarm=yes", False, True),
        ("Alarm!=no", False, True),
        ("likelihood(Alarm=0.8:0.1)", False, False),
        ("belief(Alarm=0.8:0.2)", False, False),
        ("do(Alarm=yes)", True, True),
        ("do(John=yes)", True, True),
        ("likelihood(John=0.8:0.1)", False, False),
    ],
)
def test_each_kind_of_finding(findings, causes_apart, calls_apart):
    assert d_separated(BURGLARY, "Burglary", "Earthquake", findings) == causes_apart
    assert d_separated(BURGLARY, "John", "Mary", findings) == calls_apart


@pytest.mark.parametrize(
    ("first", "second", "known", "shape", "text"),
    [
        ("Burglary", "Earthquake", [], "collider", "Burglary -> Alarm <- Earthquake"),
        ("john", "mary", ["alarm"], "fork", "John <- Alarm -> Mary"),
        ("Mary", "Burglary", "Alarm", "chain", "Mary <- Alarm <- Burglary"),
        ("Alarm", "John", ["Alarm"], "end", "Alarm -> John"),
    ],
)
def test_the_block_is_named(first, second, known, shape, text):
    [path] = separation(BURGLARY, first, second, given=known).paths
    assert (path.blocked_at.node, path.blocked_at.shape, str(path)) == ("Alarm", shape, text)


def test_a_collider_names_the_descendant_that_opens_it():
    [path] = separation(BURGLARY, "Burglary", "Earthquake", "Mary=yes").paths
    assert path.junctions[0].reason == "its descendant Mary has a finding"


def test_a_long_open_path_is_shown_before_many_short_blocked_ones():
    colliders = " ".join(f"A>C{n} B>C{n}" for n in range(20))
    found = separation(from_arrows(f"{colliders} A>P P>Q Q>R R>B"), "A", "B")
    assert [path.open for path in found.paths] == [True, False, False, False, False]
    assert not found.complete


def test_a_ladder_of_countless_paths_is_not_searched_out():
    found = separation(ladder(1500), "L0", "R1499", given=["L700", "R700"])
    assert found.independent
    assert len(found.paths) == 5
    assert not found.complete


def test_blanket_and_reach_follow_the_findings():
    assert markov_blanket(BURGLARY, "Burglary") == ("Alarm", "Earthquake")
    assert markov_blanket(BURGLARY, "Burglary", "do(Alarm=yes)") == ()
    assert can_affect(BURGLARY, "Burglary") == ("Alarm", "John", "Mary")
    assert can_affect(BURGLARY, "Burglary", "Alarm=yes") == ("Earthquake",)
    assert can_affect(BURGLARY, "Burglary", "belief(Burglary=0.5:0.5)") == ()


@given(seeds)
def test_the_blanket_screens_off_everything_else(seed):
    network = random_network(seed)
    for name in network.names:
        assert can_affect(network, name, given=markov_blanket(network, name)) == ()


def test_a_node_is_not_compared_with_itself():
    with pytest.raises(Error, match="not Alarm twice"):
        d_separated(BURGLARY, "Alarm", "alarm")
