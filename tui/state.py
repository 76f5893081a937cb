"""One immutable document with undo, and the view's state apart from it."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from bncore.evidence import Finding
from bncore.network import Network

if TYPE_CHECKING:
    from bncore.sampling import Settings

Case = tuple[Network, tuple[Finding, ...]]

_UNDO_STEPS = 1000


class Document(NamedTuple):
    """`off` holds findings that are switched off; `step` says what led to this document."""

    network: Network
    findings: tuple[Finding, ...] = ()
    off: tuple[Finding, ...] = ()
    step: str = ""

    @property
    def case(self) -> Case:
        """All that a result depends on."""
        return self.network, self.findings


class History:
    """`previous` is what was on screen before the last change, undo or redo."""

    def __init__(self, document: Document) -> None:
        self.current = self.previous = document
        self.past: deque[Document] = deque(maxlen=_UNDO_STEPS)
        self.future: list[Document] = []
        self._before_push: tuple[Document, list[Document]] | None = None

    def push(self, document: Document, merge: bool = False) -> None:
        """With `merge`, the document takes the place of the last step."""
        if not (merge and self.past):
            self._before_push = (self.previous, self.future)
            self.past.append(self.current)
            # A step that moves no number, such as naming a scenario, keeps the changes on show.
            old = self.current
            if old.network.nodes is not document.network.nodes or old.findings != document.findings:
                self.previous = old
        self.current, self.future = document, []

    def take_back(self) -> bool:
        """Forget a step just taken, as though it never had been. False if there is none."""
        if self._before_push is None:
            return False
        self.current = self.past.pop()
        self.previous, self.future = self._before_push
        self.keep()
        return True

    def keep(self) -> None:
        """From now on only undo leaves the current document."""
        self._before_push = None

    def undo(self) -> None:
        self.future.append(self.current)
        self.previous, self.current = self.current, self.past.pop()
        self.keep()

    def redo(self) -> None:
        self.past.append(self.current)
        self.previous, self.current = self.current, self.future.pop()
        self.keep()


@dataclass
class View:
    """How the document is looked at. None of this is undone."""

    selected: str = ""
    targets: tuple[str, ...] = ()
    unobservable: frozenset[str] = frozenset()
    folded: set[str] = field(default_factory=set)
    order: str = "tree"
    baseline: str = "last step"
    pinned: Case | None = None
    sampled: bool = False
    sampler: Settings | None = None
    hidden: bool = False
    zoomed: bool = False
