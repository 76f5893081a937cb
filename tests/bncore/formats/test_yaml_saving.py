import errno
import gzip
import os

import pytest

import bncore
from bncore import FileError, editing
from bncore.formats import open_source
from bncore.formats.yaml.saving import ChangedOnDisk, prepare_save, save_source

TEXT = "# Café\nnodes:\n  Rain: {table: 0.20}  # a guess\n"
EDITED = TEXT.replace("0.20", "0.3")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "rain.yaml").write_text(TEXT, "utf-8")
    return tmp_path / "rain.yaml"


def edited(source, chance=0.3):
    return editing.set_cell(source.network, "Rain", {}, "yes", chance)


def test_saving_keeps_the_mode_and_the_symlink_and_can_be_repeated(path):
    path.chmod(0o640)
    (link := path.with_name("link.yaml")).symlink_to(path)
    source = open_source(link)
    source = save_source(source, edited(source, 0.9)).source
    assert save_source(source, edited(source)).notes == []
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert path.read_text("utf-8") == EDITED


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_saving_keeps_the_encoding_and_the_line_ends(path, codec):
    path.write_bytes(TEXT.replace("\n", "\r\n").encode(codec))
    source = open_source(path)
    save_source(source, edited(source))
    assert path.read_bytes() == EDITED.replace("\n", "\r\n").encode(codec)


def test_a_name_that_the_encoding_cannot_hold_turns_the_file_to_utf_8(path):
    path.write_bytes(TEXT.encode("cp1252"))
    source = open_source(path)
    saved = save_source(source, editing.rename_node(source.network, "Rain", "雨"))
    assert saved.notes == ["the file is now in UTF-8"]
    assert path.read_text("utf-8") == TEXT.replace("Rain", "雨")


def test_a_gzipped_file_stays_gzipped(tmp_path):
    (path := tmp_path / "rain.yaml.gz").write_bytes(gzip.compress(TEXT.encode()))
    source = open_source(path)
    save_source(source, edited(source))
    assert gzip.decompress(path.read_bytes()).decode() == EDITED


def test_changes_on_disk_are_overwritten_only_by_force(path):
    source = open_source(path)
    prepared = prepare_save(source, edited(source), path.parent / "." / path.name)
    path.write_text(TEXT + "# theirs\n", "utf-8")
    with pytest.raises(ChangedOnDisk):
        prepared.write()
    assert "theirs" in path.read_text("utf-8")
    prepared.write(force=True)
    assert path.read_text("utf-8") == EDITED


def test_a_file_that_has_gone_is_written_again(path):
    source = open_source(path)
    path.unlink()
    save_source(source, edited(source))
    assert path.read_text("utf-8") == EDITED


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("open", errno.EACCES)])
def test_a_full_disk_or_a_read_only_folder_leaves_the_old_file(path, monkeypatch, call, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    source = open_source(path)
    with monkeypatch.context() as patched, pytest.raises(FileError, match=os.strerror(code)):
        patched.setattr(os, call, refuse)
        save_source(source, edited(source))
    assert list(path.parent.iterdir()) == [path] and path.read_text("utf-8") == TEXT


def test_a_copy_keeps_the_comments_or_takes_the_format_of_its_name(path):
    source = open_source(path)
    save_source(source, edited(source), path.with_name("copy.yml"))
    assert path.with_name("copy.yml").read_text("utf-8") == EDITED
    assert save_source(source, edited(source), path.with_suffix(".net")).source.format == "net"
    assert bncore.load(path.with_suffix(".net"))["Rain"].table[0] == 0.3
    assert path.read_text("utf-8") == TEXT


def test_a_bundled_network_is_never_written():
    source = open_source("wet-grass")
    with pytest.raises(FileError, match="read-only"):
        save_source(source, source.network)
