"""What the what-if panes share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from bncore.analysis.target import leading_state, telling_states
from bncore.evidence import Finding
from bncore.text import count, listing
from tui.commands.action import Shortcut
from tui.dialogs.picker import Choice, Picker
from tui.draw.text import Row
from tui.panes.base import Analysis, Sheet
from tui.solver import Job

if TYPE_CHECKING:
    from tui.session import Session

T = TypeVar("T")

MOST_ROWS = 200
_NODE_ACTIONS = {"state", "next-state", "retract", "rule-out", "uncertain", "do", "target"}


def rest_row(total: int, command: str) -> list[Row]:
    """Ends a list that was cut at `MOST_ROWS`."""
    more = f"{count(total - MOST_ROWS, 'more row')}: see bntui {command}"
    return [[(more, "dim")]] if total > MOST_ROWS else []


class WhatIf(Analysis[T]):
    """`named` nodes, typed after the command, take the targets' place as its subjects."""

    def __init__(self, session: Session, named: Sequence[str] = ()) -> None:
        super().__init__(session)
        self._named = tuple(named)
        self._selection = session.view.selected
        self._laid_out: tuple[object, Hashable, Sheet] | None = None
        before = session.panes.focus
        # Walking a list moves the selection, but the question is still about the same node.
        if isinstance(before, WhatIf) and before._selection == self._selection:
            self._opened_on: str = before._opened_on

    @property
    def subjects(self) -> tuple[str, ...]:
        named = tuple(name for name in self._named if name in self.session.network)
        return named or super().subjects

    @property
    def subjects_in_short(self) -> str:
        names = self.subjects
        if len(names) > 2 and names == self.session.targets:
            return f"the {len(names)} targets"
        return listing(names, most=3)

    def node_at_cursor(self) -> str | None:
        return None

    def cursor_moved(self) -> None:
        if node := self.node_at_cursor():
            self.session.select(node)
            self._selection = node

    def take_key(self, key: str) -> bool:
        """A key that acts on a node means the cursor's, unless another was just looked up."""
        acts = self.session.keyboard.bound.get(key) in _NODE_ACTIONS
        if acts and self._selection == self.session.view.selected:
            if not (self.session.view.hidden or self.job.done):
                self.session.say("The list is being updated; try again in a moment")
                return True
            self.cursor_moved()
        return False

    @property
    def result(self) -> T | None:
        return None if self.session.view.hidden else super().result

    def draw(self, width: int, height: int) -> list[Row]:
        if not self.focused:
            self._selection = self.session.view.selected
        return super().draw(width, height)

    def kept(self, result: T, look: Hashable, lay_out: Callable[[], Sheet]) -> Sheet:
        """The sheet, laid out again only when the result or the `look` has changed."""
        last = self._laid_out
        if last is None or last[0] is not result or last[1] != look:
            last = self._laid_out = result, look, lay_out()
        return last[2]


class AboutOneState(WhatIf[T]):
    """An analysis of one state of one subject. The arrows go through the others."""

    def __init__(self, session: Session, named: Sequence[str] = (), state: str = "") -> None:
        super().__init__(session, named)
        self._target = Finding(named[0], state) if state else None

    def _choices(self) -> list[Finding]:
        choices = []
        for name in self.subjects:
            states = self.session.network[name].states
            choices += [Finding(name, state) for state in telling_states(states)]
        return choices

    @property
    def target(self) -> Finding:
        """At first, the state that the findings raise most: the selected subject's, or any's."""
        session, target, subjects = self.session, self._target, self.subjects
        if (
            target
            and target.node in subjects
            and target.state in session.network[target.node].states
        ):
            return target
        nodes = (self._opened_on,) if self._opened_on in subjects else subjects
        if nodes and not session.view.hidden:
            # This job is ahead of the analysis in its lane, so no other state's result is shown.
            work = partial(leading_state, nodes=nodes, findings=session.findings)
            job: Job[Finding] = session.want((self, "target"), nodes, work)
            if job.value is not None:
                self._target = job.value
                return job.value
        return next((one for one in self._choices() if one.node in nodes), Finding(""))

    def _aim(self, target: Finding) -> None:
        self._target, self.cursor = target, 0

    def sideways(self, step: int) -> None:
        choices = self._choices()
        if len(choices) == 1:
            choices = self._every_state()
        if choices:
            place = choices.index(self.target) + step if self.target in choices else 0
            self._aim(choices[place % len(choices)])

    def _every_state(self) -> list[Finding]:
        network = self.session.network
        return [Finding(name, state) for name in self.subjects for state in network[name].states]

    def _pick(self) -> None:
        choices = [Choice(str(one), partial(self._aim, one)) for one in self._every_state()]
        self.session.show(Picker("About which state?", choices))

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("next-subject", ("right",), "next target", partial(self.sideways, 1)),
            Shortcut("pick-subject", ("p",), "pick target", self._pick),
        )
