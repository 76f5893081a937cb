"""Setting the app up for a lesson's step, and telling the lesson what state the app is in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bncore.evidence import Finding
from bncore.lessons import Lesson, Situation, Step, Task, View
from bncore.lessons.tasks import differences
from bncore.text import quote
from tui.commands.action import function_named
from tui.commands.table import ACTIONS
from tui.panes.base import Pane
from tui.panes.comparison import ComparePane
from tui.panes.explanations import BestPane
from tui.panes.graph import GraphPane
from tui.panes.independence import IndependencePane
from tui.panes.joint import JointPane
from tui.panes.ranking import NextPane
from tui.panes.reasons import WhyPane
from tui.panes.sensitivity import SensitivityPane
from tui.panes.working import WorkingPane
from tui.study import Origin, study_of

if TYPE_CHECKING:
    from bncore.learning import Learned
    from tui.session import Session

_VIEWS: dict[str, type[Pane]] = {
    "graph": GraphPane,
    "joint": JointPane,
    "working": WorkingPane,
    "independence": IndependencePane,
    "next": NextPane,
    "why": WhyPane,
    "best": BestPane,
    "sensitivity": SensitivityPane,
    "compare": ComparePane,
}


def situation(session: Session) -> Situation:
    panes, view = session.panes, session.view
    views = [name for name, kind in _VIEWS.items() if type(panes.slots.get(kind.placement)) is kind]
    views += ["table"] * panes.table.focused + list(session.modes)
    return Situation(
        session.network, session.findings, session.targets, view.selected, views, view.sampled
    )


def would_lose_edits(session: Session, lesson: Lesson) -> bool:
    """Edits that merely made one of the lesson's networks, or smoothed one, are no loss."""
    if not session.unsaved:
        return False
    built = (step.ask.network for step in lesson.steps if isinstance(step.ask, Task))
    networks = {*(step.scene.network for step in lesson.steps), *built}
    origins = map(study_of(session).origins.get, session.network)
    if all(origin and origin.learned.network in networks for origin in origins):
        return False
    return all(own is None or any(differences(own, session.network)) for own in networks)


def strayed(session: Session, step: Step) -> bool:
    """Whether the screen no longer shows the case that the step's text is about."""
    scene = step.scene
    if isinstance(step.ask, Task):
        return not any(name in session.network for name in scene.network.names)
    return set(session.findings) != set(scene.findings) or any(
        differences(scene.network, session.network, tolerance=0)
    )


def stage(session: Session, step: Step) -> None:
    scene, panes = step.scene, session.panes
    for name in list(session.modes):
        session.leave_mode(name)
    for slot in ("main", "side", "strip"):
        if slot in panes.slots:
            panes.close(panes.slots[slot])
    counts = scene.view is not None and scene.view.name == "counts"
    # The student's own copy stays, with its undo steps; but counts belong to the lesson's copy.
    if counts or any(differences(scene.network, session.network, tolerance=0)):
        session.open(scene.network)
    if session.findings != scene.findings:
        _enter(session, scene.findings)
    session.say("")
    view = session.view
    view.targets, view.sampled, view.zoomed = scene.targets, scene.sampled, False
    if scene.selection:
        session.select(scene.selection)
    panes.table_in_front = scene.view is not None and scene.view.name in ("table", "counts")
    if scene.view:
        _open(session, scene.view)
    # On a screen with room for one pane, the task must be read before it can be done.
    reading = panes.cramped or panes.table_in_front or "side" in panes.slots
    panes.focus = panes.slots["lesson"] if reading or not isinstance(step.ask, Task) else panes.home


def _enter(session: Session, findings: tuple[Finding, ...]) -> None:
    """The last finding is a step of its own, so that the change on screen is its effect."""
    session.change("The lesson's findings", findings=findings[:-1], off=())
    session.history.previous = session.document
    if findings:
        session.change(str(findings[-1]), findings=findings)


def _open(session: Session, view: View) -> None:
    node = view.nodes[0] if view.nodes else None
    if view.name == "joint":
        session.panes.open(JointPane(session, node, view.state))
    elif view.name == "working":
        session.panes.open(WorkingPane(session, node, view.by, view.order, view.step - 1))
    elif view.learned:
        _show_counts(session, view.learned)
    elif view.name != "table":
        # Not through the keyboard, whose listeners would see a scene that is half set.
        function_named(ACTIONS[view.name].run)(session, ", ".join(map(quote, view.nodes)))


def _show_counts(session: Session, learned: Learned) -> None:
    from tui.commands import counts

    study_of(session).record(learned.network, Origin(learned, learned.prior.pseudo_count))
    counts.show(session)
