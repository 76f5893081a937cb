import threading

import pytest

from bncore import Network
from tests.driver import Driver
from tests.graphs import from_arrows, from_parents, ladder
from tests.tracing import arrows_of, trace_boxes
from tui import frame


def inside(app):
    """The graph pane's rows, without its border."""
    lines = app.screen.splitlines()
    box = app.frame.boxes[app.session.panes.home]
    return [line[box.x + 1 : box.x + box.width - 1] for line in lines[box.y + 1 :]][
        : box.height - 2
    ]


def walk(app, keys):
    return [app.press(key).session.view.selected for key in keys.split()]


@pytest.mark.parametrize("name", ["burglary", "asia", "student", "fire-alarm", "tennis"])
def test_textbook_networks_are_whole_on_a_small_screen(name):
    with Driver(name) as app:
        network = app.press("v").session.network
        assert trace_boxes(inside(app), network.names) == arrows_of(network)


def test_findings_are_set_from_the_graph_and_the_bars_follow():
    with Driver() as app:
        app.press("v").command("find Burglary")
        assert walk(app, "down down left") == ["Alarm", "JohnCalls", "JohnCalls"]
        app.press("1", "right", "1")
        assert app.line("seen").count("seen") == 2
        assert "28.4%" in app.screen
        app.press("H")
        assert "%" not in app.screen
        assert "seen" in app.screen
        assert "Nodes" in app.press("v").screen


def test_up_goes_back_the_way_that_down_came():
    with Driver() as app:
        app.press("v").command("find Burglary")
        assert walk(app, "down up right down up") == [
            *("Alarm", "Burglary", "Earthquake", "Alarm", "Earthquake")
        ]


@pytest.mark.parametrize(("form", "cuts"), [("boxes", 2), ("lanes", 1), ("around", 1)])
def test_an_intervention_cuts_arrows_until_it_is_undone(form, cuts):
    with Driver() as app:
        app.command(f"graph {form}").command("find Alarm").command("do(Alarm=yes)")
        assert app.screen.count("╳") == cuts
        assert "╳" not in app.press("u").screen


def test_hidden_answers_do_not_leak_through_the_choice_of_state():
    with Driver("student") as app:
        app.command("graph lanes").command("Letter=no")
        assert " C " in app.line(" Grade ")
        assert " A " in app.press("H").line(" Grade ")


def test_estimates_show_their_margins():
    with Driver() as app:
        app.press("v", "m")
        assert "".join(inside(app)).count("%±") == 10


def test_a_low_space_gets_flat_boxes():
    with Driver("fire-alarm", (80, 15)) as app:
        network = app.press("v").session.network
        assert "[Leaving yes" in app.screen
        assert trace_boxes(inside(app), network.names) == arrows_of(network)


def test_lanes_are_walked_by_row_and_along_arrows():
    with Driver(ladder(30)) as app:
        app.press("v")
        assert "arrows run downward, 1-19 of 60" in app.screen
        assert walk(app, "G left g right")[:3] == ["R29", "R28", "L0"]


def test_the_neighbourhood_reaches_every_parent_of_a_crowded_node():
    causes = [f"Cause{at}" for at in range(30)]
    with Driver(from_parents({"Effect": causes, **{cause: [] for cause in causes}})) as app:
        app.press("v").command("find Effect")
        assert "more parents" in app.screen
        assert walk(app, "up" + " right" * 29) == causes
        assert "Effect's parent 30 of 30" in app.screen
        assert walk(app, "down") == ["Effect"]
        assert "↑" in app.line("Cause29")


def test_a_click_selects_the_box():
    with Driver() as app:
        lines = app.press("v").screen.splitlines()
        y = next(at for at, line in enumerate(lines) if "MaryCalls" in line)
        frame.click(app.session, app.frame, lines[y].index("MaryCalls"), y + 1, double=False)
        assert app.session.view.selected == "MaryCalls"


def test_the_blanket_is_marked_unless_answers_are_hidden():
    with Driver() as app:
        app.press("v").command("find Burglary").press("I")
        assert all(mark in app.screen for mark in ("Earthquake ■ ", "Alarm ■◇", "JohnCalls ◇"))
        assert "◇" not in app.press("H").screen


@pytest.mark.parametrize("size", [(20, 6), (40, 12), (200, 60)])
@pytest.mark.parametrize("text", ["", "A", "雨>濡れた芝生 [b]>濡れた芝生 " + "long" * 30 + ">[b]"])
def test_any_screen_and_any_names(size, text):
    with Driver(from_arrows(text) if text else Network(()), size) as app:
        app.press("v", "I")
        for _ in range(3):
            app.press("down", "right", "1", "G", "left", "up", "g", "y", "V")
        assert app.session.view.selected in (app.session.network.names or [""])
        assert "Independen" in app.press("i", "right", "<").screen


def test_boxes_that_must_scroll_are_laid_out_while_keys_still_work():
    causes = [f"C{at}" for at in range(30)]
    with Driver(from_parents({**{cause: [] for cause in causes}, "Effect": causes})) as app:
        app.press("v")
        release = threading.Event()
        app.session.solver.start(app.session.network, lambda _: release.wait(60), "marks")
        app.session.keyboard.run("graph", "boxes")
        waiting = app.draw()
        release.set()
        assert "arrows run downward" in waiting
        assert "more " in app.screen
