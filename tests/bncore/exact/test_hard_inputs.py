"""Inputs that tend to break inference: tiny chances, clashes, odd shapes and stubborn beliefs."""

import math

import numpy as np
import pytest

from benchmarks import generated
from bncore import Engine, Error, ImpossibleEvidence, LimitExceeded, Network, Node, NoisyMax
from bncore.errors import BeliefsCannotHold
from bncore.node import YES_NO


def yes_no(name, chances, *parents):
    yes = np.array(chances, dtype=float)
    return Node(name, YES_NO, parents, np.stack([yes, 1 - yes], axis=-1))


def hub(prior, rows):
    children = (yes_no(f"C{number}", row, "H") for number, row in enumerate(rows))
    return Network((yes_no("H", prior), *children))


def all_yes(network):
    return dict.fromkeys(network.names[1:], "yes")


def clash(engine, findings):
    with pytest.raises(ImpossibleEvidence) as caught:
        engine.posteriors(findings)
    return sorted(map(str, caught.value.findings))


def test_impossible_evidence_names_its_findings_whatever_is_asked():
    lamp = Network((yes_no("Power", 0.8), yes_no("Lamp", [0.9, 0], "Power"), yes_no("Coin", 0.5)))
    engine = Engine(lamp)
    with pytest.raises(ImpossibleEvidence, match="Power=no and Lamp=yes"):
        engine.posteriors("Power=no, Lamp=yes", ["Coin"])
    assert clash(engine, "Coin=yes, do(Power=no), Lamp=yes") == ["Lamp=yes", "do(Power=no)"]
    assert clash(engine, "Coin!=yes, Lamp=yes, Coin!=no") == ["Coin!=no", "Coin!=yes"]
    assert engine.posteriors("Lamp=yes")["Power"] == {"yes": 1, "no": 0}


def test_thousands_of_findings_do_not_underflow():
    network = hub(0.25, [[0.01, 0.02]] * 1100 + [[0.02, 0.01]] * 1100)
    engine, findings = Engine(network), all_yes(network)
    beliefs = engine.posteriors(findings)
    assert beliefs["H"]["yes"] == pytest.approx(0.25, abs=1e-10)
    assert beliefs.log10_evidence == pytest.approx(-4068.867005, abs=1e-6)
    best = engine.best(findings, k=3)
    assert [own.probability for own in best] == pytest.approx([0.75, 0.25])
    assert engine.gradients(findings)["H"].tolist() == pytest.approx([1, 1])
    batch = engine.batch([[-1] + [0] * 2200] * 4, ["H"])
    assert batch.posteriors["H"][:, 0].tolist() == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("tiny", [1e-80, 1e-162, 1e-200])
def test_one_state_underflowing_on_the_way_does_not_skew_the_answer(tiny):
    network = hub(0.25, [[tiny, 1], [tiny, 1], [1, tiny], [1, tiny]])
    beliefs = Engine(network).posteriors(all_yes(network))
    assert beliefs["H"]["yes"] == pytest.approx(0.25, rel=1e-12)
    assert beliefs.log10_evidence == pytest.approx(2 * math.log10(tiny))


def test_a_tiny_posterior_under_unlikely_evidence_is_not_zero():
    network = hub(0.5, [[1e-150, 0.5], [1e-140, 0.5], [1e-60, 1e-60]])
    assert Engine(network).posteriors(all_yes(network))["H"]["yes"] / 4e-290 == pytest.approx(1)


def test_likelihoods_too_small_for_a_float_are_still_possible():
    engine = Engine(Network((yes_no("A", 0.5),)))
    beliefs = engine.posteriors(["likelihood(A=1e-300:1)"] * 3 + ["A=yes"])
    assert beliefs.log10_evidence == pytest.approx(-900 + math.log10(0.5))


def test_a_clash_among_thousands_of_findings():
    network = hub(0.5, [[0.3, 0.4]] * 700 + [[0, 0.5]] + [[0.3, 0.4]] * 700 + [[0.5, 0]])
    assert clash(Engine(network), all_yes(network)) == ["C1401=yes", "C700=yes"]


