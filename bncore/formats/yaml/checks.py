"""Reading typed values out of a YAML tree, while collecting every problem on the way."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bncore.errors import Error
from bncore.formats.problems import Problems
from bncore.formats.yaml.tree import Document, Items, Pairs, Scalar, Value, is_blank
from bncore.text import CONTROL_CHARACTERS, parse_number

FORMAT = 1

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fault(Exception):
    """Ends the reading of one value. `Checker.attempt` records it, and reading goes on."""

    def __init__(self, at: Value, message: str, hint: str = "") -> None:
        self.details = at, message, hint


def describe(value: Value) -> str:
    if isinstance(value, Scalar):
        return "nothing" if is_blank(value) else repr(value.text[:60])
    return "a list" if isinstance(value, Items) else "a map"


def text(value: Value, what: str) -> str:
    if not isinstance(value, Scalar):
        hint = "put it in double quotes"
        raise Fault(value, f"{what} must be text, not {describe(value)}", hint)
    return value.trimmed


def name(value: Value, what: str) -> str:
    """Text that can name a node, a state or a scenario."""
    if not (typed := text(value, what)):
        raise Fault(value, f"{what} is empty")
    if CONTROL_CHARACTERS.search(typed):
        raise Fault(value, f"{what} holds a control character: {describe(value)}")
    return typed


def number(value: Value, what: str) -> float:
    found = parse_number(value.text) if isinstance(value, Scalar) else None
    if found is None:
        raise Fault(value, f"{what}: expected a number, found {describe(value)}")
    return found


def flag(value: Value, what: str) -> bool:
    if (typed := text(value, what).lower()) not in _FLAGS:
        raise Fault(value, f"{what} must be true or false, not {describe(value)}")
    return _FLAGS[typed]


def items(value: Value | None, what: str) -> list[Value]:
    """The items of a list. A blank is an empty one."""
    if isinstance(value, Items):
        return value.items
    if value is None or is_blank(value):
        return []
    hint = f"put the list in brackets: [{value.text[:60]}]" if isinstance(value, Scalar) else ""
    raise Fault(value, f"{what} must be a list, not {describe(value)}", hint)


def entries(value: Value | None, what: str) -> list[tuple[Value, Value]]:
    """The pairs of a map. A blank is an empty one."""
    if isinstance(value, Pairs):
        return value.entries
    if value is None or is_blank(value):
        return []
    raise Fault(value, f"{what} must be a map of `key: value`, not {describe(value)}")


class Checker:
    """Reports at places in a document. `problems.check()` raises all that was reported."""

    def __init__(self, document: Document, problems: Problems | None = None) -> None:
        self.document = document
        self.problems = problems or Problems(document.file, document.text)

    def line(self, at: Value) -> int:
        return self.document.line(at.start)

    def report(self, at: Value, message: str, hint: str = "") -> None:
        """A known slip on the line explains a problem better than `hint` does."""
        self.problems.problem(message, self.line(at), self.document.slip(at.start) or hint)

    @contextmanager
    def attempt(self, at: Value | None = None, what: str = "") -> Iterator[None]:
        """Record a `Fault` in the block, or any other error of the library as one at `at`."""
        try:
            yield
        except Fault as fault:
            self.report(*fault.details)
        except Error as error:
            if at is None or type(error) is not Error:
                raise
            self.report(at, f"{what}: {error}" if what else str(error))

    def named(self, value: Value | None, what: str, noun: str) -> dict[str, tuple[Value, Value]]:
        """A map's key and value by the key's text. A repeated key is reported."""
        found: dict[str, tuple[Value, Value]] = {}
        for key, entry in entries(value, what):
            try:
                typed = name(key, f"{what}: a {noun}")
            except Fault as fault:
                self.report(*fault.details)
                continue
            if typed in found:
                first = self.line(found[typed][0])
                self.report(
                    key, f"{what}: the {noun} {typed!r} is repeated; it is first on line {first}"
                )
            else:
                found[typed] = key, entry
        return found

    def fields(self, value: Value | None, known: Collection[str], what: str) -> dict[str, Value]:
        """A map's values by key. An unknown or repeated key is reported."""
        found = {}
        for typed, (key, entry) in self.named(value, what, "key").items():
            if typed in known:
                found[typed] = entry
            elif is_blank(entry) and isinstance(value, Pairs) and value.flow:
                hint = "within braces, text that holds a comma needs quotes"
                self.report(key, f"{what}: unknown key {typed!r}, with no value", hint)
            else:
                hint = self.problems.suggest(typed, known)
                if not hint.startswith("did you mean") and _is_row_or_node(entry):
                    hint = f"if it belongs with the lines above, indent it as they are; or {hint}"
                self.report(key, f"{what}: unknown key {typed!r}", hint)
        return found

    def require_format(self, value: Value) -> None:
        """Refuse at once a map whose `format` is newer: its other keys may mean anything."""
        version = value.get("format") if isinstance(value, Pairs) else None
        if version is None:
            return
        found = parse_number(version.text) if isinstance(version, Scalar) else None
        if found is not None and found > FORMAT:
            message = f"the file is in format {found:g}, and this version reads format {FORMAT}"
            self.problems.fail(message, self.line(version), "upgrade bntui")
        if found != FORMAT:
            self.report(version, f"format must be {FORMAT}, not {describe(version)}")


def _is_row_or_node(value: Value) -> bool:
    if isinstance(value, Pairs):
        return value.get("table") is not None
    first = value.items[0] if isinstance(value, Items) and value.items else value
    return isinstance(first, Scalar) and parse_number(first.text) is not None
