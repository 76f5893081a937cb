"""Every drawing, in either character set, reads back as exactly the network's arrows."""

import re

import pytest
from hypothesis import assume, given, strategies

import bncore
from bncore.evidence import Kind
from tests.generate import random_findings, seeds
from tests.graphs import from_arrows, random_graph
from tests.tracing import arrows_of, trace_boxes, trace_lanes
from tui.draw.ascii import to_ascii
from tui.draw.graph.around import neighbourhood
from tui.draw.graph.lane_layout import LaneLayout
from tui.draw.graph.lanes import Lanes
from tui.draw.graph.scene import Scene
from tui.draw.graph.whiteboard import whiteboard
from tui.draw.text import plain, row_width


def random_scene(seed, most_nodes):
    network = random_graph(seed, most_nodes, most_parents=1 + seed % 4)
    findings = random_findings(seed, network, (Kind.DO, Kind.OBSERVED))
    return Scene(network, findings, selected=seed % len(network))


def expected(scene):
    return arrows_of(scene.network, [scene.network.names[node] for node in scene.cut])


def both_forms(rows):
    lines = [plain(row) for row in rows]
    return lines, [to_ascii(line) for line in lines]


@given(seeds, strategies.integers(45, 160), strategies.sampled_from([None, 11, 20, 45]))
def test_boxes(seed, cells, rows):
    scene = random_scene(seed, 14)
    board = whiteboard(scene, cells, rows, tangled=True)
    assume(board)
    drawn = board.rows(scene)
    assert max(map(row_width, drawn)) <= cells
    assert rows is None or len(drawn) <= rows
    for lines in both_forms(drawn):
        assert trace_boxes(lines, scene.network.names) == expected(scene)


@given(seeds, strategies.sampled_from([3, 5, 40]))
def test_lanes(seed, most):
    scene = random_scene(seed, 40)
    layout = LaneLayout(scene.network, most, scene.cut)
    assert layout.columns <= most
    for lines in both_forms(Lanes(layout, 160, bars=False).all_rows(scene)):
        assert trace_lanes(lines) == expected(scene)


@given(seeds)
def test_neighbourhood(seed):
    scene = random_scene(seed, 20)
    name = scene.network.names[scene.selected]
    text = "\n".join(plain(row) for _, row in neighbourhood(scene, scene.selected, 80))
    above, below = re.split("╔.*╝", text, flags=re.DOTALL)
    arrows = [(parent, name, "╳" in above) for parent in re.findall(r"N\d+", above)]
    arrows += [(name, child, head == "╳") for head, child in re.findall(r"(.) (N\d+)", below)]
    assert sorted(arrows) == [arrow for arrow in expected(scene) if name in arrow]


@pytest.mark.parametrize("name", ["burglary", "asia", "student", "fire-alarm", "wet-grass"])
def test_textbook_networks_need_no_bend_on_a_small_screen(name):
    scene = Scene(bncore.load(name))
    board = whiteboard(scene, 78, 19)
    lines = [plain(row) for row in board.rows(scene)]
    assert trace_boxes(lines, scene.network.names) == expected(scene)
    assert "".join(lines).count("╭") == "".join(lines).count("╰") == len(scene.network)


def test_the_tracer_notices_a_crossing_drawn_as_a_junction():
    scene = Scene(from_arrows("A>C A>D B>C B>D"))
    lines = [plain(row) for row in whiteboard(scene, 80).rows(scene)]
    with pytest.raises(AssertionError, match="share a line"):
        trace_boxes([line.replace("─│─", "─╋─") for line in lines], "ABCD")
