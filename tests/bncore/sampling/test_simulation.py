import csv
import io
import tracemalloc

import numpy as np
import pytest
from hypothesis import given

from benchmarks import generated
from bncore import csvtext, enumeration
from bncore.errors import Error, ImpossibleEvidence, LimitExceeded
from bncore.network import Network
from bncore.node import Node
from bncore.sampling import BLANK, guided, simulate, simulate_csv
from tests.bncore.sampling.cases import BURGLARY, CALLS, LAMP
from tests.generate import random_findings, random_network, seeds


def drawn(*arguments, **options):
    return np.concatenate(list(simulate(*arguments, **options)))


def check_worlds(network, cases, right):
    counts = np.zeros(network.sizes)
    np.add.at(counts, tuple(cases.T), 1)
    assert not counts[right == 0].any()
    expected = right * len(cases)
    assert np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected) + 3)


@given(seeds)
def test_whole_cases_follow_the_posterior(seed):
    network = random_network(seed, most_nodes=5)
    findings = random_findings(seed, network)
    try:
        right, _ = enumeration.posterior_worlds(network, findings)
    except Error as error:
        with pytest.raises(type(error)):
            drawn(network, 1, findings)
        return
    check_worlds(network, drawn(network, 5000, findings, seed), right)


def test_past_the_budget_cases_are_still_true_draws(monkeypatch):
    monkeypatch.setattr(guided, "_LEAST_BOUND", 1)
    network = generated.all_pairs(5)
    findings = generated.possible_findings(network, 10, 1, generated.leaves(network))
    right, _ = enumeration.posterior_worlds(network, findings)
    check_worlds(network, drawn(network, 10_000, findings, 1, memory=1), right)
    with pytest.raises(LimitExceeded, match="under a belief"):
        drawn(network, 1, "belief(C0_1=0.5:0.5)", memory=1)


def test_unlikely_evidence_gives_no_repeats_of_a_few_heavy_cases():
    cases = drawn(BURGLARY, 20_000, CALLS, 1)
    burglary = cases[:, 0] == 0
    assert burglary.mean() == pytest.approx(0.2842, abs=0.01)
    assert abs(np.corrcoef(burglary[1:], burglary[:-1])[0, 1]) < 0.03


def test_a_seed_repeats_and_blanks_only_hide():
    network = generated.many_states(300)
    whole = drawn(network, 20_000, seed=5)
    assert np.array_equal(drawn(network, 7, seed=5), whole[:7])
    holed = drawn(network, 20_000, seed=5, blank=0.2)
    assert (holed == BLANK).mean(axis=0) == pytest.approx(0.2, abs=0.01)
    assert np.array_equal(holed[holed != BLANK], whole[holed != BLANK])
    assert (drawn(network, 10, blank=1) == BLANK).all()


@pytest.mark.parametrize("columns", [1, 3])
def test_awkward_names_stay_text_and_read_back(columns):
    states = ("=cmd()", "a,b", 'say "hi"', "-1", "größer", " padded ")
    network = Network(tuple(Node(f"@{i}", states, (), np.ones(6) / 6) for i in range(columns)))
    text = b"".join(simulate_csv(network, 300, seed=1, blank=0.3)).decode()
    header, *rows = csv.reader(io.StringIO(text))
    assert header == [f"'@{i}" for i in range(columns)]
    assert not any(cell.startswith("=") for row in rows for cell in row)
    right = [[(*states, "")[state] for state in case] for case in drawn(network, 300, None, 1, 0.3)]
    assert [[csvtext.unguard(cell) for cell in row] for row in rows] == right


def test_an_error_comes_before_the_header():
    with pytest.raises(ImpossibleEvidence):
        next(simulate_csv(LAMP, 0, "Power=no, Lamp=yes"))


def test_memory_does_not_grow_with_the_count():
    chunks = simulate_csv(BURGLARY, 1_000_000)
    next(chunks)
    tracemalloc.start()
    size = sum(map(len, chunks))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 10
