"""The installed command on a real pseudo-terminal."""

import os
import re
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.terminal import BNTUI, Terminal, do_the_main_job

LEAVE_FULL_SCREEN = b"\x1b[?1049l"


def recovery_files():
    return list(Path(os.environ["XDG_STATE_HOME"], "bntui", "recovery").glob("*.json"))


def test_the_main_job_then_rest_then_quit():
    with Terminal(BNTUI) as terminal:
        do_the_main_job(terminal)
        terminal.drain(1)
        assert terminal.drain(1.2) == 0
        assert terminal.send("q").status() == 0
        assert LEAVE_FULL_SCREEN in terminal.output
        assert not re.search(rb"[\[;][34]8;[25];", terminal.output), "only the 16 colours"
    assert not recovery_files()


def test_munin_works_the_same_way(test_data):
    with Terminal(BNTUI, test_data / "networks" / "munin.bif.gz") as terminal:
        terminal.until("%").send("/R_LNLW_MED_SEV\r1").until("P(evidence) 89.5%")
        terminal.send("m").until("±")


@pytest.mark.parametrize(
    ("options", "variables"),
    [(["--ascii"], {}), ([], {"LC_ALL": "C"}), ([], {"LC_ALL": "", "LANG": "C"})],
)
def test_ascii_only(options, variables):
    with Terminal(BNTUI, *options, **variables) as terminal:
        terminal.until("0.10%").send("v").until("Graph").send("?").until("Help")
        assert terminal.output.isascii()
        assert b"\\u" not in terminal.output


def test_no_colour_and_no_mouse():
    with Terminal(BNTUI, "--no-mouse", NO_COLOR="1") as terminal:
        terminal.until("0.10%").send("jj1").until("1.6%")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        assert b"\x1b[?1000h" not in terminal.output


def test_stray_bytes_paste_and_resizing():
    with Terminal(BNTUI) as terminal:
        terminal.until("0.10%").send(b"\xff\xc3\x00\xe2\x82")
        terminal.send("\x1b[200~JohnCalls=yes\nMaryCalls=yes\x1b[201~").until("28.4%")
        terminal.resize(40, 12).until(lambda text: "q quit" in text.splitlines()[-1])
        assert "Nodes" not in terminal.text
        terminal.until("28.4%")
        terminal.resize(140, 45).until("About").until("Nodes")


def test_escape_is_not_lost_when_the_next_key_arrives_with_it():
    with Terminal(BNTUI) as terminal:
        terminal.until("0.10%").send("?\x1b/John\n?\x1b1\x1b[B?\x1b\x1b1").until("28.4%")


def test_suspend_and_resume():
    with Terminal("bash", "--norc", PS1="ready> ") as terminal:
        terminal.until("ready>").send(f"{BNTUI}\r").until("0.10%").send("\x1a").until("Stopped")
        terminal.send("clear; fg\r").until(lambda text: "Stopped" not in text and "0.10%" in text)
        terminal.send("jj1").until("1.6%")


@pytest.mark.parametrize(
    "ending", [signal.SIGKILL, signal.SIGHUP, signal.SIGTERM, "the terminal closes"]
)
def test_work_comes_back_after_the_run_is_cut_off(ending):
    with Terminal(BNTUI) as terminal:
        terminal.until("0.10%").send(":set 0.01\r/John\r1")
        terminal.until(lambda _: any("JohnCalls=yes" in f.read_text() for f in recovery_files()))
        if isinstance(ending, str):
            terminal.process.ptyproc.fileobj.close()
        else:
            terminal.process.kill(ending)
        deadline = time.monotonic() + 30
        while terminal.process.isalive():
            assert time.monotonic() < deadline, "the app outlived its terminal"
            time.sleep(0.05) if isinstance(ending, str) else terminal.receive(0.05)
    with Terminal(BNTUI) as terminal:
        terminal.until("cut off").send("y").until("JohnCalls = yes").until("unsaved")
        terminal.until("14.3%")


def test_an_unexpected_error_restores_the_terminal_and_keeps_the_work():
    broken = (
        "import sys, tui.cli, tui.commands.viewing as viewing;"
        "viewing.zoom = lambda *_: 1 / 0; sys.exit(tui.cli.main([]))"
    )
    with Terminal(sys.executable, "-c", broken) as terminal:
        assert terminal.until("0.10%").send("1z").status() == 1
        after = terminal.output.rpartition(LEAVE_FULL_SCREEN)[2]
        assert b"findings and edits are kept" in after
        assert b"Traceback" not in terminal.output
    assert "Burglary=yes" in recovery_files()[0].read_text()
