"""Lessons: plain YAML files whose numbers and answers all come from the engine."""

from bncore.lessons.catalogue import Summary, bundled_lessons, locate_lesson
from bncore.lessons.lesson import (
    Choice,
    Drill,
    Figure,
    Lesson,
    Marked,
    Prediction,
    Scene,
    Step,
    Text,
    View,
)
from bncore.lessons.reader import load_lesson
from bncore.lessons.sitting import Sitting
from bncore.lessons.tasks import Situation, Task

__all__ = [
    "Choice",
    "Drill",
    "Figure",
    "Lesson",
    "Marked",
    "Prediction",
    "Scene",
    "Sitting",
    "Situation",
    "Step",
    "Summary",
    "Task",
    "Text",
    "View",
    "bundled_lessons",
    "load_lesson",
    "locate_lesson",
]
