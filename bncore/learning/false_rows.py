"""Rows that are no cases. Without declared states, nothing else would catch them."""

from __future__ import annotations

import re

from bncore.learning.cells import shown
from bncore.learning.sheet import Sheet
from bncore.learning.survey import MOST_NUMBERS, Survey
from bncore.node import Indices

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


def refuse_false_rows(sheet: Sheet, surveys: list[Survey], short: Indices) -> None:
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


def _looks_like_labels(lone: list[Survey], rows: int) -> bool:
    return any(survey.numeric.any() for survey in lone) or (len(lone) > 1 and rows > MOST_NUMBERS)
