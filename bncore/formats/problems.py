"""The problems of one file, gathered so that they can be shown all at once."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import NoReturn

from bncore import limits
from bncore.errors import FileError, LimitExceeded, Problem
from bncore.text import CONTROL_CHARACTERS, suggest

MOST_PROBLEMS = 200
# How many names may be searched for near misses, in all. Each costs some microseconds.
_SUGGESTION_EFFORT = 200_000
# A file of nothing but tiny elements or statements would take a hundred times its size.
MOST_PARTS = 5_000_000
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")


class FileLimitExceeded(FileError, LimitExceeded):
    """A file is past one of the stated limits."""


def one_line(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey."""
    return CONTROL_CHARACTERS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def paragraphs(text: str) -> str:
    """Like `one_line`, but line ends are kept."""
    return "\n".join(map(one_line, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")))


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class Problems:
    """`text` is the file's content, from which each problem's source line is shown."""

    def __init__(self, file: str, text: str | bytes = "") -> None:
        self.file = file
        self.found: list[Problem] = []
        self._text = text
        self._effort = _SUGGESTION_EFFORT

    def problem(self, message: str, line: int | None = None, hint: str = "") -> None:
        """Record a fault and carry on."""
        if len(self.found) == MOST_PROBLEMS:
            self.found.append(Problem(f"stopped after {MOST_PROBLEMS} problems"))
            raise self._error(FileError)
        self.found.append(Problem(one_line(shortened(message, 600)), line, hint=one_line(hint)))

    def fail(self, message: str, line: int | None = None, hint: str = "") -> NoReturn:
        """Stop at a fault past which nothing can be read, with all those found before it."""
        self.problem(message, line, hint)
        raise self._error(FileError)

    def past_limit(self, message: str, line: int | None = None) -> NoReturn:
        self.problem(message, line)
        raise self._error(FileLimitExceeded)

    def too_many_parts(self, parts: str, line: int) -> NoReturn:
        self.past_limit(f"the file passes the limit of {MOST_PARTS:,} {parts}", line)

    def too_many_nodes(self, line: int) -> NoReturn:
        self.past_limit(f"the network passes the limit of {limits.NODES:,} nodes", line)

    def too_deep(self, line: int) -> NoReturn:
        self.past_limit(f"the nesting passes the limit of {limits.NESTING} levels", line)

    def table_too_large(self, node: str, line: int) -> NoReturn:
        limit = f"{limits.TABLE_ENTRIES:,} entries"
        self.past_limit(f"{shortened(node)}: its table passes the limit of {limit}", line)

    def check(self) -> None:
        if self.found:
            raise self._error(FileError)

    def suggest(self, typed: str, names: Collection[str]) -> str:
        self._effort -= len(names) * (1 + len(typed) // 20)
        return shortened(suggest(typed, names), 300) if self._effort > 0 else ""

    def _error(self, kind: type[FileError]) -> FileError:
        sources = self._source_lines({problem.line for problem in self.found if problem.line})
        unique = sorted(dict.fromkeys(self.found), key=lambda p: (p.line is None, p.line))
        shown = [replace(problem, source=sources.get(problem.line or 0, "")) for problem in unique]
        return kind(one_line(self.file), shown)

    def _source_lines(self, wanted: set[int]) -> dict[int, str]:
        text = self._text
        if isinstance(text, bytes):
            wide = text.startswith((b"\xff\xfe", b"\xfe\xff"))
            text = text.decode("utf-16" if wide else "utf-8-sig", "replace")
        lines = enumerate(islice(_LINE.finditer(text), max(wanted, default=0)), 1)
        return {
            number: one_line(shortened(line[1].rstrip(), 160))
            for number, line in lines
            if number in wanted
        }
