"""Nodes, networks and findings."""

import pickle

import numpy as np
import pytest
from hypothesis import given

import bncore
from bncore import Error, Finding, Kind, Network, Node, NoisyMax, enumeration
from bncore.errors import Problem
from bncore.evidence import parse_finding, parse_findings, resolve
from tests.generate import random_findings, random_network, seeds

YES_NO = ("yes", "no")
ODD = Network(
    (
        Node("Age", ("<5", ">=7.5", 'a, "b"'), (), [0.2, 0.3, 0.5]),
        Node("do(x)=1", ("On", "on"), (), [0.5, 0.5]),
    )
)


def test_a_network_cannot_be_changed_through_its_arrays():
    rows = np.array([0.2, 0.8])
    node = Node("A", YES_NO, (), rows)
    rows[0] = 0.9
    assert node.table[0] == 0.2
    with pytest.raises(ValueError, match="read-only"):
        node.table[0] = 0.9


@pytest.mark.parametrize("rows", [[0.5, 0.3], [1.5, -0.5], [np.nan, 1], [[0.5, 0.5]], [], 1, "ab"])
def test_a_bad_table_is_refused(rows):
    with pytest.raises(Error):
        Node("A", YES_NO, (), rows)


def test_a_cycle_is_printed_as_a_path():
    arrows = {"A": "C", "B": "A", "C": "B"}
    with pytest.raises(Error, match="A -> B -> C -> A"):
        Network([Node(name, YES_NO, (parent,), np.eye(2)) for name, parent in arrows.items()])


def test_a_change_of_numbers_keeps_what_is_known_of_the_structure():
    edited = ODD.with_node(Node("Age", ODD["Age"].states, (), [0.5, 0.3, 0.2]))
    assert edited.order is ODD.order
    assert (edited["Age"].table[0], ODD["Age"].table[0]) == (0.5, 0.2)


def test_noisy_or_multiplies_the_chances_of_failing():
    effects = ([[0.8, 0.2], [0, 1]], [[0.6, 0.4], [0, 1]])
    node = Node("Bark", YES_NO, ("A", "B"), NoisyMax([0.05, 0.95], effects))
    assert node.table[..., 1] == pytest.approx(0.95 * np.array([[0.08, 0.2], [0.4, 1]]))
    assert node.parameters == 3


def test_enumeration_gives_the_published_burglary_posterior():
    beliefs = enumeration.posteriors(bncore.load("burglary"), "JohnCalls=yes, MaryCalls=yes")
    assert beliefs["Burglary"]["yes"] == pytest.approx(0.2842, abs=5e-5)
    assert 10**beliefs.log10_evidence == pytest.approx(0.0020841, abs=5e-8)


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("age=>=7.5", Finding("Age", ">=7.5")),
        (" Age != <5 ", Finding("Age", "<5", Kind.RULED_OUT)),
        ('DO(Age="a, \\"b\\"")', Finding("Age", 'a, "b"', Kind.DO)),
        ('"do(x)=1"=On', Finding("do(x)=1", "On")),
        ("belief(Age=20%:1/2:.3)", Finding("Age", "", Kind.BELIEF, (0.2, 0.5, 0.3))),
    ],
)
def test_findings_read_and_write_back(text, finding):
    assert parse_finding(ODD, text) == finding
    assert parse_findings(ODD, f"{finding}, {finding}") == (finding, finding)


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        (["Age"], "cannot read the finding"),
        (["Aeg=<5"], "did you mean Age?"),
        (['"do(x)=1"=ON'], "did you mean On or on?"),
        (["likelihood(Age=1:2)"], "one number for each state"),
        (["likelihood(Age=0:0:0)"], "one must be above 0"),
        (["belief(Age=0.2:0.2:0.2)"], "must sum to 1"),
        (["belief(Age=0,2:0,3:0,5)"], "not a number"),
        (["do(Age=<5)", "do(Age=>=7.5)"], "contradict"),
        ({"Age": np.array([0.2, 0.8])}, "has no state"),
        ([3], "not a finding"),
    ],
)
def test_a_bad_finding_names_the_cause(findings, message):
    with pytest.raises(Error, match=message):
        resolve(ODD, findings)


@given(seeds)
def test_any_finding_survives_being_text(seed):
    network = random_network(seed)
    findings = random_findings(seed, network)
    assert resolve(network, list(map(str, findings))) == findings


def test_results_and_errors_cross_between_processes():
    beliefs = bncore.Engine(bncore.load("outage")).posteriors()
    copy = pickle.loads(pickle.dumps(beliefs))
    assert copy == beliefs
    assert copy.network.scenarios == beliefs.network.scenarios
    for error in (
        bncore.ImpossibleEvidence([Finding("A", "yes")]),
        bncore.OverBudget(3e9, 10**9),
        bncore.FileError("a.yaml", [Problem("bad", 3)]),
    ):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
