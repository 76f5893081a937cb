"""YAML as a tree of text that remembers where each value stands in the source.

Nothing is interpreted: `yes`, `null` and `01` stay the text that was typed.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn

from yaml import events
from yaml._yaml import CParser
from yaml.error import MarkedYAMLError

from bncore import limits
from bncore.formats.problems import Problems
from bncore.formats.yaml.runs import Run, find_runs, with_first_rows_only
from bncore.formats.yaml.slips import slip_hint
from bncore.progress import checkpoint
from bncore.text import format_size

LINE_END = re.compile(r"\r\n?|\n")

_SIMPLE_LIST = re.compile(r"\[[\w.%/+\- ,]*\]")
_SIMPLE_ITEM = re.compile(r"[^ ,](?:[^,]*[^ ,])?")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_TAB_ON_IDLE_LINE = re.compile(r"(?<![^\r\n]) *\t[ \t]*(?![^#\r\n])")
_HARMLESS_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "seq", "map")}
_LIST_END: Any = events.SequenceEndEvent
_MAP_END: Any = events.MappingEndEvent
_TOO_DEEP = f"nesting passes the limit of {limits.NESTING} levels"
_MOST_SYNTAX_ERRORS = 10
_SLIP_REACH = 200


@dataclass(slots=True, eq=False)
class Scalar:
    """`style` is empty for plain text, or the quote or block sign that opens it."""

    start: int
    end: int
    text: str
    style: str = ""

    @property
    def is_block(self) -> bool:
        return self.style in ("|", ">")

    @property
    def trimmed(self) -> str:
        """The text, without the line ends that close a block of it."""
        return self.text.rstrip() if self.is_block else self.text


@dataclass(slots=True, eq=False)
class Items:
    """A list. A row of numbers, or a long run of rows, stays text until its items are needed."""

    start: int
    end: int
    flow: bool
    _items: list[Value] | None
    packed: str = ""
    run: Run | None = None

    @property
    def items(self) -> list[Value]:
        if self.run:
            self._items, self.run = rows_of(self.run), None
        if self._items is None:
            base = self.end - 1 - len(self.packed)
            found = _SIMPLE_ITEM.finditer(self.packed)
            self._items = [Scalar(base + at.start(), base + at.end(), at[0]) for at in found]
        return self._items


@dataclass(slots=True, eq=False)
class Pairs:
    """A map as it was written, repeated keys and all."""

    start: int
    end: int
    flow: bool
    pairs: list[tuple[Value, Value]]
    merges: bool = False

    @property
    def entries(self) -> list[tuple[Value, Value]]:
        """The pairs, and those that `<<` brings in and no own key overrides."""
        if not self.merges:
            return self.pairs
        entries = [pair for pair in self.pairs if not is_merge(*pair)]
        taken = {key.text for key, _ in entries if isinstance(key, Scalar)}
        for source in (source for pair in self.pairs for source in _merged(*pair)):
            for key, value in source.entries:
                if not isinstance(key, Scalar):
                    entries.append((key, value))
                elif key.text not in taken:
                    taken.add(key.text)
                    entries.append((key, value))
        return entries

    def get(self, name: str) -> Value | None:
        found = (value for key, value in self.entries if getattr(key, "text", None) == name)
        return next(found, None)


Value = Scalar | Items | Pairs


def rows_of(run: Run, chosen: list[int] | slice = slice(None)) -> list[Value]:
    spans, rows = run.spans()[chosen], list[Value]()
    for first in range(0, len(spans), 4096):
        checkpoint()
        for start, end in spans[first : first + 4096].tolist():
            rows.append(Items(start, end, True, None, run.text[start + 1 : end - 1]))
    return rows


def is_blank(value: Value | None) -> bool:
    """Whether nothing was typed, as after `key:`."""
    return value is None or (isinstance(value, Scalar) and not value.text and not value.style)


def is_merge(key: Value, value: Value) -> bool:
    return bool(_merged(key, value))


def _merged(key: Value, value: Value) -> list[Pairs]:
    if not isinstance(key, Scalar) or key.text != "<<" or key.style:
        return []
    sources = value.items if isinstance(value, Items) else [value]
    return [source for source in sources if isinstance(source, Pairs)]


@dataclass(eq=False)
class Document:
    """An alias is a copy of its anchor's value at its own place; `aliases` links the two."""

    text: str
    file: str
    root: Value = field(default_factory=lambda: Scalar(0, 0, ""))
    aliases: dict[Value, Value] = field(default_factory=dict)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self.text))]

    def line(self, offset: int) -> int:
        """The line, counted from 1, on which this character stands."""
        return bisect_right(self._line_starts, offset)

    def line_span(self, offset: int) -> tuple[int, int]:
        """Where this character's line starts, and where its line end starts."""
        line = self.line(offset)
        start = self._line_starts[line - 1]
        if line == len(self._line_starts):
            return start, len(self.text)
        end = self._line_starts[line] - 1
        return start, end - (end > start and self.text[end - 1] == "\r")

    def slip(self, offset: int) -> str:
        """The hint for a known slip on this character's line, if it shows one."""
        start, end = self.line_span(offset)
        return slip_hint(
            self.text[max(start, offset - _SLIP_REACH) : min(end, offset + _SLIP_REACH)]
        )


