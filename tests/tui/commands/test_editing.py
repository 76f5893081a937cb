import errno
import os
import sys
from pathlib import Path

import pytest

import bncore
from bncore.formats import bundled_folder
from tests.driver import Driver
from tui.commands import saving
from tui.commands.editor import editor_command
from tui.panes.cells import nudged

TEXT = "# Mine\n" + (bundled_folder() / "burglary.yaml").read_text()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(TEXT)
    return tmp_path / "mine.yaml"


@pytest.fixture
def app(path):
    with Driver(path) as driver:
        yield driver


def chance(app, node="Burglary", row=()):
    return app.session.network[node].table[row][0]


def test_only_edit_mode_changes_the_network(app):
    app.press("tab", "tab", "+", "1")
    assert not app.session.unsaved and "EDIT" not in app.screen
    app.type("xe25%\n")
    assert "EDIT" in app.line("unsaved") and "25.0%" in app.line("Burglary * 1 yes")
    app.press("escape", "u")
    assert "EDIT" not in app.screen and not app.session.unsaved


def test_one_edit_is_a_one_line_diff(app, path):
    app.type("/Alarm\ne").press("down", "right").type("0.2")
    assert "0.2_" in app.line("yes       no")
    app.press("down").command("w")
    assert path.read_text() == TEXT.replace("no:  0.94", "no:  0.8")
    assert app.session.panes.table.row == 2
    assert "Saved mine.yaml" in app.screen and "unsaved" not in app.screen


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("0,5", "point, not a comma"),
        ("50", "did you mean 50%"),
        ("0.5 0.3", "sum to 0.8"),
        ("1q", "not a number"),
    ],
)
def test_a_bad_chance_is_explained_and_can_be_mended(app, typed, complaint):
    assert complaint in app.type(f"e{typed}\n").screen and not app.session.unsaved
    app.press("ctrl+u").type("1/4 3/4\n")
    assert chance(app) == 0.25


def test_escape_drops_the_typing_and_then_the_mode(app):
    assert "EDIT" in app.type("e0.7").press("escape").screen
    assert "EDIT" not in app.press("escape").screen and not app.session.unsaved


def test_nudges_go_by_round_steps():
    ups = [0, 0.0009, 0.001, 0.009, 0.01, 0.123, 0.5, 0.98, 0.99, 0.999, 1]
    assert [nudged(value, 1) for value in ups] == [
        *(0.01, 0.001, 0.002, 0.01, 0.02, 0.13, 0.51, 0.99, 0.991, 0.9991, 1)
    ]
    downs = [0, 0.001, 0.01, 0.02, 0.123, 0.51, 0.99, 0.999, 1]
    assert [nudged(value, -1) for value in downs] == [
        0,
        0.0009,
        0.009,
        0.01,
        0.12,
        0.5,
        0.98,
        0.998,
        0.99,
    ]


def test_a_run_of_nudges_is_one_step_and_swallows_no_other(app):
    app.type("e+++")
    assert chance(app) == 0.004
    assert chance(app.press("u")) == 0.001
    app.type("1\n+-")
    assert chance(app) == 0.99 and chance(app.press("u")) == 1


def test_a_network_is_built_from_nothing(app, path):
    app.command("new My garden").type("aRain\n0.2\nASoil").press("tab")
    app.type("dry, wet\n0.1\n").press("down").type("0.9\n")
    app.command("add-node Sun").command("add-arrow sun -> soil").command("w")
    assert "my-garden.yaml" in app.screen
    app.press("enter")
    network = bncore.load(path.with_name("my-garden.yaml"))
    assert network.name == "My garden" and network["Soil"].parents == ("Rain", "Sun")
    assert bncore.Engine(network).posteriors()["Soil"]["dry"] == pytest.approx(0.74)


def test_renames_carry_findings_and_targets_and_undo_carries_them_back(app):
    app.type("1er").press("ctrl+u").type("Theft\n").command("rename-state yes, sure")
    assert "Theft * = sure" in app.screen
    app.press("u", "u")
    assert "Burglary * = yes" in app.screen and not app.session.unsaved


def test_a_cycle_is_refused_with_its_path(app):
    app.type("epJohn\n")
    assert "JohnCalls -> Burglary -> Alarm" in app.screen and not app.session.unsaved


def test_states_arrows_and_nodes_go_by_keys(app):
    app.type("/Alarm\n1esafaulty\nsxyes\n")
    assert app.session.node.states == ("no", "faulty") and not app.session.findings
    app.type("pEarth\n")
    assert app.session.node.parents == ("Burglary",)
    app.type("RRRRR")
    assert "Press a to add the first node" in app.screen
    assert len(app.press(*"u" * 8).session.network) == 5 and not app.session.unsaved


def test_a_noisy_node_is_edited_by_its_parameters(app, path):
    app.type("/Alarm\neN0.01\n").press("down").type("0.9\n").press("down").type("0.1\n")
    assert "0.1" in app.line("Burglary = no")
    assert "is noisy" in app.type("F5").screen
    noisy = bncore.load(app.command("w").session.source.path)["Alarm"].noisy
    assert noisy.leak[0] == 0.01 and noisy.effects[0][:, 0].tolist() == [0.9, 0.1]


def test_descriptions_and_targets_are_saved(app, path):
    app.type("/Mary\netIMary").press("tab", "tab").type("3").press("tab", "right", "enter", "W")
    network = bncore.load(path)
    node = network["MaryCalls"]
    assert (node.label, node.cost, node.observable) == ("Mary", 3, False)
    assert node.about.startswith("Mary phones") and network.targets == ("Burglary", "MaryCalls")


