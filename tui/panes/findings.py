"""All findings in one place, to switch off, remove or add to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from bncore.evidence import Finding
from tui.commands import completion
from tui.commands.action import Shortcut
from tui.dialogs.prompt import Prompt
from tui.draw.findings import MEANINGS, describe
from tui.draw.text import Cell, Row, columns, wrap
from tui.panes.base import ListPane, Sheet


class FindingsPane(ListPane):
    help = "A finding that is switched off stays in the list, and takes no part in any number."

    def title(self) -> str:
        return "Findings"

    def _listed(self) -> list[Finding]:
        """In the network's order, so that a finding keeps its place when it is switched."""
        document = self.session.document
        both = (*document.findings, *document.off)
        return sorted(both, key=lambda finding: (document.network.index[finding.node], finding))

    def wanted_height(self, width: int) -> int:
        return max(len(self._listed()), 4)

    def sheet(self, width: int) -> Sheet:
        off, lines = set(self.session.document.off), []
        for finding in self._listed():
            idle = finding in off
            name = (str(finding), "dim" if idle else "evidence")
            line: list[Cell] = ["[ ]" if idle else "[x]", name]
            lines.append([*line, ("switched off" if idle else MEANINGS[finding.kind], "dim")])
        if not lines:
            return Sheet(
                wrap("No findings yet. Paste some as text, or + types them.", width, "dim")
            )
        return Sheet(columns(lines, "<**", width), has_cursor=True)

    def text(self) -> list[Row]:
        """In the form that can be pasted back."""
        return [[(str(finding), "")] for finding in self.session.findings]

    def cursor_moved(self) -> None:
        self.session.select(self._listed()[self.cursor].node)

    def shortcuts(self) -> Sequence[Shortcut]:
        return (
            Shortcut("switch-finding", ("space",), "on/off", self.choose),
            Shortcut("remove-finding", ("x", "delete"), "remove", partial(self._change, True)),
            Shortcut("add-findings", ("+",), "add as text", self._add),
        )

    def choose(self) -> None:
        self._change(remove=False)

    def _change(self, remove: bool) -> None:
        listed, document = self._listed(), self.session.document
        if not listed:
            return
        finding = listed[min(self.cursor, len(listed) - 1)]
        on = [other for other in document.findings if other != finding]
        off = [other for other in document.off if other != finding]
        if remove:
            verb = "Removed"
        elif finding in document.off:
            verb, on = "Switched on", [*on, finding]
        else:
            verb, off = "Switched off", [*off, finding]
        self.session.change(f"{verb} {describe(finding)}", findings=on, off=off)

    def _add(self) -> None:
        session = self.session
        explain = "Such as: Alarm=yes, Noise!=loud, do(Alarm=yes), likelihood(Alarm=0.8:0.1)"
        submit = partial(session.keyboard.run, "observe")
        complete = partial(completion.findings, session)
        session.show(Prompt("Add findings", submit, complete=complete, explain=explain))
