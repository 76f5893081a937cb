"""What a format has no place for, kept in properties that other programs pass over.

Another program may have edited the file since, so whatever no longer fits is left out.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from urllib.parse import quote, unquote

from bncore.errors import Error
from bncore.evidence import Finding, resolve
from bncore.formats.problems import one_line, paragraphs
from bncore.network import Network
from bncore.node import Node
from bncore.text import CONTROL_CHARACTERS, format_number, parse_number

PREFIX = "bntui_"
_MOST_NOTES = 10
_SIGNS = {"<": " lt ", "<=": " le ", ">": " gt ", ">=": " ge ", "+": " plus ", "-": " minus "}

# For each node's name in the file, or "" for the network: each key's encoded value.
Extras = dict[str, dict[str, str]]

# Other readers look for these words without minding the quotes.
_KEYWORDS = re.compile(r"variable|probability|node |potential")


def identifier(name: str) -> str:
    """The name in ASCII letters, digits and underscores."""
    name = re.sub(r"[<>]=?|\+|^-", lambda sign: _SIGNS[sign[0]], name)
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "_", letters).strip("_")


def encoded(*parts: str) -> str:
    """Texts as one value, in characters that are safe in every format and reader."""
    text = "|".join(quote(part, safe=" ,:'!?+@") for part in parts)
    text = re.sub(r"^ | $", "%20", text)
    return _KEYWORDS.sub(lambda word: f"%{ord(word[0][0]):02X}{word[0][1:]}", text)


def _decoded(value: str) -> list[str]:
    return [unquote(part) for part in value.split("|")]


def node_extras(node: Node, name: str, states: Sequence[str], target: int | None) -> dict[str, str]:
    """All that a node has besides its table, given how the file spells it and its states."""
    extras = {
        "name": encoded(node.name) if name != node.name else "",
        "states": encoded(*node.states) if tuple(states) != node.states else "",
        "label": encoded(node.label),
        "about": encoded(node.about),
        "target": "" if target is None else str(target + 1),
        "cost": "" if node.cost is None else format_number(node.cost),
        "observable": "" if node.observable else "false",
        "bins": encoded(*map(format_number, node.bins)),
    }
    return {key: value for key, value in extras.items() if value}


def network_extras(network: Network, name: str) -> dict[str, str]:
    extras = {
        "name": encoded(network.name) if name != network.name else "",
        "about": encoded(network.about),
    }
    for number, (scenario, findings) in enumerate(network.scenarios.items(), 1):
        extras[f"scenario_{number}"] = encoded(scenario, *map(str, findings))
    return {key: value for key, value in extras.items() if value}


def restored(network: Network, extras: Extras) -> Network:
    own = extras.get("", {})
    names = _original_names(network, extras)
    nodes = {node.name: _restored_node(node, extras.get(node.name, {}), names) for node in network}
    ranks = {name: parse_number(extras.get(name, {}).get("target", "")) for name in nodes}
    ranked = sorted((name for name in nodes if ranks[name]), key=lambda name: ranks[name] or 0)
    places = {name: parse_number(extras.get(name, {}).get("place", "")) or 0 for name in nodes}
    name = unquote(own.get("name", ""))
    result = replace(
        network,
        nodes=tuple(nodes[name] for name in sorted(nodes, key=places.__getitem__)),
        name=one_line(name) if name and _is_like(name, network.name) else network.name,
        about=paragraphs(_text(own.get("about", ""), network.about)),
        targets=tuple(names[name] for name in dict.fromkeys([*ranked, *network.targets])),
        scenarios={
            scenario: tuple(_respelled(finding, network, nodes) for finding in findings)
            for scenario, findings in network.scenarios.items()
        },
    )
    return _with_scenarios(result, [own[key] for key in own if key.startswith("scenario_")])


def _is_like(original: str, written: str) -> bool:
    return not written or identifier(original).lower() in identifier(written).lower()


def _text(kept: str, shown: str) -> str:
    """The exact text, unless the one that the format shows has been reworded since."""
    return unquote(kept) if kept and (not shown or _same_letters(shown, kept)) else shown


def _same_letters(shown: str, kept: str) -> bool:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    return letters(shown) == letters(unquote(kept))


def _fits(originals: Sequence[str], written: Sequence[str]) -> bool:
    """Whether these could be the names from which the written ones were made."""
    return len(set(originals)) == len(originals) == len(written) and all(
        original == name
        or (original and not CONTROL_CHARACTERS.search(original) and _is_like(original, name))
        for original, name in zip(originals, written, strict=True)
    )


def _original_names(network: Network, extras: Extras) -> dict[str, str]:
    names = {name: name for name in network.names}
    for name in network.names:
        original = unquote(extras.get(name, {}).get("name", ""))
        if _fits([original], [name]):
            names[name] = original
    return names if len(set(names.values())) == len(names) else {name: name for name in names}


def _restored_node(node: Node, own: dict[str, str], names: dict[str, str]) -> Node:
    parents = tuple(names[parent] for parent in node.parents)
    if not own.keys() - {"place", "target"} and parents == node.parents:
        return node
    states = _decoded(own.get("states", ""))
    cost = parse_number(own.get("cost", ""))
    edges = [parse_number(edge) for edge in _decoded(own.get("bins", ""))]
    bins = tuple(edge for edge in edges if edge is not None)
    rising = len(bins) == len(node.states) - 1 and all(low < high for low, high in pairwise(bins))
    label = one_line(_text(own.get("label", ""), node.label))
    return replace(
        node,
        name=names[node.name],
        states=tuple(states) if _fits(states, node.states) else node.states,
        parents=parents,
        label="" if label == names[node.name] else label,
        about=paragraphs(_text(own.get("about", ""), node.about)),
        cost=cost if cost is not None and cost >= 0 else node.cost,
        observable=node.observable and own.get("observable") != "false",
        bins=bins if rising else node.bins,
    )


def _respelled(finding: Finding, network: Network, nodes: dict[str, Node]) -> Finding:
    node = nodes[finding.node]
    state = finding.state and node.states[network[finding.node].states.index(finding.state)]
    return finding._replace(node=node.name, state=state)


def _with_scenarios(network: Network, values: list[str]) -> Network:
    """A scenario that the format holds in its own way may have been edited, so that one wins."""
    scenarios, notes = {}, list(network.notes)
    for written, *findings in map(_decoded, values):
        name = one_line(written) or "unnamed"
        try:
            scenarios[name] = network.scenarios.get(name) or resolve(network, findings)
        except Error as error:
            notes.append(one_line(f"left out the scenario {name}: {error}"))
            if len(notes) > _MOST_NOTES:
                notes.append("left out the scenarios after that, too")
                break
    if not values:
        return network
    return replace(network, scenarios={**scenarios, **network.scenarios}, notes=tuple(notes))
