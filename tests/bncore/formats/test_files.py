import gzip

import pytest

import bncore
from bncore import formats, limits
from bncore.progress import watching
from tests.bncore.formats.support import GARDENS, SAMPLES, read, sample


def test_a_bundled_name_in_any_case_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "burglary" in formats.bundled()
    source = formats.open_source("Burglary")
    assert (source.bundled, source.format) == (True, "yaml")
    (tmp_path / "burglary").write_bytes(gzip.compress(sample("garden.uai").encode()))
    source = formats.open_source("burglary")
    assert (source.bundled, source.format, source.title) == (False, "uai", "burglary")
    assert source.data.startswith(b"BAYES")


@pytest.mark.parametrize(
    ("name", "message"),
    [("burglery", "did you mean burglary"), ("no/such.bif", "no such file"), (".", "a folder")],
)
def test_what_cannot_be_opened(name, message):
    with pytest.raises(bncore.FileError, match=message):
        bncore.load(name)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("cut.bif.gz", gzip.compress(b"network x {}" * 99, mtime=0)[:-12], "gzip data is damaged"),
        ("empty.bif", b"", "no nodes"),
        ("graph.dot", b"digraph {}", "picture"),
        ("page.xml", b"<html/>", "opens with <html>"),
        ("binary.net", bytes(range(256)), "not text"),
        ("other.elv", b'bnet "" {\nnode x {\nkind-of-node = chance;}}', "Elvira"),
        ("secret.neta", b"\x01\x02\xfe", "save it as .dne"),
    ],
)
def test_files_that_are_no_network(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(bncore.FileError, match=message):
        bncore.load(tmp_path / name)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_limit_on_text_holds_after_gunzip(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "TEXT_BYTES", 10**5)
    (tmp_path / "big").write_bytes(pack(b" " * (10**5 + 1)))
    with pytest.raises(bncore.LimitExceeded, match="limit of 100 KB"):
        bncore.load(tmp_path / "big")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("<BIF>" + "<a>" * 5000, "100 levels"),
        ("bnet N {" + "a b {" * 5000, "100 levels"),
        ("bnet N {" + "a = b {" * 5000, "100 levels"),
        ("node A { states = " + "(" * 300 + ")" * 300 + "; }", "100 levels"),
        ("BAYES 999999999999", "50,000 nodes"),
        ("BAYES 1 999999999999", "50,000,000 entries"),
        ("BAYES 1 2 1 1 0 999999999999", "50,000,000 entries"),
        ("bnet N { node A { numstates = 999999999999; }; };", "50,000,000 entries"),
    ],
    ids=lambda value: value[:24],
)
def test_limits_are_refused_by_name(text, limit):
    with pytest.raises(bncore.LimitExceeded, match=limit):
        read(text)


@pytest.mark.parametrize("name", GARDENS)
def test_too_many_nodes_are_refused_before_the_rest_is_read(name, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 5)
    read(sample(name))
    monkeypatch.setattr(limits, "NODES", 2)
    with pytest.raises(bncore.LimitExceeded, match="limit of 2 nodes"):
        read(sample(name).rstrip()[:-3])


def test_too_many_numbers_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ENTRIES", 20)
    with pytest.raises(bncore.LimitExceeded, match="limit of 20 entries"):
        read(f"node A {{ states = (a b); }} potential (A) {{ data = ({'x ' * 21}); }}")


def test_a_declared_size_is_not_trusted():
    with pytest.raises(bncore.FileError, match="too few numbers"):
        read("BAYES 1 40000000")


@pytest.mark.parametrize("name", GARDENS)
def test_reading_can_be_cancelled(name):
    def cancel(share, label):
        raise bncore.Cancelled

    with watching(cancel), pytest.raises(bncore.Cancelled):
        formats.parse((SAMPLES / name).read_bytes())
