"""The actions for the working and lessons."""

from tui.commands.action import Action

ACTIONS = (
    Action(
        "joint",
        ("J",),
        "the table of all worlds",
        "working.joint",
        "[NODE[=STATE]]",
        "completion.findings",
    ),
    Action(
        "working",
        ("=",),
        "show the working, step by step",
        "working.working",
        "[NODE] [by METHOD]",
        "working.arguments",
        ("explain",),
    ),
    Action(
        "lessons",
        ("L",),
        "take a lesson, or go back to it",
        "lessons.lessons",
        "[NAME or FILE]",
        "lessons.names",
        ("lesson",),
    ),
    Action("lesson-next", ("]",), "next step of the lesson", "lessons.forward"),
    Action("lesson-back", ("[",), "previous step of the lesson", "lessons.back"),
)
