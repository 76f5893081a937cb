"""Making nodes from the columns of a sheet, where no network declares their states."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

import numpy as np

from bncore.errors import Error, FileError
from bncore.learning.binning import bin_edges, bin_names
from bncore.learning.blocks import Column, Mask
from bncore.learning.cases import BLANK, Cases, Reading, state_type, totals
from bncore.learning.cells import BLANKS, NOT_A_NUMBER, fold, read_number, shown, tidy
from bncore.learning.reader import (
    ReadOptions,
    find_column,
    read_weights,
    require_rows,
    sheet_remarks,
    weight_column,
)
from bncore.learning.sheet import Data, Sheet, open_sheet
from bncore.network import Network
from bncore.node import YES_NO, Array, Indices, Node
from bncore.progress import checkpoint
from bncore.text import CONTROL_CHARACTERS, listing

MOST_NUMBERS = 10
"""A numeric column with more distinct values than this is binned."""

_ID_HEADER = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|guid)|idnum|index|row|case|no\.?|#|name)|.*[a-z](ID|Id)"
)
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class _Gatherer:
    """Collects one column's distinct texts over all blocks, and each row's number among them."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.parts: list[Indices] = []

    def add(self, column: Column, rows: Mask) -> None:
        known = self.numbers
        numbers = [known.setdefault(text, len(known)) for text in column.texts]
        self.parts.append(np.array(numbers, state_type(len(known)))[column.ids[rows]])

    def column(self) -> Column:
        return Column(list(self.numbers), np.concatenate(self.parts))


@dataclass(eq=False)
class _Survey:
    """One whole column. `texts` are tidy, and blank ones are empty."""

    sheet: Sheet
    at: int
    lines: Indices
    raw: list[str]
    ids: Indices
    texts: list[str] = field(init=False)
    values: Array = field(init=False)
    counts: Indices = field(init=False)

    def __post_init__(self) -> None:
        self.counts = np.bincount(self.ids, minlength=len(self.raw))
        self.texts, values = [], []
        for number, cell in enumerate(self.raw):
            if not number % 4096:
                checkpoint()
            text = (
                cell
                if cell.isascii() and cell.replace(".", "").replace("-", "").isalnum()
                else tidy(cell)
            )
            self.texts.append("" if text in BLANKS else text)
            try:
                values.append(read_number(text, self.sheet.decimal))
            except Error as error:
                raise self.error(number, str(error)) from None
        self.values = np.array(values, dtype=np.float64)
        self.numeric = ~np.isnan(self.values)
        words = [self.texts[number] for number in np.flatnonzero(~self.numeric)]
        if self.numeric.any() and NOT_A_NUMBER.issuperset(filter(None, words)):
            self.texts = ["" if text in NOT_A_NUMBER else text for text in self.texts]
        self.present = np.array([bool(text) for text in self.texts]) & (self.counts > 0)
        self.words = np.flatnonzero(self.present & ~self.numeric)
        self.distinct_values, self.value_ids = np.unique(
            self.values[self.numeric], return_inverse=True
        )

    @property
    def name(self) -> str:
        return self.sheet.names[self.at]

    def error(self, number: int, message: str, hint: str = "") -> FileError:
        line = int(self.lines[np.argmax(self.ids == number)])
        return self.sheet.error(f"row {line}, {self.sheet.place(self.at)}: {message}", line, hint)

    def is_lone_word(self, row: int) -> bool:
        """Whether this row has a text that no other row has, in a column of repeats or numbers."""
        number = self.ids[row]
        usual = len(self.words) == 1 or 2 * len(self.raw) <= len(self.ids) + 2
        lone = self.present[number] and not self.numeric[number] and self.counts[number] == 1
        if not (usual and lone):
            return False
        return sum(fold(text) == fold(self.texts[number]) for text in self.texts) == 1

    def holds_identifiers(self) -> bool:
        filled = int(self.counts[self.present].sum())
        distinct = len(self.words) + len(self.distinct_values)
        if _ID_HEADER.fullmatch(self.name) and distinct > (
            MOST_NUMBERS if distinct < filled else 2
        ):
            return distinct > filled / 2 or not len(self.words)
        if len(self.words) > len(self.distinct_values):
            return distinct > max(MOST_NUMBERS, filled / 2)
        steps = np.diff(self.distinct_values)
        counts_up = distinct == filled > MOST_NUMBERS and np.mean(steps == 1) >= 0.9
        return bool(counts_up and not len(self.words))

    def binned(self, bins: int) -> tuple[Node, Indices]:
        for number in self.words[:1]:
            raise self.error(
                number,
                f"{shown(self.texts[number])} is not a number, as the rest of the column is",
                f"correct it, leave it blank, or keep all values as states with "
                f"--categorical {self.name}",
            )
        counts = totals(self.value_ids, self.counts[self.numeric].astype(np.float64))
        edges = bin_edges(self.distinct_values, counts, bins)
        states = np.where(self.numeric, np.searchsorted(edges, self.values, "right"), BLANK)
        return _root(self.name, bin_names(edges), edges), states

    def categorical(self, remarks: list[str]) -> tuple[Node, Indices]:
        """Spellings that differ in case, spaces or a final period are one state."""
        keys: dict[int, float | str] = {}
        spellings: dict[float | str, Counter[str]] = {}
        for number in np.flatnonzero(self.present).tolist():
            text = self.texts[number]
            if "\n" in self.raw[number].strip() or CONTROL_CHARACTERS.search(text):
                message = f"{shown(self.raw[number])} holds a line break or a control character"
                raise self.error(number, message)
            # Long whole numbers are codes, which floats would confuse.
            by_value = self.numeric[number] and abs(self.values[number]) < 2**53
            keys[number] = float(self.values[number]) if by_value else fold(text).rstrip(".")
            spellings.setdefault(keys[number], Counter())[text] += int(self.counts[number])
        names = {key: _usual_spelling(seen) for key, seen in spellings.items()}
        for key, seen in spellings.items():
            if len(seen) > 1:
                others = listing(shown(text) for text in seen if text != names[key])
                remarks.append(f"{self.name}: read {others} as {shown(names[key])}")
        remarks += _likely_typos(self.name, {names[key]: spellings[key].total() for key in names})
        order = sorted(names, key=_natural_order)
        if set(order) == set(YES_NO):
            order = list(YES_NO)
        position = {key: number for number, key in enumerate(order)}
        states = np.full(len(self.raw), BLANK)
        states[list(keys)] = [position[key] for key in keys.values()]
        return _root(self.name, [names[key] for key in order]), states


