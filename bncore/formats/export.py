"""What the writers of other programs' formats share: names that they allow, numbers and notes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from bncore import limits
from bncore.errors import Error, LimitExceeded
from bncore.formats.extras import PREFIX, identifier, network_extras, node_extras
from bncore.network import Network
from bncore.node import Array, Node
from bncore.progress import checkpoint
from bncore.text import count, format_size, listing

# Whether a format takes this name as it is.
Rule = Callable[[str], object]

_NUMBERS_AT_ONCE = 2**14
_KEPT_ASIDE = {
    "label": "labels",
    "about": "descriptions",
    "target": "targets",
    "cost": "costs",
    "observable": "which nodes can be observed",
    "bins": "bins",
    "scenario": "scenarios",
}


def number_rows(table: Array, separator: str) -> Iterator[str]:
    """Each row as text, with every digit that is needed to read the same floats back."""
    size = table.shape[-1]
    rows = table.reshape(-1, size)
    step = 1 + _NUMBERS_AT_ONCE // size
    for start in range(0, len(rows), step):
        checkpoint()
        for row in rows[start : start + step].tolist():
            yield separator.join(map(repr, row))


def allowed_names(names: Sequence[str], allowed: Rule, stem: str) -> list[str]:
    """Keep each name that is allowed, and give the others a distinct one that is like it."""
    taken = {name.lower() for name in names if allowed(name)}
    last_numbers: dict[str, int] = {}
    result = []
    for name in names:
        if not allowed(name):
            base = identifier(name)
            name = base = base if allowed(base) else f"{stem}_{base}".rstrip("_")
            while name.lower() in taken or not allowed(name):
                last_numbers[base] = last_numbers.get(base, 1) + 1
                name = f"{base}_{last_numbers[base]}"
            taken.add(name.lower())
        result.append(name)
    return result


class Export:
    """A network with its names as a format will spell them."""

    def __init__(self, network: Network, title: str, node_rule: Rule, state_rule: Rule) -> None:
        if not len(network):
            raise Error(f"a network without nodes cannot be written as {title}")
        self.network = network
        self.title = title
        spelled = allowed_names(network.names, node_rule, "n")
        self.names = dict(zip(network.names, spelled, strict=True))
        self.states = {node.name: allowed_names(node.states, state_rule, "s") for node in network}
        self.ranks = {name: rank for rank, name in enumerate(network.targets)}
        self._aside: set[str] = set()
        self._expanded: list[str] = []

    def parents(self, node: Node) -> list[str]:
        return [self.names[parent] for parent in node.parents]

    def table(self, node: Node) -> Array:
        if node.noisy:
            self._expanded.append(node.name)
        if 4 * math.prod(node.shape) > limits.TEXT_BYTES:
            raise self._too_long(f"the full table of {node.name}")
        return node.table

    def extras(
        self, node: Node | None, native: Iterable[str] = (), name: str = ""
    ) -> dict[str, str]:
        """The properties that keep what the format has no place for, for a node or the network."""
        if node is None:
            extras = network_extras(self.network, name)
        else:
            spelled, states = self.names[node.name], self.states[node.name]
            extras = node_extras(node, spelled, states, self.ranks.get(node.name))
        for key in native:
            extras.pop(key, None)
        self._aside.update(key.partition("_")[0] for key in extras)
        return {PREFIX + key: value for key, value in extras.items()}

    def finish(self, lines: Iterable[str], shown: Iterable[str] = ()) -> tuple[str, list[str]]:
        """The text and the notes. `shown` names extras that the format shows in its own way too."""
        kept, length = [], 0
        for line in lines:
            length += len(line) + 1
            if length > limits.TEXT_BYTES:
                raise self._too_long("the network")
            kept.append(line)
        self._aside.difference_update(shown)
        return "\n".join([*kept, ""]), list(self._notes())

    def _too_long(self, what: str) -> LimitExceeded:
        limit = format_size(limits.TEXT_BYTES)
        return LimitExceeded(f"as {self.title}, {what} would pass the limit of {limit} of text")

    def _notes(self) -> Iterator[str]:
        renamed = [f"{name} to {new}" for name, new in self.names.items() if new != name]
        renamed += [
            f"{node.name}'s state {state} to {new}"
            for node in self.network
            for state, new in zip(node.states, self.states[node.name], strict=True)
            if new != state
        ]
        if renamed:
            yield (
                f"changed {count(len(renamed), 'name')} for programs that read {self.title} "
                f"(bntui reads the old ones back): {listing(renamed, most=20)}"
            )
        if self._expanded:
            yield f"noisy nodes became full tables in {self.title}: {listing(self._expanded)}"
        if aside := [words for key, words in _KEPT_ASIDE.items() if key in self._aside]:
            yield f"{self.title} has no place for {listing(aside, 'or')}; only bntui will see them"
        if lone := [node.name for node in self.network if len(node.states) == 1]:
            yield f"some programs refuse a node with one state: {listing(lone)}"


def grid_positions(network: Network) -> list[tuple[int, int]]:
    """A place for each node below its parents, so that an editor does not pile them up."""
    depths = [0] * len(network)
    for node in network.order:
        depths[node] = max((depths[parent] + 1 for parent in network.parents[node]), default=0)
    widths: Counter[int] = Counter()
    positions = []
    for depth in depths:
        positions.append((40 + 160 * widths[depth], 40 + 110 * depth))
        widths[depth] += 1
    return positions
