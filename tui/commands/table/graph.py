"""The actions for the graph and independence."""

from tui.commands.action import Action

ACTIONS = (
    Action(
        "graph",
        ("v",),
        "draw the graph, or go back to the lists",
        "graph.graph",
        "[boxes|lanes|around]",
        "graph.forms",
        ("draw",),
    ),
    Action(
        "independence",
        ("i",),
        "test two nodes for independence",
        "graph.independence",
        "[NODE[, NODE]]",
        "graph.names",
        ("independent",),
    ),
)
