"""Reading what a step says and asks. The engine supplies every number and every right answer."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from bncore.formats.problems import one_line, paragraphs
from bncore.formats.yaml import checks
from bncore.formats.yaml.checks import Fault
from bncore.formats.yaml.tree import Pairs, Scalar, Value
from bncore.lessons.lesson import Choice, Drill, Figure, Marked, Prediction, Scene, Text
from bncore.lessons.quantities import Calculator
from bncore.lessons.scenes import SCENE_KEYS, VIEWS, SceneReader
from bncore.lessons.separation import independence_choice
from bncore.lessons.tasks import Task
from bncore.network import Network
from bncore.text import listing

ASK_KEYS = ("predict", "choose", "do", "drill")
MOST_OPTIONS = 9

_DRILLS = ("this network", "fresh networks")
# Each kind of choice, and the key that goes with it.
_CHOICES = {
    "largest": "",
    "smallest": "",
    "closest": "options",
    "from": "to",
    "independent": "given",
}
_MARKUP = re.compile(r"`([^`\n]+)`|\*\*([^*\n]+)\*\*|(\{\{|\}\})|\{([^{}]*)(\}?)")


class AskReader:
    def __init__(self, scenes: SceneReader) -> None:
        self.scenes = scenes
        self.calculator = Calculator(scenes.find_network)

    def prose(self, value: Value | None, network: Network, what: str) -> Text:
        """Text with `keys`, **emphasis** and {quantities} in it."""
        parts: list[str | Figure | Marked] = []
        with self.scenes.attempt():
            text = paragraphs(checks.text(value, f"{what}: the text")).strip() if value else ""
            at = 0
            for mark in _MARKUP.finditer(text):
                parts.append(text[at : mark.start()])
                at = mark.end()
                with self.scenes.attempt():
                    parts.append(self._marked(mark, value or Scalar(0, 0, ""), network, what))
            parts.append(text[at:])
        return tuple(part for part in parts if part)

    def _marked(
        self, mark: re.Match[str], value: Value, network: Network, what: str
    ) -> str | Figure | Marked:
        key, bold, brace, expression, closed = mark.groups()
        if expression is None:
            return brace[0] if brace else Marked(key or bold, "key" if key else "bold")
        # Folding has changed the spaces, but the words still show which line this is.
        words = re.compile(r"\s+".join(map(re.escape, mark[0][:200].split())))
        found = words.search(self.scenes.document.text, value.start, value.end)
        place = Scalar(found.start(), found.end(), expression) if found else value
        if not closed:
            raise Fault(place, f"{what}: a {{ is not closed", "write {{ for the sign itself")
        with self.scenes.blaming(place, f"{what}: {mark[0][:80]}"):
            return self.calculator.figure(network, expression)

    def ask(
        self, fields: Mapping[str, Value], scene: Scene, what: str
    ) -> Prediction | Choice | Task | Drill | None:
        kinds = [key for key in fields if key in ASK_KEYS]
        if len(kinds) > 1:
            raise Fault(
                fields[kinds[1]], f"{what} has {listing(kinds)}", "give each a step of its own"
            )
        if "within" in fields and kinds != ["predict"]:
            raise Fault(fields["within"], f"{what}: `within` goes with `predict`")
        if not kinds:
            if "after" in fields:
                hint = f"add {listing(ASK_KEYS, 'or')}, or move these words to `text`"
                raise Fault(fields["after"], f"{what}: `after` follows a question or a task", hint)
            return None
        value, what = fields[kinds[0]], f"{what}: {kinds[0]}"
        if "predict" in fields:
            return self._prediction(value, fields.get("within"), scene.network, what)
        if "choose" in fields:
            return self._choice(value, scene, what)
        if "do" in fields:
            return self._task(value, scene.network, what)
        fresh = self.scenes.one_of(value, _DRILLS, what) == _DRILLS[1]
        if not fresh and len(scene.network) < 3:
            raise Fault(value, f"{what}: the network needs at least three nodes")
        return Drill(fresh)

    def _figure(self, value: Value, network: Network, what: str) -> Figure:
        with self.scenes.blaming(value, what):
            return self.calculator.figure(network, checks.text(value, what))

    def _prediction(
        self, value: Value, within: Value | None, network: Network, what: str
    ) -> Prediction:
        share = checks.number(within, f"{what}: within") if within else None
        if within and share is not None and not 0 <= share <= 1:
            raise Fault(within, f"{what}: within is a share of the answer, from 0 to 100%")
        return Prediction(
            one_line(checks.text(value, what)), self._figure(value, network, what), share
        )

    def _task(self, value: Value, network: Network, what: str) -> Task | None:
        scenes = self.scenes
        fields = scenes.fields(value, SCENE_KEYS, what)
        if not checks.entries(value, what):
            raise Fault(
                value, f"{what} names nothing to do", f"choose from {listing(SCENE_KEYS, 'or')}"
            )
        built = scenes.network(fields["network"], what) if "network" in fields else None
        if "network" in fields and built is None:
            return None
        view = scenes.one_of(fields["view"], VIEWS, f"{what}: view") if "view" in fields else None
        parts = scenes.parts(network if built is None else built, fields, what)
        if built is not None and built in scenes.learned:
            smoothing = scenes.learned[built].prior.pseudo_count
            parts["recipe"] = f"get the learned tables, with a pseudo-count of {smoothing:g}"
        return Task(built, view=view, **parts)

    def _choice(self, value: Value, scene: Scene, what: str) -> Choice:
        network = scene.network
        keys = self.scenes.named(value, what, "key") if isinstance(value, Pairs) else {}
        kind = next((key for key in keys if key in _CHOICES), None)
        if kind is None:
            hint = (
                f"the engine finds the right option, by {listing(_CHOICES, 'or')}; put a question "
                "that it cannot mark in `text`, and discuss it in the next step"
            )
            raise Fault(value, f"{what}: no known kind of choice", hint)
        partner = _CHOICES[kind]
        fields = self.scenes.fields(value, [key for key in (kind, partner) if key], what)
        if kind == "independent":
            return self._independence(fields, scene, what)
        if not partner:
            return self._extreme(fields[kind], kind == "largest", network, what)
        if partner not in fields:
            raise Fault(value, f"{what}: `{kind}` needs `{partner}` beside it")
        figure = self._figure(fields[kind], network, what)
        if kind == "from":
            return _change(figure, self._figure(fields["to"], network, what))
        options = checks.items(fields["options"], f"{what}: options")
        gaps = [-abs(checks.number(own, f"{what}: options") - figure.value) for own in options]
        labels = [checks.text(own, what) for own in options]
        return _best(fields["options"], labels, gaps, ("More exactly, ", figure, "."), what)

    def _independence(self, fields: Mapping[str, Value], scene: Scene, what: str) -> Choice:
        first, second = self.scenes.pair(scene.network, fields["independent"], what)
        given = self.scenes.nodes(scene.network, fields.get("given"), f"{what}: given")
        if {first, second} & set(given):
            raise Fault(fields["given"], f"{what}: a node that is asked about cannot be given")
        if others := [str(one) for one in scene.findings if one.node not in given]:
            raise Fault(
                fields["independent"],
                f"{what}: the screen would show {listing(others)}, which the question ignores",
                "give this step `findings` on the `given` nodes alone, or `findings: []`",
            )
        return independence_choice(scene.network, first, second, given)

    def _extreme(self, value: Value, largest: bool, network: Network, what: str) -> Choice:
        options = self.scenes.named(value, what, "option")
        figures = [self._figure(own, network, what) for _, own in options.values()]
        reason = [
            part
            for pair in zip(options, figures, strict=True)
            for part in ("; ", f"{pair[0]}: ", pair[1])
        ]
        scores = [figure.value if largest else -figure.value for figure in figures]
        return _best(value, list(options), scores, ("(", *reason[1:], ")"), what)


def _equal(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9)


def _best(at: Value, options: list[str], scores: list[float], reason: Text, what: str) -> Choice:
    if not 2 <= len(options) <= MOST_OPTIONS:
        raise Fault(at, f"{what}: give from 2 to {MOST_OPTIONS} options")
    right = (index for index, score in enumerate(scores) if _equal(score, max(scores)))
    return Choice("", tuple(options), frozenset(right), reason)


def _change(before: Figure, after: Figure) -> Choice:
    options = ("It rises", "It falls", "It stays the same")
    if _equal(before.value, after.value):
        return Choice("", options, frozenset([2]), ("Still ", after, "."))
    right = 0 if after.value > before.value else 1
    return Choice("", options, frozenset([right]), ("From ", before, " to ", after, "."))
