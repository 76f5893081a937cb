"""Posteriors for each row of a file, as a stream."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import bncore
from bncore import csvtext, limits
from bncore.errors import Error
from bncore.evidence import Finding, Findings, resolve
from bncore.learning.blocks import Block, Mask
from bncore.learning.cases import BLANK, Cases
from bncore.learning.complete import posteriors_given_the_rest
from bncore.learning.fitting import node_names
from bncore.learning.reader import CaseReader, ReadOptions, open_cases
from bncore.learning.sheet import Data
from bncore.network import Network
from bncore.node import Array
from bncore.text import count, listing

if TYPE_CHECKING:
    from bncore.exact import Engine

NOTE_COLUMN = "note"
IMPOSSIBLE = "impossible"
_BARE = re.compile(r"[\w.]*|-[0-9]+\.?[0-9]*")
_NAMED_ROWS = 5
_CHANCES_AT_ONCE = 1 << 16


class Predictions(NamedTuple):
    """`posteriors[target]` has a row for each row of the block; an impossible one is all 0."""

    block: Block
    posteriors: dict[str, Array]
    possible: Mask


def posteriors_of(
    engine: Engine, cases: Cases, targets: Sequence[str], findings: Sequence[Finding] = ()
) -> dict[str, Array]:
    """The targets are blank in every case. A case with no other blank skips the engine."""
    direct = np.count_nonzero(cases.states == BLANK, axis=0) == 1
    if findings or not direct.any():
        return dict(engine.batch(cases.states.T, targets, findings=findings).posteriors)
    network, (name,) = engine.network, targets
    position = network.index[name]
    chances = np.empty((len(cases), network.sizes[position]))
    chances[direct] = posteriors_given_the_rest(network, cases[direct].states, position)
    if not direct.all():
        chances[~direct] = engine.batch(cases[~direct].states.T, targets).posteriors[name]
    return {name: chances}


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
        states = sum(len(self.reader.network[name].states) for name in self.targets)
        for block in self.reader.blocks(max(_CHANCES_AT_ONCE // states, 16)):
            cases = self.reader.read(block)
            for finding in self.findings:
                if finding.fixes_state:
                    cases.states[self.reader.network.index[finding.node]] = BLANK
            self.reader.account(cases[block.filled()])
            posteriors = posteriors_of(self.engine, cases, self.targets, self.findings)
            possible = np.asarray(posteriors[self.targets[0]].any(axis=1))
            lines = block.lines[~possible].tolist()
            self.impossible += len(lines)
            self._first_impossible = (self._first_impossible + lines)[:_NAMED_ROWS]
            yield Predictions(block, posteriors, possible)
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


def _rewritten(text: str) -> str:
    return csvtext.cell(csvtext.unguard(text))


def _lines(predictions: Predictions) -> list[str]:
    block, posteriors, possible = predictions
    columns = []
    for texts, ids in block.columns:
        fields = [text if _BARE.fullmatch(text) else _rewritten(text) for text in texts]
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
    with open_cases(network, data, read, dict.fromkeys(names, "a target")) as reader:
        yield Predictor(reader, names, findings, memory)
