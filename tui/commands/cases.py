"""Choosing a file of cases, and stepping through its rows as evidence."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial

from bncore.errors import Error
from bncore.evidence import Finding
from bncore.learning import Cases, Reading, read_cases
from bncore.learning.sheet import bundled_cases
from bncore.network import Network
from bncore.text import listing
from tui.commands import completion
from tui.commands.action import Mode, Shortcut
from tui.dialogs.notice import Notice
from tui.dialogs.prompt import Prompt
from tui.session import Session
from tui.study import study_of

_ENDINGS = ("/", ".csv", ".tsv", ".txt", ".cas", ".dat", ".data", ".tab")
_STEP = "Case "


def files(session: Session, typed: str) -> list[str]:
    found = completion.files(session, typed)
    likely = [name for name in found if name.lower().removesuffix(".gz").endswith(_ENDINGS)]
    own = [name for name in bundled_cases() if name.startswith(typed) and name not in likely]
    return [*likely, *own] or found


def located(session: Session, typed: str) -> str:
    """A file in this folder, beside the network, or bundled. It is offered again next time."""
    path = os.path.expanduser(typed)
    if not os.path.exists(path) and path not in bundled_cases():
        path = str(session.source.path.parent / path) if session.source else path
        if not os.path.exists(path):
            raise Error(f"there is no file {typed!r}")
    if not os.path.isfile(path) and path not in bundled_cases():
        raise Error(f"{typed!r} is not a file of cases; Tab completes a name")
    study_of(session).file = typed
    return path


def ask_for_file(session: Session, title: str, proceed: Callable[[str], object]) -> None:
    usual = study_of(session).file
    if not usual and session.source and session.source.path.with_suffix(".csv").is_file():
        usual = f"{session.source.path.stem}.csv"
    session.show(
        Prompt(
            f"{title}: which file of cases?",
            lambda typed: proceed(located(session, typed)),
            usual,
            partial(files, session),
        )
    )


class CaseMode(Mode):
    """A target's value is kept out of the evidence, and is told beside it instead."""

    def __init__(
        self, session: Session, path: str, network: Network, cases: Cases, reading: Reading
    ) -> None:
        self.session = session
        self.path = path
        self.network = network
        self.cases = cases
        self.reading = reading
        self.row = 0
        self._shown: tuple[Finding, ...] = ()

    def badge(self) -> str:
        altered = "" if self.session.findings == self._shown else ", altered"
        return f"CASE {self.row + 1:,} of {len(self.cases):,}{altered}"

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("next-case", (">",), "next case", lambda: self.go(self.row + 1)),
            Shortcut("previous-case", ("<",), "previous", lambda: self.go(self.row - 1)),
            Shortcut("what-was-read", ("R",), "report", self.report),
        )

    def report(self) -> None:
        self.session.show(Notice("What was read", "\n".join(self.reading.describe())))

    def go(self, row: int) -> None:
        session = self.session
        if not 0 <= row < len(self.cases):
            raise Error(f"the cases run from 1 to {len(self.cases):,}")
        if _columns(session.network) != _columns(self.network):
            _read(session, self.path, row)
            return
        self.row = row
        findings, targets = self.cases.findings(self.network, row), session.targets
        answers = [str(finding) for finding in findings if finding.node in targets]
        step = f"{_STEP}{row + 1:,}, row {self.cases.lines[row]:,} of the file"
        if answers and not session.view.hidden:
            step += f", which says {listing(answers)}"
        session.change(
            step,
            findings=[finding for finding in findings if finding.node not in targets],
            merge=session.document.step.startswith(_STEP),
        )
        self._shown = session.findings


def _columns(network: Network) -> list[tuple[object, ...]]:
    """All that decides how a file's rows are read."""
    return [(node.name, node.label, node.states, node.bins) for node in network]


def _read(session: Session, path: str, row: int = 0) -> None:
    network = session.network

    def begin(result: tuple[Cases, Reading]) -> None:
        mode = CaseMode(session, path, network, *result)
        session.enter_mode("cases", mode)
        mode.go(row)
        if mode.reading.ignored or mode.reading.remarks:
            mode.report()

    session.start_task("reading cases", lambda _: read_cases(network, path), begin)


def browse(session: Session, typed: str) -> None:
    if typed:
        _read(session, located(session, typed))
    else:
        ask_for_file(session, "Step through cases", partial(_read, session))


def go_to(session: Session, typed: str) -> None:
    mode, digits = session.modes.get("cases"), typed.replace(",", "")
    if not isinstance(mode, CaseMode):
        raise Error("no file of cases is open; :cases FILE opens one")
    mode.go(int(digits) - 1 if digits.isdecimal() and len(digits) < 20 else -1)
