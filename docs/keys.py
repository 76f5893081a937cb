"""Write keys.md from the table of actions. Run: python docs/keys.py"""

from pathlib import Path

from tui.commands.action import Action
from tui.commands.table import GROUPS
from tui.draw.help import keys_text

INTRODUCTION = """\
# Keys

Arrows, Enter and Esc are enough: Enter on a node lists its states, and below them every other
action. `?` shows this page in the app, with the keys of the pane that has the focus; those are in
the footer too. Each action has a name on the `:` line, where Tab completes, and `ctrl+p` searches
them all. A `:` line may also be findings (`:Alarm=yes`) or a question (`:P(Burglary | Alarm=yes)`).
A click selects, a double click is Enter, and the wheel moves. [Settings](ssh.md#settings) can
change any key but the digits.

| On screen | Meaning |
|---|---|
| `*`, `>` | a target; the selection |
| `↑`, `↓` in the tree | the selection's parents and children |
| `+ Name`, `→ Name` | a node's other parents; children that stand elsewhere in the tree |
| `= yes`, `!= loud`, `do(yes)` | observed, ruled out, an intervention |
| `~ 0.8:0.1`, `held 0.8:0.2` | a likelihood, a belief |
| `+26.8` | the change in points since the baseline, which the border names |
| `±0.4` | an estimate's 95% interval |
| `=60.0%` beside an estimate | past the memory budget, a target's or the selection's exact value |
| `x` in the table | a row that the findings rule out |
| `>` in the table | the row whose parents out of view are named in the border; `←` `→` scroll |

Where a node's states are named by digits, a digit means the name and not the position. In the
table, `.` hides the rows that the findings rule out, and `F` expands a noisy node. In the list of
findings, Space switches one off or on, `x` removes it and `+` adds some as text.
"""


def line(action: Action) -> str:
    keys = " ".join(f"`{key}`" for key in keys_text(action.keys).split())
    names = [f"{action.name} {action.argument}".strip(), *action.aliases]
    cells = (keys, ", ".join(f"`:{name}`" for name in names), action.summary)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page() -> str:
    tables = (
        f"\n## {title}\n\n| Key | Command | Action |\n|---|---|---|\n{''.join(map(line, actions))}"
        for title, actions in GROUPS.items()
    )
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    Path(__file__).with_name("keys.md").write_text(page(), "utf-8")