def test_a_clash_in_a_network_that_is_over_budget_without_the_other_findings():
    grid = generated.grid(14)
    grid = grid.with_node(yes_no("G9_9", [[0, 0.5], [0.5, 0.5]], "G8_9", "G9_8"))
    engine = Engine(grid, memory=300_000)
    assert not engine.cost.fits
    assert clash(engine, dict.fromkeys(grid.names, "yes")) == ["G8_9=yes", "G9_8=yes", "G9_9=yes"]


def test_do_revives_a_state_that_could_not_occur():
    engine = Engine(Network((yes_no("A", 0), yes_no("B", [0.7, 0], "A"))))
    assert clash(engine, "B=yes") == ["B=yes"]
    beliefs = engine.posteriors("do(A=yes)")
    assert beliefs["B"]["yes"] == pytest.approx(0.7) and beliefs.log10_evidence == 0
    assert engine.posteriors()["B"]["yes"] == 0
    assert engine.posteriors("B=no").log10_evidence == 0


def test_a_hundred_children_need_no_hundred_axes():
    beliefs = Engine(hub(0.4, [[0.7, 0.2]] * 100)).posteriors("C0=yes")
    assert beliefs["H"]["yes"] == pytest.approx(0.7)
    assert beliefs["C99"]["yes"] == pytest.approx(0.55)


def test_states_named_by_digits_are_names():
    size = Node("Size", ("2", "0", "1"), (), np.full(3, 1 / 3))
    engine = Engine(Network((size, yes_no("Flag", [0.9, 0.5, 0.1], "Size"))))
    assert engine.posteriors({"Size": "0"})["Flag"]["yes"] == pytest.approx(0.5)


def test_the_best_joint_state_is_not_the_best_single_one():
    first = Node("A", ("a0", "a1"), (), np.array([0.4, 0.6]))
    second = Node("B", ("b0", "b1", "b2"), ("A",), np.array([[0.9, 0.05, 0.05], [0.2, 0.4, 0.4]]))
    engine = Engine(Network((first, second)))
    (joint,), (single,) = engine.best(), engine.best(nodes=["A"])
    assert (joint.states, joint.probability) == ({"A": "a0", "B": "b0"}, pytest.approx(0.36))
    assert (single.states, single.probability) == ({"A": "a1"}, pytest.approx(0.6))


def test_an_empty_network():
    engine = Engine(Network(()))
    assert dict(engine.posteriors()) == {} and engine.posteriors().log10_evidence == 0
    assert engine.cost.fits and engine.joint([]) == 1 and not engine.gradients().flat.size
    assert engine.best(k=2) == [({}, 0)]
    assert engine.sample(None, 3, np.random.default_rng(0)).shape == (0, 3)
    assert engine.batch(np.zeros((5, 0), int), counts=True).possible.all()


def test_a_deep_chain_agrees_with_a_plain_loop():
    network = generated.chain(3000)
    chances = np.array([1.0, 0.0])
    for node in network.nodes[1:]:
        chances = chances @ node.table
    engine = Engine(network)
    assert engine.posteriors().log10_evidence == 0
    np.testing.assert_allclose(engine.posteriors("N0=yes").vector("N2999"), chances, atol=1e-12)


def test_a_noisy_or_with_thirty_parents():
    network = generated.wide_noisy_or(30)
    noisy = network["Effect"].noisy
    priors = np.array([node.table[0] for node in network.nodes[:30]])
    fails = np.array([effect[0, 1] for effect in noisy.effects])
    quiet = 1 - priors + priors * fails
    off = noisy.leak[1] * quiet.prod()
    engine = Engine(network)
    beliefs = engine.posteriors("Effect=yes")
    assert 10**beliefs.log10_evidence == pytest.approx(1 - off)
    np.testing.assert_allclose(beliefs.flat[:60:2], priors * (1 - off / quiet * fails) / (1 - off))
    alone = (1 - priors).prod() * priors / (1 - priors) * (1 - noisy.leak[1] * fails) / (1 - off)
    best = engine.best("Effect=yes", k=3)
    assert [own.probability for own in best] == pytest.approx(sorted(alone)[:-4:-1])
    assert [name for name, state in best[0].states.items() if state == "yes"] == [
        f"P{alone.argmax()}"
    ]
    with pytest.raises(LimitExceeded, match="entries"):
        engine.row_chances("Effect")


