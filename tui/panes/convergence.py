"""The convergence chart of the selected posterior, for one sampler or a race of all four."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from bncore.node import Node
from bncore.sampling import SAMPLERS, Trace, fresh_seed, race
from tui.commands.action import Shortcut
from tui.draw.convergence import convergence_rows
from tui.draw.posteriors import vector_of
from tui.draw.text import Row
from tui.panes.base import Analysis, Sheet
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session


class ConvergencePane(Analysis[dict[str, Trace]]):
    help = (
        "The selected node's estimate against the number of samples, on a log scale. The shading "
        "is the 95% interval and the dashed line is the exact value; a faint stretch was no answer "
        "yet. In a race each sampler is drawn as its initial. 'Kept' is the share of samples that "
        "agreed with the findings. 'Effective' is how many perfect samples would do as "
        "well. Up and down pick the node; left and right pick the state."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.racing = False
        self._charted = ""
        self._states: dict[str, int] = {}

    @property
    def _node(self) -> Node:
        """The selected node. While a finding fixes that, the one charted before stays."""
        session, network = self.session, self.session.network
        fixed = {finding.node for finding in session.findings if finding.fixes_state}
        names = chain((session.view.selected, self._charted), session.targets, network.names)
        free = (name for name in names if name in network and name not in fixed)
        self._charted = next(free, session.node.name)
        return network[self._charted]

    @property
    def _state(self) -> int:
        node = self._node
        return self._states.get(node.name, 0) % len(node.states)

    def title(self) -> str:
        kind = "Race" if self.racing else "Convergence"
        if not len(self.session.network):
            return kind
        given = " | findings" * bool(self.session.findings)
        return f"{kind}: P({self._node.name} = {self._node.states[self._state]}{given})"

    def note(self) -> Row:
        return [(f"seed {self.session.live.sampler.seed}", "dim")]

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("toggle-race", ("R",), "one sampler" if self.racing else "race", self.choose),
            Shortcut("new-seed", ("N",), "new seed", self._reseed),
            Shortcut("chart-state", ("right",), "state", lambda: self.sideways(1)),
        )

    def choose(self) -> None:
        self.racing = not self.racing

    def _reseed(self) -> None:
        self.session.view.sampler = replace(self.session.live.sampler, seed=fresh_seed())

    def move(self, rows: int) -> None:
        self.session.panes.posteriors.move(rows)

    def sideways(self, step: int) -> None:
        self._states[self._node.name] = self._state + step

    def question(self) -> Hashable:
        return self._node.name, self.session.live.sampler, self.racing

    def work(self) -> Work[dict[str, Trace]]:
        session, settings = self.session, self.session.live.sampler
        findings, node = session.findings, self._node.name
        methods = SAMPLERS if self.racing else (settings.method,)
        return lambda engine: race(engine.network, findings, node, settings, methods)

    def show(self, result: dict[str, Trace], width: int) -> Sheet:
        node = self._node
        exact = vector_of(self.session.live.exact, node)
        level = exact[self._state] if exact else None
        return Sheet(convergence_rows(result, self._state, level, width, min(self.height, 36)))
