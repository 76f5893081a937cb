"""What one whole column holds: states, numbers to be binned, or identifiers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

import numpy as np

from bncore.errors import Error, FileError
from bncore.learning.binning import bin_edges, bin_names
from bncore.learning.cases import BLANK, totals
from bncore.learning.cells import BLANKS, NOT_A_NUMBER, fold, read_number, shown, tidy
from bncore.learning.sheet import Sheet
from bncore.node import YES_NO, Array, Indices, Node
from bncore.progress import checkpoint
from bncore.text import CONTROL_CHARACTERS, listing

MOST_NUMBERS = 10
"""A numeric column with more distinct values than this is binned."""

_ID_HEADER = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|guid)|idnum|index|row|case|no\.?|#|name)|.*[a-z](ID|Id)"
)
_SERIAL_HEADER = re.compile(r".*[ _.-](no\.?|nr\.?|number|code)", re.IGNORECASE)
_MOMENT = re.compile(r"[0-9]{1,4}([./-])\w{1,3}\1[0-9]{1,4}([ T].*)?|[0-9]{1,2}:[0-9:]+( ?[AP]M)?")
# What programs write where they have no value. Only the user knows if it is a state.
_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]|NULL|null|NaN|nan|<NA>|\\N|\.")
_FEWEST_NAMES = 6
_MANY_STATES = 30


@dataclass(eq=False)
class Survey:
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
            return distinct > max(MOST_NUMBERS, filled / 2) or distinct == filled >= _FEWEST_NAMES
        if len(self.words) or not distinct == filled > MOST_NUMBERS:
            return False
        if _SERIAL_HEADER.fullmatch(self.name):
            return True
        # Row numbers count up from 0 or 1, in any order; serial numbers do so down the column.
        in_sequence = self.distinct_values if self.distinct_values[0] in (0, 1) else self.values
        return bool(np.mean(np.abs(np.diff(in_sequence)) == 1) >= 0.9)

    def holds_dates(self) -> bool:
        texts = (self.texts[number] for number in self.words)
        return len(self.words) > MOST_NUMBERS and all(map(_MOMENT.fullmatch, texts))

    def refuse_marks_for_no_value(self) -> None:
        for number in self.words.tolist():
            if _NO_VALUE.fullmatch(self.texts[number]):
                message = f"{shown(self.texts[number])} may stand for a missing value"
                hint = (
                    f"leave such cells blank, or keep it as a state with --categorical {self.name}"
                )
                raise self.error(number, message, hint)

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
            if CONTROL_CHARACTERS.search(text):
                raise self.error(number, f"{shown(self.raw[number])} holds a control character")
            if self.counts[number] == 1 and {"\n", self.sheet.separator} <= set(self.raw[number]):
                hint = f"remove any stray quote, or leave the column out with --ignore {self.name}"
                raise self.error(number, f"{shown(self.raw[number])} runs over several rows", hint)
            # Long whole numbers are codes, which floats would confuse.
            by_value = self.numeric[number] and abs(self.values[number]) < 2**53
            keys[number] = float(self.values[number]) if by_value else fold(text).rstrip(".")
            spellings.setdefault(keys[number], Counter())[text] += int(self.counts[number])
        names = {key: _usual_spelling(seen) for key, seen in spellings.items()}
        for key, seen in spellings.items():
            if len(seen) > 1:
                others = listing(shown(text) for text in seen if text != names[key])
                remarks.append(f"{self.name}: read {others} as {shown(names[key])}")
        remarks += _doubts(self.name, {names[key]: spellings[key].total() for key in names})
        order = sorted(names, key=_natural_order)
        if set(order) == set(YES_NO):
            order = list(YES_NO)
        position = {key: number for number, key in enumerate(order)}
        states = np.full(len(self.raw), BLANK)
        states[list(keys)] = [position[key] for key in keys.values()]
        return _root(self.name, [names[key] for key in order]), states


def _doubts(column: str, counts: dict[str, int]) -> list[str]:
    """Too many states, or some that may be a slip, a dash for a blank, or another's initial."""
    if len(counts) > _MANY_STATES:
        return [f"{column} became {len(counts):,} states; --ignore leaves a column out"]
    initials = {state[0].casefold(): state for state in counts if len(state) > 1}
    doubts = [
        f"{column}: both {shown(state)} and {shown(initials[state.casefold()])} became states"
        for state in counts
        if state.isalpha() and state.casefold() in initials
    ]
    if "-" in counts and "+" not in counts:
        doubts.append(f"{column}: '-' became a state; leave a cell empty where it is unknown")
    common = [state for state, times in counts.items() if times >= 5]
    rare = [state for state, times in counts.items() if times == 1 and not state[-1].isdigit()]
    return doubts + [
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
