"""Edit mode: the only state of the app in which keys change the network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from bncore import editing
from bncore.network import Network
from tui.commands.action import Mode, Shortcut, function_named
from tui.panes.cells import CellPane
from tui.panes.table import TablePane
from tui.session import Session

_NAME = "edit"
# Name, keys, hint in the footer, and function.
_KEYS = (
    ("add-node", ("a",), "add node", "structure.add_node"),
    ("parents", ("p",), "parents", "structure.parents"),
    ("states", ("s",), "states", "states.menu"),
    ("write", ("W",), "save", "saving.write"),
    ("rename-node", ("r",), "rename", "structure.rename_node"),
    ("remove-node", ("R", "delete"), "remove", "structure.remove_node"),
    ("add-child", ("A",), "add child", "structure.add_child"),
    ("describe", ("I",), "label, about, cost", "describing.node"),
    ("noisy", ("N",), "noisy or plain", "structure.toggle_noisy"),
    ("save-target", ("t",), "target", "describing.target"),
)


class EditMode(Mode):
    def __init__(self, session: Session) -> None:
        self.session = session
        self.pane = CellPane(session)

    def badge(self) -> str:
        return "EDIT"

    def shortcuts(self) -> Sequence[Shortcut]:
        if self.pane.typing:
            return ()
        keys = _KEYS if len(self.session.network) else _KEYS[:1]
        return [Shortcut(name, own, hint, partial(self._run, run)) for name, own, hint, run in keys]

    def _run(self, function: str) -> None:
        function_named(function)(self.session, "")

    def leave(self) -> None:
        panes = self.session.panes
        if panes.table is self.pane:
            panes.set_table(None)
            panes.focus = panes.home if panes.focus is panes.table else panes.focus


def enter(session: Session) -> CellPane:
    """Turn the mode on, if it is off. The cursor stays on the row that it was on."""
    mode, old = session.modes.get(_NAME), session.panes.table
    if not isinstance(mode, EditMode):
        session.enter_mode(_NAME, mode := EditMode(session))
    if old is not mode.pane:
        session.leave_mode("counts")
        session.panes.set_table(mode.pane)
        if isinstance(old, TablePane) and len(session.network):
            mode.pane.start_at(old)
    return mode.pane


def toggle(session: Session, _: str) -> None:
    if isinstance(session.panes.table, CellPane):
        session.leave_mode(_NAME)
        session.say("Edit mode is off" + "; :w saves the edits" * session.unsaved)
        return
    session.panes.focus = enter(session)
    if len(session.network):
        session.say("Type a chance into the cell, or nudge it with + and -.  ? lists all the keys")
    else:
        session.say("Press a to add the first node")


def new_network(session: Session, name: str) -> None:
    def start() -> None:
        session.open(editing.empty_network(name))
        toggle(session, "")

    session.guard(start)


def set_chance(session: Session, typed: str) -> None:
    enter(session).set_typed(typed)


def apply(session: Session, step: str, edit: Callable[[Network], Network]) -> None:
    """Make an edit one undoable step, and take the findings through it."""
    old = session.document
    network, findings = editing.carry_findings(old.network, old.findings, edit)
    off = editing.carry_findings(old.network, old.off, edit)[1] if old.off else ()
    enter(session)
    lost = len(old.findings) - len(findings)
    step += f", and retracted {'its finding' if lost == 1 else 'its findings'}" * bool(lost)
    session.change(step, network=network, findings=findings, off=off)
