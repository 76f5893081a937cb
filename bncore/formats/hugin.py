"""Reading Hugin's .net, as Hugin, SamIam, UnBBayes, bnlearn, aGrUM and pgmpy write it."""

from __future__ import annotations

from itertools import zip_longest

from bncore.formats.blocks import Block, read_body
from bncore.formats.builder import Draft, Sums
from bncore.formats.decoding import decode
from bncore.formats.importer import Importer
from bncore.formats.intervals import inner_edges, interval_names, parse_bounds
from bncore.formats.numbers import read_numbers
from bncore.formats.problems import shortened
from bncore.formats.scanner import Scanner, Syntax
from bncore.network import Network

_SYNTAX = Syntax("{}();|=", "%")
_PREFIXES = ("discrete", "continuous")
_KINDS = ("node", "decision", "utility", "function")


def read(data: bytes, file: str) -> Network:
    text = decode(data, file)
    importer = Importer(file, text, Sums.WEIGHTS)
    scanner = Scanner(text, _SYNTAX, importer)
    while scanner.token:
        line = scanner.line
        if scanner.take("potential"):
            _potential(scanner, importer, line)
        elif scanner.token in _PREFIXES or scanner.token in _KINDS:
            _node(scanner, importer, line)
        elif scanner.take("net"):
            _header(scanner, importer, line)
        elif scanner.token in ("class", "instance", "temporal"):
            found = f"{scanner.advance()} {shortened(scanner.name())}"
            hint = "in Hugin, save the unfolded domain as a plain net file"
            importer.fail(
                f"{found}: object-oriented and dynamic nets are not supported", line, hint
            )
        elif not scanner.take(";"):
            scanner.expected("'net', 'node' or 'potential'")
    return importer.build()


def _body(scanner: Scanner, line: int) -> Block:
    scanner.expect("{")
    block = read_body(scanner, Block([], line))
    for inner in block.blocks:
        scanner.problems.fail("expected 'key = value;' or '}'", inner.line)
    return block


def _attributes(block: Block, draft: Draft | None, importer: Importer) -> None:
    for key, value in block.fields.items():
        if key not in ("states", "position"):
            importer.attribute(draft, key, value.text, value.line)


def _header(scanner: Scanner, importer: Importer, line: int) -> None:
    if scanner.token not in ("{", ""):
        hint = "open it in GeNIe and save it as .xdsl"
        importer.fail("this is GeNIe's old .dsl format, which is not supported", line, hint)
    block = _body(scanner, line)
    importer.name = block.text("name")
    _attributes(block, None, importer)


def _node(scanner: Scanner, importer: Importer, line: int) -> None:
    prefix = scanner.advance() if scanner.token in _PREFIXES else ""
    if scanner.token not in _KINDS:
        scanner.expected("'node'")
    kind, name = scanner.advance(), scanner.spaced_name()
    block = _body(scanner, line)
    if kind != "node" or prefix == "continuous":
        importer.refuse(name, f"a {prefix if kind == 'node' else kind} node", line)
        return
    draft = importer.add(Draft(name, line))
    draft.states_line = block.fields["states"].line if "states" in block.fields else line
    _states(block, draft, importer)
    _attributes(block, draft, importer)


def _states(block: Block, draft: Draft, importer: Importer) -> None:
    """A state with no label is named by its value or interval, or else by its position."""
    labels, subtype = block.items("states"), block.text("subtype")
    implied = block.items("state_values")
    if subtype == "interval":
        bounds = parse_bounds(implied) or []
        implied, draft.bins = interval_names(bounds), inner_edges(bounds)
    elif subtype == "boolean":
        implied = ["false", "true"]
    if labels and implied and len(labels) != len(implied):
        message = f"{shortened(draft.name)}: its states and state_values differ in number"
        importer.problem(message, draft.states_line)
    draft.states = [
        label or value or str(position)
        for position, (label, value) in enumerate(zip_longest(labels, implied))
    ]


def _potential(scanner: Scanner, importer: Importer, line: int) -> None:
    scanner.expect("(")
    name, parents = scanner.spaced_name(), []
    if scanner.token not in ("|", ")", "") or (" " in name and name not in importer.drafts):
        importer.fail(
            f"{shortened(name)}: a joint potential of several nodes is not supported", line
        )
    scanner.take("|")
    while not scanner.take(")"):
        parents.append(scanner.name("a parent or ')'"))
    block = _body(scanner, line)
    if importer.is_refused(name):
        return
    table = None
    if "data" in block.fields:
        table = read_numbers(*block.fields["data"], name, importer)
    elif "model_data" in block.fields:
        importer.refuse(name, "an equation node (model_data without data)", line)
    else:
        importer.problem(f"{shortened(name)} has no table: its potential has no data", line)
    importer.define(name, importer.between_blanks(parents, line), table, line)
