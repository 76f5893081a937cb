"""The actions for what-if analysis."""

from tui.commands.action import Action

_TERMS, _QUESTIONS, _NAMES = "what_if.terms", "what_if.questions", "scenarios.names"

ACTIONS: tuple[Action, ...] = (
    Action(
        "ask", ("P",), "ask any joint or conditional", "what_if.ask", "[P(A | B=b)]", _QUESTIONS
    ),
    Action("watch", (), "keep a question on screen", "what_if.watch", "P(A | B=b)", _QUESTIONS),
    Action(
        "unwatch", (), "stop watching one, or all", "what_if.unwatch", "[P(...)]", "what_if.watched"
    ),
    Action("next", ("n",), "what to observe next", "what_if.what_next", "[NODE, ...]", _TERMS),
    Action(
        "unobservable",
        (),
        "I can't observe this (or can again)",
        "what_if.unobservable",
        "[NODE]",
        "completion.nodes",
    ),
    Action(
        "why", ("w",), "why this answer, and any conflict", "what_if.why", "[NODE=STATE]", _TERMS
    ),
    Action("best", ("b",), "best explanations", "what_if.best", "[NODE, ...]", _TERMS),
    Action(
        "sensitivity",
        ("S",),
        "the table entries that matter",
        "what_if.sensitivity",
        "[NODE=STATE]",
        _TERMS,
    ),
    Action(
        "reach", (), "single changes that bring the target to a value", "what_if.reach", "CHANCE"
    ),
    Action(
        "save-scenario",
        ("s",),
        "name the findings, and save them",
        "scenarios.save",
        "[NAME]",
        _NAMES,
    ),
    Action("scenario", ("'",), "switch to a scenario", "scenarios.switch", "[NAME]", _NAMES),
    Action(
        "compare",
        ("c",),
        "compare scenarios",
        "scenarios.compare",
        "[NAME, ...]",
        "scenarios.several",
    ),
    Action("delete-scenario", (), "delete a scenario", "scenarios.delete", "NAME", _NAMES),
    Action(
        "report",
        (),
        "write the case as Markdown",
        "what_if.write_case",
        "[FILE]",
        "completion.files",
    ),
)
