"""Rows that are no cases. Without declared states, nothing else would catch them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from bncore.errors import FileError
from bncore.learning.cells import shown
from bncore.learning.sheet import Sheet
from bncore.learning.survey import MOST_NUMBERS, Survey
from bncore.node import Indices

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)
_SUBTOTAL = re.compile(r"sub[ -]?totals?:?", re.IGNORECASE)
_FOOT_ROWS = 5

# The column that gives a row away, the row, and how.
Suspect = tuple[Survey, int, str]


def refuse_false_rows(sheet: Sheet, surveys: list[Survey], short: Indices) -> None:
    """A second header, units, totals, a footnote or a broken row would quietly add states."""
    for survey, row, cause in _second_headers(surveys):
        raise _refusal(survey, row, cause)
    names = [survey.name for survey in surveys]
    echoes = [s.name in s.texts or (s.numeric.any() and s.name[-1].isdigit()) for s in surveys]
    named_by_number = sorted(names) == sorted(map(str, range(len(names))))
    worded = any(s.name in s.texts for s in surveys)
    if len(surveys) > 2 and worded and all(echoes) and not named_by_number:
        message = "the names in this row occur among the cases: the header seems to be missing"
        raise sheet.error(message, sheet.header_line)
    for survey, row, cause in chain(_odd_rows(surveys, short), _subtotals(surveys)):
        raise _refusal(survey, row, cause)


def _refusal(survey: Survey, row: int, cause: str) -> FileError:
    number = survey.ids[row]
    return survey.error(
        number, f"{shown(survey.texts[number])} {cause}", "correct or delete the row"
    )


def _second_headers(surveys: list[Survey]) -> Iterator[Suspect]:
    """A few rows repeat all the names, which occur nowhere else."""
    if len(surveys) > 1 and all(survey.name in survey.texts for survey in surveys):
        first, *others = (np.array([own == s.name for own in s.texts])[s.ids] for s in surveys)
        if 0 < 10 * first.sum() < len(first) and all(np.array_equal(first, own) for own in others):
            yield surveys[0], int(first.argmax()), "starts a row that repeats the header"


def _subtotals(surveys: list[Survey]) -> Iterator[Suspect]:
    for survey in surveys:
        for number in survey.words.tolist():
            if _SUBTOTAL.fullmatch(survey.texts[number]):
                rows = np.flatnonzero(survey.ids == number)
                if not any(np.isin(s.ids[rows], s.words).any() for s in surveys if s is not survey):
                    yield survey, int(rows[0]), "starts a row of totals"


def _odd_rows(surveys: list[Survey], short: Indices) -> Iterator[Suspect]:
    rows = len(surveys[0].ids)
    foot = range(max(rows - _FOOT_ROWS, 0), rows)
    for row in (0, *foot, *short[:1000].tolist()):
        cells = [s for s in surveys if s.present[s.ids[row]]]
        words = [s for s in cells if not s.numeric[s.ids[row]]]
        lone = [s for s in words if s.is_lone_word(row)]
        only = words[0] if len(words) == 1 and words[0].counts[words[0].ids[row]] == 1 else None
        if row in foot and only and _TOTAL.fullmatch(only.texts[only.ids[row]]):
            yield only, row, "starts a row of totals"
        elif lone and row in short:
            yield lone[0], row, "is in a row with too few cells, and in no other"
        elif row in foot and lone == cells == surveys[:1] and _looks_like_a_note(surveys, row):
            yield lone[0], row, "stands alone at the foot, like a note"
        elif row == 0 and lone == cells and _looks_like_labels(lone, rows):
            yield lone[0], row, "is in a row of units or a second header"


def _looks_like_a_note(surveys: list[Survey], row: int) -> bool:
    """Nothing but the first column is filled from here down."""
    below = (survey.present[survey.ids[row:]].any() for survey in surveys[1:])
    return len(surveys) > 1 and row > MOST_NUMBERS and not any(below)


def _looks_like_labels(lone: list[Survey], rows: int) -> bool:
    return any(survey.numeric.any() for survey in lone) or (len(lone) > 1 and rows > MOST_NUMBERS)
