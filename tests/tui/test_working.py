import pytest

from benchmarks import generated
from bncore import Network
from tests.driver import Driver


@pytest.fixture
def app():
    with Driver() as app:
        yield app.command("JohnCalls=yes, MaryCalls=yes")


def words(app):
    """The screen without its line breaks."""
    return " ".join(app.screen.replace("│", "").split())


def test_elimination_goes_forwards_and_back_and_explains_any_cell(app):
    app.press("=", "+", "left", "left", "down", "down")
    assert "Sum out Earthquake" in app.screen
    assert "f7(no, yes) = f6(no, yes, yes) + f6(no, yes, no) = 0.00058 + 0.000998" in app.screen
    assert "step 13 of 13" in app.press(">", "right").screen
    assert "yes 28.4%, no 71.6%" in app.screen
    assert "step 12 of 13" in app.press("left").screen


def test_the_student_chooses_an_order_that_survives_new_findings(app):
    app.press("=", "o").type("Burglary\n")
    assert "is the node asked about" in app.screen
    app.press("escape", "o").type("alarm\n")
    assert app.line("your order").split()[3:6] == ["8", "22", "6"]
    app.command("Alarm=yes")
    assert "step 1 of" in app.screen
    assert "Used here: Earthquake." in app.press("right").screen


def test_each_sampler_shows_its_draws(app):
    assert "Rejected: MaryCalls=no" in app.command("working by rejection").press("right").screen
    assert "Weight 0.05 × 0.01 = 0.0005" in app.press("m").type("weigh\n").press("right").screen
    first = app.line("Earthquake  0.")
    assert app.press("r").line("Earthquake  0.") != first
    app.command("working Alarm by gibbs").press("right")
    assert "Move 1: draw Burglary again" in app.screen
    assert "exact: yes 76.1%" in app.screen


def test_the_joint_follows_the_findings_and_opens_a_world(app):
    app.press("J")
    assert "10 numbers in the tables, against the joint's 31" in app.screen
    assert "0.0005922 / 0.002084 = 0.2842" in words(app)
    assert "0.001492 / 0.002084 = 0.7158" in words(app.press("right"))
    app.press(".", "G", "up", "enter")
    assert "0.999 × 0.998 × 0.001 × 0.9 × 0.7 = 0.0006281" in app.screen
    assert "row 7 of 8" in app.press("escape").screen
    assert "P(Burglary=no) = 0.999 / 1 = 0.999" in app.press("X").screen


def test_networks_past_the_limits_or_without_nodes_say_so():
    with Driver(generated.wide_noisy_or(30, seed=1)) as app:
        assert "too many worlds" in app.press("J").screen
        assert "10,000,000 cells" in words(app.command("working Effect"))
        assert "try variable elimination" in words(app.command("working Effect by enumeration"))
    with Driver(Network(())) as app:
        for key in "J=":
            assert "no nodes" in app.press(key, "right", "down", "enter", ">", "o").screen
            app.press("escape")
