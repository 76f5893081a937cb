"""Cases as state numbers, and an account of how a file became them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bncore.evidence import Finding
from bncore.learning.blocks import Mask
from bncore.network import Network
from bncore.node import Array, Indices
from bncore.text import count, listing

BLANK = -1


@dataclass(frozen=True, eq=False)
class Cases:
    """`states[node, row]` is a state number or BLANK. Without `weights`, each row counts once."""

    states: Indices
    lines: Indices
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: Indices | Mask | slice) -> Cases:
        weights = None if self.weights is None else self.weights[rows]
        return Cases(np.ascontiguousarray(self.states[:, rows]), self.lines[rows], weights)

    @classmethod
    def joined(cls, parts: Sequence[Cases]) -> Cases:
        if len(parts) == 1:
            return parts[0]
        weighted = any(part.weights is not None for part in parts)
        return cls(
            np.concatenate([part.states for part in parts], axis=1),
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.multiplicities for part in parts]) if weighted else None,
        )

    @property
    def multiplicities(self) -> Array:
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def seen(self) -> Mask:
        """The nodes that have a value in any row."""
        return np.asarray(self.states.max(axis=1, initial=BLANK) != BLANK)

    @property
    def complete(self) -> Mask:
        """The rows that have no blank."""
        return np.asarray(self.states.min(axis=0) != BLANK)

    @property
    def total(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    def merged(self) -> Cases:
        """Equal rows as one, at its first line, with the sum of their weights."""
        rows = np.ascontiguousarray(self.states.T)
        keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        kept = self[first]
        return Cases(kept.states, kept.lines, totals(inverse, self.multiplicities))

    def findings(self, network: Network, row: int) -> tuple[Finding, ...]:
        pairs = zip(network, self.states[:, row].tolist(), strict=True)
        return tuple(Finding(node.name, node.states[at]) for node, at in pairs if at != BLANK)


def totals(numbers: Indices, weights: Array | None, size: int = 0) -> Array:
    """The weight on each number, as floats even where every weight is 1."""
    return np.bincount(numbers, weights, size).astype(np.float64, copy=False)


def state_type(most_states: int) -> np.dtype[np.signedinteger]:
    """The smallest type that holds every state number, and BLANK."""
    return np.min_scalar_type(-max(most_states, 2))


@dataclass
class Reading:
    """What was used, ignored and missing. `absent` are the nodes that have no column."""

    file: str
    used: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    rows: int = 0
    blank_cells: int = 0
    empty_rows: int = 0
    remarks: list[str] = field(default_factory=list)

    def describe(self) -> list[str]:
        lines = [
            f"read {count(self.rows, 'row')} of {self.file}; "
            f"used {count(len(self.used), 'column')}: {listing(self.used)}"
        ]
        if self.ignored:
            lines.append(f"ignored: {listing(self.ignored, most=30)}")
        if self.absent:
            lines.append(f"no column for {listing(self.absent)}")
        if self.blank_cells:
            cells = self.rows * len(self.used)
            lines.append(f"missing: {self.blank_cells:,} of {count(cells, 'cell')} left blank")
        if self.empty_rows:
            lines.append(f"skipped {count(self.empty_rows, 'empty row')}")
        return lines + self.remarks
