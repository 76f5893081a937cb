"""Choosing, starting and finishing lessons."""

from __future__ import annotations

import secrets
from functools import partial
from typing import TYPE_CHECKING

from bncore.errors import Error
from bncore.lessons import Lesson, bundled_lessons, load_lesson
from tui import course
from tui.dialogs.picker import Choice, Picker
from tui.panes.lesson import LessonPane

if TYPE_CHECKING:
    from tui.session import Session


def lessons(session: Session, argument: str) -> None:
    pane = session.panes.slots.get("lesson")
    if argument:
        _start(session, argument)
    elif pane and not pane.focused:
        session.panes.focus = pane
    else:
        _offer(session)


def forward(session: Session, argument: str) -> None:
    _open_lesson(session).forward()


def back(session: Session, argument: str) -> None:
    _open_lesson(session).backward()


def names(session: Session, typed: str) -> list[str]:
    from tui.commands.completion import files

    own = [summary.name for summary in bundled_lessons() if summary.name.startswith(typed)]
    return [*own, *(files(session, typed) if typed else ())]


def finish(session: Session, pane: LessonPane) -> None:
    sitting = pane.sitting
    course.remember(session.store, sitting, finished=True)
    session.panes.close(pane)
    session.say("")
    right, asked = sitting.score
    score = f", with {right} of {asked} right" if asked else ""
    done = f"You have finished {sitting.lesson.title}{score}."
    _offer(session, f"{done} Choose another, or press Esc to explore.")


def _open_lesson(session: Session) -> LessonPane:
    pane = session.panes.slots.get("lesson")
    if not isinstance(pane, LessonPane):
        raise Error(f"no lesson is open; {session.keyboard.label('lessons')} lists them")
    return pane


def _offer(session: Session, explain: str = "") -> None:
    store, summaries = session.store, bundled_lessons()
    choices = [
        Choice(
            f"{own.number:2} {own.title}",
            partial(_start, session, own.name),
            course.standing(store, own.name, own.steps),
            own.about,
        )
        for own in summaries
    ]
    cursor = course.suggested(store, [own.name for own in summaries])
    session.show(Picker("Lessons", choices, explain, cursor))


def _start(session: Session, name: str) -> None:
    def begin(lesson: Lesson) -> None:
        sitting = course.resume(session.store, lesson, secrets.randbits(32))
        LessonPane(session, sitting).go(sitting.index)

    session.start_task("Working out the lesson", lambda _: load_lesson(name), begin)
