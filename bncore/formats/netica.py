"""Reading Netica's .dne."""

from __future__ import annotations

import math
from bisect import bisect_right
from functools import cached_property
from itertools import zip_longest

import numpy as np

from bncore import limits
from bncore.evidence import Finding, Kind
from bncore.formats import sums
from bncore.formats.blocks import Block, read_block
from bncore.formats.builder import MOST_PARENTS, Certain, Draft, Flat, Table
from bncore.formats.decoding import decode
from bncore.formats.importer import Importer, whole_number
from bncore.formats.intervals import inner_edges, interval_names, parse_bounds
from bncore.formats.numbers import flattened, read_numbers
from bncore.formats.problems import shortened
from bncore.formats.scanner import Scanner, Syntax
from bncore.network import Network
from bncore.text import format_size, parse_number

_SYNTAX = Syntax("{}();=", "//")
# These take no part in inference, unless another node has one for a parent.
_ASIDE = {"CONSTANT": "a constant", "ASSUME": "a constant", "DISCONNECTED": "a disconnected link"}


def read(data: bytes, file: str) -> Network:
    text = decode(data, file)
    importer = Importer(file, text)
    scanner = Scanner(text, _SYNTAX, importer)
    if scanner.token != "bnet":
        scanner.expected("'bnet'")
    if "\nkind-of-node =" in scanner.text:
        importer.fail("this is Elvira's format, which is not supported", scanner.line)
    net = read_block(scanner)
    scanner.take(";")
    if scanner.token:
        scanner.expected("the end of the file, after its one network")
    importer.name = net.text("title") or " ".join(net.heading[1:])
    importer.about = net.text("comment")
    blocks = _chance_nodes(_node_blocks(net, importer), importer)
    nodes = [_Node(name, block, importer) for name, block in blocks]
    for node in nodes:
        importer.define(node.name, node.parents, node.table(), node.line_of("parents"))
        node.read_evidence()
    return importer.build()


def _node_blocks(net: Block, importer: Importer) -> list[tuple[str, Block]]:
    """The nodes, each with the fields that it inherits from `define node` blocks."""
    classes: dict[str, Block] = {}
    nodes, length = [], 0
    for block in net.blocks:
        match block.heading:
            case ["node" | "param", name]:
                nodes.append((name, _inheriting(block, classes, importer)))
            case ["define", "node", name]:
                classes[name] = _inheriting(block, classes, importer)
            case ["node" | "param" | "bnet", *_]:
                importer.problem("expected 'node Name {'", block.line)
        length += sum(len(value.raw) for value in block.fields.values())
        if length > limits.TEXT_BYTES:
            limit = format_size(limits.TEXT_BYTES)
            importer.past_limit(
                f"with inheritance, the text passes the limit of {limit}", block.line
            )
    return nodes


def _inheriting(block: Block, classes: dict[str, Block], importer: Importer) -> Block:
    own = set(block.fields)
    for base in block.bases:
        if base not in classes:
            importer.fail(f"there is no node class {shortened(base)!r} to inherit from", block.line)
        for key in _Node.FIELDS & classes[base].fields.keys() - own:
            value = classes[base].fields[key]
            if block.fields.setdefault(key, value).raw != value.raw:
                importer.problem(f"two classes give {block.heading[-1]} its {key}", block.line)
    return block


def _chance_nodes(blocks: list[tuple[str, Block]], importer: Importer) -> list[tuple[str, Block]]:
    """Refuse each node that would change the meaning, and give those that are left."""
    used = {parent for _, block in blocks for parent in block.items("parents")}
    kept = []
    for name, block in blocks:
        kind = block.text("kind").upper() or "NATURE"
        has_table = "probs" in block.fields or "functable" in block.fields
        delays = flattened(block.text("delays"))
        if kind in _ASIDE:
            if name in used:
                importer.refuse(name, f"a parent that is {_ASIDE[kind]}", block.line)
        elif kind != "NATURE":
            importer.refuse(name, f"a {shortened(kind.lower())} node", block.line)
        elif any(parse_number(delay) != 0 for delay in delays):
            importer.refuse(name, "a dynamic node (it has time delays)", block.line)
        elif block.text("discrete").upper() == "FALSE" and not block.items("levels"):
            importer.refuse(name, "a continuous node without levels", block.line)
        elif "equation" in block.fields and not has_table:
            importer.refuse(name, "an equation node without a table", block.line)
        else:
            kept.append((name, block))
    return kept


