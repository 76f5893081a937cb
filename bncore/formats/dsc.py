"""Reading DSC, as MSBN and bnlearn write it."""

from __future__ import annotations

import re

from bncore.formats.builder import Draft, Keyed, Row, Table
from bncore.formats.decoding import decode
from bncore.formats.importer import Importer, whole_number
from bncore.formats.keyed_rows import HEADER, KEY, NUMBERS, plain_table
from bncore.formats.problems import shortened
from bncore.formats.scanner import STRING, Scanner, Syntax, words
from bncore.network import Network
from bncore.text import count

_SYNTAX = Syntax("{}();|:=", "//")
# Blocks that leave the chances as they are. Partitions only group equal rows for an editor.
_ASIDES = ("properties", "service", "partitions")
_STATEMENT = re.compile(rf'((?:[^;{{}}"]++|{STRING})*+)(?:;|(?=\}}))', re.DOTALL)
_TYPE = re.compile(
    rf'discrete\s*\[\s*([^\]\s]*+)\s*\][\s\w=:]*+(?:\{{((?:[^{{}}"]++|{STRING})*+)\}})?', re.DOTALL
)


def read(data: bytes, file: str) -> Network:
    return _Reader(decode(data, file), file).network()


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.importer = Importer(file, text)
        self.scanner = Scanner(text, _SYNTAX, self.importer)

    def network(self) -> Network:
        scanner = self.scanner
        self._header()
        while scanner.token:
            scanner.report_progress()
            line = scanner.line
            if scanner.take("node"):
                self._node(line)
            elif scanner.take("probability"):
                self._probability(line)
            elif scanner.token in _ASIDES:
                scanner.advance()
                self._skip_block()
            elif not scanner.take(";"):
                scanner.expected("'node' or 'probability'")
        return self.importer.build()

    def _header(self) -> None:
        scanner = self.scanner
        if scanner.token in ("belief", "diagnostic", "trouble"):
            scanner.advance()
        scanner.expect("network")
        if scanner.token not in ("{", "node", *_ASIDES):
            self.importer.name = scanner.name()
        if scanner.token == "{":
            self._skip_block()

    def _skip_block(self) -> None:
        self.scanner.expect("{")
        depth = 1
        while depth:
            self.scanner.report_progress()
            if not self.scanner.token:
                self.scanner.expected("'}'")
            depth += {"{": 1, "}": -1}.get(self.scanner.advance(), 0)

    def _statement(self) -> str:
        self.scanner.report_progress()
        return " ".join(words(self.scanner.match(_STATEMENT, "a value that ends in ';'")[1]))

    def _take_sign(self) -> None:
        if self.scanner.token in (":", "=", "is"):
            self.scanner.advance()

    def _node(self, line: int) -> None:
        scanner = self.scanner
        draft = self.importer.add(Draft(scanner.spaced_name(), line, states=()))
        scanner.expect("{")
        while not scanner.take("}"):
            if scanner.take(";"):
                continue
            line = scanner.line
            key = scanner.name("an attribute or '}'").lower().removeprefix("ms_")
            self._take_sign()
            if key == "type":
                self._type(draft, line)
            else:
                self._attribute(draft, key, self._statement(), line)

    def _attribute(self, draft: Draft, key: str, value: str, line: int) -> None:
        """Here `name` is the text to show, and `label` is the node's part in a diagnosis."""
        if key == "cost" and (found := re.search(r"observe\s*=\s*(\S+)", value)):
            value = found[1]
        if key != "label":
            self.importer.attribute(draft, "label" if key == "name" else key, value, line)
        elif value == "hypothesis":
            self.importer.target(draft.name, line)
        elif value == "fixunobs":
            draft.observable = False

    def _type(self, draft: Draft, line: int) -> None:
        if self.scanner.token.startswith("continuous"):
            self.importer.refuse(draft.name, "a continuous node", line)
            self.importer.check()
        size, listed = self.scanner.match(_TYPE, "'discrete [ count ] = { states }'").groups()
        draft.states_line = line
        if listed is None:
            draft.states = self.importer.numbered_states(draft.name, size, line)
            return
        draft.states = words(listed)
        self.importer.check_state_count(draft, size)

    def _probability(self, line: int) -> None:
        head, given = self.scanner.match(HEADER, "'( node | parents )'").groups("")
        heads, parents = map(self.importer.between_commas, (head, given))
        if len(heads) != 1:
            self.importer.fail("a table must be for exactly one node", line)
        (name,) = heads
        self.scanner.expect("{")
        table: Table | None = None
        if self.scanner.token == "(":
            indices = [range(len(self.importer.states_of(parent))) for parent in parents]
            table = plain_table(self.scanner, indices, len(self.importer.states_of(name)))
        table = table or self._entries(name, parents, line)
        self.scanner.expect("}")
        self.importer.define(name, parents, table, line)

    def _entries(self, name: str, parents: list[str], line: int) -> Table | None:
        scanner = self.scanner
        rows, default = [], None
        while scanner.token != "}":
            scanner.report_progress()
            row_line = scanner.line
            if scanner.take("function"):
                self._take_sign()
                kind = f"a noisy node ('function: {shortened(self._statement())}') of unknown leak"
                self.importer.refuse(name, kind, row_line)
            elif scanner.take("default"):
                if default:
                    self.importer.problem(f"{shortened(name)} has a second default", row_line)
                default = self._row([], row_line)
            elif scanner.token == "(":
                indices = words(scanner.match(KEY, "state numbers in parentheses")[1])
                rows.append(self._row(self._key(name, parents, indices, row_line), row_line))
            elif not scanner.take(";"):
                rows.append(self._row([], row_line))
        return Keyed(rows, line, default)

    def _row(self, key: list[str], line: int) -> Row:
        self._take_sign()
        return Row(key, words(self.scanner.match(NUMBERS, "numbers that end in ';'")[1]), line)

    def _key(self, name: str, parents: list[str], indices: list[str], line: int) -> list[str]:
        key = list(indices)
        for axis, (parent, index) in enumerate(zip(parents, indices, strict=False)):
            states, position = self.importer.states_of(parent), whole_number(index)
            if position is not None and position < len(states):
                key[axis] = states[position]
            elif position is not None or parent not in self.importer.drafts:
                has = f"{shortened(parent)} has {count(len(states), 'state')} declared"
                self.importer.fail(f"{shortened(name)}: no state number {index}; {has}", line)
        return key
