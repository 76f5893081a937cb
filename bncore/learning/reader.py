"""Reading a sheet as cases of a network whose states are declared."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from bncore.csvtext import unguard
from bncore.errors import Error, FileError, Problem
from bncore.learning.blocks import Block
from bncore.learning.cases import BLANK, Cases, Reading, state_type
from bncore.learning.cells import BLANKS, NOT_A_NUMBER, fold, fold_header, read_number, shown, tidy
from bncore.learning.sheet import Data, Sheet, open_sheet
from bncore.network import Network
from bncore.node import Array, Node
from bncore.progress import checkpoint
from bncore.text import count, listing, parse_number, suggest

MOST_PROBLEMS = 10
_MOST_CELLS = 1 << 24
_LARGEST_WEIGHT = 1e15
T = TypeVar("T")


@dataclass(frozen=True)
class ReadOptions:
    """How to read the columns. `bins` and `categorical` serve only undeclared states.

    `weight` names a column of row weights; `decimal` is `.`, `,` or empty to go by the file.
    """

    ignore: Collection[str] = ()
    weight: str | None = None
    decimal: str = ""
    bins: int = 5
    categorical: Collection[str] = ()


def _unique(pairs: Iterable[tuple[Hashable, int]]) -> dict[Hashable, int | None]:
    """The pairs as a map, with None for a key that is ambiguous."""
    found: dict[Hashable, int | None] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else None
    return found


def find_column(sheet: Sheet, typed: str) -> int:
    for key in (str, fold, fold_header):
        found = [at for at, name in enumerate(sheet.names) if key(name) == key(typed)]
        if found:
            return found[0]
    hint = suggest(typed, [name for name in sheet.names if name])
    raise sheet.error(f"there is no column {typed!r}; {hint}", sheet.header_line)


def weight_column(sheet: Sheet, options: ReadOptions, taken: Collection[int] = ()) -> int | None:
    """The column named as the weight, or else Netica's NumCases."""
    if options.weight is not None:
        return find_column(sheet, options.weight)
    named = (at for at, name in enumerate(sheet.names) if fold(name) == "numcases")
    return next((at for at in named if at not in taken), None)


def convert(
    sheet: Sheet, block: Block, at: int, read: Callable[[str], T], problems: list[Problem]
) -> list[T]:
    """Read each text of a column. What cannot be read goes to `problems`."""
    column, values = block.columns[at], []
    for number, text in enumerate(column.texts):
        try:
            values.append(read(text))
        except Error as error:
            line = int(block.lines[np.argmax(column.ids == number)])
            problems.append(Problem(f"row {line}, {sheet.place(at)}: {error}", line))
            if len(problems) >= MOST_PROBLEMS:
                break
    return values


def refuse(sheet: Sheet, problems: list[Problem]) -> None:
    if problems:
        raise FileError(sheet.name, sorted(problems, key=lambda problem: problem.line or 0))


def read_weights(sheet: Sheet, block: Block, at: int | None) -> Array | None:
    if at is None:
        return None

    def read(text: str) -> float:
        weight = 1.0 if tidy(text) in BLANKS else read_number(tidy(text), sheet.decimal)
        if weight is None or not 0 <= weight <= _LARGEST_WEIGHT:
            raise Error(f"a weight is a number from 0 to 1e15, and not {shown(text)}")
        return weight

    problems: list[Problem] = []
    weights = convert(sheet, block, at, read, problems)
    refuse(sheet, problems)
    return np.array(weights)[block.columns[at].ids]


def sheet_remarks(sheet: Sheet, weight: int | None) -> list[str]:
    remarks = []
    if sheet.titles:
        remarks.append(f"the header is row {sheet.header_line}; the text above it was skipped")
    if sheet.short_rows:
        remarks.append(f"{count(sheet.short_rows, 'row')} ended early; the rest was taken as blank")
    if weight is not None:
        remarks.append(f"{sheet.names[weight]} gave each row's weight")
    return remarks


class StateMatcher:
    """Maps a cell to a state's number. A declared state wins over a mark for a blank."""

    def __init__(self, node: Node, decimal: str) -> None:
        self.node = node
        self.decimal = decimal
        self.exact = {state: number for number, state in enumerate(node.states)}
        self.folded = _unique((fold(state), number) for state, number in self.exact.items())
        # Spreadsheets respell numbers: the state `01` comes back as `1`, and `1` as `1.0`.
        self.by_value = _unique(
            (parse_number(state), number) for state, number in self.exact.items()
        )
        self._only_bins = bool(node.bins) and set(self.by_value) == {None}

    def match(self, cell: str) -> int:
        if self._only_bins and (value := read_number(cell, self.decimal)) is not None:
            return bisect_right(self.node.bins, value)
        text = tidy(cell)
        for spelling in (unguard(cell), cell, text):
            if spelling in self.exact:
                return self.exact[spelling]
        state = self.folded.get(fold(text))
        if state is not None:
            return state
        if text in BLANKS or (self.node.bins and text in NOT_A_NUMBER):
            return BLANK
        value = read_number(text, self.decimal)
        if value is not None:
            state = self.by_value.get(value)
            if self.node.bins:
                return bisect_right(self.node.bins, value)
            if state is not None:
                return state
        hint = suggest(text, self.node.states)
        if self.node.bins:
            hint = f"write a number, or {hint.removeprefix('did you mean ').rstrip('?')}"
        raise Error(f"{self.node.name} has no state {shown(text)}; {hint}")


