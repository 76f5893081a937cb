"""Why a target stands where it does."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from bncore.analysis.impact import Reasons, why
from bncore.evidence import Finding
from tui.commands.action import Shortcut
from tui.draw.findings import describe
from tui.draw.numbers import chance
from tui.draw.reasons import conflict_lines, impact_table, standing
from tui.draw.text import Row, wrap
from tui.panes.base import Sheet
from tui.panes.what_if import AboutOneState
from tui.solver import Work


class WhyPane(AboutOneState[Reasons]):
    help = (
        "Each row leaves one finding out; its effect is the change that it makes on top of all "
        "the others. Conflict above 0 means that the findings are less likely together than apart."
    )

    def title(self) -> str:
        return f"Why {self.target}"

    def note(self) -> Row:
        return [(chance(self.result.probability), "bold")] if self.result else super().note()

    def question(self) -> Hashable:
        return self.target

    def work(self) -> Work[Reasons]:
        target, findings = self.target, self.session.findings
        return lambda engine: why(engine, target, findings)

    def wanted_height(self, width: int) -> int:
        return len(self.session.findings) + 4

    def show(self, result: Reasons, width: int) -> Sheet:
        return self.kept(result, width, lambda: _lay_out(result, width))

    def _finding(self) -> Finding | None:
        impacts = reasons.impacts if (reasons := self.result) else ()
        return impacts[min(self.cursor, len(impacts) - 1)].finding if impacts else None

    def node_at_cursor(self) -> str | None:
        return finding.node if (finding := self._finding()) else None

    def choose(self) -> None:
        self.cursor_moved()
        super().choose()

    def shortcuts(self) -> Sequence[Shortcut]:
        return (*super().shortcuts(), Shortcut("leave-out", ("space",), "switch off", self._drop))

    def _drop(self) -> None:
        if finding := self._finding():
            document = self.session.document
            kept = (other for other in document.findings if other != finding)
            step = f"Switched off {describe(finding)}"
            self.session.change(step, findings=kept, off=(*document.off, finding))


def _lay_out(reasons: Reasons, width: int) -> Sheet:
    top = wrap(standing(reasons), width)
    if not reasons.impacts:
        return Sheet([*top, *wrap("There are no findings to weigh yet.", width, "dim")])
    header, *body = impact_table(reasons, width)
    conflict = (row for line in conflict_lines(reasons) for row in wrap(line, width, indent=2))
    return Sheet(body, [*top, *conflict, header], has_cursor=True)
