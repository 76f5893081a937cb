import tracemalloc

import numpy as np
import pytest

from benchmarks import generated
from bncore.errors import Cancelled, Error
from bncore.progress import watching
from bncore.sampling import SAMPLERS, Settings, estimate, estimates
from tests.bncore.sampling.cases import BURGLARY, CALLS

each_sampler = pytest.mark.parametrize("method", SAMPLERS)
GRID = generated.grid(6)
SEEN = "G3_3=yes, likelihood(G1_2=0.2:0.9)"


@each_sampler
def test_each_estimate_of_a_stream_comes_back_from_its_seed_and_count(method):
    stream = list(estimates(GRID, SEEN, Settings(method, precision=0.05)))
    assert [result.stopped for result in stream] == [""] * (len(stream) - 1) + ["precision"]
    for result in (*stream[:2], stream[-1]):
        again = estimate(GRID, SEEN, Settings(method, result.seed, result.samples))
        assert (again.intervals, again.stopped) == (result.intervals, "samples")


def test_a_run_that_changes_its_proposal_repeats_too():
    network = generated.grid(11)
    stream = list(estimates(network, "G10_10=yes", Settings(seed=1, samples=600)))
    assert stream[0].effective_samples < 0.99 * stream[0].samples
    assert stream[-1].effective_samples == pytest.approx(600)
    for result in stream:
        again = estimate(network, "G10_10=yes", Settings(seed=1, samples=result.samples))
        assert np.array_equal(again.flat, result.flat)


@each_sampler
def test_asking_for_fewer_nodes_gives_the_same_numbers(method):
    run = Settings(method, 3, 1001)
    whole, part = estimate(GRID, SEEN, run), estimate(GRID, SEEN, run, ["g5_1", "G0_0"])
    assert (list(part), part.samples) == (["G5_1", "G0_0"], 1001)
    for name in part:
        assert part.vector(name) == pytest.approx(whole.vector(name), abs=1e-12)
    assert (estimate(GRID, SEEN, Settings(method, 4, 1001)).flat != whole.flat).any()


def test_a_run_stops_at_its_precision_or_its_time():
    sharp = estimate(BURGLARY, CALLS, Settings(precision=0.01))
    assert 0.007 < sharp.margin <= 0.01
    assert estimate(BURGLARY, CALLS, Settings(precision=1e-9, seconds=0.01)).stopped == "time"


@each_sampler
def test_a_run_can_be_cancelled(method):
    def stop(share, label):
        if share:
            raise Cancelled

    with watching(stop), pytest.raises(Cancelled):
        estimate(GRID, SEEN, Settings(method, samples=10**12))


def test_a_small_budget_is_kept_where_exact_inference_needs_terabytes():
    network = generated.all_pairs(40)
    findings = generated.possible_findings(network, 780, 1, generated.leaves(network))
    tracemalloc.start()
    result = estimate(network, findings, Settings(seed=1, samples=3000, memory=4_000_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not result.trouble
    assert peak < 4_000_000


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("method", "gibs", "did you mean gibbs"),
        ("seed", -1, "the seed"),
        ("samples", 0, "number of samples"),
        ("samples", 2.5, "number of samples"),
        ("precision", float("nan"), "precision"),
        ("seconds", 0, "time limit"),
    ],
)
def test_bad_settings_are_named(field, value, message):
    with pytest.raises(Error, match=message):
        Settings(**{field: value})


@each_sampler
def test_a_budget_may_be_a_float_and_one_node_needs_no_list(method):
    as_float, whole = (
        estimate(GRID, SEEN, Settings(method, 1, 500, memory=memory), "G0_0")
        for memory in (1e5, 100_000)
    )
    assert list(whole) == ["G0_0"]
    assert (as_float.flat == whole.flat).all()
