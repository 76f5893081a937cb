import re

import pytest

import bncore
from tests.command import bntui
from tests.graphs import from_parents
from tests.tracing import arrows_of, trace_boxes
from tui.draw.text import width


@pytest.mark.parametrize("form", [[], ["--ascii"]])
def test_the_printed_boxes_trace_back_with_their_cuts(form):
    network = bncore.load("asia")
    out = bntui("draw", "asia", "-e", "do(Either=yes)", *form).out
    assert trace_boxes(out.splitlines(), network.names) == arrows_of(network, ["Either"])
    assert out.isascii() == bool(form)


@pytest.mark.parametrize("form", [[], ["--lanes"], ["--around", "alarm"]])
def test_bars_follow_the_findings_unless_hidden(form):
    case = ("draw", "burglary", "-e", "JohnCalls=yes, MaryCalls=yes", *form)
    assert "28.4%" in bntui(*case).out
    hidden = bntui(*case, "--hide").out
    assert "%" not in hidden
    assert hidden.count("seen") == 2
    assert all("seen" in line for line in hidden.splitlines() if "█" in line)


def test_marks():
    out = bntui("draw", "asia", "--lanes", "--mark", "Cancer", "-e", "Smoker=yes").out
    assert sorted(re.findall(r"(\w+) ■", out)) == ["Either", "Smoker", "Tuberculosis"]
    assert sorted(re.findall(r"(\w+) ■?◇", out)) == ["Dyspnoea", "Either", "XRay"]


def test_alarm_fits_80_columns_with_every_arrow_drawn(test_data):
    outcome = bntui("draw", test_data / "networks" / "alarm.bif.gz")
    lines = outcome.out.splitlines()
    assert len(lines) == 37
    assert max(map(width, lines)) <= 80
    assert "←" not in outcome.out


def test_parents_without_a_lane_are_all_named(tmp_path):
    causes = [f"Cause{at}" for at in range(40)]
    path = tmp_path / "wide.yaml"
    bncore.save(from_parents({**{cause: [] for cause in causes}, "Effect": causes}), path)
    outcome = bntui("draw", path)
    lines = outcome.out.splitlines()
    assert max(map(width, lines)) <= 80
    lanes = len(re.findall("[○╯┴]", lines[40]))
    assert lanes + len(re.findall("Cause", "".join(lines[40:]))) == 40
    assert "named after ←" in outcome.err
    assert "41 nodes and 40 arrows do not fit" in bntui("draw", path, "--boxes").err


def test_json():
    arrows = bntui("draw", "wet-grass", "-e", "do(Sprinkler=yes)", "--json").json["arrows"]
    assert [(a["parent"], a["child"]) for a in arrows if a["cut"]] == [("Rain", "Sprinkler")]
    assert len(arrows) == 3


def test_arrows_are_drawn_without_an_estimate_but_not_for_impossible_findings(monkeypatch):
    assert bntui("draw", "asia", "-e", "Cancer=yes", "-e", "Either=no").status == 1

    def give_up(*_, **__):
        raise bncore.Error("no estimate: too few samples fit")

    monkeypatch.setattr("bncore.inference.infer", give_up)
    drawn = bntui("draw", "burglary")
    assert "too few samples fit" in drawn.err
    assert "MaryCalls" in drawn.out
    assert "%" not in drawn.out
