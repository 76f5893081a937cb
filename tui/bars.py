"""The header, the status line and the footer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bncore.text import count
from tui.commands.action import key_label
from tui.draw.findings import has_data
from tui.draw.numbers import HIDDEN, log_chance
from tui.draw.text import Row, clip, crop, fit, row_width, squeeze, width, wrap
from tui.panes.base import progress_row

if TYPE_CHECKING:
    from tui.session import Session

_GAP = ("   ", "")
_FOOTER = {
    "choose": "observe",
    "retract": "clear",
    "method": "sampled",
    "find": "find",
    "open": "open",
    "undo": "undo",
    "target": "target",
    "next": "what next",
    "why": "why",
    "graph": "graph",
    "lessons": "lessons",
    "edit": "edit",
    "command": "command",
}


def header(session: Session, cells: int) -> Row:
    """The name gives way to the facts; where those do not fit, the last ones go."""
    facts = [[(f" {text} ", "cursor bold")] for m in session.modes.values() if (text := m.badge())]
    facts += [[("unsaved", "warning")]] * session.unsaved
    facts += [_method(session), _findings(session), _evidence(session)]
    row: Row = []
    for fact in filter(None, facts):
        if row_width(row + fact) + 3 > cells - 10:
            break
        row += [_GAP, *fact]
    return fit(
        [(f" {clip(session.title, cells - row_width(row) - 1)}", "bold accent"), *row], cells
    )


def _method(session: Session) -> Row:
    live = session.live
    if not live.sampling:
        return [("exact", "")]
    method = live.sampler.method
    text = "sampled" if method == "sampled" else f"sampled: {method}"
    return [(text + " (too big for exact)" * bool(live.over_budget), "estimate bold")]


def _findings(session: Session) -> Row:
    document = session.document
    text = count(len(document.findings), "finding") if document.findings else "no findings"
    off = f" +{len(document.off)} off" if document.off else ""
    return [(text, "evidence" if document.findings else "dim"), (off, "dim")]


def _evidence(session: Session) -> Row:
    live = session.live
    if not has_data(session.findings):
        return []
    if session.view.hidden:
        text = HIDDEN
    elif live.exact:
        text = log_chance(live.exact.log10_evidence)
    elif live.trouble:
        return []
    elif live.estimate and live.fresh:
        text = f"about {log_chance(live.estimate.log10_evidence)}"
    else:
        text = "…"
    return [("P(evidence) ", "dim"), (text, "")]


def status(session: Session, cells: int) -> list[Row]:
    """A running task, or else the last action's echo, or else the selection in full."""
    text, style = session.message
    if (task := session.task or session.saving) and not text:
        way_out = [("  Esc stops", "dim")] * (task is session.task)
        return [[(" ", ""), *progress_row(task.job, task.label), *way_out]]
    if text:
        return [[(" ", ""), *row] for row in wrap(squeeze(text, 5 * cells), cells - 2, style)]
    if not len(session.network):
        return [[(" The network has no nodes yet.", "dim")]]
    node = session.node
    about = " ".join(
        f"{node.label}{': ' * bool(node.label and node.about)}{node.about[:500]}".split()
    )
    if not about and node.parents:
        about = f"parents: {', '.join(node.parents[:40])}"
    return [[(f" {node.name}", "bold"), (f"  {about}", "dim")]]


def footer(session: Session, cells: int) -> Row:
    """As many hints as fit, the most local first. Help and the way out always show."""
    keyboard, panes = session.keyboard, session.panes
    if session.dialogs:
        return _hints(session.dialogs[-1].hints(), [], cells)
    shortcuts = [one for one in keyboard.shortcuts() if one.hint and one.keys]
    hints = [(key_label(one.keys[0]), one.hint) for one in shortcuts]
    closes = panes.focus in panes.slots.values()
    last = [(keyboard.label("help"), "help")]
    if closes or session.modes or session.view.zoomed:
        last.append((keyboard.label("back"), "back"))
    else:
        last.append((keyboard.label("close"), "quit"))
    if panes.focus in (panes.home, panes.tree, panes.posteriors):
        taken = {key for one in keyboard.shortcuts() for key in one.keys}
        words = _FOOTER | ({"method": "exact"} if session.view.sampled else {})
        hints += [("↑↓", "move")] * (not hints)
        for name, word in words.items():
            if (keys := keyboard.keys_of(name)) and keys[0] not in taken:
                hints.append((key_label(keys[0]), word))
    else:
        hints += [(keyboard.label("next-pane"), "next pane"), (keyboard.label("zoom"), "zoom")]
    return _hints(hints, last, cells)


def _hints(first: list[tuple[str, str]], last: list[tuple[str, str]], cells: int) -> Row:
    room = cells + 1 - sum(width(key + word) + 3 for key, word in last)
    kept = []
    for key, word in first:
        room -= width(key + word) + 3
        if room < 0:
            break
        kept.append((key, word))
    row = [span for key, word in kept + last for span in ((f" {key}", "key"), (f" {word} ", ""))]
    return crop(fit(row, cells + 1), 0, cells)
