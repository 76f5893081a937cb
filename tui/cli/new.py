"""`bntui new`: a commented starter file."""

from __future__ import annotations

import argparse
import os

from bncore import Error
from bncore.files import write_atomically
from bncore.formats.yaml.starter import starter_text
from tui.cli import output


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="such as garden.yaml; it must not exist yet")


def run(args: argparse.Namespace) -> None:
    name, extension = os.path.splitext(os.path.basename(args.file))
    if extension.lower() not in ("", ".yaml", ".yml"):
        raise Error(f"{args.file}: a starter file is YAML, so its name must end in .yaml")
    if os.path.lexists(args.file):
        raise Error(f"{args.file} exists; choose another name")
    write_atomically(args.file, starter_text(name).encode())
    output.note(f"Wrote {args.file}. While it is open in bntui, each save shows at once.")
