"""Values to be written as YAML, and their text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bncore.formats.yaml.tree import Items, Pairs, Scalar, Value
from bncore.progress import checkpoint

WIDTH = 96
LONGEST_KEY = 1000  # YAML needs `?` before a key of 1,024 characters
_WIDEST_ALIGNED_KEY = 60

_UNSAFE = r"""^(?:$|[ ?:,\[\]{}#&*!|>'"%@`]|-(?![\w.])|\.\.\.|<<$|=$)|: | #|[: ]$"""
_UNSAFE_IN_BLOCK = re.compile(_UNSAFE)
_UNSAFE_IN_FLOW = re.compile(_UNSAFE + r"|[,\[\]{}?]")


class Raw(str):
    """Text that is YAML already, such as a number or a row."""


class Prose(str):
    """Text that may be laid out over several lines."""


class Entry(NamedTuple):
    """A pair of a map or, with no key, an item of a list. `was` is its place in the original."""

    key: Data | None
    value: Data
    was: int | None = None


@dataclass
class Group:
    """A list or a map. With an `original`, it is a revision of that one in a document.

    With `only`, the entries revise just those items of the original, and all others stay.
    """

    entries: Sequence[Entry]
    is_map: bool
    flow: bool
    original: Items | Pairs | None = None
    aligned: bool = False
    spaced: bool = False
    only: list[Value] | None = None


# A value of a document stands for itself, with its spelling.
Data = str | Group | Value


def flow_list(items: Sequence[Data]) -> Group:
    return Group([Entry(None, item) for item in items], is_map=False, flow=True)


def aligned_map(entries: Sequence[Entry]) -> Group:
    return Group(entries, is_map=True, flow=False, aligned=True)


def revision(original: Items | Pairs, entries: Sequence[Entry]) -> Group:
    return Group(entries, isinstance(original, Pairs), original.flow, original)


def entries_of(original: Items | Pairs) -> list[Entry]:
    if isinstance(original, Pairs):
        return [Entry(key, value, was) for was, (key, value) in enumerate(original.entries)]
    return [Entry(None, item, was) for was, item in enumerate(original.items)]


def scalar(text: str, in_flow: bool = False, style: str = "") -> str:
    """The text, in quotes only if it needs them or `style` asks for them."""
    if not text.isprintable():
        return '"' + "".join(map(_escaped, text)) + '"'
    if style not in ("'", '"'):
        if not (_UNSAFE_IN_FLOW if in_flow else _UNSAFE_IN_BLOCK).search(text):
            return text
        style = "'" if '"' in text or "\\" in text else '"'
    if style == "'":
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else character.encode("unicode_escape").decode()


def _concrete(data: Data) -> str | Group:
    if isinstance(data, Scalar):
        return data.trimmed
    return revision(data, entries_of(data)) if isinstance(data, Items | Pairs) else data


def is_inline(data: Data) -> bool:
    """Whether it is written on one line, even in a block."""
    if isinstance(data, Prose):
        return _prose_lines(data, "") is None
    if isinstance(data, Group):
        return data.flow or not data.entries
    return isinstance(data, str | Scalar) or data.flow


def inline(data: Data, in_flow: bool = False, style: str = "") -> str:
    """The value on one line."""
    if isinstance(data, Raw):
        return data
    if isinstance(data := _concrete(data), str):
        return scalar(data, in_flow, style)
    inside = ", ".join(map(flow_entry, data.entries))
    return f"{{{inside}}}" if data.is_map else f"[{inside}]"


def flow_entry(entry: Entry) -> str:
    value = inline(entry.value, in_flow=True)
    if entry.key is None:
        return value
    key = inline(entry.key, in_flow=True)
    return f"? {key} : {value}" if len(key) > LONGEST_KEY else f"{key}: {value}"


def block(group: Group, indent: str = "", step: str = "  ") -> list[str]:
    """The lines of a group in block style."""
    width = 0
    if group.aligned:
        keys = [inline(entry.key) for entry in group.entries if entry.key is not None]
        width = max((len(key) for key in keys if len(key) <= _WIDEST_ALIGNED_KEY), default=0)
    lines: list[str] = []
    for position, entry in enumerate(group.entries):
        if position % 4096 == 4095:
            checkpoint()
        if group.spaced and lines:
            lines.append("")
        lines += block_entry(entry, indent, step, width)
    return lines


def block_entry(entry: Entry, indent: str, step: str, width: int = 0) -> list[str]:
    """An entry's lines. Its value starts where it would after a key of `width` characters."""
    if entry.key is None:
        return [f"{indent}- {inline(entry.value)}"]
    key = inline(entry.key)
    head, *body = after_key(entry.value, indent, step)
    if len(key) > LONGEST_KEY:
        return [f"{indent}? {key}", f"{indent}:{head}", *body]
    return [f"{indent}{key}:{'' if body else ' ' * (width - len(key))}{head}", *body]


def after_key(data: Data, indent: str, step: str) -> list[str]:
    """What follows the colon of a key at this indent, and then any further lines."""
    if isinstance(data, Prose) and (lines := _prose_lines(data, indent + step)):
        return lines
    if isinstance(data := _concrete(data), str) or is_inline(data):
        return [f" {inline(data)}"]
    return ["", *block(data, indent + step, step)]


def _prose_lines(text: str, indent: str) -> list[str] | None:
    lines = text.split("\n")
    if text != text.strip() or not all(map(str.isprintable, lines)):
        return None
    if len(lines) > 1:
        return [" |-", *(line and indent + line for line in lines)]
    if len(text) <= WIDTH - 12 or "  " in text:
        return None
    lines = textwrap.wrap(text, WIDTH - 6, break_long_words=False, break_on_hyphens=False)
    return [" >-", *(indent + line for line in lines)]
