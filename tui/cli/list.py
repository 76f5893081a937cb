"""`bntui list`: the bundled networks."""

from __future__ import annotations

import argparse

from bncore.formats import bundled, bundled_folder, load
from bncore.text import count
from tui.cli import common, output
from tui.draw.text import columns


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(args: argparse.Namespace) -> None:
    networks = {name: load(bundled_folder() / f"{name}.yaml") for name in bundled()}
    if args.json:
        entries = [
            {"name": name, "title": network.name, "nodes": len(network), "about": network.about}
            for name, network in networks.items()
        ]
        output.print_json({"networks": entries})
        return
    lines = (
        [(name, "bold"), (count(len(network), "node"), "dim"), (network.name, "")]
        for name, network in networks.items()
    )
    output.print_rows(columns(lines, "<><"))
