"""A lesson's steps as rows, for the pane and for `bntui lesson`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from bncore.lessons import Choice, Drill, Figure, Lesson, Marked, Prediction, Scene, Step, Text
from bncore.lessons.separation import drill_step
from bncore.lessons.sitting import Reply
from bncore.text import listing
from tui.draw.numbers import HIDDEN, chance, decimal
from tui.draw.text import Row, crop, plain, row_width, wrap

KeyNames = Callable[[str], str]


def figure_text(figure: Figure) -> str:
    if figure.form == "chance":
        # In a sentence, exactly 90% reads better than 90.0%.
        text, percent = chance(figure.value), f"{figure.value * 100:.10g}%"
        return percent if text.endswith("%") and len(percent) < len(text) else text
    if abs(figure.value) < 1e15 and (figure.form == "whole" or abs(figure.value) >= 1000):
        return f"{figure.value:,.0f}"
    return decimal(figure.value).replace("e+", "e")


def prose(text: Text, hidden: bool = False, key_name: KeyNames = str) -> Row:
    """`key_name` gives the student's own key for a default one."""
    row: Row = []
    for part in text:
        if isinstance(part, Figure):
            row.append((HIDDEN if hidden else figure_text(part), "bold"))
        elif isinstance(part, Marked):
            row.append((key_name(part.text) if part.role == "key" else part.text, part.role))
        else:
            row.append((part, ""))
    return row


def option_rows(choice: Choice, cursor: int | None, cells: int) -> list[Row]:
    """The numbered options, side by side where they fit."""
    options = [
        [(f" {at + 1} ", f"key{mark}"), (f"{option} ", mark.strip())]
        for at, option in enumerate(choice.options)
        for mark in [" cursor" * (at == cursor)]
    ]
    line = [span for option in options for span in (*option, (" ", ""))]
    if row_width(line) <= cells:
        return [line]
    return [row for option in options for row in wrap(option, cells, indent=3)]


def option_at(row: Row, x: int) -> int | None:
    """The option that stands at this place in one of those rows."""
    numbers = [text.strip() for text, style in crop(row, 0, x + 2) if style.startswith("key")]
    return int(numbers[-1]) - 1 if numbers and numbers[-1].isdecimal() else None


def answer(step: Step) -> Row:
    """The right answer, with the figures behind it."""
    if isinstance(step.ask, Prediction):
        return prose(("It is ", step.ask.answer, "."))
    if isinstance(step.ask, Choice):
        right = " or ".join(step.ask.options[at] for at in sorted(step.ask.right))
        return [(f"{right}. ", "bold"), *prose(step.ask.reason)]
    return []


def verdict(step: Step, reply: Reply) -> Row:
    """How the student did, and then the answer."""
    if isinstance(step.ask, Prediction) and reply.given is not None:
        said = figure_text(step.ask.answer._replace(value=reply.given))
        exact = said == figure_text(step.ask.answer)
        word = ("Right" if exact else "Close") if reply.right else "No"
        opening = f"{word}. " if exact else f"{word}: you said {said}. "
    elif reply.right:
        opening = "Right. " if isinstance(step.ask, Choice) else "Done."
    elif reply.given is None:
        return answer(step)
    else:
        opening = "The right answer: "
    mark = (f"✓ {opening}", "up bold") if reply.right else (f"✗ {opening}", "down bold")
    return [mark, *answer(step)]


def handout(lesson: Lesson, cells: int, answers: bool, seed: int) -> list[Row]:
    """The whole lesson on paper. The answers come last, so that the page can be folded."""
    rows = [*wrap(lesson.title, cells, "heading"), *wrap(lesson.about, cells, "dim")]
    key: list[Row] = []
    before: Scene | None = None
    for number, step in _printed_steps(lesson, seed):
        heading = wrap(f"{number}. {step.title}", cells, "heading")
        body = [*_setting(step, before), prose(step.text), *_question(step)]
        rows += [[], *heading, *_indented(body, cells)]
        if step.after or answer(step):
            key += [[], *heading, *_indented([answer(step), prose(step.after)], cells)]
        before = step.scene
    return [*rows, [], [], [("Answers", "heading")], *key] if answers and key else rows


def _printed_steps(lesson: Lesson, seed: int) -> Iterator[tuple[str, Step]]:
    for number, step in enumerate(lesson.steps, 1):
        if isinstance(step.ask, Drill):
            for turn, letter in enumerate("abcdef"):
                posed = drill_step(step, step.ask, seed, turn)
                yield f"{number}{letter}", replace(posed, text=()) if turn else posed
        else:
            yield str(number), step


def _setting(step: Step, before: Scene | None) -> list[Row]:
    """What the screen would show, where it has changed since the step before."""
    scene, facts = step.scene, []
    if before is None or scene.network is not before.network:
        arrows = [f"{parent} → {node.name}" for node in scene.network for parent in node.parents]
        facts.append(
            f"{scene.network.name or 'Network'}: {listing(arrows, most=16) or 'no arrows'}."
        )
    if scene.findings != (before.findings if before else ()):
        facts.append(f"Findings: {listing(map(str, scene.findings)) or 'none'}.")
    return [[(fact, "dim")] for fact in facts]


def _question(step: Step) -> list[Row]:
    if isinstance(step.ask, Prediction):
        return [[("Your answer: ________", "accent")]]
    if isinstance(step.ask, Choice):
        options = ([(f"({at}) {option}", "")] for at, option in enumerate(step.ask.options, 1))
        return [[(step.ask.question, "bold")], *options]
    return []


def _indented(paragraphs: list[Row], cells: int) -> list[Row]:
    return [
        [("   ", ""), *row] for text in paragraphs if plain(text) for row in wrap(text, cells - 3)
    ]
