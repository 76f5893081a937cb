"""Reading and writing network files, in every format."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bncore import limits
from bncore.errors import FileError, Problem
from bncore.files import PathLike, file_error, write_atomically
from bncore.formats.problems import Problems, one_line
from bncore.formats.registry import FORMATS, Format, by_extension, detect, is_gzipped
from bncore.progress import checkpoint
from bncore.text import format_size, listing, match_name, suggest

if TYPE_CHECKING:
    from bncore.network import Network

__all__ = [
    "FORMATS",
    "Format",
    "Source",
    "bundled",
    "bundled_folder",
    "by_extension",
    "load",
    "locate",
    "open_source",
    "parse",
    "read_bytes",
    "save",
    "write_bytes",
    "writer_for",
]

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 2**20


class Source(NamedTuple):
    """A network and where it came from. `data` is the file's content, after any gunzip."""

    network: Network
    path: Path
    format: str
    bundled: bool
    data: bytes

    @property
    def title(self) -> str:
        return self.network.name or one_line(Path(self.path.name.removesuffix(".gz")).stem)


def bundled_folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    installed = package / "networks"
    return installed if installed.is_dir() else package.parent / "networks"


def bundled() -> list[str]:
    return sorted(path.stem for path in bundled_folder().glob("*.yaml"))


def locate(name: PathLike) -> Path:
    """The file that a path or a bundled name means. An existing file wins."""
    typed = os.fspath(name)
    path = os.path.expanduser(typed)
    if os.path.exists(path) and not os.path.isdir(path):
        return Path(path)
    if known := match_name(typed, bundled()):
        return bundled_folder() / f"{known}.yaml"
    if os.path.isdir(path):
        problem = Problem("this is a folder, not a network file")
    elif "." in typed or os.sep in typed:
        problem = Problem("there is no such file")
    else:
        hint = suggest(typed, bundled())
        problem = Problem("there is no such file or bundled network", hint=hint)
    raise FileError(one_line(typed), [problem])


def read_bytes(path: PathLike) -> bytes:
    """A file's content, gunzipped if need be, within the limit on network text."""
    problems = Problems(os.fspath(path))
    try:
        with open(path, "rb") as stream:
            _check_length(os.fstat(stream.fileno()).st_size, problems)
            data = _joined(iter(lambda: stream.read(_CHUNK), b""), problems)
    except OSError as error:
        raise file_error(one_line(os.fspath(path)), "read", error) from error
    return _gunzipped(data, problems) if data.startswith(_GZIP_MAGIC) else data


def _check_length(length: int, problems: Problems) -> None:
    if length > limits.TEXT_BYTES:
        problems.past_limit(f"the text passes the limit of {format_size(limits.TEXT_BYTES)}")


def _joined(chunks: Iterable[bytes], problems: Problems) -> bytes:
    kept, length = [], 0
    for chunk in chunks:
        checkpoint()
        length += len(chunk)
        _check_length(length, problems)
        kept.append(chunk)
    return b"".join(kept)


def _gunzipped(data: bytes, problems: Problems) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.open(io.BytesIO(data)) as stream:
            # Deflate expands about a thousandfold at most. Measure first what might not fit.
            if len(data) * 1100 > limits.TEXT_BYTES:
                _check_length(stream.seek(limits.TEXT_BYTES + 1), problems)
                stream.seek(0)
            return _joined(iter(lambda: stream.read(_CHUNK), b""), problems)
    except (OSError, EOFError, zlib.error) as error:
        problems.fail(f"the gzip data is damaged: {error}")


def _reader_for(data: bytes, file: str) -> Format:
    found = detect(data, file)
    if found.name == "yaml" and file.lower().endswith(".neta"):
        hint = "open it in Netica and save it as .dne"
        Problems(file).fail("Netica's binary .neta format is not supported", hint=hint)
    if not found.reader:
        Problems(file).fail(f"a {found.title} file is a picture, and has no tables to read")
    return found


def parse(data: bytes, file: str = "<text>") -> Network:
    """The network in these bytes, in whichever format they are. `file` names them in errors."""
    return _reader_for(data, file).read(data, file)


def open_source(name: PathLike) -> Source:
    path = locate(name)
    data = read_bytes(path)
    found = _reader_for(data, str(path))
    is_bundled = path.resolve().is_relative_to(bundled_folder())
    return Source(found.read(data, str(path)), path, found.name, is_bundled, data)


def load(name: PathLike) -> Network:
    """The network at a path, or the bundled one of that name."""
    return open_source(name).network


def writer_for(path: PathLike) -> Format:
    """The format that this file name asks for, if it is one that can be written."""
    found = by_extension(os.fspath(path))
    if found is None or not found.writer:
        choices = [entry.extensions[0] for entry in FORMATS.values() if entry.writer]
        reason = f"{found.title} files are only read" if found else "the extension names no format"
        Problems(os.fspath(path)).fail(reason, hint=f"end the name in {listing(choices, 'or')}")
    return found


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace the file whole, gzipped if its name ends in `.gz`."""
    _check_length(len(data), Problems(os.fspath(path)))
    if is_gzipped(os.fspath(path)):
        import gzip

        data = gzip.compress(data, compresslevel=6, mtime=0)
    write_atomically(os.path.expanduser(path), data)


def save(network: Network, path: PathLike) -> list[str]:
    """Write in the format of the extension. The notes say what that format could not hold."""
    text, notes = writer_for(path).write(network)
    write_bytes(path, text.encode())
    return notes
