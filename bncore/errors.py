"""Every error that the library raises on purpose."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bncore.text import format_size, listing

if TYPE_CHECKING:
    from bncore.evidence import Finding


class Error(Exception):
    """Bad input or an unanswerable question. The message is written for the user."""

    def __reduce__(self) -> tuple[object, ...]:
        """Cross between processes as it is, though `__init__` takes other arguments."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class LimitExceeded(Error):
    """The job is past a stated limit, and was refused before it began."""


class OverBudget(LimitExceeded):
    """Exact inference would need more memory than its budget."""

    def __init__(self, needed: float, budget: int) -> None:
        super().__init__(
            f"exact inference needs about {format_size(needed)}, "
            f"and the memory budget is {format_size(budget)}"
        )
        self.needed = needed
        self.budget = budget


class ImpossibleEvidence(Error):
    """The evidence has probability zero. No finding can be dropped from `findings`."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        verdict = "can never happen" if len(self.findings) == 1 else "cannot hold together"
        super().__init__(f"impossible evidence: {listing(map(str, self.findings))} {verdict}")


class BeliefsCannotHold(Error):
    """No weights give all the beliefs their posteriors at once."""


class Cancelled(Error):
    """A watcher stopped the computation."""


@dataclass(frozen=True)
class Problem:
    """One fault in a file. Lines count from 1; `source` is the text of that line."""

    message: str
    line: int | None = None
    source: str = ""
    hint: str = ""

    def describe(self, file: str) -> str:
        place = file if self.line is None else f"{file}:{self.line}"
        lines = [f"{place}: {self.message}"]
        if self.source:
            lines.append(f"  {self.line} | {self.source}")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class FileError(Error):
    """A file cannot be read or written, with all of its problems at once."""

    def __init__(self, file: str, problems: Iterable[Problem]) -> None:
        self.file = file
        self.problems = tuple(problems)
        super().__init__("\n".join(problem.describe(file) for problem in self.problems))
