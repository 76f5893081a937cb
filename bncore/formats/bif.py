"""Reading BIF, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

from __future__ import annotations

import re

from bncore.formats.builder import Draft, Flat, Keyed, Row, Table
from bncore.formats.decoding import decode
from bncore.formats.importer import Importer, whole_number
from bncore.formats.keyed_rows import HEADER, KEY, NUMBERS, plain_table
from bncore.formats.numbers import read_numbers
from bncore.formats.problems import shortened
from bncore.formats.scanner import STRING, Scanner, Syntax, plain, split_property, words
from bncore.network import Network

_SYNTAX = Syntax("{}();|", "//")
_NAME = re.compile(rf'({STRING}|[^{{}}();"\n]*+)', re.DOTALL)
_TYPE = re.compile(rf'\s*\[\s*([^\]\s]*+)\s*\]\s*\{{((?:[^{{}}"]++|{STRING})*+)\}}', re.DOTALL)
_KIND = re.compile(r"\w+")
# Some programs leave out a property's semicolon, so it also ends where a line starts a statement.
_MORE_TEXT = r"\n\s*+(?![(}]|(?:property|type|table|default|variable|probability)\b)"
_PROPERTY = re.compile(
    rf'property((?:[^;"\n{{}}]++|{STRING}|\{{[^;\n{{}}]*+\}}|{_MORE_TEXT})*+);?', re.DOTALL
)
# pgmpy and bnlearn write states as they are: `low (<5)`, or an interval such as `(0, 5]`.
_PUNCTUATION = re.compile("[();]")
_PUNCTUATED_KEY = re.compile(r'\(([^{}\n]*?)\)(?=[^;(){}"]*+;)')
_SPACED_NAME = re.compile(r"(?:[(\[][^()\[\],]*+,[^()\[\],]*+[)\]]|[^,])++")


def read(data: bytes, file: str) -> Network:
    return _Reader(decode(data, file), file).network()


def _names(text: str, expected: int | None) -> list[str]:
    """Commas count as white space, unless only bare names with blanks make the count right."""
    names = words(text)
    if len(names) != expected and '"' not in text:
        for parts in (text.split(","), _SPACED_NAME.findall(text)):
            spaced = [" ".join(part.split()) for part in parts]
            if len(spaced) == expected and all(spaced):
                return spaced
    return names


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.importer = Importer(file, text)
        self.scanner = Scanner(text, _SYNTAX, self.importer)
        self.has_header = False
        self.punctuated: set[str] = set()

    def network(self) -> Network:
        scanner = self.scanner
        while scanner.token:
            scanner.report_progress()
            line = scanner.line
            if scanner.take("variable"):
                self._variable(line)
            elif scanner.take("probability"):
                self._probability(line)
            elif scanner.take("network"):
                self._header(line)
            elif not scanner.take(";"):
                scanner.expected("'network', 'variable' or 'probability'")
        return self.importer.build()

    def _block_name(self) -> str:
        name = plain(self.scanner.match(_NAME, "a name")[0])
        self.scanner.expect("{")
        return name

    def _header(self, line: int) -> None:
        if self.has_header:
            self.importer.fail("the file holds a second network", line)
        self.has_header = True
        self.importer.name = self._block_name()
        while not self.scanner.take("}"):
            self.importer.attribute(None, *self._property("'property' or '}'"))

    def _property(self, wanted: str) -> tuple[str, str, int]:
        line = self.scanner.line
        if self.scanner.take(";"):
            return "", "", line
        return (*split_property(self.scanner.match(_PROPERTY, wanted)[1]), line)

    def _variable(self, line: int) -> None:
        draft = self.importer.add(Draft(self._block_name(), line))
        while not self.scanner.take("}"):
            if self.scanner.take("type"):
                self._type(draft)
            elif not self.scanner.take(";"):
                self.importer.attribute(draft, *self._property("'type', 'property' or '}'"))
        if draft.states is None and not self.importer.is_refused(draft.name):
            draft.states = ()

    def _type(self, draft: Draft) -> None:
        scanner, line = self.scanner, self.scanner.line
        kind = scanner.match(_KIND, "'discrete'")[0]
        if kind != "discrete":
            self.importer.refuse(draft.name, f"a {shortened(kind)} variable", line)
            self.importer.check()
        if draft.states is not None:
            self.importer.problem(f"{shortened(draft.name)} has a second type", line)
        size, listed = scanner.match(_TYPE, "'[ count ] { states }'").groups()
        draft.states, draft.states_line = _names(listed, whole_number(size)), line
        self.importer.check_state_count(draft, size)
        if '"' not in listed and _PUNCTUATION.search(listed):
            self.punctuated.add(draft.name)

    def _probability(self, line: int) -> None:
        head, given = self.scanner.match(HEADER, "'( node | parents )'").groups()
        heads = self.importer.between_commas(head)
        family = [*heads, *self.importer.between_commas(given or "")]
        if not family or (given is not None and len(heads) != 1):
            self.importer.fail("a table must be for exactly one node", line)
        name, *parents = family
        self.scanner.expect("{")
        states = [self.importer.states_of(member) for member in family]
        table: Table | None = None
        if self.scanner.token == "(":
            table = plain_table(self.scanner, states[1:], len(states[0]))
        table = table or self._entries(name, parents, line)
        self.scanner.expect("}")
        self.importer.define(name, parents, table, line)

    def _entries(self, name: str, parents: list[str], line: int) -> Table | None:
        """Labelled rows win over `table`, which wins over `default`."""
        scanner = self.scanner
        key = _PUNCTUATED_KEY if self.punctuated.intersection(parents) else KEY
        rows: list[Row] = []
        fillers: dict[str, Row | Flat | None] = {}
        while scanner.token != "}":
            scanner.report_progress()
            token, row_line = scanner.token, scanner.line
            if token == "(":
                rows.append(self._row(key, len(parents)))
            elif token in ("table", "default"):
                if scanner.advance() in fillers:
                    self.importer.problem(f"{shortened(name)} has a second {token}", row_line)
                fillers[token] = self._filler(token, name)
            elif (found := self._property("a row, 'table', 'default' or '}'"))[0] == "function":
                kind = f"a noisy node ('function {shortened(found[1])}') of unknown leak"
                self.importer.refuse(name, kind, row_line)
        if None in fillers.values():
            return None
        otherwise = fillers.get("table") or fillers.get("default")
        if isinstance(otherwise, Flat) and not rows:
            return otherwise
        return Keyed(rows, line, otherwise)

    def _row(self, pattern: re.Pattern[str], width: int) -> Row:
        line = self.scanner.line
        listed = self.scanner.match(pattern, "the parents' states in parentheses")[1]
        key = [
            None if state == "*" and '"*"' not in listed else state
            for state in _names(listed, width)
        ]
        return Row(key, words(self._numbers()), line)

    def _filler(self, kind: str, name: str) -> Row | Flat | None:
        line = self.scanner.line
        if kind == "default":
            return Row((), words(self._numbers()), line)
        table = read_numbers(self._numbers(), line, name, self.importer)
        return table and table._replace(child_slowest=True)

    def _numbers(self) -> str:
        return self.scanner.match(NUMBERS, "numbers that end in ';'")[1]
