"""Targets and "I can't observe this", remembered beside files that do not hold them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bncore.network import Network

if TYPE_CHECKING:
    from tui.session import Session


def _in_file(network: Network) -> dict[str, list[str]]:
    return {
        "targets": list(network.targets),
        "unobservable": sorted(node.name for node in network if not node.observable),
    }


def remember_marks(session: Session) -> None:
    if session.source:
        view = session.view
        chosen = {"targets": list(session.targets), "unobservable": sorted(view.unobservable)}
        marks = {"file": _in_file(session.source.network), "chosen": chosen}
        session.store.put("marks", session.place, marks)


def recall_marks(session: Session) -> tuple[tuple[str, ...], frozenset[str]]:
    """The user's own marks, unless the file's have changed since they were made."""
    marks = _in_file(session.source.network if session.source else session.saved)
    remembered = session.store.section("marks").get(session.place)
    try:
        for kind, in_file in marks.items():
            if remembered and remembered["file"][kind] == in_file:
                marks[kind] = [name for name in remembered["chosen"][kind] if name in session.saved]
    except (KeyError, TypeError):  # a damaged record counts as none
        pass
    return tuple(marks["targets"]), frozenset(marks["unobservable"])
