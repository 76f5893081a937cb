import os
import stat
from pathlib import Path

from tests.driver import Driver


def cut_off(keys, network="burglary"):
    app = Driver(network).type(keys)
    app.session.close(keep_work=True)


def kept_files():
    return sorted(Path(os.environ["XDG_STATE_HOME"], "bntui", "recovery").glob("*"))


def test_findings_edits_and_switched_off_findings_come_back(start):
    cut_off(":MaryCalls=yes, JohnCalls=yes\nf q:set 0.25\n")
    app = start().press("y")
    assert [str(finding) for finding in app.session.findings] == ["MaryCalls=yes"]
    assert [str(finding) for finding in app.session.document.off] == ["JohnCalls=yes"]
    assert app.session.unsaved
    assert 0.25 in app.session.network["JohnCalls"].table


def test_only_the_same_network_is_offered_its_work(start):
    cut_off("1")
    assert "Recover" not in start("asia").screen
    assert "1 finding" in start().line("cut off")


def test_recovery_files_are_private(start):
    start().press("1")
    files = kept_files()
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert stat.S_IMODE(files[0].parent.stat().st_mode) == 0o700


def test_two_running_copies_leave_each_other_alone(start):
    first = Driver().press("1")
    second = Driver()
    assert "Recover" not in second.screen
    second.press("2")
    first.session.close(keep_work=True)
    second.session.close(keep_work=True)
    app = start().press("y")
    assert str(app.session.findings[0]) == "Burglary=no"
    assert str(app.command("recover").press("y").session.findings[0]) == "Burglary=yes"


def test_only_a_deliberate_choice_throws_the_work_away(start):
    cut_off("1")
    start().type(":nodes").press("escape")
    assert kept_files()
    start().press("up", "enter")
    assert kept_files() == []


def test_a_network_that_never_had_a_file_comes_back(start):
    cut_off(":new\n:add-node Rain\n")
    assert start("asia").press("y").session.network.names == ("Rain",)


def test_a_lesson_s_findings_are_not_offered(start):
    cut_off(":lesson 3\n]]]]")
    assert "Recover" not in start("dentist").screen


def test_saving_recovered_edits_asks_before_it_undoes_later_changes(start, tmp_path):
    path = tmp_path / "coin.yaml"
    path.write_text("nodes:\n  Coin: {table: 0.5}\n")
    cut_off(":set 0.6\n", path)
    path.write_text(later := "nodes:\n  Coin: {table: 0.5}\n  Die: {table: 0.2}\n")
    app = start(path).press("y").command("w")
    assert "changed on disk" in app.screen
    assert path.read_text() == later
    app.press("o")
    assert "0.6" in path.read_text()


def test_a_damaged_file_is_passed_over(start):
    cut_off("1")
    for damage in ('{"format": 1, "place": "burglary", "findings": 3, "time": []}', "{", "[]"):
        kept_files()[0].write_text(damage)
        assert "Recover" not in start().screen


def test_findings_that_the_file_now_rules_out_are_switched_off_and_not_lost(start, tmp_path):
    path = tmp_path / "coins.yaml"
    path.write_text("nodes: {A: {table: 0.5}, B: {table: 0.5}}")
    cut_off("1j1", path)
    path.write_text("nodes: {A: {table: 0.5}, B: {table: 0}}")
    document = start(path).press("y").session.document
    assert [list(map(str, one)) for one in (document.findings, document.off)] == [
        ["A=yes"],
        ["B=yes"],
    ]
