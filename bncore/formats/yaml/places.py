"""Where the entries of a document start and end, and how the document is laid out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bncore.formats.yaml.tree import LINE_END, Document, Items, Pairs, Scalar, Value

# A key and its value, or no key and a list's item.
Pair = tuple[Value | None, Value]

_COMMENT = re.compile(r"#[^\r\n]*")
_KEY_LEAD = re.compile(r" *(\? +)?")
_ITEM_LEAD = re.compile(" *- +")
_COMMENT_LINE = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*+( *)[ \t]*#[^\r\n]*(?:\r\n?|\n)")
_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
_FIRST_INDENT = re.compile(r"^( *)nodes:.*?[\r\n]\1( +)[^\s#]", re.MULTILINE | re.DOTALL)


def pairs_of(container: Items | Pairs) -> list[Pair]:
    if isinstance(container, Pairs):
        return list(container.pairs)
    return [(None, item) for item in container.items]


class Places:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        line_end, step = LINE_END.search(self.text), _FIRST_INDENT.search(self.text)
        self.line_end = line_end[0] if line_end else "\n"
        self.step = step[2] if step else "  "

    def start(self, pair: Pair) -> int:
        start = (pair[0] or pair[1]).start
        return start - 2 if self.text.endswith("? ", 0, start) else start

    def end(self, value: Value) -> int:
        """Just past its last visible character. A block of text claims the blank lines after it."""
        end = value.end
        while end > value.start and self.text[end - 1] in " \t\r\n":
            end -= 1
        return end

    def line_start(self, pair: Pair) -> int:
        return self.document.line_span(self.start(pair))[0]

    def lead(self, pair: Pair) -> str:
        """What stands before the entry on its line."""
        return self.text[self.line_start(pair) : self.start(pair)]

    def indent(self, pair: Pair) -> str:
        lead = self.lead(pair)
        opens_line = (_ITEM_LEAD if pair[0] is None else _KEY_LEAD).fullmatch(lead)
        return " " * (len(lead) - len(lead.lstrip(" ")) if opens_line else len(lead))

    def step_under(self, value: Value, indent: str) -> str:
        """How much deeper than its key a value's lines are, or would be."""
        if isinstance(value, Scalar) and value.is_block:
            lines = LINE_END.split(self.text[value.start : self.end(value)])[1:]
            depth = min(
                (len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0
            )
            return " " * (depth - len(indent)) or self.step
        return self.step

    def past(self, pair: Pair) -> int:
        """The start of the line after a block's entry, and after comments indented under it."""
        line_end = self.document.line_span(self.end(pair[1]))[1]
        end = line_end + (2 if self.text.startswith("\r\n", line_end) else 1)
        depth = len(self.indent(pair))
        while (comment := _COMMENT_LINE.match(self.text, end)) and len(comment[1]) > depth:
            end = comment.end()
        return end

    def with_spacing(self, start: int, end: int, above: bool) -> tuple[int, int]:
        """Widen the lines of a removed entry by the blank line that set it apart."""
        below = _BLANK_LINE.match(self.text, end)
        if not above:
            return start, below.end() if below else end
        earlier = self.document.line_span(start - 1)[0]
        apart = below or end == len(self.text)
        return earlier if apart and _BLANK_LINE.fullmatch(self.text, earlier, start) else start, end

    def is_inline(self, value: Value) -> bool:
        return isinstance(value, Scalar) or value.flow or value in self.document.aliases

    def takes_entries(self, container: Items | Pairs) -> bool:
        """Whether entries can come and go: within brackets, or each on lines of its own."""
        if container.flow:
            closed = self.text[container.end - 1] == ("}" if isinstance(container, Pairs) else "]")
            return closed and container.end > pairs_of(container)[-1][1].end
        lead = _KEY_LEAD if isinstance(container, Pairs) else _ITEM_LEAD
        return all(lead.fullmatch(self.lead(pair)) for pair in pairs_of(container))

    def is_spaced(self, pairs: list[Pair]) -> bool:
        """Whether a blank line parts the last two entries of a block."""
        if len(pairs) < 2:
            return False
        return bool(_BLANK_LINE.match(self.text, self.past(pairs[-2])))

    def joint(self, pair: Pair) -> str:
        """What parts the entries of a flow container near this one."""
        start = self.start(pair)
        lead = self.text[max(self.line_start(pair), start - 200) : start]
        return ", " if lead.strip() else f",\n{lead}"

    def key_width(self, container: Items | Pairs) -> int:
        """The width to which keys are padded so that the values line up, or 0."""
        if container.flow or not isinstance(container, Pairs):
            return 0
        widths = {value.start - key.start - 2 for key, value in container.pairs}
        padded = any(self.text.startswith(":  ", key.end) for key, _ in container.pairs)
        flat = all(
            self.document.line(key.start) == self.document.line(value.start)
            for key, value in container.pairs
        )
        return widths.pop() if padded and flat and len(widths) == 1 else 0

    def comments(self, within: Value | None, start: int, end: int) -> list[tuple[int, str]]:
        """The place and text of each comment in a span, whose only value is `within`."""
        if self.text.find("#", start, end) < 0:
            return []
        found = []
        for first, last in [*(self._texts(within) if within else ()), (end, end)]:
            found += [(at.start(), at[0]) for at in _COMMENT.finditer(self.text, start, first)]
            start = last
        return found

    def _texts(self, value: Value) -> Iterator[tuple[int, int]]:
        """The spans in which `#` starts no comment."""
        if value in self.document.aliases or (isinstance(value, Items) and value.packed):
            return
        if not isinstance(value, Scalar):
            for key, item in pairs_of(value):
                yield from self._texts(key) if key else ()
                yield from self._texts(item)
        elif value.is_block:
            yield min(self.document.line_span(value.start)[1], value.end), value.end
        else:
            yield value.start, value.end
