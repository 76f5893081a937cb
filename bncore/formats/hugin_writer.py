"""Writing Hugin's .net."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from operator import mul

from bncore.formats.export import Export, grid_positions, number_rows
from bncore.network import Network
from bncore.node import Node

_KEYWORDS = (
    "net|node|potential|data|class|instance|discrete|continuous|decision|utility|function"
    "|temporal|normal|true|false|infinity|states|label|position"
)
_is_name = re.compile(rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_][A-Za-z0-9_]*").fullmatch
# Hugin takes any text for a state, but aGrUM loses what is not ASCII and pgmpy splits at these.
_is_state = re.compile(r'(?!.*/[/*])(?:(?![(),"\\])[!-~])+').fullmatch


def write(network: Network) -> tuple[str, list[str]]:
    export = Export(network, "Hugin .net", _is_name, _is_state)
    return export.finish(_lines(export), shown=["label", "about"])


def _shown(text: str) -> str:
    """aGrUM knows no escaped quote, and pgmpy takes "node" and a blank for a declaration."""
    return text.replace('"', "'").replace("\\", "/").replace("node ", "node\xa0")


def _native(**texts: str) -> list[str]:
    return [key for key, text in texts.items() if _shown(text) == text]


def _string(text: str) -> str:
    return '"' + _shown(text).replace("\n", "\\n") + '"'


def _fields(fields: dict[str, str]) -> Iterator[str]:
    return (f"    {key} = {_string(value)};" for key, value in fields.items() if value)


def _lines(export: Export) -> Iterator[str]:
    network = export.network
    yield from ("net", "{")
    yield from _fields({"name": network.name, "HR_Desc": network.about})
    yield from _fields(export.extras(None, _native(about=network.about), _shown(network.name)))
    yield "}"
    for node, (left, top) in zip(network, grid_positions(network), strict=True):
        yield from ("", f"node {export.names[node.name]}", "{")
        yield from _fields({"label": node.label or (node.name if _native(name=node.name) else "")})
        yield f"    position = ({left} {top});"
        yield f"    states = ({' '.join(map(_string, export.states[node.name]))});"
        extras = export.extras(node, _native(label=node.label, about=node.about))
        yield from _fields({"HR_Desc": node.about, **extras})
        yield "}"
    for node in network:
        given = f" | {' '.join(export.parents(node))}" if node.parents else ""
        heading = f"potential ({export.names[node.name]}{given})".replace("node ", "node\n")
        yield from ("", heading, "{")
        yield from _data(export, node)
        yield "}"


def _data(export: Export, node: Node) -> Iterator[str]:
    """A row a line, inside a pair of parentheses for each parent."""
    rows = number_rows(export.table(node), " ")
    periods = [1, *accumulate(reversed(node.shape[:-1]), mul)]
    opened = len(periods)
    for done, row in enumerate(rows, 1):
        closed = sum(done % period == 0 for period in periods)
        start = "    data = " if done == 1 else " " * (11 + len(periods) - opened)
        yield f"{start}{'(' * opened}{row}{')' * closed}{';' if done == periods[-1] else ''}"
        opened = closed
