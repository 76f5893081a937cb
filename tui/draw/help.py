"""The help screen, made from the table of actions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from tui.commands.action import key_label
from tui.commands.table import GROUPS
from tui.draw.text import Row, fit, wrap

if TYPE_CHECKING:
    from tui.keyboard import Keyboard
    from tui.panes.base import Pane

_KEY_CELLS = 19
_LEGEND = (
    "Findings: = observed, != ruled out, ~ an unreliable report, held a fixed belief, do() "
    "forced. Every action has a name on the : line, and ctrl+p searches them."
)


def keys_text(keys: Sequence[str]) -> str:
    return "1-9" if "".join(keys) == "1234567890" else " ".join(map(key_label, keys))


def _section(
    title: str, entries: Iterable[tuple[str, Sequence[str], str]], cells: int
) -> list[Row]:
    rows: list[Row] = [[(title, "heading")]]
    for name, keys, summary in entries:
        first, *rest = wrap(summary, cells - _KEY_CELLS)
        rows.append([*fit([(f" {keys_text(keys) or ':' + name}", "key")], _KEY_CELLS), *first])
        rows += [[(" " * _KEY_CELLS, ""), *row] for row in rest]
    return [*rows, []]


def help_rows(keyboard: Keyboard, pane: Pane, width: int) -> list[Row]:
    rows: list[Row] = []
    if pane.help:
        rows += [[(pane.title(), "heading")], *wrap(pane.help, width), []]
    if local := keyboard.shortcuts():
        entries = [(one.name, one.keys, one.hint or one.name.replace("-", " ")) for one in local]
        rows += _section("Keys here", entries, width)
    cells = width // 2 - 1 if width >= 110 else width
    # Moving needs the least explaining, so it goes last.
    groups = sorted(GROUPS.items(), key=lambda group: group[0] == "Move")
    sections = [
        _section(title, ((a.name, keyboard.keys_of(a.name), a.summary) for a in actions), cells)
        for title, actions in groups
    ]
    split = len(sections) if cells == width else (len(sections) + 1) // 2
    left, right = (
        [row for one in part for row in one] for part in (sections[:split], sections[split:])
    )
    for first, second in zip_longest(left, right):
        rows.append([*fit(first or [], cells + 2), *second] if second else first or [])
    return [*rows, *wrap(_LEGEND, width, "dim")]
