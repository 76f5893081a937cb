"""What a drawing shows of each node: its marks, its findings and its posterior."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from bncore.beliefs import Beliefs
from bncore.evidence import Finding, Kind
from bncore.network import Network
from tui.draw import numbers
from tui.draw.text import Row, Span, pad, restyle, squeeze, width

_SOFT_SIGNS = {Kind.RULED_OUT: "!", Kind.LIKELIHOOD: "~", Kind.BELIEF: "~"}
_MARGIN_WIDTH = 6
_LONGEST_LABEL = 14


@lru_cache(maxsize=1)
def _widest_label(network: Network) -> int:
    labels = {state for node in network for state in node.states}
    return min(max(map(width, labels)), _LONGEST_LABEL)


@dataclass(frozen=True, eq=False)
class Scene:
    """Nodes are known by position. `stale` beliefs belong to earlier findings."""

    network: Network
    findings: tuple[Finding, ...] = ()
    beliefs: Beliefs | None = None
    selected: int | None = None
    targets: Collection[str] = ()
    marks: Mapping[int, Row] = field(default_factory=dict)
    hidden: bool = False
    stale: bool = False

    @cached_property
    def fixed(self) -> dict[int, Finding]:
        """The finding that fixes each node's state; an intervention outranks an observation."""
        fixing = sorted(
            (f for f in self.findings if f.fixes_state), key=lambda f: f.kind is Kind.DO
        )
        return {self.network.index[finding.node]: finding for finding in fixing}

    @cached_property
    def cut(self) -> frozenset[int]:
        return frozenset(node for node, finding in self.fixed.items() if finding.kind is Kind.DO)

    @cached_property
    def _soft(self) -> dict[int, str]:
        soft = (finding for finding in self.findings if not finding.fixes_state)
        return {self.network.index[finding.node]: _SOFT_SIGNS[finding.kind] for finding in soft}

    @cached_property
    def _answers(self) -> Beliefs | None:
        unfit = self.hidden or bool(getattr(self.beliefs, "trouble", None))
        if self.beliefs is None or unfit:
            return None
        old, new = self.beliefs.network, self.network
        same = old is new or (old.names, old.sizes) == (new.names, new.sizes)
        return self.beliefs if same else None

    @property
    def estimated(self) -> bool:
        return self.beliefs is not None and self.beliefs.method != "exact"

    @property
    def number_width(self) -> int:
        return numbers.number_format.width + _MARGIN_WIDTH * self.estimated

    def title(self, node: int, cells: int) -> Row:
        """The name, then its signs: a soft finding, a target, and the marks of independence."""
        name = self.network.names[node]
        signs = [(self._soft[node], "evidence")] if node in self._soft else []
        if name in self.targets:
            signs.append(("*", "target"))
        signs += self.marks.get(node, ())
        style = "evidence" if node in self.fixed else "bold"
        if node == self.selected:
            style += " cursor"
        gap = [(" ", "")] if signs else []
        return [(squeeze(name, cells - len(signs) - len(gap)), style), *gap, *signs]

    def shown_states(self, node: int, most: int) -> list[int]:
        """All states if there is room; else the first of two, or the likeliest few."""
        states = self.network.nodes[node].states
        if len(states) <= most:
            return list(range(len(states)))
        if node in self.fixed:
            fixed = states.index(self.fixed[node].state)
            return sorted([fixed, *(at for at in range(most) if at != fixed)][:most])
        if len(states) == 2 or self._answers is None:
            return list(range(most))
        chances = self._answers.vector(self.network.names[node])
        return sorted(np.argsort(-chances, kind="stable")[:most].tolist())

    def state_row(self, node: int, state: int, label_cells: int, cells: int) -> Row:
        """`yes ████···· 28.4%` in exactly `cells`."""
        label = self.network.nodes[node].states[state]
        bar_cells = cells - label_cells - self.number_width - 1
        style = ""
        if node in self.fixed:
            chosen = label == self.fixed[node].state
            style = "evidence" if chosen else "dim"
            word = ("set" if node in self.cut else "seen") if chosen else ""
            value = [*numbers.bar(chosen, bar_cells, style), self._number(word, style)]
        elif self._answers is None:
            word = numbers.HIDDEN if self.hidden else ""
            value = [*numbers.bar(0, bar_cells), self._number(word, "dim")]
        else:
            value = self._posterior(self._answers, node, state, bar_cells)
        return [(pad(label, label_cells) + " ", style), *value]

    def summary(self, node: int, cells: int) -> Row:
        """One state's row, for a drawing that gives each node a single line."""
        label_cells = min(max((cells - self.number_width) // 2, 3), _widest_label(self.network))
        return self.state_row(node, self.shown_states(node, 1)[0], label_cells, cells)

    def label_width(self, node: int) -> int:
        return max(map(width, self.network.nodes[node].states))

    def _number(self, text: str, style: str) -> Span:
        return text.rjust(self.number_width), style

    def _posterior(self, beliefs: Beliefs, node: int, state: int, bar_cells: int) -> Row:
        span = beliefs.span(self.network.names[node])
        chances = beliefs.flat[span]
        value = float(chances[state])
        if self.estimated:
            low, high = (float(getattr(beliefs, end)[span][state]) for end in ("low", "high"))
            text = numbers.chance(value, certain=False) + numbers.margin(value, low, high)
            bar = numbers.bar(value, bar_cells, "estimate", (low, high))
        else:
            text = numbers.chance(value, certain=np.count_nonzero(chances) == 1)
            bar = numbers.bar(value, bar_cells - max(len(text) + 1 - self.number_width, 0))
            text = f" {text}"
        row = [*bar, self._number(text, "")]
        return restyle(row, "dim") if self.stale else row

    def arrow_style(self, parent: int, children: Collection[int]) -> str:
        """The look of a stretch of line that carries this parent's arrows to these children."""
        if self.cut.issuperset(children):
            return "dim"
        if self.selected in children and self.selected not in self.cut:
            return "bold parent"
        return "bold child" if self.selected == parent else ""
