"""Saving an edited network over the file that it came from, or under a new name."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bncore.errors import Error, FileError, Problem
from bncore.files import PathLike
from bncore.formats import (
    FORMATS,
    Source,
    bundled_folder,
    parse,
    read_bytes,
    write_bytes,
    writer_for,
)
from bncore.formats.decoding import encoding
from bncore.formats.yaml.patch import patch, same_network
from bncore.network import Network

_BYTE_ORDER_MARK = "\ufeff"


class ChangedOnDisk(FileError):
    """Someone else changed the file since it was read, and saving would undo their work."""


class Saved(NamedTuple):
    """`source` is the file as it now is, to be passed to the next save."""

    source: Source
    notes: list[str]


class PreparedSave(NamedTuple):
    """The new content, not yet written. `expected` is what the file has to hold until then."""

    source: Source
    notes: list[str]
    expected: bytes | None

    def holds_everything(self) -> bool:
        """Whether the network would come back whole. Not every format can hold every one."""
        source = self.source
        if source.format == "yaml":
            return True
        with suppress(Error):
            return same_network(parse(source.data, str(source.path)), source.network)
        return False

    def write(self, force: bool = False) -> Saved:
        """Replace the file whole or not at all. `force` overwrites changes made meanwhile."""
        path = self.source.path
        if self.expected is not None and not force and differs_on_disk(path, self.expected):
            problem = Problem("the file has changed on disk since it was read")
            raise ChangedOnDisk(str(path), [problem])
        write_bytes(path, self.source.data)
        return Saved(self.source, self.notes)


def save_source(source: Source | None, network: Network, path: PathLike | None = None) -> Saved:
    """Write to the source's own file, or to `path` in the format of its extension.

    YAML that came from YAML keeps its comments and layout. Changes made to the source's file
    since it was read are never overwritten: they raise `ChangedOnDisk`.
    """
    return prepare_save(source, network, path).write()


def prepare_save(
    source: Source | None, network: Network, path: PathLike | None = None
) -> PreparedSave:
    """The slow half of `save_source`, which touches no file."""
    if path is not None:
        target = Path(os.path.expanduser(path))
    elif source:
        target = source.path
    else:
        raise Error("the network has no file yet; give it a name")
    if Path(os.path.realpath(target)).is_relative_to(bundled_folder()):
        raise FileError(target.stem, [Problem("bundled networks are read-only; save a copy")])
    own = source if is_own_file(source, target) else None
    written = FORMATS[own.format] if own and FORMATS[own.format].writer else writer_for(target)
    if source and source.format == written.name == "yaml":
        data, notes = _patched(source, network)
    else:
        text, notes = written.write(network)
        data = text.encode()
    saved = Source(network, target, written.name, False, data)
    return PreparedSave(saved, notes, own.data if own else None)


def differs_on_disk(path: PathLike, expected: bytes) -> bool:
    return os.path.exists(path) and read_bytes(path) != expected


def is_own_file(source: Source | None, path: PathLike) -> bool:
    return source is not None and os.path.realpath(path) == os.path.realpath(source.path)


def _patched(source: Source, network: Network) -> tuple[bytes, list[str]]:
    """The file keeps its encoding, unless that cannot hold a new name."""
    codec = encoding(source.data, str(source.path))
    text = source.data.decode(codec)
    mark = _BYTE_ORDER_MARK * text.startswith(_BYTE_ORDER_MARK)
    text, notes = patch(text.removeprefix(mark), network, str(source.path), source.network)
    try:
        return (mark + text).encode(codec), notes
    except UnicodeEncodeError:
        return text.encode(), [*notes, "the file is now in UTF-8"]
