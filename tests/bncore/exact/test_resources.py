"""The memory budget, cancelling, and the reuse of plans."""

import tracemalloc
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import bncore
from benchmarks import generated
from bncore import Cancelled, Engine, OverBudget
from bncore.exact import elimination_order, solver
from bncore.progress import watching


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture
def plans_made(monkeypatch):
    made, find_tree = [], solver.find_tree
    monkeypatch.setattr(solver, "find_tree", lambda *given: made.append(1) or find_tree(*given))
    return made


@pytest.mark.parametrize("make", [generated.all_pairs, generated.grid, generated.diagnostic])
def test_a_hopeless_network_is_refused_with_its_size(make):
    network = make()
    engine = Engine(network)
    assert not engine.cost.fits
    with pytest.raises(OverBudget, match=r"needs about .*B, and the memory budget is 2 GB"):
        engine.posteriors(dict.fromkeys(generated.leaves(network), "yes"))


def test_a_refusal_allocates_next_to_nothing():
    engine = Engine(generated.grid(16), memory=10**6)
    needed = engine.cost.memory

    def refuse():
        with pytest.raises(OverBudget):
            engine.posteriors()

    assert needed > 10**7 and peak_bytes(refuse) < 10**5


def test_past_the_budget_it_plans_for_the_question():
    network = generated.all_pairs(40)
    family = bncore.Network(tuple(network[name] for name in ("R0", "R1", "C0_1")))
    beliefs = Engine(network).posteriors("C0_1=yes", ["R0"])
    assert dict(beliefs) == {"R0": pytest.approx(Engine(family).posteriors("C0_1=yes")["R0"])}
    roots = {f"R{number}": "no" for number in range(35)}
    beliefs = Engine(network).posteriors(roots)
    assert beliefs.vector("C0_1") == pytest.approx(network["C0_1"].table[1, 1])


def test_absent_symptoms_do_not_tie_their_causes_together():
    network = generated.diagnostic(60, 200)
    engine = Engine(network)
    odds = network["Cause0"].table.copy()
    for child in network.children[0]:
        node = network.nodes[child]
        odds *= node.noisy.effects[node.parents.index("Cause0")][:, 1]
    beliefs = engine.posteriors(dict.fromkeys(generated.leaves(network), "no"))
    assert not engine.cost.fits
    assert beliefs["Cause0"]["yes"] / (odds[0] / odds.sum()) == pytest.approx(1)


def test_all_questions_together_stay_within_the_budget():
    network = generated.grid(16)
    engine = Engine(network, memory=Engine(network).cost.memory)
    assert engine.cost.fits and engine.memory > 10**7
    findings = generated.possible_findings(network, 5, seed=0)

    def ask_everything():
        engine.posteriors(findings)
        engine.posteriors([f"likelihood(G{at}_{at}=1e-200:2e-200)" for at in range(3)])
        engine.best(findings, k=2)
        engine.gradients(findings)
        engine.batch(np.full((2, len(network)), -1), counts=True)

    assert peak_bytes(ask_everything) <= engine.memory


def test_cancelling_anywhere_leaves_the_engine_right():
    network = generated.grid(8)
    before, after = "G7_7=yes, do(G3_3=no)", "G0_5=no, do(G4_4=yes), belief(G6_1=0.3:0.7)"
    reference = Engine(network)
    expected = {findings: reference.posteriors(findings).flat for findings in (before, after)}
    engine = Engine(network)
    cancelled = 0
    for stop in [*range(0, 900, 45), *range(60)]:
        calls = count()

        def watcher(*_, calls=calls, stop=stop):
            if next(calls) == stop:
                raise Cancelled

        engine = Engine(network) if stop >= 60 else engine
        try:
            with watching(watcher):
                engine.posteriors(after)
        except Cancelled:
            cancelled += 1
        for findings in (after, before) if stop % 2 else (before,):
            np.testing.assert_allclose(engine.posteriors(findings).flat, expected[findings])
    assert cancelled > 20


def test_new_numbers_and_forks_keep_the_plan(plans_made):
    engine = Engine(bncore.load("asia"))
    prior = engine.posteriors()["Cancer"]["yes"]
    for chance, expected in ((1.0, 0.1), (0.0, 0.01), (0.2, 0.028)):
        smoker = replace(engine.network["Smoker"], cpt=np.array([chance, 1 - chance]))
        edited = engine.with_network(engine.network.with_node(smoker))
        assert edited.posteriors()["Cancer"]["yes"] == pytest.approx(expected)
        edited.batch(np.full((9, 8), -1), counts=True)
    engine.fork().posteriors("Smoker=yes")
    assert engine.posteriors()["Cancer"]["yes"] == prior
    assert len(plans_made) == 1


def test_a_small_question_does_not_wait_for_the_whole_plan():
    engine = Engine(generated.chain(400))
    assert engine.cost_of("N3=yes", ["N0"]).entries < engine.cost.entries / 20


def test_a_batch_past_the_budget_plans_for_the_filled_cells():
    network = generated.all_pairs(40)
    engine = Engine(network)
    cases = np.full((40, len(network)), -1)
    cases[np.arange(40), 40 + np.arange(40)] = 0
    scattered = np.random.default_rng(0).integers(0, 2, (4, len(network)))
    scattered[:, :3] = -1
    for rows in (cases, scattered):
        cells = zip(network, rows[3], strict=True)
        findings = {node.name: node.states[state] for node, state in cells if state >= 0}
        expected = engine.posteriors(findings, ["R0"]).vector("R0")
        np.testing.assert_allclose(engine.batch(rows, ["R0"]).posteriors["R0"][3], expected)


def test_plans_repeat():
    network = generated.grid(13)
    assert Engine(network).cost == Engine(network).cost


def test_the_elimination_order_leaves_a_hub_for_last():
    assert elimination_order([(0, 1), (0, 2), (0, 3), (3, 4)], [2] * 5, [0, 1, 2]) == [1, 2, 0]


@pytest.mark.parametrize("name", ["insurance", "water", "pathfinder", "mildew", "munin2"])
def test_separate_plans_of_a_real_network_agree(test_data, name):
    """Pruned, complete, sliced and max plans have different trees, and must tell one story."""
    network = bncore.load(test_data / "networks" / f"{name}.bif.gz")
    findings = generated.possible_findings(network, 10, seed=1)
    engine = Engine(network)
    beliefs, gradients = engine.posteriors(findings), engine.gradients(findings)
    np.testing.assert_allclose(engine.full_pass(findings), beliefs.flat, atol=1e-12)
    for node in network:
        family = (node.table * gradients[node.name]).reshape(-1, len(node.states))
        np.testing.assert_allclose(family.sum(axis=0), beliefs.vector(node.name), atol=1e-10)
    joint = engine.joint(network.names[-2:], findings)
    np.testing.assert_allclose(joint.sum(axis=0), beliefs.vector(network.names[-1]), atol=1e-10)
    for best in engine.best(findings, k=2):
        log10 = engine.log10_evidence(findings | best.states) - beliefs.log10_evidence
        assert best.log10_probability == pytest.approx(log10, abs=1e-9)
