"""Writing BIF, in the dialect that bnlearn, aGrUM and pgmpy all read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from bncore.formats.export import Export, allowed_names, number_rows
from bncore.network import Network
from bncore.node import Node

_KEYWORDS = "network|variable|probability|property|type|discrete|default|table"
_NAME = rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_][A-Za-z0-9_.-]*"
_is_name = re.compile(_NAME).fullmatch
_is_state = re.compile(rf"{_NAME}|[0-9]+(?:[A-DF-Za-df-z_][A-Za-z0-9_]*)?").fullmatch
# pgmpy would take these words, even inside the network's name, for the start of a block.
_is_title = re.compile(rf"(?!.*(?:variable|probability|\.)){_NAME}").fullmatch


def write(network: Network) -> tuple[str, list[str]]:
    export = Export(network, "BIF", _is_name, _is_state)
    return export.finish(_lines(export))


def _lines(export: Export) -> Iterator[str]:
    name = export.network.name or "unknown"
    title = name if _is_title(name) else _title(name)
    yield f"network {title} {{"
    yield from _properties(export.extras(None, name=title))
    yield "}"
    for node in export.network:
        states = export.states[node.name]
        yield f"variable {export.names[node.name]} {{"
        yield f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};"
        yield from _properties(export.extras(node))
        yield "}"
    for node in export.network:
        yield from _probability(export, node)


def _title(name: str) -> str:
    (title,) = allowed_names([name.replace(".", " ")], _is_name, "n")
    return title.replace("variable", "Variable").replace("probability", "Probability")


def _properties(extras: dict[str, str]) -> Iterator[str]:
    return (f'  property {key} = "{value}";' for key, value in extras.items())


def _probability(export: Export, node: Node) -> Iterator[str]:
    rows = number_rows(export.table(node), ", ")
    if node.parents:
        yield f"probability ( {export.names[node.name]} | {', '.join(export.parents(node))} ) {{"
        keys = product(*(export.states[parent] for parent in node.parents))
        yield from (f"  ({', '.join(key)}) {row};" for key, row in zip(keys, rows, strict=True))
    else:
        yield f"probability ( {export.names[node.name]} ) {{"
        yield f"  table {next(rows)};"
    yield "}"
