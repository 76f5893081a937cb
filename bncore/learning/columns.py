"""Making nodes from the columns of a sheet, where no network declares their states."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bncore.errors import Error
from bncore.learning.blocks import Column, Mask
from bncore.learning.cases import Cases, Reading, state_type
from bncore.learning.cells import fold
from bncore.learning.false_rows import refuse_false_rows
from bncore.learning.reader import (
    ReadOptions,
    find_column,
    read_weights,
    require_rows,
    sheet_remarks,
    weight_column,
)
from bncore.learning.sheet import Data, Sheet, open_sheet
from bncore.learning.survey import MOST_NUMBERS, Survey
from bncore.network import Network
from bncore.node import Indices, Node
from bncore.text import listing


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


def _survey(sheet: Sheet, wanted: list[int], weight: int | None) -> tuple[list[Survey], Cases, int]:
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
    surveys = [Survey(sheet, at, rows.lines, *gatherers.pop(at).column()) for at in wanted]
    if surveys:
        refuse_false_rows(sheet, surveys, np.flatnonzero(np.concatenate(widths)))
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
    survey: Survey, bins: int, needed: bool, as_states: bool, reading: Reading
) -> tuple[Node, Indices] | None:
    """The column's node, and the state number of each of its texts."""
    if not survey.present.any():
        reading.ignored.append(f"{survey.name} (all blank)")
        return None
    if not needed and not as_states and survey.holds_identifiers():
        reading.ignored.append(f"{survey.name} (identifiers)")
        return None
    if not needed and not as_states and survey.holds_dates():
        reading.ignored.append(f"{survey.name} (dates or times)")
        return None
    if not as_states:
        survey.refuse_marks_for_no_value()
    numbers = len(survey.distinct_values)
    if as_states or numbers <= max(MOST_NUMBERS, len(survey.words)):
        return survey.categorical(reading.remarks)
    node, states = survey.binned(bins)
    reading.remarks.append(f"binned {node.name}: {', '.join(node.states)}")
    return node, states
