"""Cross-validation of one node's prediction, against always guessing the commonest state."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

import bncore
from bncore.errors import Error
from bncore.learning.cases import BLANK, Cases, Reading, totals
from bncore.learning.counts import Prior, Tally, normalised
from bncore.learning.em import EMOptions
from bncore.learning.fitting import fit, node_names, require_columns, require_values
from bncore.learning.prediction import posteriors_of
from bncore.learning.reader import ReadOptions, open_cases
from bncore.learning.sheet import Data
from bncore.learning.stages import stage
from bncore.network import Network
from bncore.node import Array, Indices, Node
from bncore.text import count

DEFAULT_FOLDS = 10
_WAYS_OUT = "use --lock or --hidden for such a node, or --folds 1 to test the tables as they stand"


@dataclass(frozen=True, eq=False)
class Scores:
    """`confusion[actual, predicted]`. Log loss is in nats; Brier sums over all states.

    A row that the network rules out has no prediction: it counts as wrong, with no chance on
    any state.
    """

    confusion: Array
    cases: float
    log_loss: float
    brier: float

    @classmethod
    def of(cls, chances: Array, actual: Indices, weights: Array) -> Scores:
        size, total = chances.shape[1], float(weights.sum())
        entries = actual.astype(np.intp) * size + chances.argmax(axis=1)
        confusion = totals(entries, weights * chances.any(axis=1), size * size)
        right = chances[np.arange(len(actual)), actual]
        log_loss = 0.0 - float(np.log(right) @ weights) / total if right.all() else math.inf
        brier = float(((chances**2).sum(axis=1) - 2 * right + 1) @ weights) / total
        return cls(confusion.reshape(size, size), total, log_loss, max(brier, 0))

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace()) / self.cases

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, as if the cases were scored independently."""
        pull = 1.96**2 / self.cases
        middle = (self.accuracy + pull / 2) / (1 + pull)
        spread = max(self.accuracy * (1 - self.accuracy), 0) * pull + pull**2 / 4
        reach = math.sqrt(spread) / (1 + pull)
        return max(middle - reach, 0.0), min(middle + reach, 1.0)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`folds` is 1 where the tables were tested as they stand."""

    target: str
    states: tuple[str, ...]
    folds: int
    scores: Scores
    baseline: Scores
    impossible: int
    reading: Reading


def evaluate(
    network: Network,
    data: Data,
    target: str,
    *,
    folds: int | None = None,
    smoothing: float | None = None,
    prior_weight: float = 0.0,
    locked: Collection[str] = (),
    hidden: Collection[str] = (),
    read: ReadOptions | None = None,
    em: EMOptions | None = None,
) -> Evaluation:
    """Predict each fold with tables learned from the others. One fold tests the tables as given."""
    prior, em, node = Prior(smoothing, prior_weight), em or EMOptions(), network.find(target)
    locked, hidden = node_names(network, locked), node_names(network, hidden)
    excused = network.names if folds == 1 else [*locked, *hidden]
    with open_cases(network, data, read, dict.fromkeys(hidden, "hidden")) as reader:
        if node.name not in reader.reading.used:
            raise reader.sheet.error(f"no column gives {node.name}, so nothing can be scored")
        require_columns(reader, excused, _WAYS_OUT)
        cases = Cases.joined(list(reader))
    cases, position = cases[cases.multiplicities > 0], network.index[node.name]
    require_values(reader, cases.seen, excused, _WAYS_OUT)
    fold_of = _deal(cases.states[position], folds, node.name, np.random.default_rng(em.seed))
    folds, remarks = int(fold_of.max()) + 1, reader.reading.remarks
    chances, guesses = np.zeros((2, len(cases), len(node.states)))
    engine = bncore.Engine(network, em.memory)
    for fold in range(folds):
        with stage(fold, folds, f"fold {fold + 1} of {folds}"):
            held = fold_of == fold
            training, tested = cases[~held] if folds > 1 else cases, cases[held]
            if folds > 1:
                learned = fit(Tally(network, [training]), prior, locked, em)
                engine = engine.with_network(learned.network)
                remarks += [] if learned.converged else [f"EM did not converge in fold {fold + 1}"]
            tested.states[position] = BLANK
            chances[held] = posteriors_of(engine, tested, [node.name])[node.name]
            guesses[held] = _shares(training, position, len(node.states), prior)
    return _scored(node, folds, cases.states[position], cases, chances, guesses, reader.reading)


def _scored(
    node: Node,
    folds: int,
    actual: Indices,
    cases: Cases,
    chances: Array,
    guesses: Array,
    reading: Reading,
) -> Evaluation:
    known = actual >= 0
    if unknown := int(np.count_nonzero(~known)):
        reading.remarks.append(f"not scored, as {node.name} is blank: {count(unknown, 'row')}")
    if impossible := int(np.count_nonzero(~chances[known].any(axis=1))):
        reading.remarks.append(f"impossible, and counted as wrong: {count(impossible, 'row')}")
    truth = (actual[known], cases.multiplicities[known])
    scores, baseline = Scores.of(chances[known], *truth), Scores.of(guesses[known], *truth)
    return Evaluation(node.name, node.states, folds, scores, baseline, impossible, reading)


def _deal(actual: Indices, folds: int | None, name: str, rng: np.random.Generator) -> Indices:
    """Each row's fold, with every state spread evenly. A row with no answer gets -1."""
    known = rng.permutation(np.flatnonzero(actual >= 0))
    folds = max(min(DEFAULT_FOLDS, len(known)), 2) if folds is None else folds
    if not 1 <= folds <= len(known):
        rows = count(len(known), "row")
        raise Error(f"cannot make {count(folds, 'fold')} from the {rows} with a value for {name}")
    fold_of = np.full(len(actual), -1)
    fold_of[known[np.argsort(actual[known], kind="stable")]] = np.arange(len(known)) % folds
    return fold_of


def _shares(cases: Cases, position: int, size: int, prior: Prior) -> Array:
    """The baseline's chances: how common each state is, smoothed as the tables are."""
    known = cases.states[position] >= 0
    counts = totals(cases.states[position, known], cases.multiplicities[known], size)
    return normalised(counts + float(prior.pseudo_count))