def test_expected_counts_of_a_noisy_node_credit_each_cause():
    effect = NoisyMax(np.array([0.2, 0.8]), (np.array([[0.5, 0.5], [0, 1]]),))
    network = Network((yes_no("A", 0.5), Node("B", YES_NO, ("A",), effect)))
    counts = Engine(network).batch([[0, 0]], counts=True).counts[1]
    assert counts.leak.tolist() == pytest.approx([1 / 3, 2 / 3])
    assert counts.effects[0].ravel().tolist() == pytest.approx([5 / 6, 1 / 6, 0, 0])


def copies(slip):
    return Engine(Network((yes_no("A", 0.5), yes_no("B", [1 - slip, slip], "A"))))


@pytest.mark.parametrize("slip", [0.1, 1e-4, 1e-12])
def test_beliefs_about_near_copies_hold(slip):
    engine, findings = copies(slip), "belief(A=0.7:0.3), belief(B=0.69:0.31)"
    for asked in (findings, engine.belief_weights(findings)):
        np.testing.assert_allclose(engine.posteriors(asked).flat[::2], [0.7, 0.69], atol=1e-10)
    assert engine.posteriors(findings).log10_evidence == 0


def test_beliefs_along_links_of_very_different_strengths_hold():
    slips = [1e-2, 1e-12, 1e-4, 1e-8]
    links = (yes_no(f"N{at + 1}", [1 - slip, slip], f"N{at}") for at, slip in enumerate(slips))
    wanted = [0.3, 0.301, 0.3, 0.302, 0.3001]
    findings = [f"belief(N{at}={yes}:{1 - yes})" for at, yes in enumerate(wanted)]
    beliefs = Engine(Network((yes_no("N0", 0.5), *links))).posteriors(findings)
    np.testing.assert_allclose(beliefs.flat[::2], wanted, atol=1e-10)


@pytest.mark.parametrize("other", ["belief(B=0.2:0.8)", "belief(B=0.6999:0.3001)", "B=yes"])
def test_beliefs_that_cannot_hold_say_so(other):
    with pytest.raises(BeliefsCannotHold, match=r"belief\(A=0.7:0.3\)"):
        copies(0).posteriors(["belief(A=0.7:0.3)", other])


def test_beliefs_that_only_just_hold():
    engine = Engine(Network((yes_no("A", 0.5), yes_no("B", [0.5, 0], "A"))))
    beliefs = engine.posteriors("belief(A=0.4:0.6), belief(B=0.4:0.6)")
    np.testing.assert_allclose(beliefs.flat, [0.4, 0.6, 0.4, 0.6], atol=1e-10)


def test_a_belief_can_outweigh_overwhelming_evidence():
    network = hub(0.5, [[1e-200, 1]] * 3)
    beliefs = Engine(network).posteriors(["C0=yes", "C1=yes", "belief(H=0.5:0.5)"])
    assert beliefs["C2"]["yes"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda engine: engine.posteriors(nodes=["Z"]), "no node"),
        (lambda engine: engine.joint(["A", "a"]), "twice"),
        (lambda engine: engine.best(k=0), "at least 1"),
        (lambda engine: engine.gradients("belief(A=0.5:0.5)"), "belief"),
        (lambda engine: engine.batch([[0, 2]]), "state number"),
        (lambda engine: engine.batch([[0]]), "each node"),
        (lambda engine: engine.batch([[0, 0]], weights=[-1]), "weight"),
    ],
)
def test_bad_questions_get_a_reason(ask, message):
    with pytest.raises(Error, match=message):
        ask(copies(0.1))
