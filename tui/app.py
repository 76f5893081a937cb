"""The Textual app: wiring between the terminal and the session."""

from __future__ import annotations

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from textual import events
from textual.app import App, ComposeResult

from bncore import limits
from bncore.formats import Source
from tui import frame
from tui.canvas import Tile
from tui.draw.text import Row, crop, is_narrow, plain
from tui.session import Session
from tui.settings import Settings

_TILES = 3
# After a key, a result that comes this soon is painted with it, in one frame and not two.
_GRACE_SECONDS = 0.012


class BntuiApp(App[None], inherit_bindings=False):
    CSS = "Screen { layout: horizontal; overflow: hidden hidden; }"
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
        self._tiles = [Tile(settings.theme, settings.ascii) for _ in range(_TILES)]
        self._last_click = (0.0, 0, 0)
        self.session = Session(source, self, settings, memory)

    def compose(self) -> ComposeResult:
        yield from self._tiles

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        self.set_interval(0.5, self.session.watch.poll)
        if not self.is_headless:
            for ending in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                self._events.add_signal_handler(ending, self.exit)
        self._paint()

    def on_resize(self) -> None:
        self.wake()

    async def on_event(self, event: events.Event) -> None:
        session = self.session
        if isinstance(event, events.Key):
            typed = event.character if event.is_printable and event.key != "space" else None
            session.keyboard.press(typed or event.key)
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
            (when, *where), self._last_click = self._last_click, (event.time, *place[1:])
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
        session, (width, height) = self.session, self.size
        self._frame = frame.compose(session, width, height, _GRACE_SECONDS)
        rows = self._frame.rows
        cuts = [0, *_cuts(rows, self._frame.seams), *[width] * _TILES][: _TILES + 1]
        for tile, (start, end) in zip(self._tiles, pairwise([*cuts[:-1], width]), strict=True):
            tile.show([crop(row, start, end - start) for row in rows], end - start)

    def screen_text(self) -> str:
        return "\n".join(map(plain, self._frame.rows))

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with every local. The command reports it instead."""
        self.failure = self.failure or error
        self.exit()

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


def _cuts(rows: list[Row], seams: list[int]) -> list[int]:
    """The seams at which no wide character would be cut in two."""
    wide = [row for row in rows if not all(is_narrow(text) for text, _ in row)]
    return [x for x in seams if not any(_straddles(row, x) for row in wide)]


def _straddles(row: Row, x: int) -> bool:
    whole = "".join(text for text, _ in row)
    return not whole.startswith("".join(text for text, _ in crop(row, 0, x)))
