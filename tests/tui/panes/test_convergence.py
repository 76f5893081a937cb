import re

import pytest

from bncore.network import Network
from tests.bncore.sampling.cases import parity
from tests.driver import Driver
from tui.draw.ascii import to_ascii

CALLS = "observe JohnCalls=yes, MaryCalls=yes"


@pytest.fixture
def app():
    with Driver() as driver:
        driver.press("M", "down", "1", "down", *"2%", "enter")
        yield driver.command(CALLS)


def test_the_chart_shows_the_interval_closing_on_the_exact_line(app):
    app.press("C")
    assert "P(Burglary = yes | findings)" in app.line("Convergence")
    assert "28.4%" in app.line("╌ exact")
    assert re.search(r"─ sampled +2[6-9]\.\d% ±[12]\.\d", app.screen)
    assert "░" in app.screen
    assert "?" not in to_ascii(app.screen).replace("? help", "")


def test_it_follows_the_state_the_selection_and_the_evidence(app):
    app.press("C", "right")
    assert "71.6%" in app.line("╌ exact")
    app.command("find Alarm")
    assert "76.1%" in app.line("╌ exact")
    app.press("X")
    assert "P(Alarm = yes)" in app.line("Convergence")
    assert "0.25%" in app.line("╌ exact")


def test_a_race_has_all_four_with_their_acceptance_rates(app):
    app.command("race")
    for mark in ("s sampled", "r rejection", "w weighting", "g gibbs"):
        assert "±" in app.line(mark).split(mark)[1]
    assert re.search(r"0\.2\d% kept", app.screen)
    assert "rejection" not in app.press("R").screen


def test_a_new_seed_and_hidden_answers(app):
    assert "seed 1 " in app.press("C").screen
    assert "seed 1 " not in app.press("N").screen
    assert "28.4" not in app.press("H").screen


@pytest.mark.parametrize("size", [(80, 24), (140, 45), (40, 10), (61, 30)])
def test_a_sampler_that_declines_says_so_at_any_size(size):
    with Driver(parity(20), size) as app:
        app.command("observe S19=yes").command("race")
        assert "declines" in app.line("g gibbs")


def test_the_smallest_screen_has_the_chart_or_says_why_not():
    with Driver("burglary", (40, 12)) as app:
        assert "┤" in app.press("C").screen
        assert "no room for the chart" in app.press("R").screen


def test_an_empty_network():
    with Driver(Network(())) as app:
        assert "no nodes yet" in app.press("C", "right", "down", "R").screen
