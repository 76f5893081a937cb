"""Progress for a job that is made of smaller jobs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from bncore.progress import checkpoint, watching


@contextmanager
def stage(number: int, stages: int, label: str) -> Iterator[None]:
    """Report the shares inside as parts of one of several equal stages, counted from 0."""
    outer = copy_context()

    def report(share: float | None, _: str) -> None:
        if share is None:
            outer.run(checkpoint)
        else:
            outer.run(checkpoint, (number + share) / stages, label)

    report(0.0, label)
    with watching(report):
        yield
