"""`bntui lesson`: list the lessons, take or print one, or check a teacher's file."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from bncore.text import count
from tui.cli import common, output

if TYPE_CHECKING:
    from bncore.lessons import Lesson


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", nargs="?", help="a lesson's name or number, or a file")
    add("--print", action="store_true", help="print it as text, with the answers at the end")
    add("--no-answers", action="store_true", help="print it without the answers")
    add("--check", action="store_true", help="find its errors, and work out every answer")
    add("--restart", action="store_true", help="begin at the first step, wherever you left off")
    add("--seed", type=common.whole_number(0), default=1, help="for a drill's printed questions")
    common.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from bncore.lessons import load_lesson
    from tui.cli.start import has_terminal
    from tui.draw.lesson import handout

    if args.name is None:
        if args.print or args.no_answers or args.check or args.restart:
            args.usage_error("name a lesson; `bntui lesson` lists them")
        _list(args.json)
        return
    with output.progress("working out the lesson"):
        lesson = load_lesson(args.name)
    if args.check or args.json:
        _report(lesson, args.json)
    elif args.print or args.no_answers or not has_terminal():
        cells = min(output.page_width(), 88)
        output.print_rows(handout(lesson, cells, not args.no_answers, args.seed))
    else:
        _take(lesson, args.restart)


def _list(as_json: bool) -> None:
    from bncore.lessons import bundled_lessons
    from tui import course
    from tui.draw.text import Cell, columns
    from tui.store import Store

    store = Store()
    found = [(own, course.standing(store, own.name, own.steps)) for own in bundled_lessons()]
    if as_json:
        output.print_json({"lessons": [own._asdict() | {"progress": at} for own, at in found]})
        return
    lines: list[list[Cell]] = [
        [str(own.number), (own.name, "accent"), own.title, (at, "dim")] for own, at in found
    ]
    output.print_rows(columns(lines, "><*<", output.page_width()))


def _report(lesson: Lesson, as_json: bool) -> None:
    from bncore.lessons import Choice, Drill, Prediction, Task

    kinds = {Prediction: "prediction", Choice: "choice", Task: "task", Drill: "drill"}
    counts = {
        noun: sum(isinstance(step.ask, kind) for step in lesson.steps)
        for kind, noun in kinds.items()
    }
    if as_json:
        totals = {f"{noun}s": number for noun, number in counts.items()}
        output.print_json({"title": lesson.title, "steps": len(lesson.steps), **totals})
        return
    asked = "".join(f", {count(number, noun)}" for noun, number in counts.items() if number)
    output.print_text(f"{lesson.title}: {count(len(lesson.steps), 'step')}{asked}. No errors.")


def _take(lesson: Lesson, restart: bool) -> None:
    from bncore.formats import open_source
    from bncore.lessons import Sitting
    from tui import course
    from tui.cli.start import open_app
    from tui.store import Store

    if restart:
        course.remember(Store(), Sitting(lesson))
    open_app(open_source("burglary"), first_command=f"lessons {lesson.name}")
