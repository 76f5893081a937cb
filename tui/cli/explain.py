"""`bntui explain`: the working of one posterior, step by step."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from tui.cli import common, output

if TYPE_CHECKING:
    from tui.draw.working.page import Book

METHODS = ("elimination", "enumeration", "rejection", "weighting", "gibbs")
_EXACT_STEPS, _SAMPLES = 100, 5


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_network(parser)
    parser.add_argument("node", metavar="NODE", help="the node whose posterior is worked out")
    common.add_findings(parser)
    positive = common.whole_number(1)
    add = parser.add_argument
    add("--by", choices=METHODS, default=METHODS[0], help="the algorithm (default: elimination)")
    add("--order", metavar="NODES", help="sum these out first, as in A,B; smallest factor next")
    add("--seed", type=common.whole_number(0), default=0, help="for a sampler (default: 0)")
    add(
        "--steps",
        metavar="N",
        type=positive,
        help=f"print these and the last (default: {_EXACT_STEPS} steps, or {_SAMPLES} samples)",
    )
    add("--step", metavar="N", type=positive, help="print this step alone")
    add("--rows", metavar="N", type=positive, default=16, help="of each table (default: 16)")
    add("--row", metavar="N", type=positive, default=1, help="the row to explain (default: 1)")
    common.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from bncore.working import Question
    from tui.draw.working import work_out
    from tui.draw.working.factors import EliminationBook

    if args.order and args.by != "elimination":
        args.usage_error("--order goes with --by elimination")
    network, findings = common.load_case(args)
    with output.progress("working"):
        question = Question(network, args.node, findings)
        book = work_out(question, args.by, network.find_all(args.order or ""), args.seed)
    refusal = book.refusal if isinstance(book, EliminationBook) else None
    if refusal and (args.json or (args.step or 0) > len(book)):
        raise refusal
    if args.json:
        output.print_json(_as_json(book, args))
    else:
        _print_steps(book, args)
    if refusal:
        raise refusal


def _chosen_steps(book: Book, args: argparse.Namespace) -> list[int]:
    from bncore import Error

    if args.step and args.step > len(book):
        raise Error(f"there is no step {args.step:,}; this working has {len(book):,}")
    if args.step:
        return [args.step - 1]
    first = (args.steps or _EXACT_STEPS) if args.by in METHODS[:2] else (args.steps or _SAMPLES) + 1
    return [*range(min(first, len(book) - 1)), len(book) - 1]


def _print_steps(book: Book, args: argparse.Namespace) -> None:
    from dataclasses import replace

    from bncore import Error
    from tui.draw.working.page import printed
    from tui.draw.working.words import Results

    steps = _chosen_steps(book, args)
    for before, step in zip([None, *steps], steps, strict=False):
        page = book.page(step, Results())
        if args.step and args.row > max(page.size, 1):
            raise Error(f"there is no row {args.row:,}; step {args.step:,} has {page.size:,}")
        if before is not None:
            skipped = f"… {step - before - 1:,} more steps; --steps or --step shows them"
            output.print_rows([[], [(skipped, "dim")], []] if step > before + 1 else [[]])
        page = replace(page, title=f"{step + 1}. {page.title}")
        output.print_rows(printed(page, output.page_width(), args.rows, args.row - 1))


def _as_json(book: Book, args: argparse.Namespace) -> dict[str, object]:
    from tui.draw.text import as_row, plain
    from tui.draw.working.words import Results

    steps = []
    for step in _chosen_steps(book, args):
        page = book.page(step, Results())
        shown = range(min(page.size, args.rows))
        steps.append(
            {
                "step": step + 1,
                "title": page.title,
                "notes": [note for note in (*page.notes, *map(plain, page.outcome)) if note],
                "columns": list(page.header),
                "size": page.size,
                "rows": [[plain(as_row(cell)) for cell in page.line(at)] for at in shown],
                "how": [page.how(at) for at in shown],
            }
        )
    return {"method": book.method, **book.figures(), "total_steps": len(book), "steps": steps}
