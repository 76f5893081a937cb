"""A lesson, in a pane that stays beside the live network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bncore.errors import Error
from bncore.lessons import Choice, Prediction, Sitting, Step
from tui import course, staging
from tui.commands.action import Shortcut
from tui.commands.table import ACTIONS
from tui.draw.lesson import figure_text, option_at, option_rows, prose, verdict
from tui.draw.text import Row, wrap
from tui.panes.base import Pane, clamp

if TYPE_CHECKING:
    from tui.session import Session
    from tui.state import Document

_DEFAULT_KEYS = {action.keys[0]: name for name, action in ACTIONS.items() if action.keys}
_OWN_KEYS = {"enter", "up", "down"}
_WHILE_ASKING = {"hide", "lessons", "lesson-next", "lesson-back", "zoom", "close"}
_RESET = "r"
_LONGEST_GUESS = 24


class LessonPane(Pane):
    placement = "lesson"
    help = (
        "Enter answers, or goes on. While the lesson has no use for the arrow keys, they work the "
        "view beside it. A question takes all letters, and revealing the answers gives it up. "
        "Closing keeps your place."
    )

    def __init__(self, session: Session, sitting: Sitting) -> None:
        super().__init__(session)
        self.sitting = sitting
        self._typed, self._option, self._top, self._below = "", -1, 0, 0
        self._lacking, self._room = "", 1
        self._drawn: list[Row] = []
        self._checked: tuple[Document, Step, bool] | None = None
        self._hidden_before = session.view.hidden

    def go(self, index: int) -> None:
        self._unless_edits(partial(self._turn, index))

    def _unless_edits(self, proceed: Callable[[], None]) -> None:
        """A student's own edits are asked about before they are dropped."""
        if staging.would_lose_edits(self.session, self.sitting.lesson):
            self.session.guard(proceed)
        else:
            proceed()

    def _turn(self, index: int) -> None:
        session, sitting = self.session, self.sitting
        if session.panes.slots.get("lesson") is not self:
            session.panes.open(self)
            session.listeners.append(self._watch)
        sitting.go(index)
        self._typed, self._option, self._top, self._lacking = "", -1, 0, ""
        staging.stage(session, sitting.step)
        session.view.hidden = sitting.pending
        course.remember(session.store, sitting)
        self._watch()

    def forward(self) -> None:
        from tui.commands.lessons import finish

        if self.sitting.is_last:
            finish(self.session, self)
        else:
            self.go(self.sitting.index + 1)

    def backward(self) -> None:
        self.go(self.sitting.index - 1)

    def closed(self) -> None:
        self.session.listeners.remove(self._watch)
        self.session.view.hidden = self._hidden_before
        self.session.panes.table_in_front = False
        self.session.say(
            f"Your place is kept; {self.session.keyboard.label('lessons')} lists the lessons"
        )

    def _watch(self, action: str = "") -> None:
        """Notice a task that is done, or answers that were revealed."""
        session, sitting = self.session, self.sitting
        if sitting.pending and not session.view.hidden:
            sitting.give_up()
            self._replied()
        elif sitting.has_task and not sitting.reply and not session.dialogs:
            self._lacking = sitting.notice(staging.situation(session))
            if sitting.reply:
                self._replied()

    def _replied(self) -> None:
        session = self.session
        if not self.sitting.has_task:
            session.view.hidden = False
        session.panes.focus, self._top = self, 0
        course.remember(session.store, self.sitting)

    def title(self) -> str:
        lesson, step = self.sitting.lesson, self.sitting.step
        return f"{lesson.title}: {step.title}" if step.title else lesson.title

    def note(self) -> Row:
        sitting = self.sitting
        if sitting.drilling and sitting.drilled:
            right = sum(reply.right for reply in sitting.drilled)
            return [(f"{right} of {len(sitting.drilled)} right", "dim")]
        return [(f"{sitting.index + 1} of {len(sitting.lesson.steps)}", "dim")]

    def caption(self) -> Row:
        sitting, label = self.sitting, self.session.keyboard.label
        if sitting.has_task and not sitting.reply:
            hints = [
                (label("choose"), "shows more" if self._below else "starts")
            ] * self._reads_task
            hints += [(label("lesson-next"), "skips")]
        elif not self.focused:
            hints = [(label("lessons"), "returns to the lesson")]
        elif sitting.pending and self._below:
            hints = [("↓", "shows more")]
        elif sitting.pending:
            hints = [("↑", "the text's start")] * bool(self._top)
            unpicked = isinstance(sitting.step.ask, Choice) and self._option < 0
            hints += [("a number" if unpicked else label("choose"), "answers")]
            hints += [(label("hide"), "gives up")]
        elif self._below:
            hints = [(label("choose"), "shows more")]
        elif sitting.drilling:
            leave = "finishes" if sitting.is_last else "goes on"
            hints = [(label("choose"), "asks another"), (label("lesson-next"), leave)]
        else:
            hints = [(label("choose"), "finishes" if sitting.is_last else "goes on")]
        if self.focused and self._strayed:
            hints.insert(0, (_RESET, "resets the step"))
        spans = [
            span for key, text in hints for span in (("  ", ""), (key, "key"), (f" {text}", ""))
        ]
        return spans[1:]

    @property
    def _reads_task(self) -> bool:
        """Whether the pane stands alone on a small screen, in front of the nodes."""
        return self.focused and self.session.panes.cramped

    @property
    def _strayed(self) -> bool:
        document, step = self.session.document, self.sitting.step
        # Comparing two copies of a large network is too slow to repeat on every frame.
        if self._checked is None or self._checked[:2] != (document, step):
            self._checked = document, step, staging.strayed(self.session, step)
        return self._checked[2]

    def _reset(self) -> None:
        """Set the scene again. A drill keeps its question, and a reply stands."""
        self._unless_edits(partial(staging.stage, self.session, self.sitting.step))

    def draw(self, width: int, height: int) -> list[Row]:
        self._watch()
        text, foot = self._text(width), self._foot(width)
        if foot and len(text) + len(foot) < height:
            text.append([])
        if self.sitting.reply:
            # The question stays in view above its answer only where there is room for both.
            text, foot = [*text, *foot] if len(text) + len(foot) <= height else foot, []
        room = self._room = max(height - len(foot), 1)
        self._top = clamp(self._top, 0, len(text) - room)
        self._below = max(len(text) - room - self._top, 0)
        self._drawn = [*text[self._top : self._top + room], *foot]
        return self._drawn

    def text(self) -> list[Row]:
        return [*self._text(100), *self._foot(100)]

    def _key_name(self, key: str) -> str:
        moved = len(key) == 1 and key in _DEFAULT_KEYS and not key.isdigit()
        keyboard = self.session.keyboard
        if moved and keyboard.bound.get(key) != _DEFAULT_KEYS[key]:
            return keyboard.label(_DEFAULT_KEYS[key])
        return key

    @property
    def _masked(self) -> bool:
        """The figures of a question are what it gives; any others are answers."""
        return self.session.view.hidden and not self.sitting.pending

    def _text(self, width: int) -> list[Row]:
        step = self.sitting.step
        rows = wrap(prose(step.text, self._masked, self._key_name), width)
        if isinstance(step.ask, Choice) and step.ask.question:
            rows += wrap(step.ask.question, width, "bold")
        return rows

    def _foot(self, width: int) -> list[Row]:
        """The place for the answer, or the verdict on it."""
        step, reply = self.sitting.step, self.sitting.reply
        if reply and self._masked:
            return [[("The answer is hidden.", "dim")]]
        if reply:
            after = prose(step.after, key_name=self._key_name)
            return [*wrap(verdict(step, reply), width), *(wrap(after, width) if after else [])]
        if isinstance(step.ask, Choice):
            return option_rows(step.ask, self._option if self.focused else None, width)
        if isinstance(step.ask, Prediction):
            caret = (" ", "cursor" if self.focused else "")
            return [
                [("Your answer: ", "accent"), (self._typed, "bold"), caret, self._reading(step.ask)]
            ]
        return wrap(f"To do: {self._lacking}.", width, "accent") if self._lacking else []

    def _reading(self, ask: Prediction) -> tuple[str, str]:
        """How the typing is understood: `1` might be meant as 1%."""
        is_chance = ask.answer.form == "chance"
        try:
            guess = figure_text(ask.answer._replace(value=ask.read(self._typed)))
        except Error:
            return f"  type {'a chance, as 0.25 or 25%' if is_chance else 'a number'}", "dim"
        return f"  read as {guess}" if is_chance else "", "dim"

    def take_key(self, key: str) -> bool:
        if not self.sitting.pending:
            return False
        choosing = isinstance(self.sitting.step.ask, Choice)
        if choosing and key.isascii() and key.isdigit():
            self.sitting.choose(int(key) - 1)
            self._replied()
        elif key == "backspace":
            self._typed = self._typed[:-1]
        elif not choosing and len(key) == 1 and key in self._figures():
            self._typed = (self._typed + key)[:_LONGEST_GUESS]
        elif self._is_stray_letter(key):
            # Words typed as an answer would otherwise open panes, edit and change findings.
            leave = f"{self.session.keyboard.label('back')} goes to the nodes"
            raise Error(
                f"{'Press the number of an option' if choosing else 'Type a number'}; {leave}"
            )
        else:
            return key == "space"
        return True

    def _figures(self) -> str:
        return "0123456789.,%-" + "/e" * self._typed[-1:].isdigit()

    def _is_stray_letter(self, key: str) -> bool:
        action = self.session.keyboard.bound.get(key)
        wanted = action in _WHILE_ASKING or (key == _RESET and self._strayed)
        return len(key) == 1 and key.isalpha() and not wanted

    def choose(self) -> None:
        sitting = self.sitting
        if sitting.pending:
            if isinstance(sitting.step.ask, Prediction):
                sitting.predict(self._typed)
            elif self._option >= 0:
                sitting.choose(self._option)
            else:  # one Enter too many must not answer
                raise Error("Press an option's number, or pick one with the arrow keys")
            self._replied()
        elif self._below:
            self._top += max(self._room - 1, 1)
        elif sitting.has_task and not sitting.reply:
            self.session.panes.focus = self.session.panes.home
        elif sitting.drilling:
            self.go(sitting.index)
        else:
            self.forward()

    @property
    def _beside(self) -> Pane:
        panes = self.session.panes
        return panes.slots.get("side") or (panes.table if panes.table_in_front else panes.home)

    def move(self, rows: int) -> None:
        if (self._below and rows > 0) or (self._top and rows < 0):
            self._top += rows
        elif not self._move_option(rows):
            self._beside.move(rows)

    def sideways(self, step: int) -> None:
        if not self._move_option(step):
            self._beside.sideways(step)

    def _move_option(self, step: int) -> bool:
        ask = self.sitting.step.ask
        if not (self.sitting.pending and isinstance(ask, Choice)):
            return False
        self._option = clamp(self._option + step, 0, len(ask.options) - 1)
        return True

    def click(self, x: int, y: int) -> None:
        if y < len(self._drawn) and (option := option_at(self._drawn[y], x)) is not None:
            self._move_option(option - self._option)

    def back(self) -> bool:
        typed, self._typed = self._typed, ""
        return bool(typed and self.sitting.pending)

    def shortcuts(self) -> Sequence[Shortcut]:
        side, keys_of = self.session.panes.slots.get("side"), self.session.keyboard.keys_of
        lent = side.shortcuts() if side and not self.sitting.pending else ()
        reset = Shortcut("lesson-reset", (_RESET,), "reset the step", self._reset)
        return [
            *[reset] * self._strayed,
            Shortcut("lesson-next", tuple(keys_of("lesson-next")), "next step", self.forward),
            Shortcut("lesson-back", tuple(keys_of("lesson-back")), "step back", self.backward),
            *(one for one in lent if not _OWN_KEYS.intersection(one.keys)),
        ]
