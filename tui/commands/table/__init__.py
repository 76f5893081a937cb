"""The one table of actions, which feeds the keys, footer, help, palette and `:` line."""

from tui.commands.table import building, exploring, graph, learning, sampling, teaching, what_if

GROUPS = {
    "Move": exploring.MOVING,
    "Findings": exploring.FINDINGS,
    "View": (*exploring.VIEWING, *sampling.ACTIONS),
    "What if": what_if.ACTIONS,
    "Teach": (*graph.ACTIONS, *teaching.ACTIONS),
    "Build": (*building.ACTIONS, *learning.ACTIONS),
    "Files and help": exploring.GENERAL,
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
ALIASES = {alias: action.name for action in ACTIONS.values() for alias in action.aliases}
