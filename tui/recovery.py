"""Keeping the work safe from a dropped connection or a killed process.

Each run writes a private file of its own, and holds a lock for as long as it lives. A file
whose lock can be taken was left by a run that did not end properly.
"""

from __future__ import annotations

import fcntl
import os
import time
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from bncore.errors import Error
from bncore.evidence import Finding, parse_finding
from bncore.network import Network
from bncore.text import count, listing
from tui.state import Document
from tui.store import read_record, state_folder, write_record

if TYPE_CHECKING:
    from bncore.formats.yaml.writer import Writer
    from tui.session import Session


class _Work(NamedTuple):
    place: str
    document: Document
    saved: Network
    file_data: bytes
    own_findings: bool

    @property
    def worth_keeping(self) -> bool:
        network, findings, off, _ = self.document
        return (bool(findings or off) and self.own_findings) or network is not self.saved


class Recovery:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.failure = ""
        self._folder = os.path.join(state_folder(), "recovery")
        self._stem = os.path.join(self._folder, f"{os.getpid()}-{os.urandom(4).hex()}")
        self._lock: int | None = None
        self._latest: _Work | None = None
        self._writer: Writer | None = None
        self._warned = False

    def record(self) -> None:
        """Write the work in the background, if it has changed."""
        session, last = self.session, self._latest
        if self.failure and not self._warned:
            self._warned = True
            session.say(f"Work cannot be kept for recovery: {self.failure}", "warning")
        if last and last.document is session.document and last.saved is session.saved:
            return
        data = session.source.data if session.source and not session.file_is_newer else b""
        # A lesson sets its own findings again, and a network with no file cannot be reopened.
        own = session.source is not None and "lesson" not in session.panes.slots
        work = self._latest = _Work(session.place, session.document, session.saved, data, own)
        if work.worth_keeping or (last and last.worth_keeping):
            session.write_later(lambda: self._write(work))

    def _write(self, work: _Work) -> None:
        if work is not self._latest:
            return
        try:
            if not work.worth_keeping:
                self._remove(self._stem, ".json")
                return
            if self._lock is None:
                os.makedirs(state_folder(), mode=0o700, exist_ok=True)
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                self._lock = os.open(f"{self._stem}.lock", os.O_CREAT | os.O_RDWR, 0o600)
                fcntl.flock(self._lock, fcntl.LOCK_EX)
            write_record(f"{self._stem}.json", self._as_record(work))
        except (OSError, Error) as error:
            self.failure = str(error)

    def _as_record(self, work: _Work) -> dict[str, Any]:
        network, findings, off, _ = work.document
        record: dict[str, Any] = {"place": work.place, "time": time.time()}
        record |= {"findings": list(map(str, findings)), "off": list(map(str, off))}
        if network is not work.saved:
            from bncore.formats.yaml.writer import Writer

            self._writer = self._writer or Writer()
            record |= {
                "network": self._writer.text(network),
                "checksum": zlib.crc32(work.file_data),
            }
        return record

    def close(self, keep_work: bool) -> None:
        self.record()

        def release() -> None:
            if not keep_work or not os.path.exists(f"{self._stem}.json"):
                self._remove(self._stem, ".json", ".lock")
            if self._lock is not None:
                os.close(self._lock)

        if not keep_work:
            self._latest = None
        self.session.write_later(release)

    @staticmethod
    def _remove(stem: str, *suffixes: str) -> None:
        for suffix in suffixes:
            with suppress(OSError):
                os.unlink(stem + suffix)

    def _abandoned(self) -> list[tuple[str, dict[str, Any]]]:
        """What dead runs left for this network, or for one that had no file, newest first."""
        names = os.listdir(self._folder) if os.access(self._folder, os.R_OK) else []
        stems = [os.path.join(self._folder, name[:-5]) for name in names if name.endswith(".json")]
        records = [(stem, read_record(f"{stem}.json")) for stem in stems if not _in_use(stem)]
        places = (self.session.place, "untitled")
        found = [one for one in records if one[1].get("place") in places and _is_whole(one[1])]
        return sorted(found, key=lambda one: -one[1]["time"])

    def offer(self) -> bool:
        from tui.dialogs.confirm import Answer, Confirm

        found = self._abandoned()
        if not found:
            return False
        stem, record = found[0]
        answers = [
            Answer(
                "y",
                "Bring it back",
                lambda: self.session.guard(lambda: self._restore(stem, record)),
            ),
            Answer("l", "Later (:recover)"),
            # It has no key, so that nothing typed ahead can choose it.
            Answer("", "Throw it away", lambda: self._remove(stem, ".json", ".lock")),
        ]
        more = f" :recover offers {len(found) - 1} more." * (len(found) > 1)
        self.session.show(Confirm("Recover", self._summary(record) + more, answers))
        return True

    def _predates_file(self, record: dict[str, Any]) -> bool:
        source = self.session.source
        if source is None or "network" not in record:
            return False
        return bool(record.get("checksum") != zlib.crc32(source.data))

    def _summary(self, record: dict[str, Any]) -> str:
        findings = record["findings"]
        parts = [count(len(findings), "finding")] * bool(findings or "network" not in record)
        remark = ""
        if record["place"] == "untitled":
            parts.append("a new network")
        elif "network" in record:
            parts.append("unsaved edits or scenarios")
            if self._predates_file(record):
                remark = " The file has changed since: saving them would replace those changes."
        when = time.strftime("%d %b at %H:%M", time.localtime(record["time"]))
        return f"A run that was cut off on {when} left {listing(parts)}.{remark}"

    def _restore(self, stem: str, record: dict[str, Any]) -> None:
        from bncore.formats import FORMATS

        session, network = self.session, self.session.network
        if "network" in record:
            network = FORMATS["yaml"].read(record["network"].encode(), "the recovered edits")
        if record["place"] == "untitled":
            session.open(Network(()))
        lost: list[str] = []
        findings, off = (_parsed(network, record[key], lost) for key in ("findings", "off"))
        session.change("Recovered your work", network=network, findings=findings, off=off)
        # Should the file now rule the findings out, they must not all be taken back.
        session.history.keep()
        session.file_is_newer = self._predates_file(record)
        if lost:
            session.say(f"Recovered; the network no longer has {listing(lost)}", "warning")
        # The old file goes only once this run's own has been written.
        self.record()
        session.write_later(lambda: self.failure or self._remove(stem, ".json", ".lock"))


def _is_whole(record: dict[str, Any]) -> bool:
    match record:
        case {"time": float(when), "findings": list(findings), "off": list(off)}:
            texts = (*findings, *off, record.get("network", ""))
            return 0 < when < 1e11 and all(isinstance(text, str) for text in texts)
    return False


def _in_use(stem: str) -> bool:
    try:
        with open(f"{stem}.lock", "rb+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return False
    return False


def _parsed(network: Network, texts: list[str], lost: list[str]) -> list[Finding]:
    findings = []
    for text in texts:
        try:
            findings.append(parse_finding(network, text))
        except Error:
            lost.append(text)
    return findings
