"""Running the app on a real terminal, and leaving it in order whatever happens."""

from __future__ import annotations

import codecs
import os
import sys
import traceback
from functools import partial

from textual.drivers import linux_driver

from bncore.errors import Error
from tui.app import BntuiApp
from tui.store import state_folder


def _lenient_decoder(encoding: str) -> partial[codecs.IncrementalDecoder]:
    """One stray byte on a bad link would otherwise end Textual's input thread."""
    return partial(codecs.getincrementaldecoder(encoding), errors="ignore")


def run(app: BntuiApp) -> None:
    vars(linux_driver)["getincrementaldecoder"] = _lenient_decoder
    # Workers in pure Python hand the interpreter back to the keys this often.
    sys.setswitchinterval(0.0005)
    try:
        app.run(mouse=app.session.settings.mouse)
    finally:
        app.session.close(keep_work=not app.left_on_purpose)
    if app.failure:
        raise Error(_report(app.failure, app.session.recovery.failure))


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
