"""The main job and the three panes, by keys."""

import re
import threading
from dataclasses import replace

import numpy as np
import pytest

import bncore
import bncore.sampling
from benchmarks import generated
from bncore import Engine, Network, Node
from tui.commands.action import function_named
from tui.commands.table import ACTIONS

BOTH_CALLS = "/John\n1/Mary\n1"
LAMP = """
nodes:
  Power: {table: 0.8}
  Lamp: {parents: [Power], table: {yes: 0.9, no: 0}}
  Coin: {table: 0.5}
"""


@pytest.fixture
def lamp(tmp_path):
    (tmp_path / "lamp.yaml").write_text(LAMP)
    return tmp_path / "lamp.yaml"


def findings(app):
    return [str(finding) for finding in app.session.findings]


def test_both_neighbours_call(start):
    app = start().type(BOTH_CALLS + "/Alarm\n")
    assert app.screen.splitlines()[:7] == [
        " Burglar alarm   exact   2 findings   P(evidence) 0.21%",
        "┏─ Nodes ──────────────────┓┌─ Posteriors ─────────────────── since last step ─┐",
        "│↑▾ Burglary *             ││ Burglary * 1 yes ████▉············  28.4%  +26.8 │",
        "│>  ▾ Alarm  + Earthquake  ││            2 no  ████████████▏····  71.6%  -26.8 │",
        "│↓    ├ JohnCalls = yes    ││>Alarm      1 yes ████████████▉····  76.1%  +71.7 │",
        "│↓    └ MaryCalls = yes    ││            2 no  ████▏············  23.9%  -71.7 │",
        "│↑  Earthquake  → Alarm    ││ JohnCalls  = yes  observed                       │",
    ]
    assert "54.0%" in app.line("0.001  0.999")


def test_arrows_and_enter_are_enough(start):
    app = start().press("down", "down", "enter", "enter")
    assert " 1.6%" in app.line("Burglary * 1")
    app.press("enter", "up", "enter")
    assert "All actions" in app.screen


def test_sampled_estimates_show_their_error_and_the_exact_value(start):
    app = start().type(BOTH_CALLS + "m")
    assert re.search(r"2\d\.\d% +±0\.\d +28\.4%", app.line("Burglary * 1"))
    assert "±" not in app.press("m").screen


def test_a_digit_retracts_its_own_state_and_undo_goes_both_ways(start):
    app = start().type("11")
    assert findings(app) == []
    assert findings(app.press("u")) == ["Burglary=yes"]
    assert findings(app.press("U")) == []
    assert findings(app.type("2j1X")) == []
    assert findings(app.press("u")) == ["Burglary=no", "Alarm=yes"]


def test_a_digit_is_a_name_where_states_are_digits(start):
    app = start(Network((Node("Size", ("2", "0", "1"), (), np.array([0.2, 0.3, 0.5])),)))
    assert findings(app.press("1")) == ["Size=1"]
    assert findings(app.press("0")) == ["Size=0"]
    assert "has no state 3" in app.press("3").screen


def test_impossible_evidence_names_the_clash_and_keeps_the_last_good_state(start, lamp):
    app = start(lamp).type("/Coin\n1/Power\n2/Lamp\n1")
    assert "Power=no and Lamp=yes cannot hold together" in app.screen
    assert findings(app) == ["Coin=yes", "Power=no"]
    assert findings(app.press("u")) == ["Coin=yes"]


def test_keys_typed_ahead_of_an_impossible_finding_are_not_lost(start, lamp):
    app = start(lamp)
    for line in ("Power=no", "Lamp=yes", "Coin=yes"):
        app.session.keyboard.run_line(line)
    assert "Lamp=yes is switched off" in " ".join(app.screen.split())
    assert findings(app) == ["Power=no", "Coin=yes"]


def test_space_skips_impossible_states_and_ends_on_none(start, lamp):
    app = start(lamp).type("2j ")
    assert findings(app) == ["Power=no", "Lamp=no"]
    assert findings(app.press("space")) == ["Power=no"]


