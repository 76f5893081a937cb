import threading

import numpy as np
import pytest
from pytest import approx

import bncore
from bncore import learning
from bncore.progress import checkpoint
from tests.casefiles import as_csv, uniform
from tests.driver import Driver


@pytest.fixture
def tennis():
    with Driver("tennis", (100, 40)) as app:
        yield app


@pytest.fixture
def garden(tmp_path):
    bncore.save(uniform(Soil="dry damp wet", Mould="None Some | Soil"), tmp_path / "garden.yaml")
    cases = "Soil,Mould\n" + "dry,None\n" * 3 + "dry,Some\n" + "damp,Some\n" * 2
    (tmp_path / "garden.csv").write_text(cases)
    with Driver(str(tmp_path / "garden.yaml"), (80, 30)) as app:
        yield app


def words(app, text):
    return app.line(text).strip("│┃ ").split()


def test_naive_bayes_by_arrows_and_enter_then_a_live_pseudo_count(tennis):
    before = tennis.session.network
    tennis.press("D", "down", "enter", "enter", "enter", "enter").command("Outlook=overcast")
    tennis.type("/Outlook\n")
    assert "85.7%" in tennis.line("1 yes")
    assert words(tennis, "(0+1)/(5+3)")[:5] == ["no", "overcast", "0", "0", "0.125"]
    tennis.press("+")
    assert words(tennis, "(0+2)/(5+6)")[4] == "0.1818"
    tennis.type("p0\n")
    assert "100%" in tennis.line("1 yes")
    tennis.press("u")
    assert "85.7%" in tennis.line("1 yes") and "smoothed +1" in tennis.screen
    tennis.press("u", "u")
    assert tennis.session.network is before and "no counts" in tennis.screen


def test_quick_nudges_all_count(tennis):
    tennis.command("naive-bayes tennis.csv Play").press("+", "+", "+", wait=False)
    assert "Smoothing 10" in tennis.screen


def test_empty_rows_are_flagged_and_the_counts_can_be_put_away(garden):
    garden.command("learn garden.csv").press("down")
    assert "no data for 1 row" in garden.line("P(Mould | Soil)")
    assert words(garden, "(0+1)/(0+2)")[:6] == ["wet", "None", "0", "no", "data", "0.5"]
    assert "smoothed" not in garden.press("#").screen
    assert "smoothed" in garden.press("#").screen


def test_wide_parents_get_a_line_of_their_own_and_empty_rows_can_be_found(tmp_path):
    parents = {f"LongParentName{at}": "present absent" for at in range(6)}
    network = uniform(**parents, Sign=f"low high | {' '.join(parents)}")
    states = np.indices(network.sizes).reshape(7, -1)[:, :-2]
    (tmp_path / "wide.csv").write_bytes(as_csv(network, states).read())
    with Driver(network) as app:
        app.command(f"learn {tmp_path / 'wide.csv'}").type("/Sign\n").press("tab", "tab", ".")
        assert ", ".join(["absent"] * 6) in app.screen
        assert words(app, "(0+1)/(0+2)")[:4] == ["low", "0", "no", "data"]


def test_a_lock_keeps_the_table_and_is_remembered(garden):
    soil, path = garden.session.network["Soil"], garden.session.source.path
    garden.press("K").command("learn garden.csv")
    assert "Locked, and unchanged: Soil" in garden.screen
    assert garden.session.network["Soil"] is soil
    assert garden.session.network["Mould"].table[1] == approx([1 / 4, 3 / 4])
    with Driver(str(path)) as again:
        assert "Soil" in again.command("learn").press("enter").line("Locked")


def test_the_form_takes_a_prior_weight_and_refuses_a_bad_one(garden):
    garden.command("learn").press("enter", "down").type("x\n")
    assert "the prior weight must be a number" in garden.screen
    garden.press("backspace").type("3\n")
    assert garden.session.network["Soil"].table == approx([5 / 9, 3 / 9, 1 / 9])
    assert "updated" in garden.screen


def test_search_says_that_arrows_need_not_be_causes(tennis):
    tennis.command("search").press("enter", "down").type("Wind->Play\n")
    assert "need not be causes" in tennis.screen
    assert "Wind" in tennis.session.network["Play"].parents


def test_a_bad_file_changes_nothing(garden, tmp_path):
    (tmp_path / "bad.csv").write_text("Soil,Mould\ndyr,None\n")
    assert "did you mean dry?" in " ".join(garden.command("learn bad.csv").screen.split())
    assert not garden.session.unsaved


def test_progress_shows_and_esc_stops(tennis, monkeypatch):
    started = threading.Event()

    def endless(*_, **__):
        while True:
            checkpoint(0.5, "EM, iteration 3")
            started.set()

    monkeypatch.setattr(learning, "learn_tables", endless)
    tennis.type(":learn tennis.csv").press("enter", wait=False)
    assert started.wait(30)
    assert "EM, iteration 3" in tennis.draw() and "50%" in tennis.draw()
    assert not tennis.press("escape").session.unsaved


def test_stepping_through_cases_withholds_the_target(tennis):
    tennis.command("cases tennis.csv").press(">", ">")
    assert "CASE 3 of 14" in tennis.screen and "which says Play=yes" in tennis.screen
    assert [finding.state for finding in tennis.session.findings] == [
        "overcast",
        "hot",
        "high",
        "weak",
    ]
    assert "run from 1 to 14" in tennis.command("case 14").press(">").screen
    assert "altered" in tennis.press("u").screen and not tennis.session.findings


def test_a_lock_follows_a_rename_and_a_new_file_name(garden, tmp_path):
    garden.press("K").command("rename-node Ground").command(f"w {tmp_path}/new.yaml")
    with Driver(str(tmp_path / "new.yaml")) as app:
        (tmp_path / "new.csv").write_text("Ground,Mould\ndry,None\n")
        assert app.command("learn new.csv").session.network["Ground"].table[0] == approx(1 / 3)


def test_a_network_made_from_columns_does_not_overwrite_the_open_file_unasked(garden, tmp_path):
    path = tmp_path / "garden.yaml"
    path.write_text(text := f"# An expert's own\n{path.read_text()}")
    garden.press("r").command("naive-bayes garden.csv Mould").command("smoothing 2").command("w")
    assert "would take the place" in garden.screen
    garden.press("enter", "enter")
    assert path.read_text() == text
    assert "expert" not in (tmp_path / "garden-copy.yaml").read_text()
    assert "Saved garden-copy.yaml" in garden.command("smoothing 3").command("w").screen


def test_cases_are_read_again_once_the_nodes_have_changed(garden):
    garden.command("cases garden.csv").command("rename-state dry DRY").command("case 2")
    assert [str(finding) for finding in garden.session.findings] == ["Soil=DRY", "Mould=None"]
