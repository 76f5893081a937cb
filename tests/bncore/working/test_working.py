import math

import numpy as np
import pytest
from hypothesis import given

import bncore
from benchmarks import generated
from bncore import ImpossibleEvidence, Kind, LimitExceeded, Network, Node, enumeration
from bncore.working import (
    Elimination,
    Entry,
    Enumeration,
    GibbsMoves,
    Joint,
    Operation,
    Question,
    Samples,
    compare_orders,
)
from bncore.working.orders import applying
from tests.generate import random_findings, random_network, seeds

CALLS = "JohnCalls=yes, MaryCalls=yes"
YES_NO = ("yes", "no")


def calls():
    return Question(bncore.load("burglary"), "Burglary", CALLS)


def random_case(seed):
    """A network, findings, a node and its posterior by brute force (None if there is none)."""
    network = random_network(seed, most_nodes=6)
    findings = random_findings(seed, network)
    node = network.names[seed % len(network)]
    try:
        return network, findings, node, enumeration.posteriors(network, findings)
    except bncore.Error:
        return network, findings, node, None


@given(seeds)
def test_every_exact_working_agrees_with_brute_force(seed):
    network, findings, node, truth = random_case(seed)

    def eliminate():
        question = Question(network, node, findings)
        order = np.random.default_rng(seed).permutation(applying(question, network.names))
        return Elimination(question, order.tolist()[: seed % 4])

    for work in (
        eliminate,
        lambda: Enumeration(Question(network, node, findings)),
        lambda: Joint(network, node, None, findings),
    ):
        if truth is None:
            with pytest.raises(bncore.Error):
                _ = work().posterior
            continue
        assert work().posterior == pytest.approx(truth.vector(node), abs=1e-8)
        if not any(finding.kind is Kind.BELIEF for finding in findings):
            assert work().log_evidence / math.log(10) == pytest.approx(truth.log10_evidence)


@given(seeds)
def test_each_cell_follows_from_the_sources_that_are_shown(seed):
    network, findings, node, truth = random_case(seed)
    if truth is None:
        return
    working = Elimination(Question(network, node, findings))
    multiplications = additions = 0
    for factor in working.factors:
        for index in range(factor.logs.size):
            sources = working.sources(factor, index)
            if isinstance(sources, Entry):
                expected = sources.value
            elif factor.operation is Operation.SUM_OUT:
                expected = sum(math.exp(cell.log_value) for cell in sources)
                additions += len(sources) - 1
            else:
                expected = math.prod(math.exp(cell.log_value) for cell in sources)
                multiplications += len(sources) - 1
            if factor.operation is Operation.NORMALISE:
                expected /= math.exp(working.log_evidence)
            assert math.exp(working.cell(factor, index).log_value) == pytest.approx(expected)
    assert (multiplications, additions) == (working.plan.multiplications, working.plan.additions)
    assert working.remaining(working.factors[-1]) == working.factors[-1:]


@given(seeds)
def test_the_terms_that_are_shown_add_up_to_the_sums(seed):
    network, findings, node, truth = random_case(seed)
    if truth is None:
        return
    working = Enumeration(Question(network, node, findings))
    total = 0.0
    for index in range(min(working.terms, 60)):
        term = working.term(index)
        total = term.world.chance + (total if index % working.terms_per_state else 0)
        assert math.exp(term.log_sum) == pytest.approx(total)


def test_the_textbook_world():
    joint = Joint(bncore.load("burglary"), "Burglary", "yes", CALLS)
    world = joint.world(joint.chosen_world("Alarm=yes"))
    assert [entry.value for entry in world.entries] == pytest.approx(
        [0.999, 0.998, 0.001, 0.9, 0.7]
    )
    assert world.chance == pytest.approx(0.000628, abs=1e-6)
    assert (len(joint.weights), joint.weights.sum(), joint.matches_query.sum()) == (32, 8, 4)


def test_the_dentists_joint():
    joint = Joint(bncore.load("dentist"), "Cavity", "yes", "Toothache=yes")
    assert np.exp(joint.log_chances[:4]) == pytest.approx([0.108, 0.012, 0.072, 0.008])
    assert joint.posterior[0] == pytest.approx(0.6)


def star(arms):
    """A hub whose arms each end in an observed node."""
    link = np.array([[0.7, 0.3], [0.2, 0.8]])
    nodes = [Node("Hub", YES_NO, (), np.array([0.4, 0.6]))]
    for arm in range(arms):
        nodes += [
            Node(f"A{arm}", YES_NO, ("Hub",), link),
            Node(f"B{arm}", YES_NO, (f"A{arm}",), link),
        ]
    return Question(Network(tuple(nodes)), "A0", {f"B{arm}": "yes" for arm in range(arms)})


def test_a_bad_order_is_counted_though_it_is_too_large_to_run():
    mine, best, *_ = compare_orders(star(30), ["hub"])
    assert (mine.largest, best.largest) == (2**31, 4)
    with pytest.raises(LimitExceeded, match="10,000,000 cells"):
        Elimination(star(30), ["Hub"])
    with pytest.raises(LimitExceeded, match="terms"):
        Enumeration(star(30))
    assert not compare_orders(star(80), ["Hub"])[0].complete


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (["Burglary"], "is the node asked about"),
        (["JohnCalls"], "has a known state"),
        (["Alarm", "alarm"], "twice"),
        (["Alrm"], "did you mean Alarm"),
    ],
)
def test_a_wrong_order_is_explained(order, cause):
    with pytest.raises(bncore.Error, match=cause):
        Elimination(Question(bncore.load("burglary"), "Burglary", "JohnCalls=yes"), order)