class _Node:
    FIELDS = frozenset(
        (
            *("kind", "discrete", "chance", "states", "statetitles", "numstates", "levels"),
            *("parents", "delays", "probs", "functable", "equation", "title", "comment"),
            *("evidence", "value", "likelihood"),
        )
    )

    def __init__(self, name: str, block: Block, importer: Importer) -> None:
        self.name, self.block, self.importer = name, block, importer
        self.parents = block.items("parents")
        self.continuous = block.text("discrete").upper() == "FALSE"
        self.levels = parse_bounds(block.items("levels")) or []
        self.states = self._states()
        draft = importer.add(Draft(name, block.line, self.states, about=block.text("comment")))
        draft.states_line = self.line_of("states")
        if self.continuous and len(self.levels) == len(self.states or ()) + 1:
            draft.bins = inner_edges(self.levels)
        importer.attribute(draft, "title", block.text("title"), block.line)

    def line_of(self, key: str) -> int:
        return self.block.fields[key].line if key in self.block.fields else self.block.line

    def _states(self) -> list[str] | None:
        if states := self.block.items("states"):
            return states
        titles = self.block.items("statetitles")
        implied = interval_names(self.levels) if self.continuous else self.block.items("levels")
        if titles or implied:
            pairs = enumerate(zip_longest(titles, implied))
            names = [title or level or str(position) for position, (title, level) in pairs]
            return names if len(set(names)) == len(names) else list(map(str, range(len(names))))
        if "numstates" not in self.block.fields:
            return []
        written, line = self.block.text("numstates"), self.line_of("numstates")
        return self.importer.numbered_states(self.name, written, line)

    def table(self) -> Table | None:
        fields = self.block.fields
        determined = "probs" not in fields or self.block.text("chance").upper() == "DETERMIN"
        if "functable" in fields and determined:
            entries = flattened(fields["functable"].raw)
            meanings = {entry: self._state(entry) for entry in set(entries)}
            return Certain([meanings[entry] for entry in entries], fields["functable"].line)
        if "probs" not in fields:
            self.importer.problem(f"{shortened(self.name)} has no table", self.block.line)
            return None
        table = read_numbers(*fields["probs"], self.name, self.importer)
        return table and self._with_last_column(table)

    def _with_last_column(self, table: Flat) -> Flat:
        """Old files leave out the last number of each row."""
        drafts, size = self.importer.drafts, len(self.states or ())
        sizes = [len(drafts[name].states or ()) if name in drafts else 0 for name in self.parents]
        height = math.prod(sizes[:MOST_PARENTS])
        if size < 2 or not height or len(table.values) != height * (size - 1):
            return table
        rows = table.values.reshape(height, size - 1)
        with np.errstate(over="ignore", invalid="ignore"):
            rest = np.clip(1 - rows.sum(axis=1), 0, 1).round(sums.SURE_DIGITS)
        locate = table.locate
        return Flat(
            np.column_stack([rows, rest]).ravel(),
            table.line,
            locate=locate and (lambda entry: locate(entry // size * (size - 1))),
        )

    def _state(self, entry: str) -> str:
        """The state that a name, a `#position` or a real value means."""
        states = self.states or ()
        position = whole_number(entry[1:]) if entry.startswith("#") else None
        number = parse_number(entry)
        if number is not None and self.continuous:
            position = self._interval_of(number)
        elif number is not None:
            position = self._level_positions.get(number)
        return states[position] if position is not None and position < len(states) else entry

    def read_evidence(self) -> None:
        key = next((key for key in ("evidence", "value") if key in self.block.fields), "")
        if key and self.block.text(key) not in ("", "*", "@undef"):
            finding = Finding(self.name, self._state(self.block.text(key)))
            self.importer.observe(finding, self.line_of(key))
        if "likelihood" in self.block.fields:
            weights = read_numbers(*self.block.fields["likelihood"], self.name, self.importer)
            if weights:
                finding = Finding(self.name, "", Kind.LIKELIHOOD, tuple(weights.values.tolist()))
                self.importer.observe(finding, weights.line)

    @cached_property
    def _level_positions(self) -> dict[float, int]:
        return {level: position for position, level in enumerate(self.levels)}

    @cached_property
    def _rising_levels(self) -> list[float]:
        return sorted(self.levels)

    def _interval_of(self, number: float) -> int | None:
        """Each interval holds its lower bound, and the highest holds its upper bound too."""
        rising, last = self._rising_levels, len(self.levels) - 2
        if last < 0 or not rising[0] <= number <= rising[-1]:
            return None
        position = min(bisect_right(rising, number) - 1, last)
        if position > 0 and rising[position - 1] == number:
            position -= 1  # an interval of this one value
        return position if self.levels[0] <= self.levels[-1] else last - position
