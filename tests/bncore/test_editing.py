import numpy as np
import pytest

import bncore
from bncore import Error, LimitExceeded, editing, enumeration
from bncore.evidence import resolve
from tests.generate import random_network
from tests.odd_yaml import awkward_network


@pytest.fixture
def student():
    findings = "Grade=C, Hard!=no, likelihood(Grade=0.2:0.4:0.6), belief(Grade=0.5:0.25:0.25)"
    return editing.with_scenario(bncore.load("student"), "all", findings)


def scenario(network):
    return ", ".join(map(str, network.scenarios["all"]))


def marginals(network, names):
    beliefs = enumeration.posteriors(network)
    return np.concatenate([list(beliefs[name].values()) for name in names])


@pytest.mark.parametrize(
    ("row", "value", "result"),
    [
        ([0.95, 0.05], 0.9, [0.9, 0.1]),
        ([0.5, 0.3, 0.2], 0.75, [0.75, 0.15, 0.1]),
        ([0.5, 0, 0.5], 0.1, [0.1, 0, 0.9]),
        ([1, 0, 0], 0.5, [0.5, 0.25, 0.25]),
        ([1 / 3] * 3, 1 / 7, [1 / 7, 3 / 7, 3 / 7]),
        ([1, 3e-200, 1e-200], 0, [0, 0.75, 0.25]),
    ],
)
def test_the_rest_of_a_row_keeps_its_proportions_with_no_noise_in_the_digits(row, value, result):
    assert editing.covary(np.array(row), 0, value).tolist() == result


def test_a_cell_changes_its_own_row_and_shares_the_other_nodes(student):
    edited = editing.set_cell(student, "grade", {"hard": "NO", "Bright": "yes"}, "a", 0.5)
    expected = student["Grade"].table.copy()
    expected[0, 1] = [0.5, 0.4, 0.1]
    assert np.array_equal(edited["Grade"].table, expected)
    assert student["Grade"].table[0, 1, 0] == 0.9 and edited["SAT"] is student["SAT"]
    assert editing.set_cell(student, "Hard", {}, "yes", 0.4) is student


