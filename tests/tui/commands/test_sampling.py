import pytest

from bncore.sampling import Settings, estimate
from tests.driver import Driver


def test_the_form_sets_a_run_that_the_library_repeats():
    with Driver() as app:
        app.command("observe JohnCalls=yes")
        app.press("M", "w", "down", *"42", "up", "up", *"5,000", "enter")
        assert "Sampler: weighting, seed 42" in app.screen
        again = estimate(app.session.network, "JohnCalls=yes", Settings("weighting", 42, 5000))
        assert app.session.live.estimate.intervals == again.intervals
        assert "[weighting]" in app.press("M").screen


@pytest.mark.parametrize(
    ("downs", "typed", "message"),
    [
        (1, "-3", "the seed must be a whole number"),
        (2, "fine", "such as 0.5% or 0.005"),
        (2, "2", "above 0 and below 0.5"),
        (3, "0", "the time limit must be above 0"),
        (4, "0", "1 or more"),
    ],
)
def test_a_bad_value_keeps_the_form_open(downs, typed, message):
    with Driver() as app:
        app.press("M", *["down"] * downs, *typed, "enter")
        assert message in app.screen
        assert "Sampler settings" in app.screen
        assert not app.session.view.sampled


def test_the_command_line_picks_a_sampler():
    with Driver() as app:
        assert "gibbs" in app.command("sampler gibbs").screen.splitlines()[0]
        assert "did you mean rejection" in app.command("sampler rejectoin").screen
