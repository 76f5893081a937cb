import re
from difflib import ndiff

import numpy as np
import pytest

from bncore import editing as edit
from bncore.formats.yaml import patch as yaml_patch
from bncore.formats.yaml.patch import patch, same_network
from tests.bncore.formats.support import read
from tests.odd_yaml import OddFile, awkward_network, pick, random_edit

TEXT = """\
# Heading
name: Garden   # working title
nodes:
    # The weather
    Rain: {table: 20%}

    Soil:  # by feel
        states: [dry, damp, wet]
        parents: [Rain]
        table:
            no:  [0.33, 0.33, 0.33]  # a guess
            yes: [1e-1, 0.30, 3/5]

    Mould:
        parents: [Soil, Rain]
        table:
            wet, yes: .5  # measured
        otherwise: 0.010

    Slugs:
        noisy_or: {causes: {Rain: 0.80, Soil=wet: 60%}}

# What we watch
targets: [Mould]
scenarios:
    storm: {Rain: yes}  # last May
"""


def patched(text, network):
    result, notes = patch(text, network)
    assert not notes and same_network(read(result), network)
    return result


def diff(function, *arguments, text=TEXT, **options):
    result = patched(text, function(read(text), *arguments, **options))
    lines = ndiff(text.splitlines(), result.splitlines())
    return sorted(line[0] + line[1:].strip() for line in lines if line[0] in "+-")


@pytest.mark.parametrize(
    ("call", "line"),
    [
        ((edit.set_cell, "Rain", {}, "yes", 0.25), "Rain: {table: 25%}"),
        ((edit.set_row, "Soil", {"Rain": "yes"}, [0.1, 0.4, 0.5]), "yes: [1e-1, 0.4, 0.5]"),
        ((edit.set_cell, "Soil", {"Rain": "no"}, "dry", 0.5), "no:  [0.5, 0.25, 0.25]  # a guess"),
        (
            (edit.set_cell, "Mould", {"Soil": "wet", "Rain": "yes"}, "no", 0.3),
            "wet, yes: 0.7  # measured",
        ),
        (
            (edit.set_cell, "Slugs", {"Soil": "wet"}, "yes", 0.65),
            "noisy_or: {causes: {Rain: 0.80, Soil=wet: 65%}}",
        ),
        (
            (edit.set_cell, "Slugs", {}, "yes", 0.1),
            "noisy_or: {leak: 0.1, causes: {Rain: 0.80, Soil=wet: 60%}}",
        ),
        ((edit.rename_node, "Slugs", "Snails"), "Snails:"),
        ((edit.rename_state, "Soil", "dry", "a: b"), 'states: ["a: b", damp, wet]'),
        ((edit.describe_network, "Allotment"), "name: Allotment   # working title"),
        ((edit.with_targets, ["Mould", "Rain"]), "targets: [Mould, Rain]"),
        (
            (edit.with_scenario, "storm", "Rain=yes, Soil=wet"),
            "storm: {Rain: yes, Soil: wet}  # last May",
        ),
        ((edit.with_scenario, "storm", "do(Rain=yes)"), "storm: [do(Rain=yes)]  # last May"),
        ((edit.rename_scenario, "storm", "gale"), "gale: {Rain: yes}  # last May"),
    ],
)
def test_one_edit_changes_one_line(call, line):
    added, _ = diff(*call)
    assert added == f"+{line}"


def test_one_addition_adds_one_line():
    assert diff(edit.describe_node, "Soil", observable=False) == ["+observable: false"]
    assert diff(edit.describe_node, "Soil", about="Top: soil") == ['+about: "Top: soil"']
    assert diff(edit.with_scenario, "dry", "Soil!=wet") == ["+dry: [Soil!=wet]"]
    row = {"Soil": "dry", "Rain": "no"}
    assert diff(edit.set_cell, "Mould", row, "yes", 0) == ["+dry, no: 0"]


def test_no_edit_changes_nothing():
    assert patch(TEXT, read(TEXT)) == (TEXT, [])


def test_a_rename_changes_the_name_and_nothing_else():
    assert patched(TEXT, edit.rename_node(read(TEXT), "Rain", "Wet")) == TEXT.replace("Rain", "Wet")


