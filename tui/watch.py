"""Reloading the open file when it changes on disk."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from bncore.formats import Source, open_source
from bncore.text import listing
from tui.marks import recall_marks
from tui.solver import Job

if TYPE_CHECKING:
    from tui.dialogs.base import Dialog
    from tui.session import Session


class FileWatch:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._stamp: tuple[int, ...] | None = None
        self._job: Job[Source] | None = None
        self._asked = False
        self._errors: Dialog | None = None

    def reset(self) -> None:
        """The session has a new source."""
        self._stamp, self._job = self._read_stamp(), None

    def _read_stamp(self) -> tuple[int, ...] | None:
        source = self.session.source
        try:
            status = os.stat(source.path) if source and not source.bundled else None
        except OSError:  # editors remove a file for a moment as they save it
            return None
        return status and (status.st_mtime_ns, status.st_size, status.st_ino)

    def poll(self) -> None:
        stamp = self._read_stamp()
        if stamp and stamp != self._stamp:
            self.reload(asked=False)

    def reload(self, asked: bool) -> None:
        """Only a reload that was `asked` for replaces unsaved edits, and undo brings them back."""
        session, source = self.session, self.session.source
        if source:
            name = session.place if source.bundled else source.path
            self._stamp, self._asked = self._read_stamp(), asked
            self._job = session.solver.start(session.network, lambda _: open_source(name), "file")

    def settle(self) -> None:
        job, session = self._job, self.session
        if job is None or not job.done or session.source is None:
            return
        if self._errors in session.dialogs:
            self._errors.close()
        if session.dialogs:  # a question about the open network is answered first
            return
        self._job = None
        if job.value is None:
            from tui.dialogs.notice import Notice

            self._errors = Notice("The file has errors; the open network is kept", str(job.error))
            session.show(self._errors)
        elif job.value.data == session.source.data and not (self._asked and session.unsaved):
            if self._asked:
                session.say("The file has not changed")
        elif session.unsaved and not self._asked:
            key = session.keyboard.label("reload")
            session.say(f"The file changed on disk. Your edits are kept; {key} reloads", "warning")
        else:
            self._adopt(job.value)

    def _adopt(self, source: Source) -> None:
        session = self.session
        old, network = session.document, source.network
        # Weights go by position, so they no longer apply where the states have changed.
        kept = [
            [
                finding
                for finding in findings
                if finding.node in network
                and (
                    finding.state
                    or network[finding.node].states == old.network[finding.node].states
                )
            ]
            for findings in (old.findings, old.off)
        ]
        session.change(
            f"Reloaded {source.path.name}", network=network, findings=kept[0], off=kept[1]
        )
        session.source, session.saved, session.file_is_newer = source, network, False
        session.view.targets, session.view.unobservable = recall_marks(session)
        dropped = [str(finding) for finding in old.findings if finding not in session.findings]
        remarks = [f"dropped {listing(dropped)}"] * bool(dropped) + list(network.notes)
        if remarks:
            session.say(f"Reloaded {source.path.name}; {'; '.join(remarks)}", "warning")
