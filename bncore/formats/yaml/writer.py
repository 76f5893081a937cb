"""A network as a fresh YAML file, laid out for people to read and edit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from bncore.evidence import Finding, Kind
from bncore.formats.registry import collector_paused
from bncore.formats.yaml.layout import (
    WIDTH,
    Data,
    Entry,
    Group,
    Prose,
    Raw,
    aligned_map,
    block_entry,
    flow_list,
    inline,
)
from bncore.formats.yaml.numbers import spell_rows
from bncore.network import Network
from bncore.node import YES_NO, Array, Node, NoisyMax
from bncore.progress import checkpoint
from bncore.text import format_number, quote

_FEWEST_ROWS_FOR_OTHERWISE = 16
# Past this, keys would be most of the file, and no help to anyone.
_MOST_KEYED_ROWS = 10_000


def write(network: Network) -> tuple[str, list[str]]:
    """The text, and no notes: this format holds everything."""
    return Writer().text(network), []


class Writer:
    """Writes one network after another, reusing the text of nodes that the last one shares."""

    def __init__(self) -> None:
        self._texts: dict[tuple[object, ...], str] = {}

    def text(self, network: Network) -> str:
        texts = {}
        with collector_paused():
            for node in network:
                key = node, *(network[parent].states for parent in node.parents)
                texts[key] = self._texts.get(key) or _text(
                    node.name, node_data(network, node), "  "
                )
        self._texts = texts
        nodes = "nodes:\n" + "\n\n".join(texts.values()) if texts else "nodes: {}"
        heading = "\n".join(_text(*field) for field in heading_fields(network).items())
        cases = (_text(*field) for field in case_fields(network).items())
        return "\n\n".join(filter(None, [heading, nodes, *cases])) + "\n"


def _text(key: str, value: Data, indent: str = "") -> str:
    return "\n".join(block_entry(Entry(key, value), indent, "  "))


def _map(fields: Mapping[str, Data], flow: bool = False) -> Group:
    return Group([Entry(*field) for field in fields.items()], is_map=True, flow=flow)


def _fitted(group: Group) -> Group:
    """On one line if it fits, and otherwise an entry a line."""
    group.flow = len(group.entries) < WIDTH and len(inline(group)) <= WIDTH - 16
    return group


def _texts(**texts: str) -> dict[str, Data]:
    return {key: text for key, text in texts.items() if text}


def heading_fields(network: Network) -> dict[str, Data]:
    return _texts(name=network.name, about=Prose(network.about))


def case_fields(network: Network) -> dict[str, Data]:
    fields: dict[str, Data] = {}
    if network.targets:
        fields["targets"] = _fitted(flow_list(network.targets))
    if network.scenarios:
        scenarios = {name: scenario_data(found) for name, found in network.scenarios.items()}
        fields["scenarios"] = _map(scenarios)
    return fields


def fits_a_map(findings: Sequence[Finding]) -> bool:
    """Whether each finding observes a node of its own."""
    return len({found.node for found in findings if found.kind is Kind.OBSERVED}) == len(findings)


def scenario_data(findings: Sequence[Finding]) -> Group:
    if fits_a_map(findings):
        return _fitted(_map({finding.node: finding.state for finding in findings}))
    return _fitted(flow_list([str(finding) for finding in findings]))


def node_data(network: Network, node: Node) -> Group:
    checkpoint()
    fields = {**opening_fields(node), **table_fields(network, node), **closing_fields(node)}
    if node.noisy and node.parents == parents_implied(node.parents, node.noisy.causes):
        fields.pop("parents", None)
    return _map(fields)


def opening_fields(node: Node) -> dict[str, Data]:
    fields = _texts(label=node.label, about=Prose(node.about))
    if node.states != YES_NO:
        fields["states"] = flow_list(node.states)
    if node.bins:
        fields["bins"] = flow_list([Raw(format_number(edge)) for edge in node.bins])
    if node.parents:
        fields["parents"] = flow_list(node.parents)
    return fields


def closing_fields(node: Node) -> dict[str, Data]:
    fields: dict[str, Data] = {}
    if node.cost is not None:
        fields["cost"] = Raw(format_number(node.cost))
    if not node.observable:
        fields["observable"] = "false"
    return fields


def parents_implied(parents: Sequence[str], causes: Sequence[tuple[int, int]]) -> tuple[str, ...]:
    """The parents that a reader finds in these causes when `parents` is left out."""
    return tuple(dict.fromkeys(parents[position] for position, _ in causes))


def row_data(node: Node, rows: Array) -> list[Raw]:
    return list(map(Raw, spell_rows(rows, node.states == YES_NO))) if len(rows) else []


def key_data(states: Sequence[str]) -> Data:
    """`yes, no`, or a list where a comma or a space would make that read wrongly."""
    text = ", ".join(states)
    if len(states) == 1 or tuple(map(str.strip, text.split(","))) == tuple(states):
        return text
    return flow_list(states)


def cause_text(parent: str, state: str) -> str:
    return quote(parent) if state == "yes" else f"{quote(parent)}={quote(state)}"


def table_fields(network: Network, node: Node) -> dict[str, Data]:
    if isinstance(node.cpt, NoisyMax):
        return {
            "noisy_or" if node.states == YES_NO else "noisy_max": _noisy(network, node, node.cpt)
        }
    rows = node.cpt.reshape(-1, len(node.states))
    if not node.parents:
        return {"table": row_data(node, rows)[0]}
    states = [network[parent].states for parent in node.parents]
    # A row that makes up most of the table is the median of every column.
    usual = np.partition(rows, len(rows) // 2, axis=0)[len(rows) // 2]
    others = np.flatnonzero((rows != usual).any(axis=1))
    if len(rows) >= _FEWEST_ROWS_FOR_OTHERWISE and len(others) < len(rows) / 4:
        keys = [
            tuple(map(tuple.__getitem__, states, node.row_states(row))) for row in others.tolist()
        ]
        *listed, otherwise = row_data(node, np.vstack([rows[others], usual]))
        table = {"table": keyed_data(keys, listed)} if listed else {}
        return {**table, "otherwise": otherwise}
    if len(rows) > _MOST_KEYED_ROWS:
        entries = [Entry(None, Raw(row)) for row in spell_rows(rows, yes_no=False)]
        return {"table": Group(entries, is_map=False, flow=False)}
    return {"table": keyed_data(list(product(*states)), row_data(node, rows))}


def keyed_data(keys: Sequence[Sequence[str]], rows: Sequence[Data]) -> Group:
    return aligned_map([Entry(key_data(key), row) for key, row in zip(keys, rows, strict=True)])


def _noisy(network: Network, node: Node, noisy: NoisyMax) -> Group:
    rows = [noisy.effects[position][state] for position, state in noisy.causes]
    leak, *effects = row_data(node, np.array([noisy.leak, *rows]))
    keys = [
        cause_text(node.parents[position], network[node.parents[position]].states[state])
        for position, state in noisy.causes
    ]
    causes = aligned_map(list(map(Entry, keys, effects)))
    return _map({"leak": leak, "causes": causes})
