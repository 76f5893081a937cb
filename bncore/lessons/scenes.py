"""Reading what a step shows: its network, findings, targets, selection and view."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bncore.errors import Cancelled, Error, FileError, OverBudget
from bncore.evidence import Finding, resolve
from bncore.exact import Engine
from bncore.formats import bundled, bundled_folder, load
from bncore.formats.yaml import checks
from bncore.formats.yaml.checks import Checker, Fault
from bncore.formats.yaml.reader import read_document, written_findings
from bncore.formats.yaml.tree import Document, Items, Pairs, Scalar, Value, is_blank
from bncore.lessons.lesson import Scene, View
from bncore.network import Network
from bncore.text import match_name
from bncore.working import METHODS, Question
from bncore.working.joint import parse_query
from bncore.working.orders import check_order

if TYPE_CHECKING:
    from bncore.learning import Learned

SCENE_KEYS = ("network", "findings", "targets", "select", "view", "sampled")
VIEWS = (
    *("table", "counts", "graph", "joint", "working", "independence"),
    *("next", "why", "best", "sensitivity", "compare"),
)
_LEARNED_KEYS = ("cases", "network", "naive_bayes", "smoothing")


class SceneReader(Checker):
    """Files are looked for in `folder`, beside the lesson."""

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self.folder = folder
        self._networks: dict[str, Network | None] = {}
        self.learned: dict[Network, Learned] = {}

    @contextmanager
    def blaming(self, at: Value, what: str) -> Iterator[None]:
        """Whatever the library refuses in the block is a fault of this value."""
        try:
            yield
        except Cancelled:
            raise
        except Error as error:
            if isinstance(error, FileError) and error.file == self.problems.file:
                raise
            raise Fault(at, f"{what}: {str(error).splitlines()[0]}") from None

    def define_networks(self, value: Value | None) -> None:
        for name, (_, body) in self.named(value, "networks", "network").items():
            network = None
            with self.attempt():
                network = self.network(body, f"network {name}")
            self._networks[name] = network

    def find_network(self, name: str) -> Network:
        """One of the lesson's own networks, a file beside the lesson, or a bundled one."""
        known = list(dict.fromkeys([*self._networks, *bundled()]))
        path = self.folder / name
        name = name if os.path.isfile(path) else match_name(name, known) or name
        if name not in self._networks:
            if not os.path.isfile(path) and name not in known:
                hint = "" if Path(name).suffix else f"; {self.problems.suggest(name, known)}"
                raise Error(f"there is no network {name!r} beside the lesson or bundled{hint}")
            try:
                self._networks[name] = load(
                    path if os.path.isfile(path) else bundled_folder() / f"{name}.yaml"
                )
            except FileError as error:
                raise Error(f"{str(error).splitlines()[0]} (`bntui check` says more)") from None
        network = self._networks[name]
        if network is None:
            raise Error(f"the network {name} has problems")
        return network

    def network(self, value: Value, what: str) -> Network | None:
        """None where it has problems, which have been reported."""
        if not isinstance(value, Pairs):
            name = checks.name(value, f"{what}: the network")
            if name in self._networks:
                return self._networks[name]
            with self.blaming(value, what):
                return self.find_network(name)
        if value.get("cases"):
            return self._learned(value, what)
        try:
            return read_document(self.document, value)
        except FileError as error:
            for problem in error.problems:
                self.problems.problem(problem.message, problem.line, problem.hint)
            return None

    def _learned(self, value: Pairs, what: str) -> Network:
        from bncore.learning import learn_tables, naive_bayes

        fields = self.fields(value, _LEARNED_KEYS, what)
        name = checks.name(fields["cases"], f"{what}: cases")
        beside, shipped = self.folder / name, bundled_folder() / name
        path = shipped if os.path.isfile(shipped) and not os.path.isfile(beside) else beside
        smoothing = checks.number(fields["smoothing"], what) if "smoothing" in fields else 1
        if ("naive_bayes" in fields) == ("network" in fields):
            raise Fault(value, f"{what}: `cases` needs either `network` or `naive_bayes` beside it")
        with self.blaming(fields["cases"], what):
            if "naive_bayes" in fields:
                column = checks.name(fields["naive_bayes"], f"{what}: naive_bayes")
                learned = naive_bayes(path, column, smoothing=smoothing)
            else:
                arrows = self.find_network(checks.name(fields["network"], f"{what}: network"))
                learned = learn_tables(arrows, path, smoothing=smoothing)
        self.learned[learned.network] = learned
        return learned.network

    def scene(self, before: Scene | None, fields: Mapping[str, Value], what: str) -> Scene | None:
        """Findings, targets and the method carry on from the step before, until a new network."""
        if "network" in fields:
            before = None
            with self.attempt():
                network = self.network(fields["network"], what)
                before = None if network is None else Scene(network, (), network.targets)
        if before is None:
            return None
        parts = self.parts(before.network, fields, what)
        scene = replace(replace(before, selection=None, view=None), **parts)
        if "view" in fields:
            with self.attempt(), self.blaming(fields["view"], f"{what}: view"):
                scene = replace(scene, view=self._view(fields["view"], scene, f"{what}: view"))
        return scene

    def parts(self, network: Network, fields: Mapping[str, Value], what: str) -> dict[str, Any]:
        """What a scene and a task have in common, by the name of its field."""
        parts: dict[str, Any] = {}
        for key, value in fields.items():
            with self.attempt(), self.blaming(value, f"{what}: {key}"):
                if key == "findings":
                    parts[key] = self._findings(network, value, f"{what}: {key}")
                elif key == "targets":
                    parts[key] = self.nodes(network, value, f"{what}: {key}")
                elif key == "select":
                    parts["selection"] = network.find(checks.name(value, f"{what}: {key}")).name
                elif key == "sampled":
                    parts[key] = checks.flag(value, f"{what}: {key}")
        return parts

    def nodes(self, network: Network, value: Value | None, what: str) -> tuple[str, ...]:
        """A list of nodes. One node alone needs no brackets."""
        alone = isinstance(value, Scalar) and not is_blank(value)
        names = []
        for item in [value] if value and alone else checks.items(value, what):
            with self.blaming(item, what):
                names.append(network.find(checks.name(item, what)).name)
        return tuple(names)

    def one_of(self, value: Value, known: tuple[str, ...], what: str) -> str:
        if (typed := checks.text(value, what)) not in known:
            raise Fault(
                value, f"{what}: there is no {typed!r}", self.problems.suggest(typed, known)
            )
        return typed

    def _findings(self, network: Network, value: Value, what: str) -> tuple[Finding, ...]:
        parts = value.items if isinstance(value, Items) else [value]
        written = [found for part in parts for found, _ in written_findings(self, part, what)]
        findings = resolve(network, written)
        with suppress(OverBudget):
            Engine(network).posteriors(findings, [])  # refuses findings that cannot hold together
        return findings

    def _view(self, value: Value, scene: Scene, what: str) -> View:
        network = scene.network
        if not isinstance(value, Pairs):
            if (name := self.one_of(value, VIEWS, what)) == "independence":
                raise Fault(value, f"{what}: name two nodes", "write {independence: [A, B]}")
            if name == "counts" and network not in self.learned:
                raise Fault(value, f"{what}: only a network made from `cases` has counts")
            return View(name, learned=self.learned[network] if name == "counts" else None)
        fields = self.fields(
            value, ("joint", "independence", "working", "by", "order", "step"), what
        )
        if "joint" in fields:
            node, state = parse_query(network, checks.name(fields["joint"], f"{what}: joint"))
            return View("joint", (node,), state)
        if "independence" in fields:
            return View("independence", self.pair(network, fields["independence"], what))
        if "working" not in fields:
            raise Fault(value, f"{what} must name the joint, the working or independence")
        node = network.find(checks.name(fields["working"], f"{what}: working")).name
        by = self.one_of(fields["by"], METHODS, f"{what}: by") if "by" in fields else METHODS[0]
        order = self.nodes(network, fields.get("order"), f"{what}: order")
        if order:
            check_order(Question(network, node, scene.findings), order)
        step = checks.number(fields["step"], f"{what}: step") if "step" in fields else 1.0
        if step < 1 or not step.is_integer():
            raise Fault(fields["step"], f"{what}: step must be a whole number from 1 up")
        return View("working", (node,), None, by, order, int(step))

    def pair(self, network: Network, value: Value, what: str) -> tuple[str, ...]:
        names = self.nodes(network, value, what)
        if len(names) != 2 or names[0] == names[1]:
            raise Fault(value, f"{what}: name two different nodes, as in [A, B]")
        return names