def test_keys_never_wait_and_the_latest_request_wins(start, monkeypatch):
    app, gate, solve = start(), threading.Event(), Engine.posteriors

    def held(*arguments):
        gate.wait()
        return solve(*arguments)

    monkeypatch.setattr(Engine, "posteriors", held)
    app.press("j", "j", "1", "j", "1", wait=False)
    assert "MaryCalls = yes" in app.draw()
    assert "updating…" in app.draw()
    gate.set()
    assert "28.4%" in app.line("Burglary * 1")
    assert "+26.8" in app.line("Burglary * 1")


def type_ahead(app, *lines):
    """No frame comes between these, nor after them."""
    for line in lines:
        app.session.keyboard.run_line(line)


def test_undo_and_redo_through_impossible_findings_lose_no_step(start, lamp):
    app = start(lamp).type("2")
    type_ahead(app, "Lamp=yes", "retract Lamp", "Coin=yes")
    assert findings(app.type("uu")) == ["Power=no"]
    assert findings(app.type("UU")) == ["Power=no", "Coin=yes"]
    type_ahead(app, "Lamp=yes", "retract Lamp", "Coin=no", "undo", "undo", "undo")
    app.settle()
    assert findings(app.type("UUU")) == ["Power=no", "Coin=no"]


def test_a_finding_that_space_reaches_is_no_longer_listed_as_off(start, lamp):
    app = start(lamp).type("2j2f").press("down", "space", "escape").type("/Lamp\n ")
    assert findings(app) == ["Power=no", "Lamp=no"]
    assert not app.session.document.off


def test_past_the_budget_a_belief_that_cannot_hold_is_withdrawn(start, lamp):
    app = start(lamp, memory=1)
    app.session.view.sampler = replace(app.session.live.sampler, memory=10**8)
    app.type("2").command("belief(Lamp=0.5:0.5)")
    assert "Nothing changed" in " ".join(app.screen.split())
    assert findings(app) == ["Power=no"]


def test_on_a_narrow_screen_names_come_before_the_exact_column(start):
    app = start(size=(40, 12)).press("m")
    assert "±" in app.line("Burglary * 1 yes")
    assert "exact" not in app.line("estimate ±95%")


def test_an_explanation_that_is_cut_says_so(start):
    assert "all else, and …" in start(size=(40, 12)).press("~").screen


def test_space_is_not_blamed_for_an_earlier_clash(start, lamp):
    app = start(lamp).type("2")
    type_ahead(app, "Lamp=yes", "find Coin", "next-state")
    app.settle()
    assert findings(app) == ["Power=no", "Coin=yes"]


@pytest.mark.parametrize("action", ["observe", "rule-out", "do"])
def test_a_list_of_states_shows_the_chances_for_the_findings_on_screen(start, action):
    app = start()
    type_ahead(app, "JohnCalls=yes", "find Burglary", action)
    assert " 1.6%" in app.line("> yes")


def test_a_copy_typed_ahead_has_the_new_numbers_or_is_refused(start):
    app = start().press("tab")
    type_ahead(app, "JohnCalls=yes")
    app.session.keyboard.press("y")
    assert " 1.6%" in app.clipboard or "nothing was copied" in app.session.message[0]
    app.settle()
    assert " 1.6%" in app.press("y").clipboard


def test_a_long_message_keeps_its_end(start):
    app = start(size=(40, 12))
    app.session.say("a clash " * 60 + "Nothing changed.")
    assert "Nothing changed." in " ".join(app.screen.split())


def test_baselines(start):
    app = start().type(BOTH_CALLS + "B")
    assert "+28.3" in app.line("Burglary * 1")
    app.type("B/Earth\n1")
    assert "since pinned" in app.screen
    assert "-28.1" in app.line("Burglary * 1")


