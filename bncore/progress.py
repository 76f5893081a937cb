"""Progress and cancellation for long computations, without a parameter on every function."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None, str], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(share_done, label)` at each checkpoint. It may raise `Cancelled`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(share_done: float | None = None, label: str = "") -> None:
    """A place where the computation can stop. Only the outermost loop passes a share."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(share_done, label)