def test_an_order_may_sum_out_a_node_that_cannot_matter():
    question = Question(bncore.load("burglary"), "Burglary", "JohnCalls=yes")
    working = Elimination(question, ["MaryCalls"])
    first_sum = next(own for own in working.factors if own.operation is Operation.SUM_OUT)
    assert first_sum.values == pytest.approx([1, 1])
    assert working.posterior[0] == pytest.approx(0.0162837, abs=1e-7)
    assert (question.dropped, working.question.dropped) == (("MaryCalls",), ())


def test_thousands_of_findings_do_not_underflow():
    tables = [np.array([[p, 1 - p], [q, 1 - q]]) for p, q in ((0.01, 0.02), (0.02, 0.01))]
    children = [Node(f"C{at}", YES_NO, ("H",), tables[at >= 1100]) for at in range(2200)]
    network = Network((Node("H", YES_NO, (), np.array([0.25, 0.75])), *children))
    question = Question(network, "H", {child.name: "yes" for child in children})
    for working in (Elimination(question), Enumeration(question)):
        assert working.posterior[0] == pytest.approx(0.25)
        assert working.log_evidence / math.log(10) == pytest.approx(-4068.867005)


def test_a_wide_noisy_or_is_never_expanded():
    network = generated.wide_noisy_or(30, seed=1)
    known = dict.fromkeys(network["Effect"].parents[2:], "no")
    truth = bncore.Engine(network).posteriors(known).vector("Effect")
    assert Elimination(Question(network, "Effect", known)).posterior == pytest.approx(truth)
    assert len(Samples(Question(network, "Effect"), False, 1).draws(0)) == 31
    with pytest.raises(LimitExceeded):
        Elimination(Question(network, "Effect"))


def test_impossible_evidence_names_only_the_findings_that_clash():
    question = Question(bncore.load("asia"), "Smoker", "Visit=yes, Cancer=yes, Either=no")
    for work in (Elimination, Enumeration, lambda question: GibbsMoves(question, 1)):
        with pytest.raises(ImpossibleEvidence) as caught:
            work(question)
        assert {finding.node for finding in caught.value.findings} == {"Cancer", "Either"}


@pytest.mark.parametrize("seed", range(12))
def test_the_samplers_approach_the_posterior(seed):
    network = random_network(seed, most_nodes=4, zeros=0)
    findings = random_findings(seed, network, most=2)
    try:
        truth = enumeration.posteriors(network, findings).vector(network.names[0])
    except bncore.Error:
        findings, truth = (), enumeration.posteriors(network).vector(network.names[0])
    question = Question(network, network.names[0], findings)
    for rejecting in (True, False):
        run = Samples(question, rejecting, seed)
        error = 2 / math.sqrt(run.effective_samples(len(run)))
        assert run.estimate(len(run)) == pytest.approx(truth, abs=error)
    chain = GibbsMoves(question, seed)
    assert chain.estimate(len(chain)) == pytest.approx(truth, abs=0.12)


def test_each_draw_follows_from_its_random_number():
    question = Question(bncore.load("student"), "Bright", "Grade=C")
    rejection, weighting = (Samples(question, rejecting, 3) for rejecting in (True, False))
    for index in range(40):
        draws = rejection.draws(index)
        for draw in draws:
            state = question.network[draw.node].states.index(draw.state)
            assert draw.row[:state].sum() <= draw.number < draw.row[: state + 1].sum()
        rejected = draws[-1].node == "Grade" and draws[-1].state != "C"
        assert rejection.log_weights[index] == (-math.inf if rejected else 0)
        (grade,) = (draw for draw in weighting.draws(index) if draw.number is None)
        assert math.exp(weighting.log_weights[index]) == pytest.approx(grade.row[2])


def test_a_gibbs_move_is_the_posterior_given_all_other_nodes():
    chain = GibbsMoves(calls(), 5)
    for index in range(9):
        move = chain.move(index)
        others = [f"{node}={state}" for node, state in move.current if node != move.node]
        truth = enumeration.posteriors(chain.question.network, ", ".join([CALLS, *others]))
        products = np.array([option.chance for option in move.options])
        assert move.chances == pytest.approx(truth.vector(move.node))
        assert products / products.sum() == pytest.approx(move.chances)
        assert move.after == ("yes" if move.number < move.chances[0] else "no")
    assert not chain.has_zeros


def test_a_stuck_chain_is_shown_beside_the_exact_answer():
    xor = np.array([[[0, 1], [1, 0]], [[1, 0], [0, 1]]], dtype=float)
    roots = [Node(name, YES_NO, (), np.array([p, 1 - p])) for name, p in (("X", 0.3), ("Y", 0.6))]
    chain = GibbsMoves(
        Question(Network((*roots, Node("Z", YES_NO, ("X", "Y"), xor))), "X", "Z=yes"), 1
    )
    assert chain.has_zeros
    assert len(set(chain.outcomes.tolist())) == 1
    assert chain.exact[0] == pytest.approx(2 / 9)
