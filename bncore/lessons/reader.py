"""The lesson file. Reading it works out every number, so a lesson that loads can be taught."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from bncore.evidence import still_applying
from bncore.files import PathLike
from bncore.formats.problems import one_line
from bncore.formats.yaml import checks
from bncore.formats.yaml.checks import Fault
from bncore.formats.yaml.tree import Pairs, Value
from bncore.lessons.asks import ASK_KEYS, AskReader
from bncore.lessons.catalogue import locate_lesson, read_tree
from bncore.lessons.lesson import Lesson, Scene, Step
from bncore.lessons.scenes import SCENE_KEYS, SceneReader
from bncore.lessons.tasks import Task
from bncore.progress import checkpoint

LESSON_KEYS = ("format", "title", "about", "networks", "steps")
STEP_KEYS = ("title", "text", *SCENE_KEYS, *ASK_KEYS, "within", "after")


def load_lesson(wanted: PathLike) -> Lesson:
    """A bundled lesson by name or number, or a file. `FileError` gives all problems at once."""
    return _LessonReader(*locate_lesson(wanted)).lesson()


class _LessonReader:
    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path
        self.scenes = SceneReader(read_tree(path), path.parent)
        self.asks = AskReader(self.scenes)
        self.scene: Scene | None = None

    def lesson(self) -> Lesson:
        checker, root = self.scenes, self.scenes.document.root
        checker.require_format(root)
        if not isinstance(root, Pairs) or root.get("nodes"):
            hint = "a lesson has a `title:`, and a list of `steps:`"
            checker.problems.fail("this file is not a lesson", None, hint)
        fields = checker.fields(root, LESSON_KEYS, "the lesson")
        heading = {"title": "", "about": ""}
        for key in heading.keys() & fields.keys():
            with checker.attempt():
                heading[key] = one_line(checks.text(fields[key], f"the lesson's {key}").strip())
        with checker.attempt():
            checker.define_networks(fields.get("networks"))
        steps = []
        with checker.attempt():
            values = checks.items(fields.get("steps"), "steps")
            if not values:
                raise Fault(
                    root, "the lesson has no steps", "list them under `steps:`, each after a -"
                )
            for number, value in enumerate(values, 1):
                checkpoint(number / len(values), "working out the lesson")
                with checker.attempt():
                    steps += self._step(value, f"step {number}", number == 1)
        checker.problems.check()
        return Lesson(self.name, heading["title"] or self.path.stem, heading["about"], tuple(steps))

    def _step(self, value: Value, what: str, first: bool) -> list[Step]:
        """Nothing, where the step's network could not be read: all else depends on it."""
        checker = self.scenes
        if isinstance(value, Pairs) and (answer := value.get("answer")):
            raise Fault(
                answer, f"{what}: answers come from the engine, never from the file", "remove it"
            )
        fields = checker.fields(value, STEP_KEYS, what)
        if first and "network" not in fields:
            raise Fault(
                value, f"{what} must name a network", "add a line such as `network: burglary`"
            )
        if "text" not in fields:
            checker.report(value, f"{what} has no text")
        self.scene = scene = checker.scene(self.scene, fields, what)
        if scene is None:
            return []
        step = Step("", self.asks.prose(fields.get("text"), scene.network, what), scene)
        with checker.attempt():
            if "title" in fields:
                step = replace(step, title=one_line(checks.text(fields["title"], f"{what}: title")))
        with checker.attempt():
            step = replace(step, ask=self.asks.ask(fields, scene, what))
        if isinstance(step.ask, Task):
            self.scene = scene = _after_task(scene, step.ask)
        return [replace(step, after=self.asks.prose(fields.get("after"), scene.network, what))]


def _after_task(scene: Scene, task: Task) -> Scene:
    network = scene.network if task.network is None else task.network
    findings = scene.findings if task.findings is None else task.findings
    targets = dict.fromkeys((*scene.targets, *(task.targets or ())))
    return Scene(
        network,
        still_applying(network, findings),
        tuple(name for name in targets if name in network),
        sampled=scene.sampled if task.sampled is None else task.sampled,
    )
