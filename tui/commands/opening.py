"""Opening, reloading and recovering."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial

from bncore.errors import Error
from bncore.formats import Source, bundled, by_extension, load, open_source
from bncore.text import count
from tui.commands.completion import entries
from tui.dialogs.confirm import Answer, Confirm
from tui.dialogs.picker import Choice, Picker, matching
from tui.session import Session

_MOST_RECENT = 6


def ask_about_edits(session: Session, proceed: Callable[[], object]) -> None:
    from tui.commands.saving import save

    answers = [
        Answer("s", "Save them first", partial(save, session, then=proceed)),
        Answer("d", "Drop them", proceed),
        Answer("c", "Cancel"),
    ]
    session.show(Confirm("Unsaved edits", "This network has edits that are not saved.", answers))


def open_network(session: Session, name: str) -> None:
    if not name:
        session.show(_OpenPicker(session))
        return

    def adopt(source: Source) -> None:
        session.open(source)
        if not source.network.notes:
            about = f"; {session.keyboard.label('about')} tells its story" * bool(
                source.network.about
            )
            session.say(f"Opened {source.title}: {count(len(source.network), 'node')}{about}")
        session.recovery.offer()

    session.start_task(
        f"opening {os.path.basename(name)}",
        lambda _: open_source(os.path.expanduser(name)),
        lambda source: session.guard(partial(adopt, source)),
    )
    # A small file is open before the next key, which is then meant for it.
    session.catch_up("task")


class _OpenPicker(Picker):
    """Recent files, bundled networks and this folder. A slash in the text walks the folders."""

    most_width = 90

    def __init__(self, session: Session) -> None:
        self.session = session
        home = os.path.expanduser("~/")
        recent = [path for path in session.store.section("recent") if os.path.isfile(path)]
        choices = [
            self._opens(f"~/{path.removeprefix(home)}" if path.startswith(home) else path, "recent")
            for path in reversed(recent[-_MOST_RECENT:])
        ]
        for name in bundled():
            choices.append(self._opens(name, f"bundled: {_bundled_title(name)}"))
        super().__init__("Open a network, or type a path", [*choices, *self._folder("")])

    def _opens(self, name: str, detail: str) -> Choice:
        return Choice(name, partial(open_network, self.session, name), detail, detail)

    def _folder(self, folder: str, start: str = "") -> list[Choice]:
        names = [name for name in entries(folder) if name[0] != "." or start[:1] == "."]
        choices = []
        for name in matching(start, [*names, "../"], str):
            if name.endswith("/"):
                choices.append(Choice(folder + name, partial(self._enter, folder + name), "folder"))
            elif kind := by_extension(name):
                choices += [self._opens(folder + name, kind.title)] * bool(kind.reader)
        return choices

    def _enter(self, folder: str) -> None:
        self.line.set(os.path.normpath(folder).rstrip("/") + "/")
        self.retype()
        self.session.show(self)

    def narrowed(self, typed: str) -> Sequence[Choice]:
        folder, slash, start = typed.rpartition("/")
        found = self._folder(folder + slash, start) if slash else super().narrowed(typed)
        if os.path.isfile(os.path.expanduser(typed)):
            return [self._opens(typed, "file"), *(one for one in found if one.label != typed)]
        return found


def _bundled_title(name: str) -> str:
    try:
        return load(name).name
    except Error:  # a broken file of that name in this folder comes first
        return ""


def reload(session: Session, _: str) -> None:
    if session.source is None:
        raise Error("this network has no file yet; :w FILE saves it")
    again = partial(session.watch.reload, asked=True)
    if session.unsaved:
        question = "The file will replace your unsaved edits. Undo brings them back."
        session.show(
            Confirm("Reload", question, [Answer("c", "Cancel"), Answer("r", "Reload", again)])
        )
    else:
        again()


def recover(session: Session, _: str) -> None:
    if not session.recovery.offer():
        session.say("There is nothing to recover for this network")
