"""The arguments that the commands on case files share."""

from __future__ import annotations

import argparse
import os
import sys
from typing import TYPE_CHECKING, Any

from bncore import Error
from bncore.text import parse_number
from tui.cli.common import whole_number
from tui.cli.output import note

if TYPE_CHECKING:
    from bncore.learning import EMOptions, Reading, ReadOptions
    from bncore.learning.sheet import Data

_DECIMAL_MARKS = {"point": ".", "comma": ",", None: ""}


def amount(text: str) -> float:
    value = parse_number(text)
    if value is None or value < 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return value


def add_repeated(parser: argparse._ActionsContainer, flag: str, metavar: str, text: str) -> None:
    parser.add_argument(flag, metavar=metavar, action="append", default=[], help=text)


def add_data(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """DATA, and the group of options on how to read it."""
    parser.add_argument("data", metavar="DATA", help="a file of cases, or - for stdin")
    group = parser.add_argument_group("reading the cases")
    add_repeated(group, "--ignore", "COLUMN", "do not use this column; repeat for more")
    group.add_argument(
        "--decimal", choices=("point", "comma"), help="the decimal mark, where 1,234 is ambiguous"
    )
    parser.set_defaults(weight=None, bins=None, categorical=[])
    return group


def add_fitting(parser: argparse.ArgumentParser) -> None:
    """The options of learning tables."""
    tables = parser.add_argument_group("learning the tables")
    tables.add_argument(
        "--smoothing",
        metavar="A",
        type=amount,
        help="add A to every count (default: 1, or 0 with --prior-weight)",
    )
    tables.add_argument(
        "--prior-weight",
        metavar="N",
        type=amount,
        default=0.0,
        help="take the network's tables as worth N cases a row, and keep their zeros",
    )
    add_repeated(tables, "--lock", "NODE", "keep this node's table; repeat for more")
    add_repeated(tables, "--hidden", "NODE", "learn this node without a column; repeat for more")
    tables.add_argument("--weight", metavar="COLUMN", help="how many cases each row stands for")
    for flag, metavar, least, default, text in (
        ("--iterations", "N", 1, 1000, "stop EM after so many"),
        ("--restarts", "N", 1, 5, "EM's starts, where a node is hidden"),
        ("--seed", "S", 0, 0, "the same seed gives the same result"),
    ):
        tables.add_argument(
            flag,
            metavar=metavar,
            type=whole_number(least),
            default=default,
            help=f"{text} (default: {default})",
        )


def data_of(args: argparse.Namespace) -> Data:
    if args.data != "-":
        return str(args.data)
    if sys.stdin is None:
        raise Error("there is no standard input to read the cases from")
    return sys.stdin.buffer


def read_options(args: argparse.Namespace) -> ReadOptions:
    from bncore.learning import ReadOptions

    decimal, bins = _DECIMAL_MARKS[args.decimal], args.bins or ReadOptions.bins
    return ReadOptions(args.ignore, args.weight, decimal, bins, args.categorical)


def fitting_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords that `learn_tables` and `evaluate` share."""
    return {
        "smoothing": args.smoothing,
        "prior_weight": args.prior_weight,
        "locked": args.lock,
        "hidden": args.hidden,
        "read": read_options(args),
        "em": em_options(args),
    }


def em_options(args: argparse.Namespace) -> EMOptions:
    from bncore.learning import EMOptions

    return EMOptions(args.iterations, args.restarts, args.seed, memory=args.memory)


def refuse_overwriting(output: str, source: str, what: str) -> None:
    if os.path.isfile(output) and os.path.exists(source) and os.path.samefile(output, source):
        raise Error(f"{output} is {what} itself; choose another file for the output")


def note_reading(reading: Reading) -> None:
    for line in reading.describe():
        note(f"note: {line}")
