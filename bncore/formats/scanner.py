"""The tokenizer of the formats with braces: BIF, DSC, Hugin and Netica."""

from __future__ import annotations

import re
from typing import NoReturn

from bncore.formats.problems import MOST_PARTS, Problems, shortened
from bncore.progress import checkpoint

STRING = r'"(?:[^"\\]++|\\.)*+"'

_ESCAPE = re.compile(r'\\(\n[ \t]*|["\\nrt])')
_ESCAPED = {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t"}
_KEY_AND_VALUE = re.compile(r"\s*([^\s=]*)\s*=?(.*)", re.DOTALL)
_LISTED = re.compile(rf'{STRING}|[^\s,"]+', re.DOTALL)


class Syntax:
    """A format's punctuation, and the mark that starts a comment. Commas are white space."""

    def __init__(self, punctuation: str, comment: str) -> None:
        self.punctuation = frozenset(punctuation)
        self.marks = ("//", "/*") if comment == "//" else (comment,)
        signs = re.escape(punctuation)
        self.token = re.compile(rf'[\s,]*+({STRING}|[^\s,"{signs}]++|.|\Z)', re.DOTALL)
        block = r"|/\*.*?(?:\*/|\Z)" if comment == "//" else ""
        start = "//(?<!http://)(?<!https://)" if comment == "//" else comment
        self.string_or_comment = re.compile(
            rf"{STRING}?|(?:{start}[^\n]*+\s*+)++{block}", re.DOTALL
        )


def unquoted(token: str) -> str:
    if not token.startswith('"'):
        return token
    if "\\" not in token:
        return token[1:-1]
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], ""), token[1:-1])


def words(text: str) -> list[str]:
    """The names in a list, bare or quoted."""
    if '"' not in text:
        return text.replace(",", " ").split()
    return [unquoted(word) for word in _LISTED.findall(text)]


def split_property(text: str) -> tuple[str, str]:
    """The key and value of `key = value`, `key value` or `"key = value"`."""
    found = _KEY_AND_VALUE.match(plain(text))
    return (found[1], plain(found[2])) if found else ("", "")


def plain(text: str) -> str:
    """The text without the blanks or quotes around it."""
    text = text.strip()
    return unquoted(text) if re.fullmatch(STRING, text, re.DOTALL) else text


class Scanner:
    """`token` is the next token, or empty at the end. Long runs are taken whole by `match`."""

    def __init__(self, text: str, syntax: Syntax, problems: Problems) -> None:
        self.problems = problems
        self.text = text
        self.token = ""
        self.start = self._end = self._counted = self._steps = 0
        self._line = 1
        self._syntax = syntax
        if any(mark in text for mark in syntax.marks):
            self.text = syntax.string_or_comment.sub(self._without_comment, text)
        self.advance()

    def _without_comment(self, found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == '"':
            return text
        checkpoint()
        if text.startswith("/*") and not text.endswith("*/", 2):
            line = found.string.count("\n", 0, found.start()) + 1
            self.problems.fail("this comment is never closed", line)
        return "\n" * text.count("\n") or " "

    @property
    def line(self) -> int:
        """The line of the next token."""
        self._line += self.text.count("\n", self._counted, self.start)
        self._counted = self.start
        return self._line

    def advance(self) -> str:
        """Take the next token."""
        taken = self.token
        self.move_to(self._end)
        return taken

    def move_to(self, position: int) -> None:
        self._steps += 1
        if self._steps > MOST_PARTS:
            self.problems.too_many_parts("statements", self.line)
        found = self._syntax.token.match(self.text, position)
        assert found is not None  # the pattern takes any character, and the end
        self.token = found[1]
        self.start, self._end = found.span(1) if self.token else (position, found.end())

    def take(self, token: str) -> bool:
        """Take the next token if it is this one."""
        if self.token != token:
            return False
        self.move_to(self._end)
        return True

    def expect(self, token: str) -> None:
        if not self.take(token):
            self.expected(repr(token))

    def name(self, wanted: str = "a name") -> str:
        if self.token in self._syntax.punctuation or self.token in ("", '"'):
            self.expected(wanted)
        return unquoted(self.advance())

    def spaced_name(self) -> str:
        """A name with all its words on this line, as bnlearn and pgmpy write one with blanks."""
        line, parts = self.line, [self.name()]
        while self.token and self.token not in self._syntax.punctuation and self.line == line:
            parts.append(self.name())
        return " ".join(parts)

    def match(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        """Take all that the pattern matches, from the start of the next token."""
        found = pattern.match(self.text, self.start)
        if found is None:
            self.expected(wanted)
        self.move_to(found.end())
        return found

    def report_progress(self) -> None:
        checkpoint(self.start / (len(self.text) or 1), "reading")

    def expected(self, wanted: str) -> NoReturn:
        if not self.token:
            self.problems.fail(f"the file ends early: expected {wanted}", self.line)
        if self.token == '"':
            self.problems.fail("this quote is never closed", self.line)
        self.problems.fail(f"expected {wanted}, not {shortened(self.token)!r}", self.line)
