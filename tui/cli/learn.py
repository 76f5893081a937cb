"""`bntui learn`: a network's tables, or its arrows too, from cases."""

from __future__ import annotations

import argparse
import math
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from bncore import Error, formats
from tui.cli import cases
from tui.cli.common import add_json, add_memory, whole_number
from tui.cli.output import note, print_json, print_text, progress

if TYPE_CHECKING:
    from bncore import Network
    from bncore.learning import Learned


def arguments(parser: argparse.ArgumentParser) -> None:
    reading = cases.add_data(parser)
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="the network to write")
    way = parser.add_argument_group("what to learn (choose one)")
    way.add_argument("--network", metavar="NETWORK", help="the tables of this network")
    way.add_argument("--naive-bayes", metavar="CLASS", help="naive Bayes for this column")
    way.add_argument(
        "--search",
        action="store_true",
        help="the arrows too; with --network, over that network's nodes and states",
    )
    cases.add_fitting(parser)
    arrows = parser.add_argument_group("searching for arrows")
    cases.add_repeated(arrows, "--require", "'A->B'", "an arrow that must be there")
    cases.add_repeated(arrows, "--forbid", "'A->B'", "an arrow that must not; * is any node")
    arrows.add_argument("--max-parents", metavar="K", type=whole_number(0), help="a cap on parents")
    reading.add_argument(
        "--bins", metavar="K", type=whole_number(2), help="bins for a numeric column (default: 5)"
    )
    cases.add_repeated(reading, "--categorical", "COLUMN", "keep each of its values as a state")
    add_memory(parser)
    add_json(parser)


def _check_usage(args: argparse.Namespace) -> None:
    """An option that would have no effect is a mistake, and is not passed over."""
    given, naive = args.network is not None, args.naive_bayes is not None
    if naive == (given or args.search):
        args.usage_error("choose one of --network NETWORK, --naive-bayes CLASS and --search")
    for applies, where, options in (
        (given and not args.search, "--network alone", ("prior_weight", "lock", "hidden")),
        (args.search, "--search", ("require", "forbid", "max_parents")),
        (not given, "columns without declared states", ("bins", "categorical")),
    ):
        for option in options if not applies else ():
            if getattr(args, option) or (option == "max_parents" and args.max_parents == 0):
                args.usage_error(f"--{option.replace('_', '-')} is only for {where}")


def _learn(args: argparse.Namespace, network: Network | None) -> Learned:
    from bncore import learning

    data, read, em = cases.data_of(args), cases.read_options(args), cases.em_options(args)
    if args.search:
        return learning.search(
            data,
            network,
            required=args.require,
            forbidden=args.forbid,
            max_parents=args.max_parents,
            smoothing=args.smoothing,
            read=read,
            em=em,
        )
    if network is None:
        return learning.naive_bayes(
            data, args.naive_bayes, smoothing=args.smoothing, read=read, em=em
        )
    return learning.learn_tables(network, data, **cases.fitting_options(args))


def _as_json(learned: Learned) -> dict[str, object]:
    assert learned.reading
    empty = {name: learned.empty_rows(name).tolist() for name in learned.counts}
    return {
        "method": learned.method,
        "cases": learned.cases,
        "log_likelihood": learned.log_likelihood if math.isfinite(learned.log_likelihood) else None,
        "bic": learned.bic,
        "iterations": learned.iterations,
        "converged": learned.converged,
        "used": learned.reading.used,
        "ignored": learned.reading.ignored,
        "blank_cells": learned.reading.blank_cells,
        "bins": {node.name: node.bins for node in learned.network if node.bins},
        "arrows": [[parent, node.name] for node in learned.network for parent in node.parents],
        "empty_rows": {name: rows for name, rows in empty.items() if rows},
        "notes": [*learned.reading.describe(), *learned.describe()],
    }


def _existing_yaml(path: str) -> formats.Source | None:
    """The network that is about to be replaced, whose comments and layout are to stay."""
    with suppress(Error):
        if formats.writer_for(path).name == "yaml" and os.path.isfile(path):
            return formats.open_source(path)
    return None


def _require_folder(path: str) -> None:
    """Find out now, and not after a long search, that the result would be lost."""
    folder = os.path.dirname(os.path.realpath(os.path.expanduser(path)))
    if not os.access(folder, os.W_OK):
        fault = "is read-only" if os.path.isdir(folder) else "does not exist"
        raise Error(f"cannot write {path}: its folder {fault}")


def run(args: argparse.Namespace) -> None:
    from bncore.formats.yaml.saving import save_source

    _check_usage(args)
    formats.writer_for(args.output)
    _require_folder(args.output)
    cases.refuse_overwriting(args.output, args.data, "the file of cases")
    source = None if args.network is None else formats.open_source(args.network)
    for remark in source.network.notes if source else ():
        note(f"note: {remark}")
    template = _existing_yaml(args.output) or source
    with progress("learning"):
        learned = _learn(args, source.network if source else None)
    assert learned.reading
    cases.note_reading(learned.reading)
    for remark in save_source(template, learned.network, args.output).notes:
        note(f"note: {remark}")
    if args.json:
        print_json(_as_json(learned))
    else:
        print_text("\n".join([*learned.describe(), f"wrote {args.output}"]))
