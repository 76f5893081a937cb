"""The graph as a picture for Graphviz."""

from __future__ import annotations

from bncore.network import Network


def _string(text: str) -> str:
    """Graphviz reads backslashes and HTML entities inside quotes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def write(network: Network) -> tuple[str, list[str]]:
    targets = set(network.targets)
    lines = [f"digraph {_string(network.name)} {{", "  node [shape=box, style=rounded];"]
    for node in network:
        ring = ", peripheries=2" if node.name in targets else ""
        lines.append(f"  {_string(node.name)} [label={_string(node.label or node.name)}{ring}];")
    for node in network:
        lines += [f"  {_string(parent)} -> {_string(node.name)};" for parent in node.parents]
    return "\n".join([*lines, "}", ""]), ["DOT holds only the nodes and arrows, not the tables"]
