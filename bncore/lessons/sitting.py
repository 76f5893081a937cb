"""One student's way through one lesson."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from bncore.errors import Error
from bncore.lessons.lesson import Choice, Drill, Lesson, Prediction, Step
from bncore.lessons.separation import drill_step
from bncore.lessons.tasks import Situation, Task


class Reply(NamedTuple):
    """`given` is the guess or the option's number; None for a task, or for giving up."""

    given: float | None
    right: bool


@dataclass
class Sitting:
    """Only the first reply to a question counts. `seed` chooses the questions of drills."""

    lesson: Lesson
    index: int = 0
    seed: int = 0
    replies: dict[int, Reply] = field(default_factory=dict)
    drilled: list[Reply] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.go(self.index)

    def go(self, index: int) -> None:
        """Go to this step. In a drill, that poses the next question."""
        self.index = max(0, min(index, len(self.lesson.steps) - 1))
        self.step: Step = self.lesson.steps[self.index]
        if isinstance(self.step.ask, Drill):
            self.step = drill_step(self.step, self.step.ask, self.seed, len(self.drilled))
        if self.drilling or self.has_task:
            self.replies.pop(self.index, None)

    @property
    def drilling(self) -> bool:
        return isinstance(self.lesson.steps[self.index].ask, Drill)

    @property
    def has_task(self) -> bool:
        return isinstance(self.step.ask, Task)

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    @property
    def reply(self) -> Reply | None:
        return self.replies.get(self.index)

    @property
    def pending(self) -> bool:
        """Whether a question waits, whose answer must stay out of sight."""
        return isinstance(self.step.ask, Prediction | Choice) and self.reply is None

    @property
    def score(self) -> tuple[int, int]:
        """The right answers and the questions, leaving out drills."""
        steps = self.lesson.steps
        asked = [at for at, step in enumerate(steps) if isinstance(step.ask, Prediction | Choice)]
        return sum(self.replies[at].right for at in asked if at in self.replies), len(asked)

    def predict(self, typed: str) -> None:
        ask = self.step.ask
        if not isinstance(ask, Prediction):
            raise Error("this step asks for no number")
        guess = ask.read(typed)
        self._record(Reply(guess, ask.is_close(guess)))

    def choose(self, option: int) -> None:
        ask = self.step.ask
        if not isinstance(ask, Choice) or not 0 <= option < len(ask.options):
            raise Error(f"this step has no option {option + 1}")
        self._record(Reply(option, option in ask.right))

    def give_up(self) -> None:
        if self.pending:
            self._record(Reply(None, False))

    def notice(self, now: Situation) -> str:
        """What the step's task still lacks. Once it is done, it stays done."""
        if not isinstance(self.step.ask, Task) or self.reply:
            return ""
        lacking = self.step.ask.lacking(now)
        if not lacking:
            self._record(Reply(None, True))
        return lacking

    def _record(self, reply: Reply) -> None:
        if self.reply is None:
            self.replies[self.index] = reply
            if self.drilling:
                self.drilled.append(reply)