def _likely_typos(column: str, counts: dict[str, int]) -> list[str]:
    """States that occur once, and are a slip away from a common one."""
    common = [state for state, times in counts.items() if times >= 5][:50]
    rare = [state for state, times in counts.items() if times == 1 and not state[-1].isdigit()]
    return [
        f"{column}: {shown(state)} occurs once, and became a state; did you mean {near}?"
        for state in rare[:10]
        for near in get_close_matches(state[:100], common, n=1, cutoff=0.7)
    ]


def _usual_spelling(seen: Counter[str]) -> str:
    return min(seen, key=lambda text: (-seen[text], len(text), text.swapcase()))


def _natural_order(key: float | str) -> tuple[float, str]:
    """Numbers by value, then words, with `level2` before `level10`."""
    if isinstance(key, float):
        return key, ""
    return np.inf, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), key)


def _root(name: str, states: Sequence[str], bins: tuple[float, ...] = ()) -> Node:
    return Node(name, tuple(states), (), np.full(len(states), 1 / len(states)), bins=bins)


def _refuse_false_rows(sheet: Sheet, surveys: list[_Survey], short: Indices) -> None:
    """A second header, units, totals or a broken row would quietly add states."""
    names = [survey.name for survey in surveys]
    echoes = [s.name in s.texts or (s.numeric.any() and s.name[-1].isdigit()) for s in surveys]
    named_by_number = sorted(names) == sorted(map(str, range(len(names))))
    worded = any(s.name in s.texts for s in surveys)
    if len(surveys) > 2 and worded and all(echoes) and not named_by_number:
        message = "the names in this row occur among the cases: the header is missing or repeated"
        raise sheet.error(message, sheet.header_line)
    last = len(surveys[0].ids) - 1
    for row in (0, last, *short[:1000].tolist()):
        cells = [s for s in surveys if s.present[s.ids[row]]]
        words = [s for s in cells if not s.numeric[s.ids[row]]]
        lone = [s for s in words if s.is_lone_word(row)]
        sums = [s for s in words if _TOTAL.fullmatch(s.texts[s.ids[row]])]
        if row == last and len(words) == 1 and sums and sums[0].counts[sums[0].ids[row]] == 1:
            culprit, cause = sums[0], "starts a row of totals"
        elif lone and row in short:
            culprit, cause = lone[0], "is in a row with too few cells, and in no other"
        elif row == 0 and lone == cells and _looks_like_labels(lone, last + 1):
            culprit, cause = lone[0], "is in a row of units or a second header"
        else:
            continue
        text = shown(culprit.texts[culprit.ids[row]])
        raise culprit.error(culprit.ids[row], f"{text} {cause}", "correct or delete the row")


