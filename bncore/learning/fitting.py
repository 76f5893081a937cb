"""Learning the tables of a network whose arrows are given, and naive Bayes."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bncore import graph, limits
from bncore.errors import Error, LimitExceeded
from bncore.learning.cases import Cases, Reading
from bncore.learning.cells import fold_header
from bncore.learning.columns import read_columns
from bncore.learning.counts import Estimator, Prior, Tally, log_score, parameters
from bncore.learning.em import EM, EMOptions, with_tables
from bncore.learning.reader import CaseReader, ReadOptions, open_cases
from bncore.learning.result import Learned
from bncore.learning.sheet import Data
from bncore.network import Network
from bncore.node import Array
from bncore.text import count, listing, match_name


def learn_tables(
    network: Network,
    data: Data,
    *,
    smoothing: float | None = None,
    prior_weight: float = 0.0,
    locked: Collection[str] = (),
    hidden: Collection[str] = (),
    read: ReadOptions | None = None,
    em: EMOptions | None = None,
) -> Learned:
    """Learn the tables from a file of cases: by counting, or by EM where anything is unseen."""
    prior = Prior(smoothing, prior_weight)
    locked, hidden = node_names(network, locked), node_names(network, hidden)
    with open_cases(network, data, read, dict.fromkeys(hidden, "hidden")) as reader:
        require_columns(reader, [*locked, *hidden])
        tally = Tally(network, reader)
    require_values(reader, tally.seen, [*locked, *hidden])
    return replace(fit(tally, prior, locked, em), reading=reader.reading)


def node_names(network: Network, typed: Collection[str]) -> list[str]:
    return [network.find(name).name for name in ([typed] if isinstance(typed, str) else typed)]


_WAYS_OUT = "lock a node to keep its table (--lock), or name it with --hidden to learn it unseen"


def require_columns(reader: CaseReader, excused: Collection[str], hint: str = _WAYS_OUT) -> None:
    """A misspelt header must not overwrite a table."""
    absent = [name for name in reader.reading.absent if name not in excused]
    if absent:
        near = reader.near_misses
        names = (f"{name} (is it {near[name]!r}?)" if name in near else name for name in absent)
        message = f"no column for {listing(names)}"
        raise reader.sheet.error(message, reader.sheet.header_line, hint)


def require_values(
    reader: CaseReader, seen: Iterable[bool], excused: Collection[str], hint: str = _WAYS_OUT
) -> None:
    pairs = zip(reader.network.names, seen, strict=True)
    blank = [name for name, shown in pairs if not shown and name not in excused]
    if blank:
        raise reader.sheet.error(f"no case has a value for {listing(blank)}", hint=hint)


def fit(
    tally: Tally,
    prior: Prior,
    locked: Collection[str] = (),
    em: EMOptions | None = None,
    unsmoothed: tuple[str, ...] = (),
) -> Learned:
    """The tables that these counted cases give."""
    network = tally.network
    if not tally.total:
        raise Error("there is nothing to learn from: every case has a weight of 0")
    informed = graph.reachable(network.parents, np.flatnonzero(tally.seen).tolist())
    estimators = {
        position: Estimator(node, Prior(0) if node.name in unsmoothed else prior)
        for position, node in enumerate(network)
        if node.name not in locked and position in informed
    }
    learned = Learned(network, network, {}, prior, tally.total, 0.0, unsmoothed=unsmoothed)
    impossible: list[int] = []
    if tally.incomplete is None and not tally.noisy:
        counts = tally.counts
        tables = {position: own.estimate(counts[position]) for position, own in estimators.items()}
        fitted = with_tables(network, tables)
        log_likelihood = sum(map(log_score, counts, map(parameters, fitted)))
    else:
        fitter = EM(tally, estimators, em or EMOptions())
        last, counts, iterations, converged = fitter.fit()
        fitted, impossible = with_tables(network, last.tables), last.impossible
        log_likelihood = last.log_likelihood
        learned = replace(learned, iterations=iterations, converged=converged, starts=fitter.starts)
    clashes = _describe_clashes(learned, fitted, counts, impossible)
    return replace(
        learned,
        network=replace(fitted, notes=()),
        counts={network.names[position]: counts[position] for position in estimators},
        log_likelihood=-math.inf if clashes else log_likelihood,
        remarks=(*clashes, *_describe_nodes(tally, estimators, locked)),
    )


def _describe_clashes(
    learned: Learned, fitted: Network, counts: Sequence[Array], impossible: list[int]
) -> list[str]:
    """The zeros that were kept, although cases fall on them."""
    places = []
    for node, own in zip(fitted, counts, strict=True):
        broken = np.argwhere((own > learned.no_data) & (parameters(node) == 0))
        for row, state in broken[:20].tolist():
            given = learned.describe_row(node.name, row)
            entry = f"{node.name}={node.states[state]}{' | ' if given else ''}{given}"
            places.append(f"{own[row, state]:,.4g} on P({entry})")
    if not places and not impossible:
        return []
    rows = f"; see row {listing(map(str, impossible))}" if impossible else ""
    return [f"some cases contradict zeros that were kept: {listing(places, most=5)}{rows}"]


def _describe_nodes(tally: Tally, learned: Collection[int], locked: Collection[str]) -> list[str]:
    nodes = list(enumerate(tally.network))
    groups = {
        "locked, and unchanged": [node for _, node in nodes if node.name in locked],
        "unchanged, as no case bears on them": [
            node for at, node in nodes if at not in learned and node.name not in locked
        ],
        "still noisy, with the same causes and new strengths": [
            node for at, node in nodes if at in learned and node.noisy
        ],
        "hidden, so check that the states still mean what their names say": [
            node for at, node in nodes if at in learned and not tally.seen[at]
        ],
    }
    return [
        f"{fate}: {listing(node.name for node in group)}" for fate, group in groups.items() if group
    ]


def with_arrows(network: Network, parents: Mapping[int, Sequence[int]]) -> Network:
    """These nodes get these parents, and uniform tables."""
    nodes = list(network.nodes)
    for position, own in parents.items():
        shape = [network.sizes[member] for member in (*own, position)]
        if math.prod(shape) > limits.TABLE_ENTRIES:
            raise LimitExceeded(
                f"the table of {nodes[position].name} would pass the limit of "
                f"{count(limits.TABLE_ENTRIES, 'entry', 'entries')}"
            )
        names = tuple(network.names[parent] for parent in own)
        nodes[position] = replace(nodes[position], parents=names, cpt=np.full(shape, 1 / shape[-1]))
    return replace(network, nodes=tuple(nodes))


def titled(network: Network, reading: Reading, about: str) -> Network:
    """A name and a description for a network that was made from a file's columns."""
    file = "".join(filter(str.isprintable, os.path.basename(reading.file.removeprefix("bundled "))))
    name = file.split(".")[0].strip("<>") or "cases"
    return replace(network, name=name, about=f"{about} from {file}.")


def naive_bayes(
    data: Data,
    target: str,
    *,
    smoothing: float | None = None,
    read: ReadOptions | None = None,
    em: EMOptions | None = None,
) -> Learned:
    """The class as the only parent of every other column. Its own table is plain counts."""
    prior = Prior(smoothing)
    network, cases, reading = read_columns(data, read, [target])
    name = match_name(target, network.names) or next(
        name for name in network.names if fold_header(name) == fold_header(target)
    )
    root = network.index[name]
    order = [root, *(position for position in range(len(network)) if position != root)]
    network = Network(tuple(network.nodes[position] for position in order), targets=(name,))
    network = with_arrows(network, {position: [0] for position in range(1, len(network))})
    network = titled(network, reading, f"Naive Bayes for {name}, learned")
    tally = Tally(network, [Cases(cases.states[order], cases.lines, cases.weights)])
    return replace(fit(tally, prior, em=em, unsmoothed=(name,)), reading=reading)
