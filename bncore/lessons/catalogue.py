"""The bundled lessons, and finding a lesson by name, number or path."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from bncore.errors import Error
from bncore.files import PathLike
from bncore.formats import bundled_folder, read_bytes
from bncore.formats.decoding import decode
from bncore.formats.yaml import checks
from bncore.formats.yaml.tree import Document, parse
from bncore.text import suggest


class Summary(NamedTuple):
    number: int
    name: str
    title: str
    about: str
    steps: int


def _bundled_paths() -> dict[str, Path]:
    """By short name, in teaching order: `02-base-rates.yaml` is `base-rates`."""
    paths = sorted((bundled_folder() / "lessons").glob("*.yaml"))
    return {path.stem.partition("-")[2]: path for path in paths}


def read_tree(path: Path) -> Document:
    return parse(decode(read_bytes(path), str(path)), str(path))


def bundled_lessons() -> list[Summary]:
    summaries = []
    for number, (name, path) in enumerate(_bundled_paths().items(), 1):
        document = read_tree(path)
        fields = checks.Checker(document).named(document.root, name, "key")
        title, about = (checks.text(fields[key][1], key) for key in ("title", "about"))
        steps = checks.items(fields["steps"][1], "steps")
        summaries.append(Summary(number, name, title, about, len(steps)))
    return summaries


def locate_lesson(wanted: PathLike) -> tuple[str, Path]:
    """The name by which progress is kept, and the file. A file of that name comes first."""
    typed, paths = os.fspath(wanted), _bundled_paths()
    path = Path(os.path.expanduser(typed))
    if not os.path.isfile(path):
        for number, (name, bundled) in enumerate(paths.items(), 1):
            if typed.casefold() in (name, str(number), bundled.stem):
                return name, bundled
        if not path.suffix and os.sep not in typed:
            raise Error(f"there is no lesson {typed!r}; {suggest(typed, paths)}")
    return os.path.abspath(path), path