def parse(text: str, file: str) -> Document:
    """Raises `FileError` for bad syntax, and for nesting or aliases past the limits."""
    document, problems = Document(text, file), Problems(file, text)
    if odd := _UNPRINTABLE.search(text):
        message = f"the file holds the control character U+{ord(odd[0]):04X}; it must be plain text"
        problems.fail(message, document.line(odd.start()))
    if "\t" in text:
        text = _TAB_ON_IDLE_LINE.sub(lambda found: " " * len(found[0]), text)
    if runs := list(find_runs(text)):
        with suppress(MarkedYAMLError):
            composer = _Composer(document, with_first_rows_only(text, runs), problems, runs)
            composer.run()
            # An alias shares its anchor's rows, so a document with both is read row by row.
            if not composer.runs and not document.aliases:
                return document
        document = Document(document.text, file)
    # The parser stops at one error. While that is a known slip, blank its line and look further.
    for _ in range(_MOST_SYNTAX_ERRORS):
        try:
            _Composer(document, text, problems).run()
            break
        except MarkedYAMLError as error:
            if "nesting depth" in (error.problem or "") and error.problem_mark:
                problems.past_limit(_TOO_DEEP, document.line(error.problem_mark.index))
            offset, hint = _blame(Document(text, file), error)
            known = bool(Document(text, file).slip(offset))
            if known or not problems.found:
                message = f"this is not valid YAML: {error.problem}"
                problems.problem(message, document.line(offset), hint)
            if not known:
                break
            start, end = document.line_span(offset)
            text = text[:start] + " " * (end - start) + text[end:]
    problems.check()
    return document


def _blame(document: Document, error: MarkedYAMLError) -> tuple[int, str]:
    """The place of a syntax error, which the parser may notice only further down, and a hint."""
    last = max(0, len(document.text.rstrip()) - 1)
    noticed = min(error.problem_mark.index, last) if error.problem_mark else 0
    opened = min(error.context_mark.index, last) if error.context_mark else noticed
    before = max(0, document.line_span(noticed)[0] - 1)
    for offset in (noticed, opened, before):
        if hint := document.slip(offset):
            return offset, hint
    if "escape" in (error.problem or ""):
        return noticed, "between double quotes a backslash is written twice"
    if re.search("flow (sequence|mapping)|quoted scalar", error.context or ""):
        return opened, "a bracket or quote that opens here is not closed, or a comma is missing"
    if "simple key" in (error.context or ""):
        return opened, "write `key: value`, with a colon and a space"
    return noticed, "start keys that belong together in one column, and quote text that holds `: `"


