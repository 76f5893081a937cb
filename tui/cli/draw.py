"""`bntui draw`: the graph as text."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from bncore.errors import BeliefsCannotHold, Cancelled, Error, ImpossibleEvidence
from bncore.text import count
from tui.cli import common, output

if TYPE_CHECKING:
    from bncore import Beliefs, Network
    from bncore.evidence import Findings
    from tui.draw.graph.scene import Scene
    from tui.draw.text import Row

# Past this size a drawing is wanted for its arrows, and does not wait for inference unasked.
_MOST_NODES_WITH_BARS = 100
_MOST_ROWS_OF_BOXES = 50


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_case(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--boxes", action="store_true", help="boxes in layers, even if tangled")
    form.add_argument("--lanes", action="store_true", help="a row for each node")
    form.add_argument("--around", metavar="NODE", help="one node with its parents and children")
    parser.add_argument(
        "--mark", metavar="NODE", help="mark its Markov blanket, and what can still affect it"
    )
    parser.add_argument("--hide", action="store_true", help="leave the answers out")
    parser.add_argument(
        "--width",
        metavar="N",
        type=common.whole_number(40),
        help="columns to use (default: the terminal's, or 80)",
    )


def run(args: argparse.Namespace) -> None:
    from tui.draw.graph.marks import legend, marks
    from tui.draw.graph.scene import Scene

    network, findings = common.load_case(args)
    if args.json:
        return output.print_json(_as_json(Scene(network, findings)))
    centre = network.find(args.around).name if args.around else None
    marked = [network.find(args.mark).name] if args.mark else []
    beliefs = None
    if not args.hide and (findings or centre or len(network) <= _MOST_NODES_WITH_BARS):
        beliefs = _beliefs(network, findings, args.memory)
    selected = network.index[centre] if centre else None
    signs = marks(network, findings, marked[0]) if marked else {}
    scene = Scene(network, findings, beliefs, selected, marked, signs, hidden=args.hide)
    cells = args.width or max(output.page_width() if sys.stdout.isatty() else 80, 40)
    output.print_rows(_drawing(scene, cells, args))
    if marked:
        output.print_rows([[], legend(marked[0])])
    if scene.estimated:
        output.note("note: the numbers are sampled estimates, with their 95% margins")
    return None


def _beliefs(network: Network, findings: Findings, memory: int) -> Beliefs | None:
    """The arrows are still worth drawing where the numbers are out of reach."""
    from bncore.inference import infer

    try:
        with output.progress("inference"):
            return infer(network, findings, memory=memory)
    except (ImpossibleEvidence, BeliefsCannotHold, Cancelled):
        raise
    except Error as error:
        output.note(f"note: drawn without numbers; {error}")
        return None


def _drawing(scene: Scene, cells: int, args: argparse.Namespace) -> Iterable[Row]:
    from tui.draw.graph.around import neighbourhood
    from tui.draw.graph.lane_layout import LaneLayout
    from tui.draw.graph.lanes import Lanes, lanes_that_fit
    from tui.draw.graph.whiteboard import whiteboard

    if scene.selected is not None:
        return (row for _, row in neighbourhood(scene, scene.selected, cells))
    rows = None if args.boxes else _MOST_ROWS_OF_BOXES
    if board := not args.lanes and whiteboard(scene, cells, rows, tangled=args.boxes):
        return board.rows(scene)
    if args.boxes:
        size = f"{count(len(scene.network), 'node')} and {count(scene.network.arrows, 'arrow')}"
        raise Error(f"{size} do not fit {cells} columns as boxes; try --lanes or --around NODE")
    layout = LaneLayout(scene.network, lanes_that_fit(cells), scene.cut)
    if not layout.complete:
        output.note("note: too many arrows to draw them all; the other parents are named after ←")
    return Lanes(layout, cells, bars=bool(scene.beliefs or scene.findings)).all_rows(scene)


def _as_json(scene: Scene) -> dict[str, object]:
    arrows = [
        {"parent": parent, "child": node.name, "cut": position in scene.cut}
        for position, node in enumerate(scene.network)
        for parent in node.parents
    ]
    return {"nodes": scene.network.names, "arrows": arrows}
