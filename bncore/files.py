"""Writing a file so that it is either replaced whole or left alone."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from bncore.errors import FileError, Problem

PathLike = str | os.PathLike[str]


def file_error(path: PathLike, verb: str, error: OSError) -> FileError:
    return FileError(os.fspath(path), [Problem(f"cannot {verb}: {error.strerror or error}")])


@contextmanager
def replacing(path: PathLike, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A stream that becomes the file on success. An existing file keeps its mode and symlink."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:  # a pipe or a device must not be renamed over
                yield device
        else:
            with _beside(os.path.realpath(path), mode) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error(path, "write", error) from error


@contextmanager
def _beside(target: str, mode: int) -> Iterator[BinaryIO]:
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    draft = os.path.join(os.path.dirname(target), f".bntui-{os.urandom(6).hex()}.tmp")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else mode)
    try:
        with open(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        if old:
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
            os.chmod(draft, stat.S_IMODE(old.st_mode))
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def write_atomically(path: PathLike, data: bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as stream:
        stream.write(data)
