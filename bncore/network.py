"""The immutable network."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from types import MappingProxyType
from typing import TYPE_CHECKING

from bncore import graph, limits
from bncore.errors import Error, LimitExceeded
from bncore.node import Node
from bncore.text import match_name, split_names, suggest

if TYPE_CHECKING:
    from bncore.evidence import Finding


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes in declared order. An edit returns a new network, which shares untouched nodes.

    `notes` are the reader's remarks on the file, such as rows that it rescaled.
    """

    nodes: tuple[Node, ...]
    name: str = ""
    about: str = ""
    targets: tuple[str, ...] = ()
    scenarios: Mapping[str, tuple[Finding, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", tuple(self.nodes))
        object.__setattr__(self, "targets", tuple(self.targets))
        scenarios = {name: tuple(findings) for name, findings in self.scenarios.items()}
        object.__setattr__(self, "scenarios", MappingProxyType(scenarios))
        if len(self.nodes) > limits.NODES:
            raise LimitExceeded(f"the network passes the limit of {limits.NODES:,} nodes")
        for position, node in enumerate(self.nodes):
            if self.index[node.name] != position:
                raise Error(f"two nodes are named {node.name}")
            if node.shape[:-1] != tuple(len(self[parent].states) for parent in node.parents):
                raise Error(f"{node.name}: the table does not fit the states of its parents")
        for name in self.targets:
            self[name]
        if len(self.order) < len(self.nodes):
            path = (self.names[position] for position in graph.find_cycle(self.parents))
            raise Error(f"the arrows form a cycle: {' -> '.join(path)}")

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __contains__(self, name: object) -> bool:
        return name in self.index

    def __getitem__(self, name: str) -> Node:
        if name not in self.index:
            raise Error(f"there is no node {name!r}; {suggest(str(name), self.names)}")
        return self.nodes[self.index[name]]

    def __reduce__(self) -> tuple[object, ...]:
        heading = (self.name, self.about, self.targets)
        return Network, (self.nodes, *heading, dict(self.scenarios), self.notes)

    def __repr__(self) -> str:
        return f"<Network {self.name!r} with {len(self)} nodes>"

    def find(self, typed: str) -> Node:
        """The node that the user means, in any letter case where that is unambiguous."""
        return self[match_name(str(typed), self.index) or typed]

    def find_all(self, typed: str) -> list[str]:
        """The nodes in a typed list."""
        return [self.find(name).name for name in split_names(typed, self.index)]

    def find_scenario(self, typed: str) -> str:
        name = match_name(typed, self.scenarios)
        if name is None:
            raise Error(f"there is no scenario {typed!r}; {suggest(typed, self.scenarios)}")
        return name

    def with_node(self, node: Node) -> Network:
        """Replace the node of that name, or add it at the end."""
        position = self.index.get(node.name, len(self))
        nodes = (*self.nodes[:position], node, *self.nodes[position + 1 :])
        old = self.nodes[position] if position < len(self) else None
        if old is None or (old.parents, old.shape) != (node.parents, node.shape):
            return replace(self, nodes=nodes)
        return self._same_structure(nodes=nodes)

    def with_scenarios(self, scenarios: Mapping[str, tuple[Finding, ...]]) -> Network:
        return self._same_structure(scenarios=MappingProxyType(dict(scenarios)))

    def _same_structure(self, **changes: object) -> Network:
        """The structure's checks, and all that is cached from it, still hold."""
        edited = object.__new__(Network)
        vars(edited).update(vars(self), **changes)
        return edited

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each node's position in `nodes`, by which the algorithms know it."""
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(node.states) for node in self.nodes)

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Where each node's states start when all lie end to end, and then their total."""
        return (0, *accumulate(self.sizes))

    @cached_property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(self.index[name] for name in node.parents) for node in self.nodes)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        return graph.reverse(self.parents)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """Positions with parents first, and otherwise as declared."""
        return graph.topological_order(self.parents)

    @property
    def arrows(self) -> int:
        return sum(map(len, self.parents))

    @property
    def parameters(self) -> int:
        return sum(node.parameters for node in self.nodes)

    @property
    def log10_worlds(self) -> float:
        return math.fsum(map(math.log10, self.sizes))

    @property
    def joint_parameters(self) -> int | None:
        """The free numbers in the full joint table, or None past 2^53."""
        if self.log10_worlds > 17:
            return None
        free = math.prod(self.sizes) - 1
        return free if free <= 2**53 else None
