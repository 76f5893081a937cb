"""Simulated cases, as arrays or as CSV, in constant memory."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from bncore import csvtext
from bncore.errors import Error
from bncore.evidence import Evidence, Findings
from bncore.limits import DEFAULT_MEMORY
from bncore.network import Network
from bncore.node import Indices
from bncore.progress import checkpoint
from bncore.sampling.cases import draw_cases
from bncore.sampling.draws import SCALE, generator, uniforms
from bncore.sampling.model import Model
from bncore.sampling.settings import check_whole, fresh_seed

BLANK = -1
_CHUNK_BYTES = 4_000_000


def simulate(
    network: Network,
    count: int,
    findings: Findings = None,
    seed: int | None = None,
    blank: float = 0.0,
    memory: int = DEFAULT_MEMORY,
) -> Iterator[Indices]:
    """`count` independent cases given the findings, in blocks with a row for each case.

    A cell is a state's number, or `BLANK` with chance `blank`. With the same seed, a longer run
    starts with the cases of a shorter one, and blanks change nothing but their own cells.
    """
    seed = fresh_seed() if seed is None else seed
    check_whole("the seed", seed, 0)
    check_whole("the number of cases", count, 0)
    if not 0 <= blank <= 1:
        raise Error(f"the share of blank cells must be from 0 to 1, not {blank}")
    if not len(network):
        raise Error("the network has no nodes, so there are no cases to draw")
    model = Model(Evidence.of(network, findings), None, memory)
    signed = np.min_scalar_type(-max(network.sizes))
    blanking = generator(seed, 2)
    done = 0
    for states, size in draw_cases(model, seed):
        cases = np.empty((len(network), size), signed)
        for node, column in enumerate(cases):
            checkpoint()
            column[:] = states.pop(node)
            if blank:
                column |= -(uniforms(blanking, size) < round(blank * SCALE)).view(np.int8)
        yield cases.T[: count - done]
        done += size
        if done >= count:
            return
        checkpoint(done / count, "drawing cases")


def simulate_csv(
    network: Network,
    count: int,
    findings: Findings = None,
    seed: int | None = None,
    blank: float = 0.0,
    memory: int = DEFAULT_MEMORY,
) -> Iterator[bytes]:
    """The cases of `simulate` as UTF-8 CSV under a header. An error comes before any of it."""
    cells = [_cells(network, position) for position in range(len(network))]
    layout = np.dtype([("", own.dtype) for own in cells])
    step = max(_CHUNK_BYTES // max(layout.itemsize, 1), 256)
    header = csvtext.line(network.names).encode()
    for cases in simulate(network, count, findings, seed, blank, memory):
        yield header
        header = b""
        for start in range(0, len(cases), step):
            columns = cases[start : start + step].T
            lines = np.empty(columns.shape[1], layout)
            for field, own, column in zip(layout.names or (), cells, columns, strict=True):
                checkpoint()
                lines[field] = own.take(column)
            # Cells are padded to an even width with NUL, which no name can hold.
            yield lines.tobytes().translate(None, b"\0")


def _cells(network: Network, position: int) -> np.ndarray[tuple[int], np.dtype[np.bytes_]]:
    """Each state's text and the separator after it, and last of all a blank."""
    end = "\n" if position == len(network) - 1 else ","
    texts = [csvtext.cell(state) + end for state in network.nodes[position].states]
    texts.append(end if len(network) > 1 else csvtext.line([""]))
    return np.array([text.encode() for text in texts])