def _looks_like_labels(lone: list[_Survey], rows: int) -> bool:
    return any(survey.numeric.any() for survey in lone) or (len(lone) > 1 and rows > MOST_NUMBERS)


def _survey(
    sheet: Sheet, wanted: list[int], weight: int | None
) -> tuple[list[_Survey], Cases, int]:
    """The wanted columns, the rows' lines and weights, and how many rows were empty."""
    gatherers = {at: _Gatherer() for at in wanted}
    parts, widths, empty = [], [], 0
    for block in sheet.blocks():
        filled = block.filled()
        empty += int(np.count_nonzero(~filled))
        for at, gatherer in gatherers.items():
            gatherer.add(block.columns[at], filled)
        nothing = np.empty((0, len(filled)), dtype=np.int8)
        parts.append(Cases(nothing, block.lines, read_weights(sheet, block, weight))[filled])
        widths.append(block.widths[filled] < len(sheet.header))
    require_rows(sheet, sum(map(len, parts)))
    rows = Cases.joined(parts)
    surveys = [_Survey(sheet, at, rows.lines, *gatherers.pop(at).column()) for at in wanted]
    if surveys:
        _refuse_false_rows(sheet, surveys, np.flatnonzero(np.concatenate(widths)))
    return surveys, rows, empty


def _wanted_columns(sheet: Sheet, skipped: set[int | None], reading: Reading) -> list[int]:
    first: dict[str, int] = {}
    for at, name in enumerate(sheet.names):
        if not name or at in skipped or fold(name) == "idnum":
            reading.ignored.append(name or "a column with no name")
        elif first.setdefault(name, at) != at:
            message = f"columns {first[name] + 1} and {at + 1} are both named {name}"
            raise sheet.error(message, sheet.header_line)
    return list(first.values())


def read_columns(
    data: Data, options: ReadOptions | None = None, needed: Sequence[str] = ()
) -> tuple[Network, Cases, Reading]:
    """A node without arrows for each useful column, and the cases. `needed` columns must exist."""
    options = options or ReadOptions()
    if options.bins < 2:
        raise Error("a numeric column needs at least 2 bins")
    with open_sheet(data, needed, options.decimal) as sheet:
        reading = Reading(sheet.name)
        kept = {find_column(sheet, name) for name in needed}
        as_states = {find_column(sheet, name) for name in options.categorical}
        weight = weight_column(sheet, options, kept)
        skipped = {weight, *(find_column(sheet, name) for name in options.ignore)}
        wanted = _wanted_columns(sheet, skipped, reading)
        surveys, rows, reading.empty_rows = _survey(sheet, wanted, weight)
    if weight is not None:
        reading.ignored.remove(sheet.names[weight])
    reading.remarks += sheet_remarks(sheet, weight)
    nodes, columns = [], []
    for survey in surveys:
        made = _node_of(survey, options.bins, survey.at in kept, survey.at in as_states, reading)
        if made:
            nodes.append(made[0])
            columns.append(made[1].astype(state_type(len(made[0].states)))[survey.ids])
    reading.used = [node.name for node in nodes]
    if not nodes or not all(sheet.names[at] in reading.used for at in kept):
        raise sheet.error(f"nothing to learn from; left out: {listing(reading.ignored)}")
    cases = Cases(np.stack(columns), rows.lines, rows.weights)
    reading.rows, reading.blank_cells = len(cases), int(np.count_nonzero(cases.states < 0))
    return Network(tuple(nodes)), cases, reading


def _node_of(
    survey: _Survey, bins: int, needed: bool, as_states: bool, reading: Reading
) -> tuple[Node, Indices] | None:
    """The column's node, and the state number of each of its texts."""
    if not survey.present.any():
        reading.ignored.append(f"{survey.name} (all blank)")
        return None
    if not needed and not as_states and survey.holds_identifiers():
        reading.ignored.append(f"{survey.name} (identifiers)")
        return None
    numbers = len(survey.distinct_values)
    if as_states or numbers <= max(MOST_NUMBERS, len(survey.words)):
        return survey.categorical(reading.remarks)
    node, states = survey.binned(bins)
    reading.remarks.append(f"binned {node.name}: {', '.join(node.states)}")
    return node, states
