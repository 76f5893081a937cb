"""Saving an edited network over the file that it came from, or under a new name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from bncore.errors import FileError, Problem
from bncore.files import PathLike
from bncore.formats import FORMATS, Source, bundled_folder, read_bytes, write_bytes, writer_for
from bncore.formats.decoding import encoding
from bncore.formats.yaml_patch import patch
from bncore.network import Network

_BYTE_ORDER_MARK = "\ufeff"


class ChangedOnDisk(FileError):
    """Someone else changed the file since it was read, and saving would undo their work."""


class Saved(NamedTuple):
    """`source` is the file as it now is, to be passed to the next save."""

    source: Source
    notes: list[str]


def save_source(
    source: Source | None, network: Network, path: PathLike | None = None, force: bool = False
) -> Saved:
    """Write to the source's own file, or to `path` in the format of its extension.

    YAML that came from YAML keeps its comments and layout. The file is replaced whole or not at
    all, and unless `force` is set, changes made to the source's file meanwhile are not overwritten.
    """
    if path is None and source is None:
        raise FileError("the network", [Problem("it has no file yet; give it a name")])
    target = source.path if path is None and source else Path(os.path.expanduser(path or ""))
    own = source if source and os.path.realpath(target) == os.path.realpath(source.path) else None
    if own and own.bundled:
        raise FileError(target.stem, [Problem("a bundled network is read-only; save a copy")])
    written = FORMATS[own.format] if own and FORMATS[own.format].writer else writer_for(target)
    if source and source.format == written.name == "yaml":
        data, notes = _patched(source, network)
    else:
        text, notes = written.write(network)
        data = text.encode()
    # Checked last, to leave the least time for another writer to slip in.
    if own and not force and os.path.exists(target) and read_bytes(target) != own.data:
        raise ChangedOnDisk(
            str(target), [Problem("the file has changed on disk since it was read")]
        )
    write_bytes(target, data)
    is_bundled = target.resolve().is_relative_to(bundled_folder())
    return Saved(Source(network, target, written.name, is_bundled, data), notes)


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
