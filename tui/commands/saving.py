"""Saving the open network."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from bncore import editing
from bncore.errors import Error, FileError
from bncore.formats import FORMATS, Source, writer_for
from bncore.formats.yaml.saving import (
    ChangedOnDisk,
    PreparedSave,
    differs_on_disk,
    is_own_file,
    prepare_save,
)
from bncore.network import Network
from bncore.text import unquote
from tui.commands import completion
from tui.dialogs.confirm import Answer, Confirm
from tui.dialogs.prompt import Prompt
from tui.session import Session
from tui.study import is_another_network, set_locks, study_of

# What to do once the file holds the open network.
Then = Callable[[], object] | None

# The new content, and whether it holds the whole network.
Prepared = tuple[PreparedSave, bool]

# A network with more numbers, or a file with more bytes, is made ready in the background.
_QUICK_NUMBERS = 3000
_QUICK_BYTES = 50_000


def write(session: Session, typed: str) -> None:
    if typed:
        _save_named(session, None, typed)
    else:
        save(session)


def save_as(session: Session, typed: str) -> None:
    if typed:
        _save_named(session, None, typed)
    else:
        ask_for_name(session)


def write_quit(session: Session, _: str) -> None:
    if session.unsaved:
        save(session, session.host.leave)
    else:
        session.host.leave()


def save(session: Session, then: Then = None) -> None:
    """Save now, or ask where if the network has no YAML file of its own."""
    source = session.source
    if source is None or source.bundled:
        ask_for_name(session, then, "A bundled network is saved as a copy." if source else "")
        return
    path = source.path
    if not session.unsaved and path.exists() and not differs_on_disk(path, source.data):
        session.say(f"{path.name} is saved already{_unsaved_targets(session)}")
        if then:
            then()
    elif not FORMATS[source.format].writer:
        ask_for_name(session, then, f"{FORMATS[source.format].title} files are only read.")
    elif is_another_network(session):
        question = f"This learned network would take the place of the one in {path.name}."
        _ask_to_replace(session, then, path, question)
    elif source.format != "yaml":
        question = f"Writing {path.name} anew would drop any comments and layout in it."
        _ask_to_replace(session, then, path, question)
    else:
        _start(session, path, then)


def _ask_to_replace(session: Session, then: Then, path: Path, question: str) -> None:
    answers = [
        Answer("a", "Save under another name", partial(ask_for_name, session, then)),
        Answer("r", "Replace it", partial(_start, session, path, then)),
    ]
    session.show(Confirm("Save", question, answers))


def save_targets(session: Session, _: str) -> None:
    targets = session.targets
    if targets == session.network.targets:
        session.say("The pinned targets are the network's own already")
    else:
        change_and_save(session, "Set the targets", lambda own: editing.with_targets(own, targets))


def _unsaved_targets(session: Session) -> str:
    """Pinning is no edit, so saving leaves the pins out."""
    return "; :save-targets adds the pins" * (session.targets != session.network.targets)


def ask_for_name(session: Session, then: Then = None, reason: str = "") -> None:
    explain = f"{reason} The extension picks the format: .yaml, .bif, .xmlbif, .net or .xdsl."
    submit, complete = partial(_save_named, session, then), partial(completion.files, session)
    session.show(Prompt("Save as", submit, _proposed_name(session), complete, explain.strip()))


def _proposed_name(session: Session) -> str:
    source = session.source
    if source is None:
        words = re.findall(r"\w+", session.network.name.lower())
        return f"{'-'.join(words) or 'network'}.yaml"
    stem = Path(source.path.name.removesuffix(".gz")).stem
    if source.bundled:
        return f"{stem}.yaml"
    return str(source.path.with_name(f"{stem}{'-copy' * (source.format == 'yaml')}.yaml"))


def _save_named(session: Session, then: Then, typed: str) -> None:
    name = os.path.expanduser(unquote(typed))
    if not os.path.basename(name) or os.path.isdir(name):
        raise Error("give the name of a file")
    if session.source and session.source.format == "yaml" and is_own_file(session.source, name):
        _start(session, session.source.path, then)
        return
    path = Path(name if os.path.splitext(name)[1] else f"{name}.yaml")
    writer_for(path)
    if os.path.lexists(path):
        _ask_to_replace(session, then, path, f"{path} exists.")
    else:
        _start(session, path, then)


def change_and_save(session: Session, step: str, edit: Callable[[Network], Network]) -> None:
    """Make one undoable edit, and write just that one to the file. Others stay unsaved."""
    source, others_unsaved = session.source, session.unsaved
    session.change(step, network=edit(session.network))
    if source is None or source.bundled or source.format != "yaml":
        session.say(f"{step}, but not yet in a file; :w saves", "warning")
        ask_for_name(session, None, "To keep this, the network needs a YAML file of its own.")
        return
    on_disk = _applied_to_saved(session, edit) if others_unsaved else session.network
    if on_disk is None:
        session.say(f"{step}, but it rests on unsaved edits; :w saves them together", "warning")
        return
    # The edit stands even if the file cannot be written, so no prompt is to offer it again.
    session.keyboard.attempt(lambda: _start(session, source.path, None, on_disk, f"{step} in"))


def _applied_to_saved(session: Session, edit: Callable[[Network], Network]) -> Network | None:
    """The saved network with the edit, unless the edit would mean something else there."""
    try:
        edited = edit(session.saved)
        new = set(chain(*edited.scenarios.values())).difference(*session.saved.scenarios.values())
        # Weights go by the position of their states.
        nodes = [finding.node for finding in new if finding.weights]
        alike = all(edited[name].states == session.network[name].states for name in nodes)
    except Error:
        return None
    return edited if alike else None


def _start(
    session: Session, path: Path, then: Then, network: Network | None = None, echo: str = "Saved"
) -> None:
    source, network = session.source, session.network if network is None else network

    if is_another_network(session) and not is_own_file(source, path):
        source = None  # its comments are about another network

    def prepare() -> Prepared:
        prepared = prepare_save(source, network, path)
        return prepared, prepared.holds_everything()

    finish = partial(_finish, session, then, echo)
    if _is_small(network, source) and not session.saving:
        finish(prepare())
    else:
        session.start_saving(f"saving {path.name}", lambda _: prepare(), finish)


def _is_small(network: Network, source: Source | None) -> bool:
    short = source is None or len(source.data) <= _QUICK_BYTES
    return short and 10 * len(network) + network.parameters <= _QUICK_NUMBERS


def _finish(session: Session, then: Then, echo: str, ready: Prepared, force: bool = False) -> None:
    prepared, whole = ready
    overwrite = partial(_finish, session, then, echo, ready, True)
    if session.file_is_newer and prepared.expected is not None and not force:
        _ask_about_conflict(session, then, overwrite)
        return
    try:
        source, notes = prepared.write(force)
    except ChangedOnDisk:
        _ask_about_conflict(session, then, overwrite)
        return
    except FileError as error:
        raise Error(f"{error}. Nothing is lost; :w FILE saves elsewhere") from error
    name, remarks = source.path.name, "".join(f"; {note}" for note in notes)
    if whole:
        locked = study_of(session).locked
        session.mark_saved(source, source.network)
        if locked:  # they are remembered by the file's name, which may be new
            set_locks(session, locked)
        session.say(
            f"{echo} {name}{remarks}{_unsaved_targets(session)}", "warning" if notes else ""
        )
        # Edits made while a large file was being prepared are not in it.
        if then and not session.unsaved:
            then()
        return
    if is_own_file(session.source, source.path):
        session.mark_saved(source, session.saved)
    rest = ". The edits count as unsaved until they are in a YAML file" * session.unsaved
    session.say(f"Exported {name}{remarks}{rest}", "warning" if notes else "")


def _ask_about_conflict(session: Session, then: Then, overwrite: Callable[[], None]) -> None:
    answers = [
        Answer("a", "Save mine under another name", partial(ask_for_name, session, then)),
        Answer("o", "Overwrite those changes", overwrite),
        Answer("c", "Cancel"),
    ]
    question = "The file has changed on disk since it was read."
    session.show(Confirm("Not saved", question, answers))
