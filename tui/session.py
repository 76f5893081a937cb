"""The running app without its terminal: the document, the view, and what is open."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from bncore import limits
from bncore.errors import Error
from bncore.evidence import Finding, resolve, still_applying
from bncore.network import Network
from bncore.node import Node
from bncore.text import count
from tui.keyboard import Keyboard
from tui.live import Live
from tui.marks import recall_marks, remember_marks
from tui.panes.workspace import Workspace
from tui.recovery import Recovery
from tui.settings import Settings
from tui.solver import Job, Solver, Work
from tui.state import Document, History, View
from tui.store import Store
from tui.watch import FileWatch

if TYPE_CHECKING:
    from bncore.formats import Source
    from tui.commands.action import Mode
    from tui.dialogs.base import Dialog

T = TypeVar("T")

_CATCH_UP_SECONDS = 0.04


class Host(Protocol):
    """What only the terminal can do."""

    def wake(self) -> None:
        """Draw again soon. Any thread may call this."""

    def leave(self) -> None: ...

    def stop_process(self) -> None: ...

    def run_outside(self, work: Callable[[], None]) -> None:
        """Hand the terminal to `work`, and take it back whatever happens."""

    def copy_to_clipboard(self, text: str) -> None: ...


class Task(NamedTuple):
    label: str
    job: Job[Any]
    finish: Callable[[Any], object]


def _cancel(task: Task | None) -> None:
    if task:
        task.job.cancelled = True


class Session:
    def __init__(
        self, source: Source, host: Host, settings: Settings, memory: int = limits.DEFAULT_MEMORY
    ) -> None:
        self.host = host
        self.settings = settings
        self.solver = Solver(memory, host.wake)
        self.store = Store(self.write_later)
        self.keyboard = Keyboard(self)
        self.recovery = Recovery(self)
        self.watch = FileWatch(self)
        self.dialogs: list[Dialog] = []
        self.modes: dict[str, Mode] = {}
        self.listeners: list[Callable[[str], None]] = []
        self.task: Task | None = None
        self.saving: Task | None = None
        self.message = ("", "")
        self.view = View()
        self.panes = Workspace(self)
        self.open(source)

    def begin(self, findings: Sequence[Finding] = (), command: str = "") -> None:
        """What the command line asked for, or else a first hint; then any work to recover."""
        if findings:
            self.change(count(len(findings), "finding"), findings=findings)
        elif not self.message[0]:
            about, learn = map(self.keyboard.label, ("about", "lessons"))
            self.say(
                f"Enter observes the selected node; {about} tells the story; {learn} gives a tour"
            )
        if command:
            self.keyboard.attempt(lambda: self.keyboard.run_line(command))
        self.recovery.offer()

    def open(self, source: Source | Network) -> None:
        """Start afresh on a file, or on a network that has none yet. Ask `guard` first."""
        self.stop_task()
        _cancel(self.saving)
        self.saving = None
        for name in list(self.modes):
            self.leave_mode(name)
        self.source: Source | None = None if isinstance(source, Network) else source
        self.saved = network = source if isinstance(source, Network) else source.network
        # Recovered edits may predate the file, whose later changes a save would then undo.
        self.file_is_newer = False
        self.history = History(Document(network))
        self.live = Live(self)
        old = self.view
        self.view = View(sampled=old.sampled, sampler=old.sampler, hidden=old.hidden)
        self.view.targets, self.view.unobservable = recall_marks(self)
        self.panes.reset()
        self.watch.reset()
        if self.source and not self.source.bundled:
            self.store.put("recent", self.place, time.time())
        self.say(f"Note: {'; '.join(network.notes)}" if network.notes else "", "warning")

    @property
    def document(self) -> Document:
        return self.history.current

    @property
    def network(self) -> Network:
        return self.history.current.network

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.history.current.findings

    @property
    def unsaved(self) -> bool:
        return self.network is not self.saved

    @property
    def title(self) -> str:
        return self.network.name or (self.source.title if self.source else "Untitled")

    @property
    def place(self) -> str:
        """What the open network is remembered under."""
        if self.source is None:
            return "untitled"
        return self.source.path.stem if self.source.bundled else str(self.source.path.resolve())

    @property
    def node(self) -> Node:
        """The selected node."""
        if self.view.selected not in self.network:
            raise Error("the network has no nodes yet; e starts editing")
        return self.network[self.view.selected]

    def select(self, name: str) -> None:
        self.view.selected = name
        self.panes.tree.reveal(name)

    def change(
        self,
        step: str,
        *,
        network: Network | None = None,
        findings: Iterable[Finding] | None = None,
        off: Iterable[Finding] | None = None,
        merge: bool = False,
    ) -> None:
        """Take one undoable step, and echo it. Findings that no longer apply are dropped."""
        old = self.document
        network = old.network if network is None else network
        active = resolve(
            network, still_applying(network, old.findings if findings is None else findings)
        )
        idle = still_applying(network, old.off if off is None else off)
        new = Document(network, active, tuple(one for one in idle if one not in active), step)
        if new[:3] == old[:3]:
            self.say(f"{step}: nothing changed")
            return
        self.history.push(new, merge)
        self.follow_network()
        self.say(f"{step}; {self.keyboard.label('undo')} undoes")

    def follow_network(self) -> None:
        """Keep the selection on a node that exists."""
        if self.view.selected not in self.network:
            position = self.history.previous.network.index.get(self.view.selected, 0)
            names = self.network.names
            self.view.selected = names[min(position, len(names) - 1)] if names else ""

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(name for name in self.view.targets if name in self.network)

    def set_marks(
        self, targets: Iterable[str] | None = None, unobservable: Iterable[str] | None = None
    ) -> None:
        """Set the targets, or the nodes that cannot be observed, and remember them."""
        if targets is not None:
            self.view.targets = tuple(targets)
        if unobservable is not None:
            self.view.unobservable = frozenset(unobservable)
        remember_marks(self)

    def mark_saved(self, source: Source, saved: Network | None = None) -> None:
        """The file now holds `saved` (by default the open network), and is `source`."""
        self.source, self.saved = source, self.network if saved is None else saved
        self.file_is_newer = False
        self.watch.reset()
        self.store.put("recent", self.place, time.time())
        remember_marks(self)

    def guard(self, proceed: Callable[[], object]) -> None:
        """Do something that drops the open network, after asking about unsaved edits."""
        from tui.commands.opening import ask_about_edits

        if self.unsaved:
            ask_about_edits(self, proceed)
        else:
            proceed()

    def say(self, text: str, style: str = "") -> None:
        self.message = (text, style)

    def complain(self, error: Error) -> None:
        """A short error goes on the status line, and one of many lines in a box."""
        from tui.dialogs.notice import Notice

        if "\n" in str(error):
            self.show(Notice("Problems", str(error)))
        else:
            self.say(str(error), "error")

    def show(self, dialog: Dialog) -> None:
        dialog.session = self
        self.dialogs.append(dialog)

    def enter_mode(self, name: str, mode: Mode) -> None:
        self.leave_mode(name)
        self.modes[name] = mode

    def leave_mode(self, name: str) -> None:
        if name in self.modes:
            self.modes.pop(name).leave()

    def want(self, slot: Hashable, key: Hashable, work: Work[T], lane: str = "analysis") -> Job[T]:
        """The job for this key, the network and the findings. Ask on every draw."""
        return self.solver.want(slot, (key, self.findings), self.network, work, lane)

    def start_task(self, label: str, work: Work[T], finish: Callable[[T], object]) -> None:
        """A one-off job with a progress bar, which Esc stops. `finish` runs on the main thread."""
        self.stop_task()
        self.task = Task(label, self.solver.start(self.network, work, "task"), finish)

    def stop_task(self) -> None:
        _cancel(self.task)
        self.task = None

    def start_saving(self, label: str, work: Work[T], finish: Callable[[T], object]) -> None:
        """A task beside any other, which only a newer save stops."""
        _cancel(self.saving)
        self.saving = Task(label, self.solver.start(self.network, work, "save"), finish)

    def _finish(self, task: Task) -> None:
        if task.job.error:
            self.complain(task.job.error)
        else:
            self.keyboard.attempt(lambda: task.finish(task.job.value))

    def write_later(self, write: Callable[[], object]) -> None:
        self.solver.start(self.network, lambda _: write(), "disk")

    def settle(self) -> None:
        """Act on the background work that has ended, and ask for what is needed now."""
        if self.solver.crash:
            raise self.solver.crash
        if self.task and self.task.job.done:
            task, self.task = self.task, None
            self._finish(task)
        if self.saving and self.saving.job.done:
            task, self.saving = self.saving, None
            self._finish(task)
        self.watch.settle()
        self.live.settle()
        self.recovery.record()

    def catch_up(self, lane: str) -> None:
        """For a key that needs what those typed just before it asked for, if that is quick."""
        self.settle()
        self.solver.wait_for_recent(lane, _CATCH_UP_SECONDS)
        self.settle()

    def close(self, keep_work: bool) -> None:
        self.recovery.close(keep_work)
        self.solver.close()
