"""The only owner of background work.

Whoever needs a result asks for it by slot and key each time the screen is drawn. A new key
cancels the slot's old job, so the latest request wins, and a slot that nobody asks for any
more is dropped. Jobs in one lane run in turn on one thread, which has an engine of its own.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from types import GeneratorType
from typing import Any, Generic, TypeVar

from bncore.errors import Cancelled, Error
from bncore.exact import Engine
from bncore.network import Network
from bncore.progress import watching

T = TypeVar("T")
Work = Callable[[Engine], T | Iterator[T]]

# Running jobs repaint no more often than this, which bounds the bytes sent over a link.
REPORT_SECONDS = 0.3
_FIRST_REPORT_SECONDS = 0.03


class Job(Generic[T]):
    """`value` is the result or, for a generator, the last thing that it yielded."""

    def __init__(self, key: Hashable, network: Network, work: Work[T]) -> None:
        self.key = key
        self.network = network
        self.work = work
        self.value: T | None = None
        self.error: Error | None = None
        self.done = False
        self.cancelled = False
        self.share: float | None = None
        self.stage = ""
        self.started = time.monotonic()

    @property
    def age(self) -> float:
        return time.monotonic() - self.started


class Solver:
    def __init__(self, memory: int, wake: Callable[[], None]) -> None:
        self.memory = memory
        self.crash: BaseException | None = None
        self.jobs_started = 0
        self._wake = wake
        self._slots: dict[Hashable, Job[Any]] = {}
        self._wanted: set[Hashable] = set()
        self._queues: dict[str, deque[Job[Any]]] = {}
        self._changed = threading.Condition()
        self._engine: Engine | None = None
        self._sharing = threading.Lock()
        self._closed = False
        self._reported = 0.0

    def want(
        self, slot: Hashable, key: Hashable, network: Network, work: Work[T], lane: str
    ) -> Job[T]:
        """The slot's job for this key and network, started now unless it already was."""
        self._wanted.add(slot)
        job = self._slots.get(slot)
        if job is None or job.network is not network or job.key != key:
            if job is not None:
                job.cancelled = True
            job = self._slots[slot] = self.start(network, work, lane, key)
        return job

    def start(self, network: Network, work: Work[T], lane: str, key: Hashable = None) -> Job[T]:
        """A job that runs to its end unless its owner cancels it."""
        job = Job(key, network, work)
        with self._changed:
            if lane not in self._queues:
                self._queues[lane] = deque()
                threading.Thread(target=self._serve, args=(lane,), name=lane, daemon=True).start()
            self._queues[lane].append(job)
            self.jobs_started += 1
            self._changed.notify_all()
        return job

    def sweep(self) -> None:
        """Drop the slots that have not been asked for since the last sweep."""
        for slot in self._slots.keys() - self._wanted:
            self._slots.pop(slot).cancelled = True
        self._wanted.clear()

    def wait(self, seconds: float, lane: str | None = None) -> bool:
        """Wait for one lane, or all, to run dry. False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(
                lambda: not any(jobs for at, jobs in self._queues.items() if lane in (None, at)),
                seconds,
            )

    def wait_for_recent(self, lane: str, seconds: float) -> bool:
        """Wait until the lane's oldest job is this old. True if there was one, and all ended."""
        with self._changed:
            jobs = self._queues.get(lane)
            return bool(jobs and self.wait(seconds - jobs[0].age, lane))

    def close(self) -> None:
        """Cancel everything but what is being written to disk, and wait for that."""
        with self._changed:
            self._closed = True
            for lane, jobs in self._queues.items():
                for job in jobs:
                    job.cancelled |= lane != "disk"
            self._changed.notify_all()
        self.wait(30, "disk")

    def _serve(self, lane: str) -> None:
        jobs, engine = self._queues[lane], None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: jobs or self._closed)
                if not jobs:
                    return
            job = jobs[0]
            try:
                if not job.cancelled:
                    if engine is None or engine.network is not job.network:
                        engine = self._engine_for(job.network)
                    self._run(job, engine)
            except Error as error:
                job.error = error.with_traceback(None)
            except MemoryError:
                job.error = Error("the machine ran out of memory; try a smaller --memory")
            except BaseException as error:  # raised again on the main thread
                self.crash = error
            job.done = True
            with self._changed:
                jobs.popleft()
                self._changed.notify_all()
            if self.crash or not job.cancelled:
                self._wake()

    def _engine_for(self, network: Network) -> Engine:
        """All lanes share the plans, through one engine that never runs."""
        with self._sharing:
            if self._engine is None:
                self._engine = Engine(network, self.memory)
            elif self._engine.network is not network:
                self._engine = self._engine.with_network(network)
            return self._engine.fork()

    def _run(self, job: Job[T], engine: Engine) -> None:
        def watch(share: float | None, stage: str) -> None:
            if job.cancelled:
                raise Cancelled("stopped")
            if share is not None or stage:
                job.share, job.stage = share, stage
            if job.value is None and job.age > REPORT_SECONDS:
                self._report()

        with watching(watch):
            result: Any = job.work(engine)
            if not isinstance(result, GeneratorType):
                job.value = result
                return
            due, value = _FIRST_REPORT_SECONDS, None
            for value in result:
                watch(None, "")
                if job.age > due:
                    job.value, due = value, job.age + min(2 * job.age, REPORT_SECONDS)
                    self._wake()
            job.value = value

    def _report(self) -> None:
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self._reported = time.monotonic()
            self._wake()
