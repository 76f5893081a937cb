"""list, new, check, query, and what all commands share."""

import os
import signal
import subprocess
import sys

import pytest

import bncore
from benchmarks import generated
from tests.command import bntui
from tests.terminal import BNTUI
from tui.cli import COMMANDS


def test_query_gives_exact_posteriors_in_declared_order():
    result = bntui("query", "burglary", "-e", "johncalls=YES", "Burglary", "--json").json
    assert result["method"] == "exact"
    assert list(result["posteriors"]) == ["Burglary"]
    assert list(result["posteriors"]["Burglary"]) == ["yes", "no"]
    assert result["posteriors"]["Burglary"]["yes"] == pytest.approx(0.0163, abs=5e-5)
    assert 10 ** result["log10_evidence"] == pytest.approx(0.0521, abs=5e-5)


@pytest.mark.parametrize("method", ["sampled", "rejection", "weighting", "gibbs"])
def test_a_sampled_query_repeats_and_has_intervals(method):
    words = ("query", "dentist", "-e", "Toothache=yes", "--method", method, "--seed", 1)
    result = bntui(*words, "--samples", 20_000, "--json").json
    assert result == bntui(*words, "--samples", 20_000, "--json").json
    assert (result["method"], result["seed"], result["samples"]) == (method, 1, 20_000)
    low, high = result["intervals"]["Cavity"]["yes"]
    assert low - 0.01 < 0.6 < high + 0.01
    assert "±" in bntui(*words).out


def test_a_finding_under_a_short_name_is_not_cut():
    assert "held 0.5:0.5" in bntui("query", "burglary", "Alarm", "-e", "belief(Alarm=0.5:0.5)").out


def test_an_option_before_the_command_gets_a_hint():
    result = bntui("--ascii", "query", "burglary")
    assert result.status == 2
    assert "options go after the command" in result.err


def test_past_the_budget_auto_samples_and_exact_refuses(tmp_path):
    bncore.save(generated.grid(14), path := tmp_path / "grid.yaml")
    auto = bntui("query", path, "--memory", "200KB", "--samples", 500, "--json")
    assert auto.json["method"] == "sampled"
    assert "estimates" in auto.err
    exact = bntui("query", path, "--memory", "200KB", "--method", "exact")
    assert exact.status == 1
    assert "the memory budget is 200 KB" in exact.err


def test_check_counts_the_parameters():
    result = bntui("check", "burglary", "--json").json
    counts = [result[key] for key in ("nodes", "arrows", "parameters", "joint_parameters")]
    assert counts == [5, 4, 10, 31]
    assert 10 ** result["log10_worlds"] == pytest.approx(32)


def test_new_writes_a_file_that_loads_and_never_overwrites(tmp_path):
    path = tmp_path / "garden.yaml"
    assert bntui("new", path).status == 0
    assert bncore.load(path).name == "garden"
    path.write_text("mine")
    assert bntui("new", path).status == 1
    assert path.read_text() == "mine"


def test_list_names_every_bundled_network():
    assert [line.split()[0] for line in bntui("list").out.splitlines()] == list(bncore.bundled())


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["query", "burglary", "-e", "Alarm=ja"], 1, "Alarm has no state 'ja'"),
        (["query", "burglary", "Alarn"], 1, "did you mean Alarm?"),
        (["query", "asia", "-e", "Cancer=yes", "-e", "Either=no"], 1, "Cancer=yes and Either=no"),
        (["query", "burglary", "--scenario", "none"], 1, "there is no scenario"),
        (["query", "burglary", "--memory", "lots"], 2, "not a size"),
        (["query", "burglary", "--samples", "0"], 2, "whole number"),
        (["query"], 2, "NETWORK"),
        (["qurey"], 1, "did you mean query?"),
        (["qurey", "burglary"], 2, "did you mean query?"),
        (["query", "asia", "-e", "\x1b[2J"], 1, "x1b[2J"),
    ],
)
def test_bad_input_gets_a_message_and_a_status(words, status, message):
    outcome = bntui(*words)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_without_a_terminal_the_app_prints_the_posteriors():
    assert (
        bntui("dentist", "-e", "Toothache=yes").out
        == bntui("query", "dentist", "-eToothache=yes").out
    )


def test_every_command_has_help_and_none_imports_textual():
    script = (
        "import argparse, sys, tui.cli as cli\n"
        "for name in cli.COMMANDS: cli.configure(argparse.ArgumentParser(), name).format_help()\n"
        "cli.main(['query', 'asia']); sys.exit('textual' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
    assert all(name in bntui("--help").out for name in COMMANDS)
    assert bntui("--version").out == f"bntui {bncore.__version__}\n"


@pytest.mark.parametrize("ending", ["closed pipe", "ctrl+c"])
def test_a_command_ends_quietly(ending):
    command = [BNTUI, "simulate", "asia", "-n", "1000000000", "--seed", "1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if ending == "ctrl+c":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == (130 if ending == "ctrl+c" else 0)


@pytest.mark.parametrize(
    ("line", "completion"),
    [
        ("bntui sens", "sensitivity"),
        ("bntui query burg", "burglary"),
        ("bntui query asia Tub", "Tuberculosis"),
        ("bntui query asia -e XRay=y", "XRay=yes"),
        ("bntui query asia --method gi", "gibbs"),
        ("bntui lesson tou", "tour"),
    ],
)
def test_shell_completion(line, completion, tmp_path):
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    asked["_ARGCOMPLETE_STDOUT_FILENAME"] = str(tmp_path / "answer")
    subprocess.run([BNTUI], env=os.environ | asked, cwd=tmp_path, check=True)
    assert (tmp_path / "answer").read_text().strip() == completion
