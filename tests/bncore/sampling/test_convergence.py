from bncore.sampling import SAMPLERS, Settings, estimate, race
from tests.bncore.sampling.cases import BURGLARY, CALLS


def test_each_step_of_a_race_is_what_that_sampler_alone_gives_at_that_count():
    *_, traces = race(BURGLARY, CALLS, "Alarm", Settings(seed=2, samples=10_000))
    assert set(traces) == set(SAMPLERS)
    for method, (steps, last) in traces.items():
        assert (steps[-1].samples, last.stopped) == (10_000, "samples")
        step = steps[len(steps) // 2]
        alone = estimate(BURGLARY, CALLS, Settings(method, 2, step.samples), ["Alarm"])
        assert (step.chances, step.troubled) == (list(alone.vector("Alarm")), bool(alone.trouble))
