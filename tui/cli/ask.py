"""`bntui ask`: any joint or conditional."""

from __future__ import annotations

import argparse
import math

import bncore
from bncore.analysis import Answer, ask
from bncore.text import listing
from tui.cli.common import add_case, load_case
from tui.cli.output import note, page_width, print_json, print_rows, progress
from tui.draw.answer import answer_table, value_text


def arguments(parser: argparse.ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "question",
        metavar="QUESTION",
        help="such as 'P(A=x, B | C=z, do(D=w))'; a node without a state gives a table",
    )


def run(args: argparse.Namespace) -> None:
    network, findings = load_case(args)
    with progress("asking"):
        answer = ask(bncore.Engine(network, args.memory), args.question, findings)
    whole = str(answer.question._replace(given=(*answer.question.given, *answer.findings)))
    if answer.set_aside:
        note(f"note: the question's conditions replace {listing(map(str, answer.set_aside))}")
    if args.json:
        print_json(_as_json(answer))
    elif answer.is_table:
        print_rows([[(whole, "heading")], *answer_table(answer, page_width())])
    else:
        print_rows([[(f"{whole} = ", ""), (value_text(answer), "bold")]])


def _as_json(answer: Answer) -> dict[str, object]:
    if answer.is_table:
        return {"rows": [row._asdict() for row in answer.rows()]}
    if -math.inf < answer.log10_value < -300:  # the float alone would pass for "impossible"
        return {"value": answer.value, "log10_value": answer.log10_value}
    return {"value": answer.value}
