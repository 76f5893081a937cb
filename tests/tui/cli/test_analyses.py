import pytest
from pytest import approx

from tests.command import bntui

CALLS = ("-e", "JohnCalls=yes", "-e", "MaryCalls=yes")
QUESTIONS = [
    ("ask", "P(Burglary)"),
    ("next", "Burglary"),
    ("why", "Burglary=yes"),
    ("best",),
    ("sensitivity", "Burglary=yes"),
    ("report",),
]


def test_ask_gives_a_value_or_rows():
    assert bntui("ask", "burglary", "P(Burglary=yes)", *CALLS, "--json").json == {
        "value": approx(0.2842, abs=1e-4)
    }
    rows = bntui("ask", "dentist", "P(Cavity, Toothache)", "--json").json["rows"]
    assert [row["probability"] for row in rows] == approx([0.12, 0.08, 0.08, 0.72])
    assert rows[1]["states"] == {"Cavity": "yes", "Toothache": "no"}
    assert bntui("ask", "dentist", "P(Cavity=yes)", "-e", "Toothache=yes").out == (
        "P(Cavity=yes | Toothache=yes) = 0.6  (60.0%)\n"
    )


def test_next_lists_what_can_be_observed():
    ranking = bntui("next", "outage", "--scenario", "paged", "--json").json["ranking"]
    assert {tuple(row) for row in ranking} == {("node", "bits")}
    assert not {"DatabaseLoad", "Latency", "BadRelease"} & {row["node"] for row in ranking}
    text = bntui("next", "burglary", "Burglary", "-e", "JohnCalls=yes", "--leaves").out
    assert "MaryCalls" in text and "28.4%" in text and "Alarm" not in text


def test_why_gives_each_finding_and_the_conflict():
    result = bntui("why", "burglary", "Burglary=yes", *CALLS, "--json").json
    assert set(result) == {"impacts", "conflict"}
    assert result["impacts"][0] == {"finding": "MaryCalls=yes", "without": approx(0.0163, abs=1e-4)}


def test_best_says_which_kind_it_is():
    result = bntui("best", "burglary", "Burglary", "-k", 1, *CALLS, "--json").json
    best = {"states": {"Burglary": "no"}, "probability": approx(0.7158, abs=1e-4)}
    assert result == {"explanations": [best]}
    assert "marginal (MAP)" in bntui("best", "burglary", "Burglary").out
    assert "full (MPE)" in bntui("best", "burglary", "--all").out


def test_sensitivity_reaches_a_goal():
    asked = ("sensitivity", "fire-alarm", "Report=yes", "-e", "Alarm=yes")
    assert bntui(*asked, "--reach", "30%", "-k", 1, "--json").json["parameters"] == [
        {
            "node": "Report",
            "given": {"Leaving": "yes"},
            "state": "yes",
            "value": 0.75,
            "slope": approx(0.88),
            "new_value": approx(0.339545, abs=1e-6),
        }
    ]
    assert "no single entry can bring it to 100%" in bntui(*asked, "--reach", 1).out
    assert bntui(*asked, "--reach", 2).status == 2
    assert bntui(*asked, "--spread", 0.1, "--curve", 1, "--ascii").out.isascii()


def test_compare_keeps_the_scenarios_that_can_hold():
    outcome = bntui("compare", "outage", "paged", "-e", "Repair=roll_back")
    assert outcome.status == 1
    assert "now: impossible evidence" in outcome.err
    assert outcome.out.split()[:4] == ["prior", "paged", "now", "gap"]
    assert list(bntui("compare", "outage", "paged", "--json").json["scenarios"]) == ["paged"]


def test_the_report_goes_to_a_file(tmp_path):
    printed = bntui("report", "outage", "--scenario", "paged").out
    assert bntui("report", "outage", "--scenario", "paged", "-o", tmp_path / "a.md").status == 0
    assert (tmp_path / "a.md").read_text() == printed


@pytest.mark.parametrize("question", QUESTIONS)
def test_impossible_evidence_and_the_budget_are_errors(question):
    command, *rest = question
    clash = bntui(command, "burglary", *rest, "-e", "Alarm=yes", "-e", "Alarm=no")
    assert (clash.status, clash.out) == (1, "")
    assert "Alarm=yes and Alarm=no" in clash.err
    poor = bntui(command, "burglary", *rest, *CALLS, "--memory", "8")
    assert (poor.status, poor.out) == (1, "")
    assert "budget" in poor.err


@pytest.mark.parametrize("command", ["next", "best", "report"])
def test_nodes_may_be_listed_with_commas(command):
    listed = bntui(command, "asia", "cancer,Smoker")
    assert listed.status == 0
    assert listed.out == bntui(command, "asia", "Cancer", "Smoker").out


def test_findings_that_are_a_scenario_get_no_second_column():
    assert (
        "now" not in bntui("compare", "outage", "--scenario", "paged", "--json").json["scenarios"]
    )


def test_a_dash_sends_the_report_to_stdout():
    assert bntui("report", "asia", "-o", "-").out.startswith("# Chest clinic")
