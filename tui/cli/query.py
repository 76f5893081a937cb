"""`bntui query`: posteriors."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, cast

from bncore.inference import METHODS, infer
from bncore.text import unquote
from tui.cli import common, output
from tui.draw.findings import by_node, has_data
from tui.draw.numbers import log_chance
from tui.draw.posteriors import Bars
from tui.draw.text import Row, width

if TYPE_CHECKING:
    from bncore import Beliefs
    from bncore.sampling import Estimate


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_case(parser)
    parser.add_argument("nodes", metavar="NODE", nargs="*", help="default: every node")
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="auto is exact within the memory budget, and sampled past it",
    )
    parser.add_argument(
        "--samples",
        metavar="N",
        type=common.whole_number(1),
        help="draw this many (default: until every interval is within 0.005, or for 10 s)",
    )
    parser.add_argument(
        "--precision", metavar="P", type=common.chance, help="stop once every interval is within ±P"
    )
    parser.add_argument("--seconds", metavar="S", type=float, help="stop sampling after this long")
    parser.add_argument("--seed", metavar="S", type=common.whole_number(0), help="to repeat a run")


def run(args: argparse.Namespace) -> None:
    network, findings = common.load_case(args)
    nodes = [network.find(name if name in network else unquote(name)).name for name in args.nodes]
    with output.progress("computing"):
        beliefs = infer(
            network,
            findings,
            nodes or None,
            args.method,
            args.samples,
            args.seed,
            args.memory,
            precision=args.precision,
            seconds=args.seconds,
        )
    estimate = None if beliefs.method == "exact" else cast("Estimate", beliefs)
    if estimate is not None and args.method == "auto":
        output.note("note: exact inference would pass the memory budget, so these are estimates")
    if args.json:
        output.print_json(_as_json(beliefs, estimate))
    else:
        output.print_rows(_as_rows(beliefs, estimate))


def _as_json(beliefs: Beliefs, estimate: Estimate | None) -> dict[str, object]:
    result = {
        "method": beliefs.method,
        "log10_evidence": beliefs.log10_evidence,
        "posteriors": dict(beliefs),
    }
    if estimate is not None:
        for key in (
            "seed",
            "samples",
            "effective_samples",
            "stopped",
            "log10_evidence_interval",
            "intervals",
        ):
            result[key] = getattr(estimate, key)
    return result


def _as_rows(beliefs: Beliefs, estimate: Estimate | None) -> list[Row]:
    nodes = [beliefs.network[name] for name in beliefs]
    facts = [beliefs.method]
    if estimate is not None:
        facts[0] += " estimates ± 95% interval"
        facts.append(f"{estimate.samples:,} samples, {estimate.effective_samples:,.0f} effective")
        facts.append(f"seed {estimate.seed}")
        facts += ["stopped by the time limit"] * (estimate.stopped == "time")
    if has_data(beliefs.findings):
        about = "" if estimate is None else "about "
        facts.append(f"P(evidence) {about}{log_chance(beliefs.log10_evidence)}")
    bars = Bars(beliefs, by_node(beliefs.findings), sampled=estimate is not None)
    bars.fit_columns(
        max((width(node.name) for node in nodes), default=0),
        max((width(state) for node in nodes for state in node.states), default=0),
        output.page_width(),
    )
    rows = [row for node in nodes for row in bars.rows(node, len(node.states))]
    return [[(", ".join(facts), "dim")], *rows]
