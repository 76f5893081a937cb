"""Every kind of question, on small awkward networks, against the sum over all worlds."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from bncore import enumeration
from bncore.errors import BeliefsCannotHold, Error, ImpossibleEvidence
from bncore.evidence import Evidence, Finding, Kind
from bncore.exact import Engine, algebra, batch, best, model, plan, solver, tree
from bncore.exact.passes import Pass
from bncore.exact.solver import Solver
from bncore.node import NoisyMax
from tests.generate import random_findings, random_network, random_rows, seeds

NO_BELIEFS = tuple(kind for kind in Kind if kind is not Kind.BELIEF)
few = settings(max_examples=25)


@pytest.fixture(params=["as is", "large joins", "logs", "parts"], autouse=True)
def route(request, monkeypatch):
    """Send small networks down the roads that only large or extreme ones take."""
    if request.param in ("large joins", "logs"):
        for module in (plan, tree):
            monkeypatch.setattr(module, "SMALL_JOIN", 5)
        monkeypatch.setattr(model, "_EXPANDED_ENTRIES", 0)
    if request.param == "logs":
        monkeypatch.setattr(Pass, "trusted", property(lambda run: run.algebra is not algebra.PLAIN))
        monkeypatch.setattr(algebra, "BLOCK", 12)
        monkeypatch.setattr(algebra, "_FEW_TERMS", 6)
    if request.param == "parts":
        whole = Solver.whole

        def over_budget(self, complete=False):
            compiled = whole(self, complete)
            return replace(compiled, cost=replace(compiled.cost, budget=0))

        def part(self, given, wanted, complete=False):
            return self.plan_for(self.part(given, wanted, complete))

        monkeypatch.setattr(solver.Solver, "whole", over_budget)
        monkeypatch.setattr(solver.Solver, "compile", part)
    return request.param


def worlds_or_none(network, findings):
    try:
        return enumeration.posterior_worlds(network, findings)[0]
    except Error:
        return None


def impossible(network, findings):
    return worlds_or_none(network, findings) is None


def check_posteriors(engine, findings):
    network = engine.network
    try:
        expected = enumeration.posteriors(network, findings)
    except ImpossibleEvidence:
        assert engine.log10_evidence(findings) == -math.inf
        with pytest.raises(ImpossibleEvidence) as caught:
            engine.posteriors(findings)
        clash = caught.value.findings
        assert set(clash) <= set(findings) and impossible(network, clash)
        assert not any(impossible(network, clash[:i] + clash[i + 1 :]) for i in range(len(clash)))
        return
    except Error:
        with pytest.raises(BeliefsCannotHold):
            engine.posteriors(findings)
        return
    beliefs = engine.posteriors(findings)
    np.testing.assert_allclose(beliefs.flat, expected.flat, atol=1e-9)
    assert ((beliefs.flat == 0) == (expected.flat == 0)).all()
    assert beliefs.log10_evidence == pytest.approx(expected.log10_evidence, abs=1e-10)
    assert engine.log10_evidence(findings) == pytest.approx(expected.log10_evidence, abs=1e-10)
    name = network.names[-1]
    assert engine.posteriors(findings, [name])[name] == pytest.approx(expected[name], abs=1e-9)


@few
@given(seeds)
def test_a_walk_of_changing_findings(seed):
    network = random_network(seed)
    engine = Engine(network)
    findings = ()
    for step in range(8):
        fresh = random_findings(seed + step, network, most=2)
        kept = [own for own in findings[-3:] if all(own.node != new.node for new in fresh)]
        findings = (*kept, *fresh)
        check_posteriors(engine, findings)


@few
@given(seeds)
def test_a_walk_of_edits(seed):
    rng = np.random.default_rng(seed)
    engine = first = Engine(random_network(seed, zeros=0.4))
    for step in range(5):
        check_posteriors(engine, random_findings(seed + step, engine.network, NO_BELIEFS))
        node = engine.network.nodes[rng.integers(len(engine.network))]
        drop = int(step == 3 and bool(node.parents))
        cpt = random_rows(rng, node.shape[drop:], 0.4)
        edited = engine.network.with_node(replace(node, parents=node.parents[drop:], cpt=cpt))
        engine = engine.with_network(edited)
    check_posteriors(first, ())


@few
@given(seeds)
def test_joints_and_row_chances(seed):
    network = random_network(seed)
    findings = random_findings(seed, network)
    worlds, engine = worlds_or_none(network, findings), Engine(network)
    chosen = np.random.default_rng(seed).permutation(len(network))[: seed % 4].tolist()
    names = [network.names[position] for position in chosen]
    if worlds is None:
        with pytest.raises(Error):
            engine.joint(names, findings)
        return
    expected = enumeration.marginal(worlds, chosen)
    np.testing.assert_allclose(engine.joint(names, findings), expected, atol=1e-9, strict=True)
    for name, parents in zip(network.names, network.parents, strict=True):
        if seed % 2:
            engine.posteriors(findings)
        expected = enumeration.marginal(worlds, parents)
        found = engine.row_chances(name, findings)
        np.testing.assert_allclose(found, expected, atol=1e-9, strict=True)


def parameter_arrays(cpt):
    return [cpt] if isinstance(cpt, np.ndarray) else [cpt.leak, *cpt.effects]


def with_row(network, node, part, index, row):
    arrays = [array.copy() for array in parameter_arrays(node.cpt)]
    arrays[part][index] = row
    cpt = arrays[0] if node.noisy is None else NoisyMax(arrays[0], tuple(arrays[1:]))
    return network.with_node(replace(node, cpt=cpt))


def chance(network, findings):
    try:
        return 10 ** enumeration.posterior_worlds(network, findings)[1]
    except ImpossibleEvidence:
        return 0.0


@few
@given(seeds)
def test_gradients_predict_the_effect_of_a_new_row(seed):
    """P(evidence) is linear in each row, so the slopes give the exact change."""
    network, rng = random_network(seed, 6, noisy=0.4), np.random.default_rng(seed)
    findings = random_findings(seed, network, NO_BELIEFS)
    before = chance(network, findings)
    if not before:
        return
    gradients = Engine(network).gradients(findings)
    alone = Engine(network).gradients(findings, network.names[:1])
    own = slice(0, alone.offsets[1])
    np.testing.assert_allclose(alone.flat[own], gradients.flat[own])
    assert not alone.flat[own.stop :].any()
    for node in network:
        arrays, slopes = parameter_arrays(node.cpt), parameter_arrays(gradients[node.name])
        part = rng.integers(len(arrays))
        index = tuple(rng.integers(size) for size in arrays[part].shape[:-1])
        row = random_rows(rng, (len(node.states),), 0)
        after = chance(with_row(network, node, part, index, row), findings)
        change = slopes[part][index] @ (row - arrays[part][index])
        assert after / before - 1 == pytest.approx(change, abs=1e-9)


@pytest.mark.parametrize("by_search", [False, True])
@few
@given(seed=seeds)
def test_best_explanations(seed, by_search):
    network = random_network(seed, noisy=0.4)
    findings = random_findings(seed, network)
    worlds = worlds_or_none(network, findings)
    if worlds is None:
        return
    fixed = {finding.node for finding in findings if finding.fixes_state}
    some = list(np.random.default_rng(seed).permutation(network.names)[:3])
    for nodes in (None, some):
        names = nodes or [name for name in network.names if name not in fixed]
        joint = enumeration.marginal(worlds, [network.index[name] for name in names])
        with pytest.MonkeyPatch.context() as patch:
            if by_search:
                patch.setattr(best, "_SLOW_PLAN", -1)
                patch.setattr(plan.Plan, "time", 0.0)
                patch.setattr(best, "_search_allowance", lambda _: math.inf)
            found = Engine(network).best(findings, nodes, k=7)
        expected = np.sort(joint[joint > 0])[::-1][:7]
        assert [own.probability for own in found] == pytest.approx(expected.tolist(), abs=1e-9)
        assert len({tuple(own.states.items()) for own in found}) == len(found)
        for own in found:
            assert list(own.states) == names
            index = tuple(network[name].states.index(own.states[name]) for name in names)
            assert joint[index] == pytest.approx(own.probability, abs=1e-9)


@few
@given(seeds)
def test_samples_follow_the_posterior(seed):
    network = random_network(seed, 5)
    findings = random_findings(seed, network)
    worlds = worlds_or_none(network, findings)
    if worlds is None:
        return
    samples = Engine(network).sample(findings, 4000, np.random.default_rng(seed))
    counts = np.zeros(network.sizes)
    np.add.at(counts, tuple(samples), 1)
    assert not counts[worlds == 0].any()
    assert (np.abs(counts - 4000 * worlds) <= 5 * np.sqrt(4000 * worlds) + 3).all()


@few
@given(seeds)
def test_batches(seed):
    network, rng = random_network(seed, 6), np.random.default_rng(seed)
    shared = random_findings(seed, network, NO_BELIEFS, most=1)
    cases = rng.integers(0, network.sizes, (11, len(network)))
    cases[rng.random(cases.shape) < 0.6] = -1
    weights = rng.integers(0, 3, len(cases))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "_MOST_CASES", 8)
        patch.setattr(batch, "_FEWEST_CASES", 4)
        engine = Engine(network)
        found = engine.batch(cases, network.names, findings=shared)
        counted = engine.batch(cases, counts=True, weights=weights, findings=shared)
    total = np.zeros(network.sizes)
    for row, case in enumerate(cases):
        cells = zip(network, case, strict=True)
        findings = [*shared, *(Finding(own.name, own.states[at]) for own, at in cells if at >= 0)]
        worlds = worlds_or_none(network, findings)
        assert found.possible[row] == counted.possible[row] == (worlds is not None)
        worlds = np.zeros(network.sizes) if worlds is None else worlds
        total += weights[row] * worlds
        assert math.exp(found.log_likelihoods[row]) == pytest.approx(chance(network, findings))
        for position, name in enumerate(network.names):
            expected = enumeration.marginal(worlds, [position])
            np.testing.assert_allclose(found.posteriors[name][row], expected, atol=1e-10)
    forced = Evidence.of(network, shared).interventions
    for position, node in enumerate(network):
        counts, parents = counted.counts[position], network.parents[position]
        if position in forced:
            assert not any(array.any() for array in parameter_arrays(counts))
        elif node.noisy is None:
            expected = enumeration.marginal(total, [*parents, position])
            np.testing.assert_allclose(counts, expected, atol=1e-10)
        else:
            for parent, effect in zip(parents, counts.effects, strict=True):
                expected = enumeration.marginal(total, [parent])
                np.testing.assert_allclose(effect.sum(axis=1), expected, atol=1e-10)
