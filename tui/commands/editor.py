"""Opening the network's file in the user's own editor."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from functools import partial
from pathlib import Path

from bncore import formats
from bncore.errors import Error, FileError
from bncore.formats import Source
from bncore.formats.decoding import decode
from bncore.formats.yaml.patch import node_line
from bncore.formats.yaml.tree import parse
from tui.commands import saving
from tui.dialogs.confirm import Answer, Confirm
from tui.session import Session

_FALLBACKS = ("sensible-editor", "nano", "vi")
# Most editors take `+LINE FILE`. These take `FILE:LINE`, some after a flag.
_WITH_COLON = {"hx": [], "helix": [], "subl": [], "zed": [], "code": ["-g"], "codium": ["-g"]}
_WITHOUT_LINE = ("ed", "ex", "open", "xdg-open")


def open_editor(session: Session, _: str) -> None:
    _editor()
    source, edit = session.source, partial(_edit, session)
    if source is None or source.bundled:
        saving.ask_for_name(session, edit, "The editor needs a file of your own.")
    elif session.unsaved:
        answers = [
            Answer("s", "Save them first", partial(saving.save, session, edit)),
            Answer("c", "Cancel"),
        ]
        session.show(Confirm("Editor", "The file does not have your edits yet.", answers))
    else:
        edit()


def _editor() -> list[str]:
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    chosen = chosen or next(filter(shutil.which, _FALLBACKS), "")
    try:
        words = [chosen] if os.path.isfile(chosen) else shlex.split(chosen)
    except ValueError as error:
        raise Error(f"cannot read $VISUAL or $EDITOR: {error}") from error
    if not words:
        raise Error("there is no editor; set $VISUAL or $EDITOR")
    if not shutil.which(program := os.path.expanduser(words[0])):
        raise Error(f"cannot find the editor {words[0]!r}; check $VISUAL and $EDITOR")
    return [program, *words[1:]]


def editor_command(editor: list[str], path: Path, line: int) -> list[str]:
    """No shell sees the file's name, and as an absolute path it cannot pass for an option."""
    program, file = os.path.basename(editor[0]), os.path.abspath(path)
    if program in _WITH_COLON:
        return [*editor, *_WITH_COLON[program], f"{file}:{line}"]
    return [*editor, file] if program in _WITHOUT_LINE else [*editor, f"+{line}", file]


def _line(source: Source, node: str) -> int:
    """The line of the node or, if the file is broken just now, of its first problem."""
    file = str(source.path)
    try:
        data = formats.read_bytes(source.path)
        if data != source.data:
            formats.parse(data, file)
        text = decode(data, file)
        if source.format == "yaml":
            return node_line(parse(text, file), node) or 1
    except FileError as error:
        return error.problems[0].line or 1
    found = re.search(rf'(?i:variable|node|<name>|id=)\s*"?{re.escape(node)}(?!\w)', text)
    return text.count("\n", 0, found.end()) + 1 if found else 1


def _edit(session: Session) -> None:
    assert session.source is not None
    line = _line(session.source, session.view.selected)
    command = editor_command(_editor(), session.source.path, line)

    def run() -> None:
        try:
            status = subprocess.run(command, check=False).returncode
        except OSError as error:
            raise Error(f"cannot start {command[0]}: {error.strerror}") from error
        if status:
            session.say(f"{command[0]} ended with status {status}", "warning")

    session.host.run_outside(run)
    session.watch.poll()
