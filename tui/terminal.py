"""Running the app on a real terminal, and leaving it in order whatever happens."""

from __future__ import annotations

import encodings.utf_8
import os
import re
import select
import signal
import sys
import threading
import traceback
from typing import TYPE_CHECKING

from textual.drivers import linux_driver

from bncore.errors import Error
from tui.app import BntuiApp
from tui.store import state_folder

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


_STDIN = 0
_LONE_ESCAPE = re.compile("\x1b(?![\\[O])")
_REST_OF_SEQUENCE_SECONDS = 0.04


class _KeyDecoder(encodings.utf_8.IncrementalDecoder):
    """Textual's input thread ends on one stray byte, and takes Esc with the next key for Alt.
    A poor link brings both, so drop such bytes, and spell Esc in a way that has one meaning."""

    def decode(self, input: ReadableBuffer, final: bool = False) -> str:
        self.errors, data = "ignore", bytes(input)
        if data.endswith(b"\x1b") and select.select([_STDIN], [], [], _REST_OF_SEQUENCE_SECONDS)[0]:
            data += os.read(_STDIN, 4096)
        return _LONE_ESCAPE.sub("\x1b[27u", super().decode(data, final))


def run(app: BntuiApp) -> None:
    vars(linux_driver)["getincrementaldecoder"] = lambda _: _KeyDecoder
    # Workers in pure Python hand the interpreter back to the keys this often.
    sys.setswitchinterval(0.0005)
    for ending in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(ending, lambda *_: _end(app))
    # In the app ctrl+c is a key. As a signal it was meant for the editor.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_signal_hang_up, daemon=True).start()
    try:
        app.run(mouse=app.session.settings.mouse)
    finally:
        app.session.close(keep_work=not app.left_on_purpose)
    if app.failure:
        raise Error(_report(app.failure, app.session.recovery.failure))


def _signal_hang_up() -> None:
    """A shell does not always pass SIGHUP on, so watch the terminal itself."""
    watcher = select.poll()
    watcher.register(_STDIN, select.POLLHUP)
    watcher.poll()
    if not os.isatty(_STDIN):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGHUP)


def _end(app: BntuiApp) -> None:
    if os.isatty(_STDIN):
        app.end_soon()
        return
    # With the terminal gone there is nothing to restore, and Textual would wait to write to it.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    app.session.close(keep_work=not app.left_on_purpose)
    os._exit(1)


def _report(failure: Exception, recovery_failure: str) -> str:
    from bncore.files import write_atomically

    lines = [f"an unexpected error ended the app: {type(failure).__name__}: {failure}"]
    if not recovery_failure:
        lines.append("Your findings and edits are kept. Open the network again to get them back.")
    path = os.path.join(state_folder(), "last-error.txt")
    try:
        os.makedirs(state_folder(), mode=0o700, exist_ok=True)
        write_atomically(path, "".join(traceback.format_exception(failure)).encode(), 0o600)
    except (OSError, Error):
        return "\n".join(lines)
    return "\n".join([*lines, f"The details, for a bug report, are in {path}"])
