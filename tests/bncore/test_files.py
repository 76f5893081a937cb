import stat

import pytest

from bncore import FileError
from bncore.files import replacing, write_atomically


def test_a_write_keeps_the_mode_and_the_symlink(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(FileError, match="No space left"), replacing(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]
