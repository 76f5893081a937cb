"""The graph as a Mermaid flowchart."""

from __future__ import annotations

import re

from bncore.network import Network


def _text(text: str) -> str:
    """Signs become entity codes, so that none is read as Markdown, HTML or Mermaid."""
    return re.sub(r"[^\w ,?'-]|(?<![^\W_])_|_(?![^\W_])|^-", lambda sign: f"#{ord(sign[0])};", text)


def write(network: Network) -> tuple[str, list[str]]:
    lines = ["flowchart TD"]
    for position, node in enumerate(network):
        lines.append(f'  n{position}("{_text(node.label or node.name)}")')
    for position, parents in enumerate(network.parents):
        lines += [f"  n{parent} --> n{position}" for parent in parents]
    lines += [f"  style n{network.index[name]} stroke-width:3px" for name in network.targets]
    return "\n".join([*lines, ""]), ["Mermaid holds only the nodes and arrows, not the tables"]
