"""The actions for learning from cases."""

from tui.commands.action import Action

_FILES = "cases.files"

ACTIONS = (
    Action("data", ("D",), "learn from a file of cases, or step through it", "learning.offer"),
    Action("learn", (), "learn this network's tables", "learning.tables", "[FILE]", _FILES),
    Action(
        "naive-bayes",
        (),
        "build naive Bayes from cases",
        "learning.naive",
        "[FILE [CLASS]]",
        _FILES,
    ),
    Action("search", (), "learn arrows and tables from cases", "learning.arrows", "[FILE]", _FILES),
    Action("counts", ("#",), "show the counts behind the learned tables", "counts.toggle"),
    Action("smoothing", (), "change the pseudo-count of learned tables", "counts.smoothing", "[A]"),
    Action(
        "lock",
        ("K",),
        "keep a node's table when learning, or let it go",
        "learning.lock",
        "[NODE]",
        "completion.nodes",
    ),
    Action("cases", (), "step through a file's rows as evidence", "cases.browse", "[FILE]", _FILES),
    Action("case", (), "go to a case by its number", "cases.go_to", "N"),
)
