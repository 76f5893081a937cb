import shutil

import pytest

from tests.bncore.formats.support import SAMPLES
from tests.command import bntui


@pytest.mark.parametrize("ending", ["yaml", "bif", "xmlbif", "net.gz", "XDSL"])
def test_a_converted_file_gives_the_same_answers(tmp_path, ending):
    output = tmp_path / f"garden.{ending}"
    outcome = bntui("convert", SAMPLES / "garden.dne", output)
    assert (outcome.status, outcome.out) == (0, "")
    assert "4 nodes" in outcome.err
    assert bntui("query", output, "--json").json["posteriors"]["Moss"]["yes"] == pytest.approx(0.41)
    saved = bntui("query", output, "--scenario", "saved", "--json").json
    assert saved["posteriors"]["Moss"]["yes"] == pytest.approx(0.47)


def test_notes_go_to_stderr(tmp_path):
    outcome = bntui("convert", SAMPLES / "noisy.xdsl", tmp_path / "noisy.net")
    assert "note: noisy nodes became full tables" in outcome.err


@pytest.mark.parametrize(("name", "message"), [("x.dne", "only read"), ("x.txt", "no format")])
def test_a_format_that_is_not_written(tmp_path, name, message):
    outcome = bntui("convert", SAMPLES / "garden.bif", tmp_path / name)
    assert outcome.status == 1
    assert message in outcome.err
    assert not list(tmp_path.iterdir())


def test_nothing_is_lost_to_a_bad_input_or_to_the_same_name(tmp_path):
    kept = shutil.copy(SAMPLES / "garden.bif", tmp_path / "kept.bif")
    (tmp_path / "bad.net").write_text("node A {")
    assert bntui("convert", tmp_path / "bad.net", kept).status == 1
    assert bntui("convert", kept, kept).status == 1
    assert kept.read_bytes() == (SAMPLES / "garden.bif").read_bytes()