def test_a_new_node_follows_the_layout_of_the_file():
    text = patched(TEXT, edit.add_node(read(TEXT), "Frogs", parents=["Rain"]))
    node = "    Frogs:\n        parents: [Rain]\n        table:\n"
    rows = "            yes: 0.5\n            no:  0.5\n"
    assert text == TEXT.replace("# What we", f"{node}{rows}\n# What we")
    assert patched(text, read(TEXT)) == TEXT


def test_a_new_parent_repeats_each_row_as_it_was_spelled():
    network = edit.add_arrow(edit.add_node(read(TEXT), "Sun"), "Sun", "Soil")
    text = patched(TEXT, network)
    assert """
            no, yes: [0.33, 0.33, 0.33]  # a guess
            no, no: [0.33, 0.33, 0.33]
            yes, yes: [1e-1, 0.30, 3/5]
            yes, no: [1e-1, 0.30, 3/5]
""" in re.sub(": +", ": ", text)


def test_a_table_that_takes_another_form_leaves_its_comments():
    text = patched(TEXT, edit.make_noisy(read(TEXT), "Soil"))
    assert "noisy_max" in text and re.findall("#.*", text) == re.findall("#.*", TEXT)


def test_an_edit_reaches_only_the_node_that_it_is_meant_for_through_an_alias():
    text = "nodes:\n  A: &coin {table: 1/2}\n  B: *coin\n  C: *coin\n"
    assert diff(edit.set_cell, "B", {}, "yes", 0.1, text=text) == ["+B: {table: 0.1}", "-B: *coin"]
    edited = patched(text, edit.set_cell(read(text), "A", {}, "yes", 0.1))
    assert edited == "nodes:\n  A: &coin {table: 0.1}\n  B: {table: 1/2}\n  C: {table: 1/2}\n"


def test_line_ends_stay_even_if_mixed_and_so_does_a_missing_last_one():
    text = "nodes:\r\n  A:\n    table: 0.5"
    edited = patched(text, edit.describe_node(read(text), "A", cost=3))
    assert edited == "nodes:\r\n  A:\n    table: 0.5\r\n    cost: 3"


def test_an_empty_network_can_be_filled_and_emptied():
    network = edit.add_node(read("nodes:  # none yet\n"), "A")
    text = patched("nodes:  # none yet\n", network)
    assert text == "nodes:  # none yet\n  A:\n    table: 0.5\n"
    assert patched(text, edit.remove_node(network, "A")) == "nodes: {}  # none yet\n"


def test_a_patch_that_reads_back_wrongly_is_never_returned(monkeypatch):
    monkeypatch.setattr(yaml_patch, "spliced", lambda *_: TEXT.replace("20%", "26%"))
    network = edit.set_cell(read(TEXT), "Rain", {}, "yes", 0.25)
    text, notes = patch(TEXT, network)
    assert notes == [yaml_patch.LAID_OUT_AFRESH]
    assert same_network(read(text), network)
    assert re.findall("#.*", text) == re.findall("#.*", TEXT)


@pytest.mark.parametrize("seed", range(80))
def test_random_edits_of_oddly_laid_out_files_read_back_equal(seed):
    rng, text = np.random.default_rng(seed), OddFile(seed, awkward_network(seed)).text()
    for _ in range(3):
        network = read(text)
        for _ in range(pick(rng, [1, 1, 4])):
            network = random_edit(rng, network)
        text = patched(text, network)


@pytest.mark.parametrize("seed", range(40))
def test_renames_and_new_numbers_lose_no_comment(seed):
    text = OddFile(seed, awkward_network(seed)).text()
    network = read(text)
    for node in network:
        network = edit.rename_state(network, node.name, node.states[0], "first")
        given = {parent: network[parent].states[-1] for parent in node.parents if not node.noisy}
        network = edit.set_cell(network, node.name, given, "first", 1)
    for name in network.names[::2]:
        network = edit.rename_node(network, name, f"new {name}"[:20])
    notes = [sorted(re.findall(r"# note \d+", own)) for own in (text, patched(text, network))]
    assert notes[0] == notes[1]
