"""Writing GeNIe's .xdsl."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from bncore.evidence import Kind
from bncore.formats.export import Export, allowed_names, grid_positions, number_rows
from bncore.formats.extras import PREFIX
from bncore.formats.xml_tree import escaped
from bncore.network import Network
from bncore.node import Node, NoisyMax
from bncore.text import format_number

_is_name = re.compile(r"[A-Za-z][A-Za-z0-9_]*").fullmatch


def write(network: Network) -> tuple[str, list[str]]:
    export = Export(network, "GeNIe .xdsl", _is_name, _is_name)
    shown = ["label", "about", "target"]
    findings = (finding for scenario in network.scenarios.values() for finding in scenario)
    if all(finding.kind is Kind.OBSERVED for finding in findings):
        shown.append("scenario")
    return export.finish(_lines(export), shown)


def _survives(text: str) -> bool:
    """Whether the text reads back the same from a name or a comment."""
    return text == text.strip() and "\\n" not in text


def _lines(export: Export) -> Iterator[str]:
    network = export.network
    (name,) = allowed_names([network.name or "Unnamed"], _is_name, "n")
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<smile version="1.0" id="{name}" numsamples="10000" discsamples="10000">'
    if extras := export.extras(None, ["about"] * _survives(network.about), network.name):
        yield from ("\t<properties>", *_properties(extras, "\t\t"), "\t</properties>")
    yield "\t<nodes>"
    # GeNIe needs parents first, so a node's own place is kept where that order differs.
    reordered = network.order != tuple(range(len(network)))
    for position in network.order:
        node = network.nodes[position]
        place = {f"{PREFIX}place": str(position + 1)} if reordered else {}
        yield from _node(export, node, place)
    yield "\t</nodes>"
    yield from _costs(export)
    yield from _cases(export)
    yield from _extensions(export)
    yield "</smile>"


def _properties(extras: dict[str, str], indent: str) -> Iterator[str]:
    return (f'{indent}<property id="{key}">{value}</property>' for key, value in extras.items())


def _node(export: Export, node: Node, place: dict[str, str]) -> Iterator[str]:
    orders = _strengths(node.noisy) if node.noisy else None
    tag = "noisymax" if orders else "cpt"
    target = ' target="true"' if node.name in export.ranks else ""
    yield f'\t\t<{tag} id="{export.names[node.name]}"{target}>'
    yield from (f'\t\t\t<state id="{state}" />' for state in export.states[node.name])
    if node.parents:
        yield f"\t\t\t<parents>{' '.join(export.parents(node))}</parents>"
    if node.noisy and orders:
        effects = [effect[order] for effect, order in zip(node.noisy.effects, orders, strict=True)]
        rows = number_rows(np.vstack([*effects, node.noisy.leak]), " ")
        strengths = " ".join(str(state) for order in orders for state in order)
        yield f"\t\t\t<strengths>{strengths}</strengths>"
        yield f"\t\t\t<parameters>{' '.join(rows)}</parameters>"
    else:
        rows = number_rows(export.table(node), " ")
        yield f"\t\t\t<probabilities>{' '.join(rows)}</probabilities>"
    native = ["cost", *(key for key in ("label", "about") if _survives(getattr(node, key)))]
    native += ["target"] * (len(export.ranks) == 1)
    yield from _properties({**export.extras(node, native), **place}, "\t\t\t")
    yield f"\t\t</{tag}>"


def _strengths(noisy: NoisyMax) -> list[list[int]] | None:
    """Each parent's states with one that has no effect last, or None if a parent has no such."""
    idle = [~effect[:, :-1].any(axis=1) for effect in noisy.effects]
    if not all(states.any() for states in idle):
        return None
    return [np.argsort(states, kind="stable").tolist() for states in idle]


def _costs(export: Export) -> Iterator[str]:
    costs = [
        f'\t\t<node id="{export.names[node.name]}"><cost>{format_number(node.cost)}</cost></node>'
        for node in export.network
        if node.cost is not None
    ]
    if costs:
        yield from ("\t<observationcost>", *costs, "\t</observationcost>")


def _cases(export: Export) -> Iterator[str]:
    """A case holds only observations, so other scenarios are left to the properties."""
    cases = []
    for name, findings in export.network.scenarios.items():
        if all(finding.kind is Kind.OBSERVED for finding in findings):
            cases.append(f'\t\t<case name="{escaped(name)}">')
            for node, state, *_ in findings:
                spelled = export.states[node][export.network[node].states.index(state)]
                cases.append(f'\t\t\t<evidence node="{export.names[node]}" state="{spelled}" />')
            cases.append("\t\t</case>")
    if cases:
        yield from ("\t<cases>", *cases, "\t</cases>")


def _comment(text: str, indent: str) -> Iterator[str]:
    if text:
        yield (
            indent
            + "<comment>"
            + escaped(text).replace("\\n", "/n").replace("\n", "\\n")
            + "</comment>"
        )


def _extensions(export: Export) -> Iterator[str]:
    network = export.network
    yield "\t<extensions>"
    yield f'\t\t<genie version="1.0" app="bntui" name="{escaped(network.name or "Unnamed")}">'
    yield from _comment(network.about, "\t\t\t")
    for node, (left, top) in zip(network, grid_positions(network), strict=True):
        yield f'\t\t\t<node id="{export.names[node.name]}">'
        plain = node.name if _survives(node.name) else export.names[node.name]
        yield f"\t\t\t\t<name>{escaped(node.label or plain)}</name>"
        yield '\t\t\t\t<interior color="e5f6f7" />'
        yield '\t\t\t\t<outline color="000080" />'
        yield '\t\t\t\t<font color="000000" name="Arial" size="8" />'
        yield f"\t\t\t\t<position>{left} {top} {left + 120} {top + 50}</position>"
        yield from _comment(node.about, "\t\t\t\t")
        yield "\t\t\t</node>"
    yield from ("\t\t</genie>", "\t</extensions>")
