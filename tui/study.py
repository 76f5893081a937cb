"""What the app keeps about learning while one network is open."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from bncore.network import Network
from bncore.node import Node

if TYPE_CHECKING:
    from bncore.learning import Learned
    from tui.session import Session
    from tui.state import History


class Origin(NamedTuple):
    """The counts that gave a table, and the pseudo-count that was added to them."""

    learned: Learned
    smoothing: float


class Study:
    """Origins go by the node's identity, so that they follow undo and an edit ends them."""

    def __init__(self, locked: list[str]) -> None:
        self.file = ""
        self.locked = locked
        self.origins: WeakKeyDictionary[Node, Origin] = WeakKeyDictionary()
        self.newcomers: WeakSet[Network] = WeakSet()
        """Networks that were made from a file's columns, in place of the open one."""

    def record(self, network: Network, origin: Origin) -> None:
        for name in origin.learned.counts:
            self.origins[network[name]] = origin

    def origin_in(self, network: Network, preferred: str) -> Origin | None:
        """That of the preferred node, or else of any node."""
        nodes = (*([network[preferred]] if preferred in network else []), *network)
        return next((self.origins[node] for node in nodes if node in self.origins), None)


_studies: WeakKeyDictionary[History, Study] = WeakKeyDictionary()


def study_of(session: Session) -> Study:
    if session.history not in _studies:
        kept = session.store.section("locks").get(session.place)
        names = [name for name in kept if isinstance(name, str)] if isinstance(kept, list) else []
        _studies[session.history] = Study(names)
    return _studies[session.history]


def is_another_network(session: Session) -> bool:
    """Whether learning has put a new network in the place of the one that was last saved."""
    newcomers = study_of(session).newcomers
    for document in (session.document, *reversed(session.history.past)):
        if document.network is session.saved:
            break
        if document.network in newcomers:
            return True
    return False


def locked_nodes(session: Session) -> list[str]:
    return [name for name in study_of(session).locked if name in session.network]


def set_locks(session: Session, names: list[str]) -> None:
    """Locks on the user's own files are remembered between runs."""
    study_of(session).locked = names
    if session.source and not session.source.bundled:
        session.store.put("locks", session.place, names)
