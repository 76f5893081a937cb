"""Making a revision in a document's text, with as few changed characters as will do."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from bncore.formats.yaml.layout import (
    LONGEST_KEY,
    Data,
    Entry,
    Group,
    Prose,
    after_key,
    block_entry,
    flow_entry,
    inline,
    is_inline,
)
from bncore.formats.yaml.places import Pair, Places, pairs_of
from bncore.formats.yaml.tree import Document, Pairs, Scalar, Value, is_blank, is_merge
from bncore.progress import checkpoint

_COLON = re.compile(r"\s*:")
_COMMENT_ENDS_LINE = re.compile(r"([ \t]*,)?[ \t]+#[^\r\n]*")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Gap(NamedTuple):
    """What goes and what comes between two entries that stay, or at either end."""

    before: Pair | None
    removed: list[Pair]
    added: list[Entry]
    after: Pair | None


def spliced(document: Document, revised: Group) -> str:
    """The text, with this revision of its root made. The text must end with a line end."""
    splicer = _Splicer(document)
    splicer.revise(revised)
    splicer.free_aliases()
    parts, done = [], 0
    for splice in sorted(splicer.splices, key=lambda splice: (splice.start, splice.end)):
        parts += [document.text[done : splice.start], splice.text]
        done = splice.end
    return "".join([*parts, document.text[done:]])


class _Splicer(Places):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.splices: list[Splice] = []
        self.changed: set[Value] = set()

    def put(self, start: int, end: int, text: str) -> None:
        self.splices.append(Splice(start, end, text.replace("\n", self.line_end)))

    def insert(self, at: int, text: str) -> None:
        if text:
            self.put(at, at, text)

    def differs(self, old: Value, data: Data) -> bool:
        trial = copy(self)
        trial.splices, trial.changed = [], set()
        return not trial.absorb(old, data) or bool(trial.splices)

    def absorb(self, old: Value, data: Data) -> bool:
        """Turn `old` into `data` from within, if that can be done."""
        if data is old or (isinstance(old, Scalar) and isinstance(data, str) and data == old.text):
            return True
        return isinstance(data, Group) and data.original is old and self.revise(data)

    def sync(self, pair: Pair, old: Value, data: Data, in_flow: bool) -> None:
        """Turn the key or the value of a pair into `data`."""
        if data is old:
            return
        if self.differs(old, data) if old in self.document.aliases else not self.absorb(old, data):
            self.replace(pair, old, data, in_flow)

    def revise(self, group: Group) -> bool:
        """False, with nothing done, if the container has to be written out again instead."""
        container = group.original
        assert container is not None
        pairs: list[Pair] = (
            pairs_of(container) if group.only is None else [(None, one) for one in group.only]
        )
        entries = self.own_entries(group) if getattr(container, "merges", 0) else group.entries
        steps = list(_steps(pairs, entries))
        reshaped = any(isinstance(step, Gap) for step in steps)
        if reshaped and not (pairs and entries and self.takes_entries(container)):
            return False
        done = len(self.splices)
        width = self.key_width(container) if any(map(_needs_width, steps)) else 0
        for position, step in enumerate(steps):
            if not position % 1024:
                checkpoint()
            if not isinstance(step, Gap):
                self.sync_pair(*step, container.flow, width)
            elif container.flow:
                self.fill_flow(step)
            else:
                self.fill_block(step, pairs, width)
        if len(self.splices) > done:
            self.changed.add(container)
        return True

    def own_entries(self, group: Group) -> list[Entry]:
        """Keep a `<<` while all that it brings in stands. Otherwise write its entries out."""
        container = group.original
        assert isinstance(container, Pairs)
        old = container.entries
        own = [place for place, pair in enumerate(container.pairs) if not is_merge(*pair)]
        stands = sum(entry.was is not None for entry in group.entries) == len(old) and not any(
            self.differs(old[entry.was][0], entry.key)
            or (entry.was >= len(own) and self.differs(old[entry.was][1], entry.value))
            for entry in group.entries
            if entry.was is not None and entry.key is not None
        )
        entries = []
        for entry in group.entries:
            if entry.was is not None and entry.was < len(own):
                entries.append(entry._replace(was=own[entry.was]))
            elif entry.was is None or not stands:
                entries.append(entry._replace(was=None))
        for place, pair in enumerate(container.pairs):
            if stands and is_merge(*pair):
                later = (at for at, entry in enumerate(entries) if (entry.was or 0) > place)
                entries.insert(next(later, len(entries)) if place else 0, Entry(*pair, place))
        return entries

    def sync_pair(self, pair: Pair, entry: Entry, in_flow: bool, width: int) -> None:
        key, value = pair
        if key is not None and entry.key is not None and entry.key is not key:
            style = key.style if isinstance(key, Scalar) else ""
            padded = width and self.text[key.end : value.start].rstrip(" ") == ":"
            if padded and is_inline(entry.value) and self.differs(key, entry.key):
                text = inline(entry.key, style=style)
                self.put(key.start, value.start, f"{text}:".ljust(width + 1) + " ")
            else:
                self.sync(pair, key, entry.key, in_flow)
        self.sync(pair, value, entry.value, in_flow)

    def replace(self, pair: Pair, old: Value, data: Data, in_flow: bool) -> None:
        """Write a value anew. Comments from within the old one are kept just before it."""
        key = pair[0]
        is_block_text = isinstance(old, Scalar) and old.is_block
        if isinstance(data, Prose) and not is_block_text:
            data = str(data)
        stays_inline = (
            self.is_inline(old) and is_inline(data) and not (is_block_text or is_blank(old))
        )
        if not (in_flow or key is None or old is key or stays_inline):
            self.replace_after_key((key, old), data)
            return
        start, end = old.start, self.end(old)
        text = inline(data, in_flow, old.style if isinstance(old, Scalar) else "")
        if is_blank(old) and key is not None:
            start, text = key.end, f": {text}"
        comments = self.comments(old, start, end)
        kept = "".join(f" {comment}\n{self.indent(pair)} " for _, comment in comments)
        self.put(start, end, kept + text)

    def replace_after_key(self, pair: tuple[Value, Value], data: Data) -> None:
        key, old = pair
        colon = _COLON.match(self.text, key.end)
        start, end = colon.end() if colon else key.end, self.document.line_span(self.end(old))[1]
        comments = self.comments(old, start, end)
        indent = self.indent(pair)
        head, *body = after_key(data, indent, self.step_under(old, indent))
        if comments and comments[0][0] < self.document.line_span(start)[1]:
            head += "  " + comments.pop(0)[1]
        self.insert(self.line_start(pair), "".join(f"{indent}{text}\n" for _, text in comments))
        self.put(start, end, "\n".join([head, *body]))

    def fill_block(self, gap: Gap, pairs: list[Pair], width: int) -> None:
        spaced = self.is_spaced(pairs)
        indent = self.indent(pairs[0])
        blocks = ["\n".join(block_entry(entry, indent, self.step, width)) for entry in gap.added]
        text = ("\n\n" if spaced else "\n").join(blocks) + "\n"
        if gap.added and gap.removed:
            self.insert(self.line_start(gap.removed[0]), text)
        elif gap.added and gap.before:
            self.insert(self.past(gap.before), "\n" * spaced + text)
        elif gap.added:
            self.insert(self.line_start(pairs[0]), text + "\n" * spaced)
        for pair in gap.removed:
            start, end = self.line_start(pair), self.past(pair)
            if not gap.added or pair is not gap.removed[0]:
                start, end = self.with_spacing(start, end, above=bool(gap.before or gap.added))
            self.put(start, end, "")
            if pair[0] and is_merge(pair[0], pair[1]):  # its entries live on, so its comments do
                comments = self.comments(pair[1], start, end)
                self.insert(start, "".join(f"{indent}{text}\n" for _, text in comments))

    def fill_flow(self, gap: Gap) -> None:
        texts = list(map(flow_entry, gap.added))
        if gap.after:
            start, end = self.start((gap.removed or [gap.after])[0]), self.start(gap.after)
            joint = self.joint(gap.after)
            self.put(start, end, self.between(gap) + "".join(text + joint for text in texts))
        elif not gap.before:
            self.put(self.start(gap.removed[0]), self.end(gap.removed[-1][1]), ", ".join(texts))
        else:
            start, end = (
                self.end(pair[1]) for pair in (gap.before, [gap.before, *gap.removed][-1])
            )
            joint = self.joint([gap.before, *gap.removed][-1])
            added = "".join(joint + text for text in texts)
            comment = _COMMENT_ENDS_LINE.match(self.text, end)
            if comment and not gap.removed:
                self.insert(end, "" if comment[1] else ",")
                line = f"\n{self.indent(gap.before)}{', '.join(texts)}{',' if comment[1] else ''}"
                self.insert(comment.end(), line)
            else:
                kept = self.between(gap)
                self.put(start, end, added + (f"  {kept}" if kept else ""))

    def between(self, gap: Gap) -> str:
        """The comments that stand among removed entries of a flow container, to be kept."""
        row = [*gap.removed, gap.after] if gap.after else [gap.before, *gap.removed]
        found = [
            text
            for left, right in pairwise(row)
            if left and right
            for _, text in self.comments(None, self.end(left[1]), self.start(right))
        ]
        return "".join(f"{text}\n{self.indent(row[-1] or gap.removed[0])}" for text in found)

    def free_aliases(self) -> None:
        """An alias whose anchor is changed or gone gets a copy of what the anchor held."""
        spans = sorted((start, end) for start, end, _ in self.splices if end > start)
        starts = [start for start, _ in spans]

        def overwritten(value: Value) -> bool:
            position = bisect_right(starts, value.start)
            return position > 0 and value.start < spans[position - 1][1]

        for alias, anchored in self.document.aliases.items():
            if (anchored in self.changed or overwritten(anchored)) and not overwritten(alias):
                self.put(alias.start, alias.end, inline(anchored, in_flow=True))


Step = Gap | tuple[Pair, Entry]


def _needs_width(step: Step) -> bool:
    return isinstance(step, Gap) or step[0][0] is not step[1].key


def _steps(pairs: list[Pair], entries: Sequence[Entry]) -> Iterator[Step]:
    """The entries that stay in place, and the gaps between them where something happens."""
    staying = _staying(pairs, entries)
    added: list[Entry] = []
    last = -1
    for position, entry in enumerate(entries):
        if position not in staying or entry.was is None:
            added.append(entry)
            continue
        if added or entry.was > last + 1:
            before = pairs[last] if last >= 0 else None
            yield Gap(before, pairs[last + 1 : entry.was], added, pairs[entry.was])
        yield pairs[entry.was], entry
        added, last = [], entry.was
    if added or last + 1 < len(pairs):
        yield Gap(pairs[last] if last >= 0 else None, pairs[last + 1 :], added, None)


def _outgrows(old: Value | None, key: Data | None) -> bool:
    """Whether a key changes to one so long that its entry has to be written another way."""
    if key is old or key is None or key == getattr(old, "text", None):
        return False
    return len(inline(key)) > LONGEST_KEY


def _staying(pairs: list[Pair], entries: Sequence[Entry]) -> set[int]:
    """The most entries that keep their old order: a longest rising subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    previous: dict[int, int] = {}
    for position, entry in enumerate(entries):
        if entry.was is None or _outgrows(pairs[entry.was][0], entry.key):
            continue
        length = bisect_left(tails, entry.was)
        previous[position] = ends[length - 1] if length else -1
        tails[length : length + 1] = [entry.was]
        ends[length : length + 1] = [position]
    staying = set()
    position = ends[-1] if ends else -1
    while position >= 0:
        staying.add(position)
        position = previous[position]
    return staying