def test_a_noisy_or_with_thirty_causes_is_built_and_solved_without_its_table():
    network = editing.make_noisy(editing.add_node(editing.empty_network(), "Effect"), "Effect")
    network = editing.set_cell(network, "Effect", {}, "yes", 0.01)
    for cause in map(str, range(30)):
        network = editing.add_arrow(editing.add_node(network, cause), cause, "Effect")
        network = editing.set_cell(network, "Effect", {cause: "yes"}, "yes", 0.2)
    assert bncore.Engine(network).posteriors()["Effect"]["no"] == pytest.approx(0.99 * 0.9**30)
    with pytest.raises(LimitExceeded, match="50,000,000 entries"):
        editing.make_plain(network, "Effect")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ((editing.add_arrow, "Letter", "Hard"), "cycle: Letter -> Hard -> Grade -> Letter"),
        ((editing.add_arrow, "Hard", "Hard"), "cycle: Hard -> Hard"),
        ((editing.add_arrow, "Hard", "Grade"), "already an arrow"),
        ((editing.remove_arrow, "Hard", "SAT"), "no arrow Hard -> SAT"),
        ((editing.add_node, "SAT"), "already a node named SAT"),
        ((editing.add_node, " "), "needs a name"),
        ((editing.add_node, "X", ["a", "a"]), "same state twice"),
        ((editing.rename_node, "Grades", "X"), "did you mean Grade"),
        ((editing.rename_node, "Grade", "a\x1b"), "control character"),
        ((editing.rename_state, "Grade", "A", "B"), "already a state of Grade"),
        ((editing.reorder_states, "Grade", ["A", "B"]), "each state of Grade once"),
        ((editing.set_cell, "Hard", {}, "yes", 1.5), "between 0 and 1"),
        ((editing.set_cell, "Hard", {}, "yes", float("nan")), "between 0 and 1"),
        ((editing.set_cell, "Grade", {"Hard": "no"}, "A", 0), "needs a state of Bright"),
        ((editing.set_cell, "SAT", {"Hard": "no"}, "yes", 0), "not a parent"),
        ((editing.set_row, "Hard", {}, [0.5, 0.3]), "sum to 0.8"),
        ((editing.without_scenario, "poor"), "no scenario"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(student, call, message):
    with pytest.raises(Error, match=message):
        call[0](student, *call[1:])


def test_renames_reach_children_targets_and_scenarios(student):
    network = editing.rename_node(editing.with_targets(student, ["grade"]), "Grade", "Mark")
    network = editing.rename_state(network, "Mark", "C", "fail")
    assert network["Letter"].parents == network.targets == ("Mark",)
    assert scenario(network) == scenario(student).replace("Grade", "Mark").replace("=C", "=fail")


def test_a_removed_state_leaves_its_rows_and_findings(student):
    network = editing.remove_state(student, "Grade", "C")
    assert network["Grade"].table[0, 0].tolist() == [0.625, 0.375]
    assert network["Letter"].table[:, 0].tolist() == [0.9, 0.6]
    _, likelihood, belief = network.scenarios["all"]
    assert likelihood.weights == (0.2, 0.4) and belief.weights == pytest.approx((2 / 3, 1 / 3))


def test_a_new_state_changes_no_answer(student):
    network = editing.add_state(student, "Grade", "F")
    for own in (student, network):
        assert enumeration.posteriors(own, "Letter=no")["Grade"]["C"] == pytest.approx(
            0.6955, abs=1e-4
        )
    assert scenario(network).endswith("(Grade=0.2:0.4:0.6:0.4), belief(Grade=0.5:0.25:0.25:0)")


def test_a_removed_node_is_averaged_out_of_its_children(student):
    network = editing.remove_node(student, "Bright")
    assert network["SAT"].table.tolist() == [0.425, 0.575]
    assert network["Grade"].table[0].tolist() == [0.275, 0.275, 0.45]
    assert network.targets == ()
    assert scenario(editing.remove_node(student, "Grade")) == "Hard!=no"


def test_findings_are_carried_as_scenarios_are(student):
    network, findings = editing.carry_findings(
        student, resolve(student, "SAT=yes"), lambda own: editing.rename_node(own, "SAT", "Test")
    )
    assert list(map(str, findings)) == ["Test=yes"]
    assert list(network.scenarios) == list(student.scenarios)


@pytest.mark.parametrize("seed", range(30))
def test_edits_that_should_keep_the_distribution_do(seed):
    network = random_network(seed, noisy=0.5)
    node, others = network.nodes[0], network.names[1:]
    plain = editing.make_plain(network, node.name)
    linked = editing.add_arrow(editing.add_node(network, "New"), "New", node.name)
    grown = editing.add_state(network, node.name, "extra")
    for edited in (linked, grown, editing.reorder_states(plain, node.name, node.states[::-1])):
        if others:
            assert marginals(edited, others) == pytest.approx(marginals(network, others), abs=1e-12)
    for undone in (
        editing.remove_node(linked, "New"),
        editing.remove_state(grown, node.name, "extra"),
    ):
        assert all(np.array_equal(a.table, b.table) for a, b in zip(network, undone, strict=True))


@pytest.mark.parametrize("seed", range(30))
def test_a_table_that_was_noisy_is_found_to_be_so_again(seed):
    network = random_network(seed, zeros=0, noisy=1)
    for node in network:
        if node.noisy or not node.parents:
            again = editing.make_noisy(editing.make_plain(network, node.name), node.name)[node.name]
            assert again.noisy and again.table == pytest.approx(node.table, abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_scenarios_stay_valid_through_any_run_of_edits(seed):
    network = awkward_network(seed, edits=60)
    assert {
        name: resolve(network, own) for name, own in network.scenarios.items()
    } == network.scenarios
