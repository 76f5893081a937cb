"""A lesson as it has been read, with every number worked out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from bncore.errors import Error
from bncore.evidence import Finding
from bncore.lessons.tasks import Task
from bncore.network import Network
from bncore.text import parse_number

if TYPE_CHECKING:
    from bncore.learning import Learned


class Figure(NamedTuple):
    """A number from the engine. `form` is `chance`, `decimal` or `whole`."""

    value: float
    form: str


class Marked(NamedTuple):
    """Words that stand out. `role` is `key`, for something to press or type, or `bold`."""

    text: str
    role: str


Text = tuple[str | Figure | Marked, ...]


class View(NamedTuple):
    """A pane to open, and what it is about. `by`, `order` and `step` belong to the working, and
    `learned` to the counts."""

    name: str
    nodes: tuple[str, ...] = ()
    state: str | None = None
    by: str = "elimination"
    order: tuple[str, ...] = ()
    step: int = 1
    learned: Learned | None = None


@dataclass(frozen=True)
class Scene:
    """What the app shows as a step begins. It does not depend on what the student has done."""

    network: Network
    findings: tuple[Finding, ...] = ()
    targets: tuple[str, ...] = ()
    selection: str | None = None
    view: View | None = None
    sampled: bool = False


@dataclass(frozen=True)
class Prediction:
    """`within` is how far a guess may be off, as a share of the answer."""

    expression: str
    answer: Figure
    within: float | None = None

    def read(self, typed: str) -> float:
        """A chance may be typed as `0.28`, `28%`, `7/25` or just `28`."""
        text = typed.strip()
        chance = self.answer.form == "chance"
        guess = parse_number(text.replace(",", "" if self.answer.form == "whole" else "."))
        if guess is None:
            raise Error("type a number" + (", such as 28% or 0.28" if chance else ""))
        if chance and guess > 1 and not {"%", "/"} & set(text):
            guess /= 100
        if chance and not 0 <= guess <= 1:
            raise Error("a chance lies between 0 and 100%")
        return guess

    def is_close(self, guess: float) -> bool:
        value, form = self.answer
        if self.within is not None:
            allowed = self.within * abs(value)
        elif form == "chance":
            # 1% is not close to 0.1%, nor 99% to 99.9%.
            allowed = min(value, 1 - value) / 4
        else:
            allowed = 0.5 if form == "whole" else abs(value) / 100
        return abs(guess - value) <= allowed + 1e-12


@dataclass(frozen=True)
class Choice:
    """`right` holds more than one option where there is a tie; `reason` gives the figures."""

    question: str
    options: tuple[str, ...]
    right: frozenset[int]
    reason: Text


@dataclass(frozen=True)
class Drill:
    """Endless questions on d-separation, on the step's network or on fresh ones."""

    fresh_networks: bool


@dataclass(frozen=True)
class Step:
    """`after` is shown once the question is answered or the task is done."""

    title: str
    text: Text
    scene: Scene
    ask: Prediction | Choice | Task | Drill | None = None
    after: Text = ()


@dataclass(frozen=True)
class Lesson:
    """`name` is a bundled lesson's short name, or else the file's full path."""

    name: str
    title: str
    about: str
    steps: tuple[Step, ...]