class _Composer:
    """Turns libyaml's events into values. It recurses no deeper than the limit on nesting."""

    def __init__(
        self, document: Document, text: str, problems: Problems, runs: Sequence[Run] = ()
    ) -> None:
        self.runs = {run.start: run for run in runs}
        self.document = document
        self.problems = problems
        self.text = text
        self.next_event: Any = CParser(text).get_event
        self.anchors: dict[str, tuple[Value, int, int]] = {}
        self.size = len(text)
        self.deepest = 0

    def run(self) -> None:
        root: Value = Scalar(0, 0, "")
        while not isinstance(event := self.next_event(), events.StreamEndEvent):
            if not isinstance(event, events.NodeEvent):
                continue
            value = self.value(event, 0)
            if is_blank(root):
                root = value
            elif not is_blank(value):
                self.fail(value.start, "a second YAML document starts here", "remove the ---")
        self.document.root = root

    def fail(self, offset: int, message: str, hint: str) -> NoReturn:
        self.problems.fail(message, self.document.line(offset), hint)

    def value(self, event: Any, depth: int) -> Value:
        if event.anchor is None and event.tag is None:
            return self.unmarked(event, depth)
        if type(event) is events.AliasEvent:
            return self.alias(event, depth)
        if event.tag is not None and event.tag not in _HARMLESS_TAGS:
            hint = "put text that starts with ! in quotes"
            self.fail(event.start_mark.index, f"the YAML tag {event.tag!r} is unknown", hint)
        size, deepest, self.deepest = self.size, self.deepest, depth
        value = self.unmarked(event, depth)
        if event.anchor is not None:
            size = self.size - size + value.end - value.start
            self.anchors[event.anchor] = value, size, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return value

    def unmarked(self, event: Any, depth: int) -> Value:
        start = event.start_mark.index
        kind = type(event)
        if kind is events.ScalarEvent:
            return Scalar(start, event.end_mark.index, event.value, event.style)
        if depth >= self.deepest:
            self.reach(start, depth + 1)
        if kind is events.MappingStartEvent:
            return self.pairs(start, bool(event.flow_style), depth + 1)
        next_event = self.next_event
        if event.flow_style and (simple := _SIMPLE_LIST.match(self.text, event.end_mark.index - 1)):
            while type(next_event()) is events.ScalarEvent:
                pass
            return Items(start, simple.end(), True, None, simple[0][1:-1])
        return self.items(start, bool(event.flow_style), depth + 1)

    def items(self, start: int, flow: bool, depth: int) -> Items:
        items: list[Value] = []
        runs: dict[Value, Run] = {}
        while type(event := self.next_event()) is not _LIST_END:
            items.append(item := self.value(event, depth))
            if not flow and item.start in self.runs:
                runs[item] = self.runs.pop(item.start)
            if not len(items) % 256:
                checkpoint()
        if runs and len(items) == 1:
            return Items(start, runs[item].end, flow, None, run=runs[item])
        if runs:
            items = [row for own in items for row in (rows_of(runs[own]) if own in runs else [own])]
        return Items(start, event.end_mark.index if flow else items[-1].end, flow, items)

    def pairs(self, start: int, flow: bool, depth: int) -> Pairs:
        pairs: list[tuple[Value, Value]] = []
        merges = False
        while type(event := self.next_event()) is not _MAP_END:
            key = self.value(event, depth)
            pairs.append((key, self.value(self.next_event(), depth)))
            merges = merges or (type(key) is Scalar and key.text == "<<")
            if len(pairs) % 256 == 1:
                checkpoint()
        end = event.end_mark.index if flow else pairs[-1][1].end
        return Pairs(start, end, flow, pairs, merges)

    def alias(self, event: Any, depth: int) -> Value:
        start = event.start_mark.index
        if event.anchor not in self.anchors:
            message = f"*{event.anchor} refers to no finished &{event.anchor} above it"
            self.fail(start, message, "put text that starts with * in quotes")
        anchored, size, height = self.anchors[event.anchor]
        self.reach(start, depth + height)
        self.size += size
        if self.size > limits.TEXT_BYTES:
            message = f"aliases expand the text past the limit of {format_size(limits.TEXT_BYTES)}"
            self.problems.past_limit(message, self.document.line(start))
        if isinstance(anchored, Items):
            _ = anchored.items  # unpacked first, so that the items keep the anchor's positions
        value = copy(anchored)
        value.start, value.end = start, event.end_mark.index
        self.document.aliases[value] = anchored
        return value

    def reach(self, offset: int, depth: int) -> None:
        if depth > limits.NESTING:
            self.problems.past_limit(_TOO_DEEP, self.document.line(offset))
        self.deepest = max(self.deepest, depth)
