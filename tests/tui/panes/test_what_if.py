import re
import shutil
import threading

import pytest

import bncore
from bncore.formats import bundled_folder
from bncore.progress import checkpoint
from tests.driver import Driver

CALLS = "JohnCalls=yes, MaryCalls=yes"
SIZES = [(80, 24), (140, 45), (40, 10)]


def run(app, *lines):
    for line in lines:
        app.session.keyboard.run_line(line)
        app.settle()
    return app


def pane(app):
    app.settle()
    return "\n".join("".join(text for text, _ in row) for row in app.session.panes.focus.text())


def findings(app):
    return [str(finding) for finding in app.session.findings]


def test_a_question_is_completed_answered_and_watched():
    with Driver("burglary") as app:
        app.type("Pburg").press("tab").type("=y").press("tab", "enter")
        assert "0.001  (0.10%)" in app.screen
        app.press("enter")
        run(app, CALLS).press("n")
        assert "28.4%" in app.line("P(Burglary=yes)")
        assert "28.4%" not in app.press("H").screen
        assert "Watching" not in run(app, "unwatch").screen


def test_a_mistyped_question_stays_on_the_line():
    with Driver("burglary") as app:
        app.command("P(Burglery)")
        assert "did you mean Burglary?" in app.screen
        assert "P(Burglery)" in app.screen


def test_a_watched_question_outlives_its_node():
    with Driver("burglary") as app:
        run(app, "watch P(MaryCalls)")
        app.session.change("Removed", network=bncore.Network(app.session.network.nodes[:-1]))
        assert "there is no node" in app.line("P(MaryCalls)")


def test_observing_from_the_ranking():
    with Driver("burglary") as app:
        run(app, "next Burglary")
        assert "37.4%" in app.screen
        app.press("F", "enter", "enter")
        assert findings(app) == ["MaryCalls=yes"]
        assert "28.4%" in app.line("target: yes")
        app.press("1")
        assert findings(app) == ["MaryCalls=yes", "JohnCalls=yes"]
        assert "Why Burglary=yes" in app.press("w").screen


def test_what_cannot_be_observed_is_remembered():
    with Driver("burglary") as app:
        run(app, "next Burglary").press("x", "F")
    with Driver("burglary") as app:
        assert "leaves only" in run(app, "next Burglary").screen
        assert "Alarm" not in pane(app.press("F"))
        assert "× Alarm" in pane(app.press("a"))
        assert "Alarm" in pane(app.press("x", "a"))


def test_outcomes_hold_a_belief_anew():
    with Driver("burglary") as app:
        run(app, "belief(MaryCalls=0.9:0.1)", "next Burglary")
        held = ["belief(MaryCalls=0.9:0.1)", "Alarm=yes"]
        chance = bncore.Engine(app.session.network).posteriors(held)["Burglary"]["yes"]
        assert f"{chance:.1%}" in app.line("target: yes")


def test_why_follows_the_findings():
    with Driver("burglary") as app:
        run(app, CALLS, "why Burglary")
        assert re.search(r"MaryCalls=yes +1\.6% +\+26\.8 .*for", pane(app))
        app.press("space")
        assert findings(app) == ["JohnCalls=yes"]
        assert "P(Burglary=yes) is 1.6%" in app.screen
        assert "P(Burglary=no) is 98.4%" in app.press("right").screen


def test_why_starts_on_the_target_that_rose_most():
    with Driver("outage") as app:
        assert "Why TrafficSpike=yes" in run(app, "scenario sale-day").press("w").screen
        assert "Why BadRelease=yes" in app.press("right").screen


def test_the_two_kinds_of_explanation_are_labelled():
    with Driver("burglary") as app:
        assert "Full (MPE)" in run(app, CALLS, "find Burglary").press("b").screen
        assert "Marginal (MAP)" in app.press("p").screen
        assert re.search(r"1  71\.6%  Burglary=no", app.screen)


