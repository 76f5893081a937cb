"""What the readers of other programs' files need on top of the builder."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from bncore import limits
from bncore.evidence import Finding
from bncore.formats.builder import Builder, Draft, Sums, Table
from bncore.formats.extras import PREFIX, Extras, restored
from bncore.formats.problems import shortened
from bncore.formats.scanner import words
from bncore.network import Network
from bncore.text import count, parse_number

SAVED_EVIDENCE = "saved"
AGRUM_NOTE = "aGrUM wrote this file, so it was read with the first parent fastest"
# What programs write when the user gave no name.
_NAMELESS = {"unknown", "unnamed", "unnamedbn", "anonymousbn", "untitled"}
_MOST_WORDS_IN_A_NAME = 12


class Definition(NamedTuple):
    parents: list[str]
    table: Table | None
    line: int


class Importer(Builder):
    def __init__(self, file: str, text: str, sums: Sums = Sums.EXPORTED) -> None:
        super().__init__(file, text, sums)
        self._definitions: dict[str, Definition] = {}
        self._refused: set[str] = set()
        self._extras: Extras = {}
        self._spare_states = len(text) + 10_000
        self._has_blanks = False

    def add(self, draft: Draft) -> Draft:
        self._has_blanks |= " " in draft.name
        return super().add(draft)

    def refuse(self, name: str, kind: str, line: int) -> None:
        """Declare a node of a kind that is not supported. Its table need not be read."""
        self._refused.add(name)
        self.drafts.setdefault(name, Draft(name, line))
        hint = "only discrete chance nodes with tables can be read"
        self.problem(f"{shortened(name)} is {kind}, which is not supported", line, hint)

    def is_refused(self, name: str) -> bool:
        return name in self._refused

    def states_of(self, name: str) -> Sequence[str]:
        """The node's states, if it is declared so far."""
        draft = self.drafts.get(name)
        return (draft.states or ()) if draft else ()

    def between_commas(self, text: str) -> list[str]:
        """The nodes in a list. Bare names may hold blanks, where nodes were declared so."""
        parts = [part.strip() for part in text.split(",")]
        declared = '"' not in text and all(part in self.drafts for part in parts)
        return parts if declared and all(parts) else words(text)

    def between_blanks(self, parts: list[str], line: int) -> list[str]:
        """Likewise where blanks part the names too, if just one grouping gives declared nodes."""
        if not self._has_blanks:
            return parts
        ways, last_starts = [1], [0]
        for end in range(1, len(parts) + 1):
            starts = [
                start
                for start in range(max(0, end - _MOST_WORDS_IN_A_NAME), end)
                if ways[start] and " ".join(parts[start:end]) in self.drafts
            ]
            ways.append(min(2, sum(ways[start] for start in starts)))
            last_starts.append(starts[0] if starts else 0)
        if ways[-1] > 1:
            message = f"{shortened(' '.join(parts))!r} can be split into nodes in several ways"
            self.fail(message, line, "take the blanks out of the nodes' names")
        names, end = [], len(parts)
        while end and ways[-1]:
            names.append(" ".join(parts[last_starts[end] : end]))
            end = last_starts[end]
        return names[::-1] or parts

    def check_state_count(self, draft: Draft, declared: str) -> None:
        listed = len(draft.states or ())
        if listed != whole_number(declared):
            found = f"lists {count(listed, 'state')}, but declares {shortened(declared)}"
            self.problem(f"{shortened(draft.name)} {found}", draft.states_line)

    def has_scenario(self, name: str) -> bool:
        return name in self._scenarios

    def define(self, name: str, parents: list[str], table: Table | None, line: int) -> None:
        """Give a node its parents and table, before or after it is declared."""
        definition = Definition(parents, table, line)
        first = self._definitions.setdefault(name, definition)
        if first is not definition:
            message = f"{shortened(name)} has a second table; the first is on line {first.line}"
            self.problem(message, line)

    def observe(self, finding: Finding, line: int) -> None:
        """Evidence in the file becomes a scenario."""
        self.scenario(SAVED_EVIDENCE, line, [(finding, line)])

    def numbered_states(self, name: str, written: str, line: int) -> list[str] | None:
        """States 0, 1, 2 and so on, if the file is long enough to hold a table for them."""
        size = whole_number(written)
        if size is None:
            self.problem(f"{shortened(name)}: {shortened(written)!r} is no count of states", line)
            return None
        if size > limits.TABLE_ENTRIES:
            self.table_too_large(name, line)
        self._spare_states -= size
        if self._spare_states < 0:
            self.fail(f"{shortened(name)} has {size:,} states, but too few numbers for them", line)
        return list(map(str, range(size)))

    def attribute(self, draft: Draft | None, key: str, value: str, line: int) -> None:
        """Take in a free-form property of a node, or with None of the network."""
        key = key.lower()
        if key.startswith(PREFIX):
            self._extras.setdefault(draft.name if draft else "", {})[key[len(PREFIX) :]] = value
        elif key in ("description", "comment", "hr_desc"):
            (draft or self).about = "" if draft and value == draft.name else value
        elif draft:
            self._node_attribute(draft, key, value, line)

    def _node_attribute(self, draft: Draft, key: str, value: str, line: int) -> None:
        if key in ("label", "title"):
            draft.label = "" if value == draft.name else value
        elif key == "observed":
            self.observe(Finding(draft.name, value), line)
        elif key == "observable":
            draft.observable = value.lower() != "false"
        elif key == "cost":
            # Programs write 0 for every node that was given no cost.
            draft.cost = max(0.0, parse_number(value) or 0.0) or None
        elif (key, value.lower()) in (("hypothesis", "true"), ("diagnosistype", "target")):
            self.target(draft.name, line)

    def build(self) -> Network:
        if self._refused:
            self.check()  # no mending of other faults would make the file readable
        for name, (parents, table, line) in self._definitions.items():
            if name not in self.drafts:
                message = f"there is a table for {shortened(name)!r}, which is not a node"
                self.problem(message, line, self.suggest(name, self.drafts))
            else:
                draft = self.drafts[name]
                draft.parents, draft.table, draft.parents_line = parents, table, line
        for name, draft in self.drafts.items():
            if name not in self._definitions:
                self.problem(f"{shortened(name)} has no table", draft.line)
        if self.name.lower() in _NAMELESS:
            self.name = ""
        network = super().build()
        return restored(network, self._extras) if self._extras else network


def whole_number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 100 else None
