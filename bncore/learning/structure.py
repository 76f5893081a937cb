"""Learning the arrows as well as the tables."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from bncore import graph
from bncore.errors import Error, LimitExceeded
from bncore.learning.blocks import Mask
from bncore.learning.cases import Cases
from bncore.learning.columns import read_columns
from bncore.learning.counts import Prior, Tally, log_score, normalised
from bncore.learning.em import EMOptions
from bncore.learning.fitting import fit, require_columns, require_values, titled, with_arrows
from bncore.learning.imputation import Imputation
from bncore.learning.reader import ReadOptions, open_cases
from bncore.learning.result import Learned
from bncore.learning.scores import Scorer
from bncore.learning.sheet import Data
from bncore.learning.stages import stage
from bncore.learning.tabu import Parents, Rules, tabu_search
from bncore.network import Network
from bncore.text import count, listing, unquote

Arrow = tuple[str, str] | str

MOST_NODES = 2_000
NOT_CAUSES = "learned arrows show dependence in these cases; they need not be causes"
_ROUNDS = 10


def search(
    data: Data,
    network: Network | None = None,
    *,
    required: Collection[Arrow] = (),
    forbidden: Collection[Arrow] = (),
    max_parents: int | None = None,
    smoothing: float | None = None,
    read: ReadOptions | None = None,
    em: EMOptions | None = None,
) -> Learned:
    """Tabu search on BIC, inside structural EM where cells are blank.

    A `network` lends its nodes and states, but not its arrows or tables. An arrow is a pair
    of names or `"A->B"`; in a forbidden one, `*` stands for every node.
    """
    prior, em = Prior(smoothing), em or EMOptions()
    if network is None:
        network, cases, reading = read_columns(data, read)
        network = titled(network, reading, "Arrows, which need not be causes, and tables learned")
    else:
        with open_cases(network, data, read) as reader:
            require_columns(reader, (), "search needs a column for every node")
            cases, reading = Cases.joined(list(reader)), reader.reading
        require_values(reader, cases.seen, (), "search needs values for every node")
    rules = _rules(network, required, forbidden, max_parents)
    parents = _find_arrows(cases, network.sizes, rules, np.random.default_rng(em.seed))
    noisy = [node.name for node in network if node.noisy]
    network = with_arrows(network, dict(enumerate(map(sorted, parents))))
    learned = fit(Tally(network, [cases]), prior, em=em)
    found = f"found {count(network.arrows, 'arrow')} by tabu search"
    found += " and structural EM" if learned.iterations else ""
    plain = [f"no longer noisy, but with plain tables: {listing(noisy)}"] * bool(noisy)
    remarks = (*learned.remarks, *plain, found, NOT_CAUSES)
    return replace(learned, reading=reading, remarks=remarks, bic=_bic(learned))


def _bic(learned: Learned) -> float:
    """From unsmoothed counts; under EM, from the log-likelihood that it reached."""
    fitted = learned.log_likelihood
    if not learned.iterations:
        fitted = sum(log_score(counts, normalised(counts)) for counts in learned.counts.values())
    return fitted - learned.network.parameters * math.log(learned.cases) / 2


def _find_arrows(
    cases: Cases, sizes: tuple[int, ...], rules: Rules, rng: np.random.Generator
) -> Parents:
    parents = [rules.required_parents(child) for child in range(len(sizes))]
    if cases.complete.all():
        return tabu_search(Scorer(cases, sizes), rules, parents, rng)
    completed = Imputation(cases, sizes, rng)
    for number in range(_ROUNDS):
        with stage(number, _ROUNDS, f"structural EM, round {number + 1}"):
            completed.resample(parents, sweeps=5)
            scorer = Scorer(completed.cases, sizes, 1 / completed.copies)
            before, parents = parents, tabu_search(scorer, rules, parents, rng, sweeps=1)
        if scorer.total(parents) < scorer.total(before) + 1e-6:
            break
    return parents


def _rules(
    network: Network, required: Iterable[Arrow], forbidden: Iterable[Arrow], most: int | None
) -> Rules:
    if len(network) > MOST_NODES:
        raise LimitExceeded(f"search is limited to {MOST_NODES:,} columns, not {len(network):,}")
    most = len(network) if most is None else most
    rules = Rules(_matrix(network, required), _matrix(network, forbidden, True), most)
    parents = [np.flatnonzero(row).tolist() for row in rules.required]
    if cycle := graph.find_cycle(parents):
        path = " -> ".join(network.names[position] for position in cycle)
        raise Error(f"the required arrows form a cycle: {path}")
    for child, parent in np.argwhere(rules.required & rules.forbidden)[:1]:
        arrow = f"{network.names[parent]} -> {network.names[child]}"
        raise Error(f"the arrow {arrow} is both required and forbidden")
    for name, own in zip(network.names, parents, strict=True):
        if len(own) > most:
            raise Error(f"{name} has {count(len(own), 'required parent')}, and the cap is {most}")
    with_arrows(network, dict(enumerate(parents)))  # refuses a table that is too large to count
    return rules


def _matrix(network: Network, arrows: Iterable[Arrow], wildcards: bool = False) -> Mask:
    matrix = np.zeros((len(network), len(network)), dtype=bool)
    for arrow in arrows:
        ends = [unquote(end) for end in arrow.split("->")] if isinstance(arrow, str) else arrow
        if len(ends) != 2 or not all(ends):
            raise Error(f"cannot read the arrow {arrow!r}; write 'Parent->Child', in quotes")
        parent, child = (
            slice(None) if wildcards and end == "*" else network.index[network.find(end).name]
            for end in ends
        )
        matrix[child, parent] = True
    return matrix