def test_sorting_by_change_keeps_targets_on_top(start):
    app = start().type(BOTH_CALLS + "O")
    assert app.session.panes.posteriors.order()[:3] == ["Burglary", "Alarm", "Earthquake"]


def test_folding_hides_a_branch_and_find_opens_it(start):
    app = start().press("left")
    assert "▸ Burglary" in app.screen
    assert "├ JohnCalls" not in app.screen
    assert ">    ├ JohnCalls" in app.type("/jhn\n").screen


def test_hidden_answers_show_nowhere(start):
    app = start().type(BOTH_CALLS + "/Alarm\nH")
    assert "%" not in app.screen
    assert "%" not in app.press("enter").screen
    assert "%" not in app.press("escape", "tab", "y").clipboard
    assert "28.4%" in app.press("H").screen


def test_each_kind_of_finding_has_a_form_and_a_mark(start):
    app = start("asia").type("/Smoker\n~0.8").press("down").type("0.1\n")
    assert re.search(r">Cancer \* +1 yes .* 9\.0%", app.type("/Cancer\n").screen)
    assert "Smoker ~ 0.8:0.1" in app.screen
    app.type("/Smoker\n~").press("right", "down", "down").type("20%\n")
    assert findings(app) == ["belief(Smoker=0.8:0.2)"]
    assert "Smoker held" in app.screen
    assert "Smoker do(yes)" in app.type("d\n").screen
    assert "Smoker != yes" in app.type("!\n").screen
    assert len(findings(app.command("likelihood(Smoker=0.5:0.1)"))) == 2


def test_a_form_keeps_bad_input_and_says_why(start):
    app = start("asia").press("~", "right").type("0.8").press("down").type("0.1\n")
    assert "must sum to 1, not 0.9" in " ".join(app.screen.split())
    assert app.session.dialogs


def test_pasted_findings_can_be_listed_switched_and_removed(start):
    app = start()
    app.session.keyboard.paste("johncalls=YES\r\nMaryCalls = yes\n")
    assert "28.4%" in app.line("Burglary * 1")
    app.type("fj ")
    assert "[ ]  MaryCalls=yes" in app.screen
    assert " 1.6%" in app.line("Burglary * 1")
    assert findings(app.type(" kx")) == ["MaryCalls=yes"]


def test_the_command_line_completes_commands_and_findings(start):
    app = start().type(":obse").press("tab").type("john").press("tab", "tab", "enter")
    assert findings(app) == ["JohnCalls=yes"]
    assert "did you mean zoom?" in app.command("zoon").screen


def test_every_action_has_code_and_no_key_is_bound_twice():
    for action in ACTIONS.values():
        assert all(callable(function_named(path)) for path in (action.run, action.complete) if path)
    keys = [key for action in ACTIONS.values() for key in action.keys]
    assert len(keys) == len(set(keys))


def test_ruled_out_rows_are_marked_and_can_be_hidden(start):
    app = start().type("1j")
    assert len(re.findall(r"│ no +(yes|no) +x ", app.screen)) == 2
    app.press("tab", "tab", ".")
    assert "│ no " not in app.screen


def test_a_deep_chain_stays_on_screen(start):
    app = start(generated.chain(3000)).press("G")
    assert re.search(r"│>.* N2999 +││", app.screen)


def test_a_long_table_opens_at_its_likeliest_row(start):
    app = start(generated.long_table(12)).type("/Effect\n")
    chances = Engine(app.session.network).row_chances("Effect")
    assert app.session.panes.table.row == chances.argmax()


def test_past_the_budget_the_app_samples_and_says_so(start):
    app = start(generated.grid(14), memory=200_000)
    assert "sampled (too big for exact)" in app.screen
    assert "±" in app.screen


def test_past_the_budget_exact_values_stand_apart_from_changes(start):
    app = start(generated.grid(14), memory=200_000).type("j1k")
    node = app.session.node
    exact = Engine(app.session.network).posteriors(app.session.findings)[node.name]
    assert "since last step" in app.line("estimate ±95%")
    assert f"={exact[node.states[0]]:.1%}" in app.line(f"│>{node.name} ")
    assert f" {exact[node.states[0]]:.1%}" in app.press("j").screen.split("this row now")[1]


