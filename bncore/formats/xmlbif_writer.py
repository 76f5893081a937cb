"""Writing XMLBIF 0.3."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bncore.formats.export import Export, grid_positions, number_rows
from bncore.formats.xml_tree import escaped
from bncore.network import Network

# Readers trim the ends of a name, and aGrUM also squeezes the blanks inside it.
_is_name = re.compile(r"[^\s\ufffe\uffff]+(?: [^\s\ufffe\uffff]+)*").fullmatch


def write(network: Network) -> tuple[str, list[str]]:
    export = Export(network, "XMLBIF", _is_name, _is_name)
    return export.finish(_lines(export))


def _element(tag: str, text: str, indent: str = "  ") -> str:
    return f"{indent}<{tag}>{escaped(text)}</{tag}>"


def _properties(extras: dict[str, str], indent: str = "  ") -> Iterator[str]:
    return (_element("PROPERTY", f"{key} = {value}", indent) for key, value in extras.items())


def _lines(export: Export) -> Iterator[str]:
    network = export.network
    name = network.name.strip() or "unknown"
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>")
    yield _element("NAME", name, "")
    yield from _properties(export.extras(None, name=name), "")
    for node, (left, top) in zip(network, grid_positions(network), strict=True):
        yield '<VARIABLE TYPE="nature">'
        yield _element("NAME", export.names[node.name])
        yield from (_element("OUTCOME", state) for state in export.states[node.name])
        yield from _properties({"position": f"({left}, {top})", **export.extras(node)})
        yield "</VARIABLE>"
    for node in network:
        yield from ("<DEFINITION>", _element("FOR", export.names[node.name]))
        yield from (_element("GIVEN", parent) for parent in export.parents(node))
        yield "  <TABLE>"
        yield from (f"    {row}" for row in number_rows(export.table(node), " "))
        yield from ("  </TABLE>", "</DEFINITION>")
    yield from ("</NETWORK>", "</BIF>")