def test_reaching_a_value_is_an_undoable_edit():
    with Driver("fire-alarm") as app:
        before = app.session.network
        run(app, "Alarm=yes", "sensitivity Report=yes").type("R30%\n")
        assert "0.75 → 0.339545" in app.screen
        assert "at 0.3395: 30.0%" in app.press("enter").screen
        app.press("enter", "enter")
        assert "P(Report=yes) is 30.0%" in app.screen
        assert app.session.unsaved
        assert "EDIT" in app.screen
        assert app.press("u").session.network is before


def test_sensitivity_declines_under_a_belief():
    with Driver("asia") as app:
        run(app, "belief(Smoker=0.8:0.2)", "sensitivity Cancer").press("enter", "a", "down")
        assert "cannot be given under belief(Smoker" in app.screen


def test_scenarios_are_saved_switched_and_deleted(tmp_path):
    path = shutil.copy(bundled_folder() / "outage.yaml", tmp_path)
    original = (tmp_path / "outage.yaml").read_text()
    with Driver(path) as app:
        run(app, "Restarts=yes, do(Repair=add_index)").type("stried it\n")
        assert (tmp_path / "outage.yaml").read_text().startswith(original)
        assert bncore.load(path).scenarios["tried it"] == app.session.findings
        app.press("c", "enter")
        assert app.session.findings == app.session.network.scenarios["paged"]
        assert "tried it" in app.press("left").line("6/6")
        app.press("D", "y")
        assert (tmp_path / "outage.yaml").read_text() == original
        assert not app.session.unsaved


def test_a_bundled_network_is_offered_a_file():
    with Driver("burglary") as app:
        assert "no findings to save" in app.press("s").screen
        assert "Save as" in run(app, CALLS).type("scalls\n").screen


def test_the_report_asks_before_replacing(tmp_path):
    path = tmp_path / "case.md"
    with Driver("burglary") as app:
        run(app, CALLS, f"report {path}")
        assert "| Burglary=yes | 0.10% | 28.4% |" in path.read_text()
        path.write_text("mine")
        run(app, f"report {path}").press("enter")
        assert path.read_text() == "mine"


def test_a_long_analysis_stops_on_escape(monkeypatch):
    started = threading.Event()

    def endless(*_, **__):
        started.set()
        while True:
            checkpoint(0.5, "searching")

    monkeypatch.setattr("tui.panes.explanations.best_explanations", endless)
    with Driver("burglary") as app:
        app.press("b", wait=False)
        assert started.wait(10)
        app.press("escape", wait=False)
        assert app.session.solver.wait(10)


@pytest.mark.parametrize("key", "nwbS")
def test_past_the_budget_each_pane_says_so(key):
    with Driver("burglary", memory=8) as app:
        assert "memory budget" in pane(app.press(key))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("key", "nwbSc")
def test_every_pane_takes_its_keys_and_hides_its_answers(key, size):
    with Driver("outage", size) as app:
        run(app, "target BadRelease", "target MemoryLeak", "scenario sale-day")
        app.press(key, "G", "right", "left", "z", "g", "down")
        assert re.search(r"\d%|\d\.\d{3}", pane(app))
        assert not re.search(r"\d%", app.press("H", "down", "right").screen)


def test_names_stay_readable_on_a_narrow_screen():
    with Driver("outage", (40, 12)) as app:
        assert "Latency=timeouts" in run(app, "scenario paged").press("w").screen
        assert "timeouts" in run(app, "P(Latency, Restarts)").screen


def test_long_names_of_states_and_entries_stay_distinct(test_data):
    with Driver(str(test_data / "networks" / "hepar2.bif.gz")) as app:
        run(app, "bilirubin=a88_20, alcoholism=present", "next Cirrhosis, PBC")
        assert "=com" in app.screen and "=dec" in app.screen
        assert "bilirubin=a88_20 | all absent" in run(app, "sensitivity PBC").screen
        assert "bilirubin=a88_20 | PBC=present, rest" in app.screen
