"""The Textual app: wiring between the terminal and the session."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import App, ComposeResult

from bncore import limits
from bncore.formats import Source
from tui import frame
from tui.canvas import Canvas
from tui.session import Session
from tui.settings import Settings

# After a key, a result that comes this soon is painted with it, in one frame and not two.
_GRACE_SECONDS = 0.012


class BntuiApp(App[None], inherit_bindings=False):
    CSS = "Screen { overflow: hidden hidden; }"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, source: Source, settings: Settings, memory: int = limits.DEFAULT_MEMORY
    ) -> None:
        super().__init__(ansi_color=True)
        self.failure: Exception | None = None
        self.left_on_purpose = False
        self._events: asyncio.AbstractEventLoop | None = None
        self._paint_due = False
        self._frame = frame.Frame([], {})
        self._canvas = Canvas(settings.theme, self._write)
        self._last_click = (0.0, 0, 0)
        self.session = Session(source, self, settings, memory)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        self.set_interval(0.5, self.session.watch.poll)
        self._paint()

    def on_resize(self) -> None:
        self.wake()

    async def on_event(self, event: events.Event) -> None:
        session = self.session
        if isinstance(event, events.Key):
            typed = event.character if event.is_printable and event.character != " " else None
            session.keyboard.press(typed or ("enter" if event.key == "ctrl+j" else event.key))
        elif isinstance(event, events.Paste):
            session.keyboard.paste(event.text)
        elif isinstance(event, events.MouseEvent):
            if not self._mouse(event):
                return
        else:
            await super().on_event(event)
            return
        self.wake()

    def _mouse(self, event: events.MouseEvent) -> bool:
        session, place = self.session, (self._frame, event.screen_x, event.screen_y)
        if isinstance(event, events.MouseDown):
            # The second click on a dialog's row must not act on what lay under it.
            now = 0.0 if session.dialogs else event.time
            (when, *where), self._last_click = self._last_click, (now, *place[1:])
            double = event.time - when < 0.4 and tuple(where) == place[1:]
            session.keyboard.attempt(lambda: frame.click(session, *place, double))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            step = 1 if isinstance(event, events.MouseScrollDown) else -1
            session.keyboard.attempt(lambda: frame.wheel(session, *place, step))
        else:
            return False
        return True

    def wake(self) -> None:
        if self._events and not self._paint_due:
            self._paint_due = True
            with suppress(RuntimeError):  # the loop has closed
                self._events.call_soon_threadsafe(self.call_later, self._paint)

    def _paint(self) -> None:
        self._paint_due = False
        if not self._exit:
            self._frame = frame.compose(self.session, *self.size, _GRACE_SECONDS)
            self._canvas.show(self._frame.rows)

    def _write(self, text: str) -> None:
        if self._driver:
            self._driver.write(text)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with every local. The command reports it instead."""
        self.failure = self.failure or error
        self.exit()

    def end_soon(self) -> None:
        """Leave, and keep the work. A signal handler may call this."""
        if self._events is None:
            raise SystemExit(1)
        self._events.call_soon_threadsafe(self.exit)

    def leave(self) -> None:
        self.left_on_purpose = True
        self.exit()

    def stop_process(self) -> None:
        self.action_suspend_process()

    def run_outside(self, work: Callable[[], None]) -> None:
        failure = None
        with self.suspend():
            try:
                work()
            except Exception as error:  # one that escaped would leave the app off screen
                failure = error
        if failure:
            raise failure
