"""The one place where what a file says is checked and becomes a network."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bncore import graph, limits
from bncore.errors import Error
from bncore.evidence import Finding, resolve
from bncore.formats.drafts import Cells, Certain, Draft, Flat, Keyed, Listed, Noisy, Row, Table
from bncore.formats.problems import Problems, one_line, paragraphs, shortened
from bncore.formats.rows import Rescaled, States
from bncore.formats.sums import Sums
from bncore.formats.tables import TableChecker
from bncore.network import Network
from bncore.node import Node
from bncore.progress import checkpoint
from bncore.text import CONTROL_CHARACTERS, count, listing

__all__ = [
    "MOST_PARENTS",
    "Builder",
    "Cells",
    "Certain",
    "Draft",
    "Flat",
    "Keyed",
    "Listed",
    "Noisy",
    "Row",
    "Sums",
    "Table",
]

# A default row must not make more of a small file than the largest file could spell out.
ALL_ENTRIES = limits.TEXT_BYTES // 2
MOST_PARENTS = 62  # numpy has 64 axes
_MOST_CYCLES = 5


class Builder(Problems):
    """A reader adds what it finds, in any order, and then calls `build`."""

    def __init__(self, file: str, text: str | bytes = "", sums: Sums = Sums.EXPORTED) -> None:
        super().__init__(file, text)
        self.name = ""
        self.about = ""
        self.notes: list[str] = []
        self.drafts: dict[str, Draft] = {}
        self._sums = sums
        self._targets: dict[str, int] = {}
        self._scenarios: dict[str, list[tuple[Finding | str, int]]] = {}
        self._rescaled: list[Rescaled] = []

    def add(self, draft: Draft) -> Draft:
        """Declare a node. The draft may still be filled in afterwards."""
        checkpoint()
        if len(self.drafts) == limits.NODES:
            self.too_many_nodes(draft.line)
        first = self.drafts.setdefault(draft.name, draft)
        if first is not draft:
            message = f"the node {shortened(draft.name)} is repeated"
            self.problem(f"{message}; it is first on line {first.line}", draft.line)
        return draft

    def target(self, name: str, line: int) -> None:
        self._targets.setdefault(name, line)

    def scenario(self, name: str, line: int, findings: Iterable[tuple[Finding | str, int]]) -> None:
        """Add findings, each with its line, to the scenario of this name."""
        if self._is_name(name, "a scenario", line):
            self._scenarios.setdefault(name, []).extend(findings)

    def build(self) -> Network:
        if not self.drafts and not self.found and self._sums is not Sums.TYPED:
            self.fail("the file has no nodes")
        states = {name: own for name, draft in self.drafts.items() if (own := self._states(draft))}
        ready = [draft for draft in self.drafts.values() if self._is_linked(draft, states)]
        self._check_sizes(ready, states)
        self._check_cycles()
        nodes = []
        for position, draft in enumerate(ready):
            checkpoint(position / len(ready), "checking tables")
            nodes.append(self._node(draft, states))
        for name, line in self._targets.items():
            if name not in self.drafts:
                hint = self.suggest(name, self.drafts)
                self.problem(f"the target {shortened(name)!r} is not a node", line, hint)
        if self.found:
            self._check_scenarios_alone(states)
        self.check()
        network = Network(
            tuple(filter(None, nodes)),
            one_line(self.name),
            paragraphs(self.about),
            tuple(self._targets),
            notes=tuple(map(one_line, [*self.notes, *self._rescaling_note()])),
        )
        scenarios = self._resolved_scenarios(network)
        self.check()
        return replace(network, scenarios=scenarios) if scenarios else network

    def _is_name(self, name: str, owner: str, line: int) -> bool:
        if not name:
            self.problem(f"{owner} has an empty name", line)
        elif CONTROL_CHARACTERS.search(name):
            self.problem(f"{owner} has a control character in its name, {shortened(name)!r}", line)
        else:
            return True
        return False

    def _states(self, draft: Draft) -> States | None:
        if not self._is_name(draft.name, "a node", draft.line) or draft.states is None:
            return None
        name, line = shortened(draft.name), draft.states_line or draft.line
        states = {state: position for position, state in enumerate(draft.states)}
        if not states:
            self.problem(f"{name} has no states", line)
        elif len(states) < len(draft.states):
            self.problem(f"{name}: repeated state {_repeated(draft.states)}", line)
        elif all([self._is_name(state, f"{name}: a state", line) for state in states]):  # noqa: C419
            return states
        return None

    def _is_linked(self, draft: Draft, states: dict[str, States]) -> bool:
        """Whether the node and its parents are sound enough for its table to be checked."""
        name, line = shortened(draft.name), draft.parents_line or draft.line
        for parent in draft.parents:
            if parent not in self.drafts:
                hint = self.suggest(parent, self.drafts)
                self.problem(f"{name}: the parent {shortened(parent)!r} is not a node", line, hint)
        if len(set(draft.parents)) < len(draft.parents):
            self.problem(f"{name}: repeated parent {_repeated(draft.parents)}", line)
            return False
        return all(member in states for member in (draft.name, *draft.parents))

    def _check_sizes(self, drafts: list[Draft], states: dict[str, States]) -> None:
        total = 0
        for draft in drafts:
            if draft.table is None:
                continue
            sizes = [len(states[parent]) for parent in draft.parents]
            if isinstance(draft.table, Noisy):
                rows = sum(sizes) + 1
            else:
                rows = math.prod(sizes[: MOST_PARENTS + 1])
            entries = rows * len(states[draft.name])
            total += entries
            if entries > limits.TABLE_ENTRIES:
                self.table_too_large(draft.name, draft.table.line)
            if len(sizes) > MOST_PARENTS and not isinstance(draft.table, Noisy):
                excess = f"its table passes the limit of {MOST_PARENTS} parents"
            elif total > ALL_ENTRIES:
                excess = f"the tables together pass the limit of {ALL_ENTRIES:,} entries"
            else:
                continue
            self.past_limit(f"{shortened(draft.name)}: {excess}", draft.table.line)

    def _check_cycles(self) -> None:
        drafts = list(self.drafts.values())
        index = {name: position for position, name in enumerate(self.drafts)}
        parents = [[index[name] for name in draft.parents if name in index] for draft in drafts]
        for _ in range(_MOST_CYCLES):
            cycle = graph.find_cycle(parents)
            if not cycle:
                return
            names = [shortened(drafts[position].name) for position in cycle]
            if len(names) > 24:
                names[12:-8] = [f"({len(names) - 20:,} more)"]
            closing = drafts[cycle[-1]]
            line = closing.parents_line or closing.line
            self.problem(f"the arrows form a cycle: {' -> '.join(names)}", line)
            for position in cycle:
                parents[position] = []

    def _node(self, draft: Draft, states: dict[str, States]) -> Node | None:
        own = states[draft.name]
        if draft.cost is not None and not 0 <= draft.cost < math.inf:
            self.problem(f"{shortened(draft.name)}: the cost must be 0 or more", draft.line)
        rising = all(low < high for low, high in pairwise([-math.inf, *draft.bins, math.inf]))
        if draft.bins and not (rising and len(draft.bins) == len(own) - 1):
            wanted = f"{count(len(own) - 1, 'rising number')}, one between each two states"
            self.problem(f"{shortened(draft.name)}: the bins need {wanted}", draft.line)
        if draft.table is None:
            if not self.found:
                self.problem(f"{shortened(draft.name)} has no table", draft.line)
            return None
        parents = [states[parent] for parent in draft.parents]
        checker = TableChecker(self, self._sums, draft, own, parents)
        cpt = checker.checked(draft.table)
        self._rescaled += checker.rescaled
        if cpt is None or self.found:
            return None
        return Node(
            draft.name,
            tuple(own),
            tuple(draft.parents),
            cpt,
            label=one_line(draft.label),
            about=paragraphs(draft.about),
            cost=draft.cost,
            observable=draft.observable,
            bins=tuple(draft.bins),
        )

    def _rescaling_note(self) -> list[str]:
        if not self._rescaled:
            return []
        rows = count(sum(rescaled.rows for rescaled in self._rescaled), "row")
        nodes = listing(dict.fromkeys(rescaled.node for rescaled in self._rescaled), most=3)
        worst = max(self._rescaled, key=lambda rescaled: abs(rescaled.total - 1))
        return [f"rescaled {rows} of {nodes} to sum to 1; the furthest sum was {worst.total:.6g}"]

    def _check_scenarios_alone(self, states: dict[str, States]) -> None:
        """Findings need only names and states, so a broken table need not hide their faults."""
        if self._scenarios and len(states) == len(self.drafts):
            nodes = (
                Node(name, tuple(own), (), np.full(len(own), 1 / len(own)))
                for name, own in states.items()
            )
            self._resolved_scenarios(Network(tuple(nodes)))

    def _resolved_scenarios(self, network: Network) -> dict[str, tuple[Finding, ...]]:
        scenarios = {}
        for name, items in self._scenarios.items():
            findings = [
                finding
                for item, line in items
                for finding in self._resolved(network, name, [item], line)
            ]
            scenarios[name] = self._resolved(network, name, findings, items[0][1]) if items else ()
        return scenarios

    def _resolved(
        self, network: Network, scenario: str, findings: Sequence[Finding | str], line: int
    ) -> tuple[Finding, ...]:
        try:
            return resolve(network, findings)
        except Error as error:
            self.problem(f"scenario {shortened(scenario)}: {error}", line)
            self._effort -= len(network)  # for the search that gave the error its hint
            if self._effort < 0:
                self.check()
            return ()


def _repeated(names: Sequence[str]) -> str:
    return listing(repr(shortened(name)) for name, times in Counter(names).items() if times > 1)
