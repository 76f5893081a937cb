"""Blocks of `key = value;`, as in Hugin's and Netica's files."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bncore import limits
from bncore.formats.problems import shortened
from bncore.formats.scanner import STRING, Scanner, unquoted, words

# A lone `=` in a value means that a semicolon is missing before it.
_COMPARISON = "(?<=[=<>!])=|=(?==)"
# aGrUM leaves a state such as `[0;1.5[` without quotes.
_IN_INTERVAL = r";(?=-?[0-9][0-9.e+-]*+[\[\]])"
_FIELD = re.compile(
    rf'([^\s=;{{}}()"]++)\s*+=((?:[^;"{{}}=]++|{STRING}|{_COMPARISON}|{_IN_INTERVAL})*+);?',
    re.DOTALL,
)
_HEADING = re.compile(r'([^=;{}()"]*+)(?:\(([^=;{}()"]*+)\)\s*+)?\{')
_STRINGS = re.compile(STRING, re.DOTALL)
_NOT_PARENTHESES = bytes(code for code in range(256) if code not in b"()")


class Value(NamedTuple):
    """All that stands between `=` and `;`, and the line of the `=`."""

    raw: str
    line: int

    @property
    def text(self) -> str:
        return (
            "".join(map(unquoted, _STRINGS.findall(self.raw)))
            if '"' in self.raw
            else self.raw.strip()
        )

    @property
    def items(self) -> list[str]:
        """The names in a list in parentheses."""
        return words(self.raw.strip().removeprefix("(").removesuffix(")"))


@dataclass
class Block:
    """`heading` has the words before the brace, and `bases` those in parentheses."""

    heading: list[str]
    line: int
    bases: list[str] = field(default_factory=list)
    fields: dict[str, Value] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)

    def text(self, key: str) -> str:
        return self.fields[key].text if key in self.fields else ""

    def items(self, key: str) -> list[str]:
        return self.fields[key].items if key in self.fields else []


def read_block(scanner: Scanner, depth: int = 0) -> Block:
    """A heading and its body."""
    line = scanner.line
    heading, bases = scanner.match(_HEADING, "'key = value;', a block or '}'").groups("")
    return read_body(scanner, Block(heading.split(), line, words(bases)), depth)


def read_body(scanner: Scanner, block: Block, depth: int = 0) -> Block:
    """Fill the block with all up to its closing brace. Keys are in lower case."""
    if depth >= limits.NESTING:
        scanner.problems.too_deep(block.line)
    nodes = 0
    while not scanner.take("}"):
        scanner.report_progress()
        if found := _FIELD.match(scanner.text, scanner.start):
            _read_field(scanner, found, block, depth)
        elif not scanner.take(";"):
            inner = read_block(scanner, depth + 1)
            block.blocks.append(inner)
            nodes += inner.heading[:1] == ["node"]
            if nodes > limits.NODES:
                scanner.problems.too_many_nodes(inner.line)
    return block


def _read_field(scanner: Scanner, found: re.Match[str], block: Block, depth: int) -> None:
    key = found[1].lower()
    line = scanner.line + scanner.text.count("\n", found.start(), found.start(2))
    scanner.move_to(found.end())
    if found.end() == found.end(2):
        if scanner.take("{"):
            read_body(scanner, Block([key], line), depth + 1)
            return
        if scanner.token in ("", '"'):
            scanner.expected("';'")
        if scanner.token != "}":
            scanner.problems.fail(f"the value of {shortened(key)} needs a ';' at its end", line)
    _check_parentheses(scanner, key, found[2], line)
    value = Value(found[2], line)
    if block.fields.setdefault(key, value).raw != value.raw:
        first = block.fields[key].line
        scanner.problems.problem(f"{shortened(key)} is repeated; it is first on line {first}", line)


def _check_parentheses(scanner: Scanner, key: str, raw: str, line: int) -> None:
    if '"' in raw:
        raw = _STRINGS.sub("", raw)
    opened = raw.count("(")
    if opened != raw.count(")"):
        scanner.problems.problem(f"the parentheses of {shortened(key)} do not match", line)
    if opened > limits.NESTING:
        signs = np.frombuffer(raw.encode().translate(None, _NOT_PARENTHESES), np.uint8)
        steps = (signs == ord("(")).view(np.int8) * np.int8(2) - np.int8(1)
        # A depth cannot wrap around at 127 without first passing the limit.
        if steps.cumsum(dtype=np.int8).max() > limits.NESTING:
            scanner.problems.too_deep(line)
