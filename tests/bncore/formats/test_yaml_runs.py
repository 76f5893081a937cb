"""Long lists of rows are read in bulk, and must mean just what they would row by row."""

import numpy as np
import pytest

from bncore import Error, editing
from bncore.formats.yaml import runs
from bncore.formats.yaml.patch import patch, same_network
from bncore.formats.yaml.tree import parse
from tests.bncore.formats.support import read
from tests.odd_yaml import random_edit

ROWS = "    - [0.10, 0.90]\n    - [1/3, 2/3]\n    - [25%, 75%]\n    - [1e-3,.999]\n"
HEAD = "nodes:\n  A: {table: 0.5}\n  B: {table: 0.5}\n  C:\n    parents: [A, B]\n    table:"
TEXT = f"{HEAD}  # by hand\n{ROWS}  D: {{table: 0.2}}  # last\n"
VARIANTS = [
    TEXT,
    TEXT.replace("\n", "\r\n"),
    f"{HEAD}\n{ROWS}".rstrip(),
    TEXT.replace("2/3]", "2/3]  # a guess"),
    TEXT.replace("    - [25%", "    # the rest\n    - [25%"),
    f"about: |\n{ROWS}{TEXT}",
    f'about: "café\n{ROWS}  "\n{TEXT}',
    TEXT.replace("table:  #", "table: &rows  #") + "  E: {parents: [A, B], table: *rows}\n",
    TEXT.replace("1/3, 2/3", "0.333, 0.666"),
]
SLIPS = [
    TEXT.replace("0.10, 0.90", "0.009, 0.999"),
    TEXT.replace("2/3", "2/0"),
    TEXT.replace("25%, 75%", "25%, 70%, 5%"),
    TEXT.replace("    - [1/3", "     - [1/3"),
    TEXT.replace("]\n    -", ", 0]\n    -").replace(".999]", ".999, 0]"),
    TEXT + "  E: {table: 7}\n",
]


def outcome(text):
    try:
        return read(text)
    except Error as error:
        return str(error)


@pytest.mark.parametrize("text", VARIANTS + SLIPS)
def test_reading_in_bulk_changes_no_result_and_no_message(text, monkeypatch):
    slowly = outcome(text)
    monkeypatch.setattr(runs, "FEWEST_ROWS", 2)
    quickly = outcome(text)
    assert quickly == slowly if isinstance(slowly, str) else same_network(quickly, slowly)
    assert text not in SLIPS or isinstance(slowly, str)


@pytest.mark.parametrize("text", VARIANTS[:-1])
def test_saving_in_bulk_writes_the_same_text(text, monkeypatch):
    network, rng = read(text), np.random.default_rng(0)
    edits = [random_edit(rng, network) for _ in range(15)]
    edits.append(editing.set_cell(network, "C", {"A": "no", "B": "yes"}, "yes", 0.3))
    slowly = [patch(text, edited) for edited in edits]
    assert "- [30%, 70%]" in slowly[-1][0]
    monkeypatch.setattr(runs, "FEWEST_ROWS", 2)
    assert [patch(text, edited) for edited in edits] == slowly


def test_a_long_table_stays_packed():
    document = parse(f"table:\n{ROWS * 100}", "long.yaml")
    assert document.root.get("table").run.numbers().shape == (400, 2)
