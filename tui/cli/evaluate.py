"""`bntui evaluate`: how well the network predicts a node, on cases that it did not learn from."""

from __future__ import annotations

import argparse
import math
from typing import TYPE_CHECKING

from tui.cli import cases
from tui.cli.common import add_json, add_memory, add_network, load_network, whole_number
from tui.cli.output import page_width, print_json, print_rows, progress

if TYPE_CHECKING:
    from bncore.learning import Scores


def arguments(parser: argparse.ArgumentParser) -> None:
    add_network(parser)
    cases.add_data(parser)
    parser.add_argument("target", metavar="TARGET", help="the node to predict")
    parser.add_argument(
        "--folds",
        metavar="K",
        type=whole_number(1),
        help="learn the tables anew for each of K folds (default: 10); 1 tests them as they stand",
    )
    cases.add_fitting(parser)
    add_memory(parser)
    add_json(parser)


def _as_json(scores: Scores) -> dict[str, object]:
    return {
        "accuracy": scores.accuracy,
        "accuracy_interval": scores.accuracy_interval,
        "log_loss": scores.log_loss if math.isfinite(scores.log_loss) else None,
        "brier": scores.brier,
    }


def run(args: argparse.Namespace) -> None:
    from bncore.learning import evaluate
    from tui.draw.evaluation import evaluation_rows

    network = load_network(args.network)
    with progress("evaluating"):
        result = evaluate(
            network,
            cases.data_of(args),
            args.target,
            folds=args.folds,
            **cases.fitting_options(args),
        )
    cases.note_reading(result.reading)
    if not args.json:
        print_rows(evaluation_rows(result, page_width()))
        return
    rows = (dict(zip(result.states, row, strict=True)) for row in result.scores.confusion.tolist())
    print_json(
        {
            "target": result.target,
            "folds": result.folds,
            "cases": result.scores.cases,
            **_as_json(result.scores),
            "baseline": _as_json(result.baseline),
            "confusion": dict(zip(result.states, rows, strict=True)),
            "impossible": result.impossible,
        }
    )
