"""Posteriors for each row of a file, as a stream."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

import bncore
from bncore import csvtext, limits
from bncore.errors import Error
from bncore.evidence import Findings, resolve
from bncore.learning.blocks import Block, Mask
from bncore.learning.cases import BLANK
from bncore.learning.fitting import node_names
from bncore.learning.reader import CaseReader, ReadOptions, open_cases
from bncore.learning.sheet import Data
from bncore.network import Network
from bncore.node import Array
from bncore.text import count, listing

NOTE_COLUMN = "note"
IMPOSSIBLE = "impossible"
_NAMED_ROWS = 5


class Predictions(NamedTuple):
    """`posteriors[target]` has a row for each row of the block; an impossible one is all 0."""

    block: Block
    posteriors: dict[str, Array]
    possible: Mask


class Predictor:
    """Iterate over it for arrays, or over `csv()` for text. Then read `reading`."""

    def __init__(
        self, reader: CaseReader, targets: Sequence[str], findings: Findings, memory: int
    ) -> None:
        self.reader = reader
        self.reading = reader.reading
        self.targets = targets
        self.findings = resolve(reader.network, findings)
        self.engine = bncore.Engine(reader.network, memory)
        self.impossible = 0
        self._first_impossible: list[int] = []

    def __iter__(self) -> Iterator[Predictions]:
        for block in self.reader.sheet.blocks():
            cases = self.reader.read(block)
            for finding in self.findings:
                if finding.fixes_state:
                    cases.states[self.reader.network.index[finding.node]] = BLANK
            self.reader.account(cases[block.filled()])
            batch = self.engine.batch(cases.states.T, self.targets, findings=self.findings)
            lines = block.lines[~batch.possible].tolist()
            self.impossible += len(lines)
            self._first_impossible = (self._first_impossible + lines)[:_NAMED_ROWS]
            yield Predictions(block, dict(batch.posteriors), batch.possible)
        self.reader.finish()
        if self.impossible:
            more = ["more"] * (self.impossible > _NAMED_ROWS)
            self.reading.remarks.append(
                f"marked {count(self.impossible, 'row')} as impossible: "
                f"row {listing([*map(str, self._first_impossible), *more])}"
            )

    @property
    def header(self) -> list[str]:
        network, names = self.reader.network, self.reader.sheet.names
        added = [f"{name}={state}" for name in self.targets for state in network[name].states]
        header = list(names)
        for name in (*added, NOTE_COLUMN):
            while name in header:
                name += "_"
            header.append(name)
        return header

    def csv(self) -> Iterator[str]:
        """Pieces of CSV: each row as it was, then its posteriors, then a note if impossible.

        An empty row between cases gets the prior, so that the rows still line up.
        """
        header, empty_line, empty_rows = csvtext.line(self.header), "", 0
        for predictions in self:
            lines, filled = _lines(predictions), np.flatnonzero(predictions.block.filled())
            kept = int(filled[-1]) + 1 if len(filled) else 0
            if kept:
                yield header
                for start in range(0, empty_rows, 4096):
                    yield empty_line * min(empty_rows - start, 4096)
                yield "".join(lines[:kept])
                header, empty_rows = "", 0
            if kept < len(lines):
                empty_line, empty_rows = lines[-1], empty_rows + len(lines) - kept
        yield header


def _lines(predictions: Predictions) -> list[str]:
    block, posteriors, possible = predictions
    columns = []
    for texts, ids in block.columns:
        fields = [csvtext.cell(csvtext.unguard(text.strip())) for text in texts]
        columns.append(np.array(fields, dtype=object)[ids].tolist())
    chances = np.hstack(list(posteriors.values()))
    pattern, blank = "%.9g," * chances.shape[1] + "\n", "," * chances.shape[1] + IMPOSSIBLE + "\n"
    rows = zip(chances.tolist(), possible.tolist(), strict=True)
    columns.append([pattern % tuple(row) if known else blank for row, known in rows])
    return list(map(",".join, zip(*columns, strict=True)))


@contextmanager
def predict(
    network: Network,
    data: Data,
    targets: Sequence[str],
    *,
    findings: Findings = None,
    read: ReadOptions | None = None,
    memory: int = limits.DEFAULT_MEMORY,
) -> Iterator[Predictor]:
    """Open a file for prediction. A target's own column is kept, but is not evidence.

    `findings` hold in every row; an observation or a `do` among them overrides its column.
    """
    names = list(dict.fromkeys(node_names(network, targets)))
    if not names:
        raise Error("name at least one node to predict")
    with open_cases(network, data, read, names) as reader:
        yield Predictor(reader, names, findings, memory)