def test_quitting_asks_and_can_save_first(app, path):
    app.type("e0.5\n").press("ctrl+c")
    assert "not saved" in app.screen and not app.left
    assert app.press("s").left and "table: 0.5" in path.read_text()


def test_changes_on_disk_are_not_overwritten_unasked(app, path):
    app.type("e0.5\n")
    path.write_text(TEXT + "# theirs\n")
    app.session.watch.poll()
    assert "changed on disk" in app.command("wq").screen
    assert "theirs" in path.read_text() and chance(app) == 0.5 and not app.left
    app.press("a", "enter")
    assert app.left and "theirs" in path.read_text()
    assert bncore.load(path.with_name("mine-copy.yaml"))["Burglary"].table[0] == 0.5


def test_a_full_disk_loses_neither_the_file_nor_the_edits(app, path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in app.type("e0.5\n").command("wq").screen
    assert path.read_text() == TEXT and app.session.unsaved and not app.left


def test_save_as_asks_before_it_replaces_a_file(app, path):
    path.with_name("other.yaml").write_text("precious")
    assert "other.yaml exists" in app.command("w other").screen
    assert path.with_name("other.yaml").read_text() == "precious"
    app.press("r")
    assert path.with_name("other.yaml").read_text() == TEXT


def test_a_picture_is_an_export_that_saves_nothing(app, path):
    app.type("e0.5\n").command("w picture.dot")
    assert "digraph" in path.with_name("picture.dot").read_text()
    assert app.session.unsaved and app.session.source.path == path


def test_another_programs_file_is_replaced_only_on_request(path):
    bncore.save(bncore.load(path), foreign := path.with_name("theirs.bif"))
    before = foreign.read_text()
    with Driver(foreign) as app:
        assert "Replace it" in app.type("e0.5\nW").screen and foreign.read_text() == before
        assert not app.press("r").session.unsaved
    assert bncore.load(foreign)["Burglary"].table[0] == 0.5


def test_a_large_file_is_saved_in_the_background(app, path, monkeypatch):
    monkeypatch.setattr(saving, "_QUICK_BYTES", 0)
    app.type("e0.5\n").session.keyboard.run("wq")
    assert app.session.saving and not app.left
    app.settle()
    assert app.left and "table: 0.5" in path.read_text()


def test_a_scenario_is_saved_without_the_other_edits(app, path):
    app.type("e0.5\ne/John\n1").command("save-scenario john")
    assert path.read_text() == TEXT + "  john: {JohnCalls: yes}\n" and app.session.unsaved
    app.command("w")
    assert (
        path.read_text()
        == TEXT.replace("table: 0.001", "table: 0.5") + "  john: {JohnCalls: yes}\n"
    )


@pytest.mark.parametrize(
    ("edit", "finding"),
    [("rename-node Theft", "Theft=yes"), ("order-states no yes", "likelihood(Burglary=0.9:0.1)")],
)
def test_a_scenario_that_rests_on_unsaved_edits_waits_for_them(app, path, edit, finding):
    app.command(edit).command(finding).command("save-scenario mine")
    assert "rests on unsaved edits" in app.screen and path.read_text() == TEXT
    assert str(bncore.load(app.command("w").session.source.path).scenarios["mine"][0]) == finding


def test_the_editor_opens_at_the_nodes_line_and_its_changes_are_loaded(path, monkeypatch):
    path = path.rename(path.with_name("-a b; $(x).yaml"))
    script = path.with_name("edit.py")
    script.write_text(
        "import sys, pathlib\n"
        "file = pathlib.Path(sys.argv[2])\n"
        "line = file.read_text().splitlines()[int(sys.argv[1]) - 1]\n"
        "file.write_text(file.read_text().replace(line, line + '\\n    cost: 7'))\n"
    )
    monkeypatch.setenv("EDITOR", "false")
    monkeypatch.setenv("VISUAL", f"{sys.executable} '{script}'")
    with Driver(path) as app:
        assert app.type("/Mary\nE").session.network["MaryCalls"].cost == 7


def test_a_missing_editor_is_named(app, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor -w")
    assert "cannot find the editor 'no-such-editor'" in app.press("E").screen


def test_editors_that_want_the_line_after_a_colon():
    assert editor_command(["code", "-w"], Path("/a.yaml"), 7) == ["code", "-w", "-g", "/a.yaml:7"]


def test_a_file_that_was_broken_on_disk_is_not_called_saved(app, path):
    path.write_text("nodes: [")
    assert "changed on disk" in app.command("w").screen
    app.press("o")
    assert path.read_text() == TEXT


def test_pinned_targets_reach_the_file_on_request(app, path):
    assert ":save-targets" in app.type("/Alarm\nt").command("w").screen
    app.command("save-targets")
    assert bncore.load(path).targets == ("Burglary", "Alarm") and not app.session.unsaved


def test_a_name_with_a_space_does_not_become_a_node_with_one_state(app):
    assert "in quotes" in app.command("add-node Fuel level").screen and not app.session.unsaved
    app.press("escape").command('add-node "Fuel level" full empty').line("states full and empty")


def test_a_large_save_outlasts_escape_and_runs_beside_another_task(app, path, monkeypatch):
    monkeypatch.setattr(saving, "_QUICK_BYTES", 0)
    session, finished = app.type("e0.5\n").session, []
    session.start_task("learning", lambda _: 1, finished.append)
    session.keyboard.run("write")
    assert session.saving and path.read_text() == TEXT
    app.settle()
    assert finished and not session.unsaved
    app.type("0.25\n").session.keyboard.run("write")
    app.press("escape")
    assert "table: 0.25" in path.read_text()


def test_undo_returns_to_what_was_saved_amid_nudges(app):
    app.type("e++W++u")
    assert not app.session.unsaved and chance(app) == 0.003