def match_columns(sheet: Sheet, network: Network, skipped: Collection[int]) -> dict[int, int]:
    """Each matched node's column. The closest spelling wins, and a label serves as a name."""
    columns: dict[int, int] = {}
    free = [at for at, name in enumerate(sheet.names) if name and at not in skipped]
    written = [unguard(cell) for cell in sheet.header]
    labels = [node.label for node in network]
    for texts, names, key in (
        (written, network.names, str),
        (sheet.names, network.names, fold),
        (sheet.names, network.names, fold_header),
        (sheet.names, labels, fold_header),
    ):
        positions = _unique((key(name), at) for at, name in enumerate(names)) if free else {}
        for at in free:
            position = positions.get(key(texts[at]))
            if position is None or (position in columns and key is fold_header):
                continue
            if columns.setdefault(position, at) != at:
                both = f"{sheet.place(columns[position])} and {sheet.place(at)}"
                message = f"{both} both name the node {network.names[position]}"
                raise sheet.error(message, sheet.header_line)
        taken = set(columns.values())
        free = [at for at in free if at not in taken]
    return columns


class CaseReader:
    """Turns a sheet's blocks into cases, and keeps the account in `reading`."""

    def __init__(
        self, sheet: Sheet, network: Network, options: ReadOptions, unread: Mapping[str, str]
    ) -> None:
        self.sheet = sheet
        self.network = network
        named = (*options.ignore, *filter(None, [options.weight]))
        matched = match_columns(sheet, network, {find_column(sheet, name) for name in named})
        if not matched:
            found = listing(shown(name) for name in sheet.names if name)
            message = f"no column is named after a node: the header has {found}"
            raise sheet.error(message, sheet.header_line, f"the nodes are {listing(network.names)}")
        self.columns = {
            position: at
            for position, at in matched.items()
            if network.names[position] not in unread
        }
        self._weight = weight_column(sheet, options, set(matched.values()))
        self._matchers = {
            position: lru_cache(4096)(StateMatcher(network.nodes[position], sheet.decimal).match)
            for position in self.columns
        }
        self._type = state_type(max(network.sizes))
        taken = {*matched.values(), self._weight}
        self.spare_names = [name for at, name in enumerate(sheet.names) if at not in taken]
        self.reading = Reading(
            sheet.name,
            used=[network.names[position] for position in sorted(self.columns)],
            ignored=[name or "a column with no name" for name in self.spare_names]
            + [
                f"{network.names[at]} ({unread[network.names[at]]})"
                for at in matched
                if at not in self.columns
            ],
            absent=[name for at, name in enumerate(network.names) if at not in matched],
        )
        self._hint_at_misspellings()

    def _hint_at_misspellings(self) -> None:
        self.near_misses: dict[str, str] = {}
        """For an absent node, the ignored column that may have been meant for it."""
        for name in self.spare_names[:50] if self.reading.absent else ():
            hint = suggest(name, self.reading.absent)
            if name and hint.startswith("did you mean"):
                self.near_misses[hint.removeprefix("did you mean ").removesuffix("?")] = name
                self.reading.remarks.append(f"the column {name!r} names no node; {hint}")

    def blocks(self, most_rows: int = _MOST_CELLS) -> Iterator[Block]:
        """A narrow file has long blocks, which a large network must take in parts."""
        for block in self.sheet.blocks():
            yield from block.parts(min(most_rows, _MOST_CELLS // len(self.network)))

    def read(self, block: Block) -> Cases:
        """Every row of the block, the empty ones too."""
        states = np.full((len(self.network), len(block.lines)), BLANK, dtype=self._type)
        problems: list[Problem] = []
        for position, at in self.columns.items():
            checkpoint()
            numbers = convert(self.sheet, block, at, self._matchers[position], problems)
            if len(problems) >= MOST_PROBLEMS:
                break
            if not problems:
                np.array(numbers, self._type).take(block.columns[at].ids, out=states[position])
        refuse(self.sheet, problems)
        return Cases(states, block.lines, read_weights(self.sheet, block, self._weight))

    def account(self, cases: Cases) -> None:
        unread = len(self.network) - len(self.columns)
        self.reading.rows += len(cases)
        self.reading.blank_cells += int(np.count_nonzero(cases.states < 0)) - unread * len(cases)

    def finish(self) -> None:
        self.reading.remarks += sheet_remarks(self.sheet, self._weight)

    def __iter__(self) -> Iterator[Cases]:
        """The rows that are not empty, a block at a time."""
        for block in self.blocks():
            cases, filled = self.read(block), block.filled()
            if not filled.all():
                self.reading.empty_rows += int(np.count_nonzero(~filled))
                cases = cases[filled]
            self.account(cases)
            yield cases
        self.finish()
        require_rows(self.sheet, self.reading.rows)


def require_rows(sheet: Sheet, rows: int) -> None:
    if not rows:
        raise sheet.error("there are no cases below the header", sheet.header_line)


@contextmanager
def open_cases(
    network: Network,
    data: Data,
    options: ReadOptions | None = None,
    unread: Mapping[str, str] | None = None,
) -> Iterator[CaseReader]:
    """A reader of the network's cases. `unread` maps nodes to why their columns go unused."""
    options = options or ReadOptions()
    known = [*network.names, *(node.label for node in network if node.label)]
    with open_sheet(data, known, options.decimal) as sheet:
        yield CaseReader(sheet, network, options, unread or {})


def read_cases(
    network: Network, data: Data, options: ReadOptions | None = None
) -> tuple[Cases, Reading]:
    """All the cases of a file at once."""
    with open_cases(network, data, options) as reader:
        return Cases.joined(list(reader)), reader.reading