def test_an_unfinished_estimate_is_no_baseline(start, monkeypatch):
    estimates, gate = bncore.sampling.estimates, threading.Event()

    def held(network, findings, settings):
        if findings:
            yield from estimates(network, findings, settings)
            return
        rough = bncore.sampling.estimate(network, (), replace(settings, samples=200))
        while not gate.wait(0.01):
            yield rough

    app = start(memory=200_000)
    monkeypatch.setattr(bncore.sampling, "estimates", held)
    app.session.open(generated.grid(14))
    while not app.session.live.beliefs:
        app.draw()
    app.press("1", wait=False)
    gate.set()
    app.settle()
    assert app.session.live.baseline.samples > 200


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (200, 60)])
def test_odd_names_stay_text(start, size):
    odd = Node("a[/]b 雨e\u0301", ("[low]", "<5"), (), np.array([0.25, 0.75]), about="\x1b[2J")
    app = start(Network((odd,)), size=size).press("1")
    assert "[low]" in app.screen
    assert "\x1b" not in app.press("j").screen


def test_probabilities_stay_in_view_beside_wide_parents(start, test_data):
    app = start(test_data / "networks" / "hepar2.bif.gz").type("/ggtp\n")
    assert all(state in app.line("│   a640_70") for state in app.session.node.states)


def test_a_wide_table_gets_the_whole_width_of_a_wide_screen(start, test_data):
    app = start(test_data / "networks" / "hepar2.bif.gz", size=(200, 60)).type("/ggtp\n")
    assert all(parent in app.line(" a640_70    a69_30") for parent in app.session.node.parents)


def test_the_row_whose_hidden_parents_are_named_is_marked(start):
    table = start(generated.long_table(12)).type("/Effect\n").screen.split("P(Effect")[1]
    assert "←→" in table
    assert table.count("│>") == 1


def test_a_changed_file_reloads_and_keeps_the_findings_that_apply(start, lamp):
    app = start(lamp).type("/Coin\n1/Power\n1")
    lamp.write_text(LAMP.replace("0.9", "0.75").replace("Coin", "Die"))
    app.session.watch.poll()
    assert "75.0%" in app.line("Lamp  1")
    assert "dropped Coin=yes" in app.screen
    assert findings(app) == ["Power=yes"]


def test_a_broken_file_shows_its_errors_and_leaves_the_network_alone(start, lamp):
    app = start(lamp)
    lamp.write_text(LAMP.replace("[Power]", "[Powr]"))
    app.session.watch.poll()
    assert "did you mean Power?" in app.screen
    assert "72.0%" in app.press("escape").line("Lamp  1")


def test_a_reload_never_discards_unsaved_edits(start, lamp):
    app = start(lamp).command("set 0.6")
    lamp.write_text(LAMP.replace("0.5", "0.25"))
    app.session.watch.poll()
    assert "Your edits are kept" in app.screen
    assert app.session.network["Power"].table[0] == 0.6


def test_the_picker_opens_bundled_recent_and_nearby_files(start, lamp, monkeypatch):
    monkeypatch.chdir(lamp.parent.parent)
    app = start().type("odent\n")
    assert app.session.network.names == bncore.load("dentist").names
    app.type(f"o{lamp.parent.name}\nla\n")
    assert "Lamp" in app.session.network
    assert "lamp.yaml" in app.press("o").line("recent")


def test_targets_are_remembered_for_a_file(start, lamp):
    first = start(lamp).type("/Coin\nt")
    first.settle()
    assert start(lamp).session.targets == ("Coin",)


def test_q_closes_what_is_open_before_it_quits(start):
    app = start().press("f", "q")
    assert not app.left
    assert app.press("q").left
