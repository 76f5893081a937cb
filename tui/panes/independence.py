"""Whether two nodes are independent given the findings, and why."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bncore import independence
from bncore.errors import Error, LimitExceeded
from bncore.exact import Engine
from bncore.network import Network
from tui.commands.action import Shortcut
from tui.dialogs.picker import Choice, Picker
from tui.draw import independence as draw
from tui.draw.text import Row, wrap
from tui.panes.base import Analysis, Sheet
from tui.solver import Work

if TYPE_CHECKING:
    from tui.session import Session


class Report(NamedTuple):
    """`numbers` is a few words while they are on their way, or where they are out of reach."""

    found: independence.Separation
    blanket: tuple[str, ...]
    reach: tuple[str, ...]
    numbers: independence.Comparison | str


class IndependencePane(Analysis[Report]):
    help = (
        "A chain or a fork is blocked when its middle node is observed. A collider is blocked "
        "until it, or a node below it, has a finding. Two nodes are independent (d-separated) "
        "when every path between them is blocked. The pair stays put while you change findings."
    )

    def __init__(self, session: Session, names: Sequence[str] = ()) -> None:
        super().__init__(session)
        self._names = tuple(names)

    @property
    def pair(self) -> tuple[str, ...]:
        """The two nodes. One that is not chosen yet, or was deleted, is filled in."""
        session, network = self.session, self.session.network
        if len(self._names) < 2 or not all(name in network for name in self._names):
            known = {finding.node for finding in session.findings if finding.fixes_state}
            others = (one for one in (session.view.selected, *self.subjects) if one not in known)
            wanted = (*self._names, *self.subjects[:1], *others)
            names = [name for name in dict.fromkeys(wanted) if name in network][:2]
            if len(names) == 1 and len(network) > 1:
                names.append(_partner(network, names[0]))
            self._names = tuple(names)
        return self._names

    def title(self) -> str:
        return f"Independence of {' and '.join(self.pair)}" if self.pair else "Independence"

    def question(self) -> Hashable:
        return self.pair

    def work(self) -> Work[Report]:
        pair, findings = self.pair, self.session.findings

        def examine(engine: Engine) -> Iterator[Report]:
            network = engine.network
            if len(pair) < 2:
                raise Error("Independence takes two nodes, and this network has just one.")
            first, second = pair
            report = Report(
                independence.separation(network, first, second, findings),
                independence.markov_blanket(network, first, findings),
                independence.can_affect(network, first, findings),
                "Working out the numbers…",
            )
            yield report
            try:
                yield report._replace(numbers=independence.compare(engine, first, second, findings))
            except LimitExceeded as error:
                yield report._replace(numbers=f"The numbers are left out: {error}.")

        return examine

    def wanted_height(self, width: int) -> int:
        # Beside the graph on a small screen, the graph needs the room more.
        return 7 if "main" in self.session.panes.slots else 10

    def sheet(self, width: int) -> Sheet:
        """While the answers are hidden, the question stands for a class to answer."""
        sheet = super().sheet(width)
        if not self.session.view.hidden or len(self.pair) < 2:
            return sheet
        findings = [str(one) for one in self.session.findings]
        return sheet._replace(head=draw.question_rows(self.pair, findings, width))

    def show(self, result: Report, width: int) -> Sheet:
        """Where not all fits, the verdict and the most telling numbers stay in view."""
        found = result.found
        head = draw.verdict_rows(found, [str(one) for one in self.session.findings], width)
        paths = draw.path_rows(found, width)
        reach = draw.reach_rows(found.first, result.blanket, result.reach, width)
        table = self._numbers(result, width, draw.MOST_CELLS)
        sections = [rows for rows in (paths, table, reach) if rows]
        spare = self.height - len(head) - sum(map(len, sections))
        if spare < 0:
            return Sheet([*paths, *reach], head, self._numbers(result, width, 1))
        gap: list[Row] = [[]] * (spare >= len(sections))
        return Sheet([row for rows in sections for row in (*gap, *rows)], head)

    def _numbers(self, result: Report, width: int, most: int) -> list[Row]:
        if isinstance(result.numbers, str):
            return wrap(result.numbers, width, "dim")
        network, independent = self.session.network, result.found.independent
        return draw.number_rows(network, result.numbers, independent, width, most)

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("other-node", ("enter",), "pick the other node", self.choose),
            Shortcut("next-other", ("right",), "next", partial(self.sideways, 1)),
            Shortcut("swap-nodes", ("<", ">"), "swap", lambda: self._set(*self.pair[::-1])),
        )

    def sideways(self, step: int) -> None:
        if len(self.pair) == 2:
            others = [name for name in self.session.network.names if name != self.pair[0]]
            self._set(self.pair[0], others[(others.index(self.pair[1]) + step) % len(others)])

    def choose(self) -> None:
        if len(self.pair) < 2:
            return
        session, first = self.session, self.pair[0]
        network = session.network
        joined = independence.Flow.of(network, session.findings).connected(network.index[first])
        words = ("", "") if session.view.hidden else ("independent", "not independent")
        choices = [
            Choice(node.name, partial(self._set, first, node.name), words[at in joined], node.label)
            for at, node in enumerate(network)
            if node.name != first
        ]
        session.show(Picker(f"Is {first} independent of…", choices))

    def _set(self, *names: str) -> None:
        self._names, self.top = names, 0


def _partner(network: Network, name: str) -> str:
    """A node two steps away, where findings make a difference; failing that, any other."""
    node = network.index[name]
    parents, children = network.parents, network.children
    near = {node, *parents[node], *children[node]}
    routes = ((children, parents), (parents, children), (children, children), (parents, parents))
    far = (end for one, two in routes for middle in one[node] for end in two[middle])
    return network.names[next((end for end in far if end not in near), 0 if node else 1)]
