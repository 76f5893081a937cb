"""How far the student has come in each lesson, remembered between runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from bncore.lessons import Lesson, Sitting
from bncore.lessons.sitting import Reply
from tui.store import Store

_SECTION = "lessons"


def remember(store: Store, sitting: Sitting, finished: bool = False) -> None:
    """A finished lesson starts afresh next time, and keeps its score."""
    lesson = sitting.lesson
    record = {
        "steps": len(lesson.steps),
        "step": 0 if finished else sitting.index,
        "replies": [] if finished else [[at, *reply] for at, reply in sitting.replies.items()],
        "score": list(sitting.score) if finished else _record(store, lesson.name).get("score"),
    }
    store.put(_SECTION, lesson.name, record)


def resume(store: Store, lesson: Lesson, seed: int) -> Sitting:
    """Where the student left off, unless the lesson has changed its length since."""
    match _record(store, lesson.name):
        case {"steps": steps, "step": int(index), "replies": list(saved)} if steps == len(
            lesson.steps
        ):
            replies = {}
            for entry in saved:
                match entry:
                    case [int(at), int() | float() | None as given, bool(right)]:
                        replies[at] = Reply(given, right)
            return Sitting(lesson, index, seed, replies)
    return Sitting(lesson, 0, seed)


def suggested(store: Store, names: Sequence[str]) -> int:
    """Which lesson to offer: the one last left, unless it was finished, and then the next."""
    last = next((name for name in reversed(store.section(_SECTION)) if name in names), names[0])
    start = names.index(last)
    for turn in range(len(names)):
        at = (start + turn) % len(names)
        record = _record(store, names[at])
        if record.get("step") or record.get("score") is None:
            return at
    return start


def standing(store: Store, name: str, steps: int) -> str:
    """`step 3 of 9`, `done, 4 of 5 right` or, before the lesson is begun, `9 steps`."""
    match _record(store, name):
        case {"step": int(index), "steps": saved} if index and saved == steps:
            return f"step {index + 1} of {steps}"
        case {"score": [int(right), int(asked)]}:
            return f"done, {right} of {asked} right" if asked else "done"
    return f"{steps} steps"


def _record(store: Store, name: str) -> dict[str, Any]:
    record = store.section(_SECTION).get(name)
    return record if isinstance(record, dict) else {}
