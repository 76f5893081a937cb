"""The network file. This module reads its shape; the builder checks what it says."""

from __future__ import annotations

import re

from bncore.evidence import Finding
from bncore.formats.builder import Builder, Draft, Sums
from bncore.formats.decoding import decode
from bncore.formats.yaml import checks
from bncore.formats.yaml.checks import Checker, Fault
from bncore.formats.yaml.tables import TABLE_KEYS, TableReader
from bncore.formats.yaml.tree import Document, Items, Pairs, Scalar, Value, is_blank, parse
from bncore.network import Network
from bncore.node import YES_NO
from bncore.text import split_outside

FILE_KEYS = ("format", "name", "about", "nodes", "targets", "scenarios")
NODE_KEYS = (
    *("label", "about", "states", "bins", "parents"),
    *(*TABLE_KEYS, "otherwise", "cost", "observable"),
)


def read(data: bytes, file: str) -> Network:
    return read_document(parse(decode(data, file), file))


def read_document(document: Document, root: Value | None = None) -> Network:
    """The network that the document holds, or that one of its values holds."""
    return _Reader(document).network(root or document.root)


class _Reader(Checker):
    def __init__(self, document: Document) -> None:
        self.builder = Builder(document.file, document.text, Sums.TYPED)
        super().__init__(document, self.builder)

    def network(self, root: Value) -> Network:
        if not isinstance(root, Pairs):
            found = "is empty" if is_blank(root) else "is not a network"
            hint = (
                self.document.slip(root.start) or "a network file has `nodes:`, and nodes under it"
            )
            self.builder.fail(
                f"the file {found}", None if is_blank(root) else self.line(root), hint
            )
        self.require_format(root)
        fields = self.fields(root, FILE_KEYS, "the network")
        if "nodes" not in fields:
            self.builder.fail("the network has no `nodes:`", self.line(root))
        for key in fields.keys() & {"name", "about"}:
            with self.attempt():
                setattr(self.builder, key, checks.text(fields[key], f"the network's {key}"))
        with self.attempt():
            self.nodes(fields["nodes"])
        with self.attempt():
            for target in self.node_names(fields.get("targets"), "targets"):
                self.builder.target(checks.name(target, "a target"), self.line(target))
        with self.attempt():
            self.scenarios(fields.get("scenarios"))
        return self.builder.build()

    def nodes(self, nodes: Value) -> None:
        if isinstance(nodes, Items) and nodes.items:
            raise Fault(nodes, "nodes must be a map, not a list", "write `Name:`, with no dash")
        entries = {} if isinstance(nodes, Items) else self.named(nodes, "nodes", "node")
        # A table's keys can be read only when its parents' states are known.
        declared = [self.declare(name, *entry) for name, entry in entries.items()]
        for draft, fields in declared:
            if fields is not None:
                self.describe(draft, fields)
                with self.attempt():
                    self.link(draft, fields)
                    draft.table = TableReader(self, self.builder.drafts, draft).table(fields)

    def declare(self, name: str, key: Value, body: Value) -> tuple[Draft, dict[str, Value] | None]:
        draft = self.builder.add(Draft(name, self.line(key)))
        if not isinstance(body, Pairs):
            hint = "indent its `table:` under it, or write {table: 0.5} beside it"
            self.report(key if is_blank(body) else body, f"{name} has no table", hint)
            return draft, None
        fields = self.fields(body, NODE_KEYS, name)
        if "states" not in fields:
            draft.states = YES_NO
            return draft, fields
        with self.attempt():
            draft.states_line = self.line(fields["states"])
            states = checks.items(fields["states"], f"{name}: states")
            draft.states = [checks.name(state, f"{name}: a state") for state in states]
        return draft, fields

    def describe(self, draft: Draft, fields: dict[str, Value]) -> None:
        for key, value in fields.items():
            if key not in ("label", "about", "cost", "observable", "bins") or is_blank(value):
                continue
            what = f"{draft.name}: {key}"
            with self.attempt():
                if key == "cost":
                    draft.cost = checks.number(value, what)
                elif key == "observable":
                    draft.observable = checks.flag(value, what)
                elif key == "bins":
                    draft.bins = [checks.number(edge, what) for edge in checks.items(value, what)]
                else:
                    setattr(draft, key, checks.text(value, what))

    def link(self, draft: Draft, fields: dict[str, Value]) -> None:
        if "parents" in fields:
            draft.parents_line = self.line(fields["parents"])
            parents = self.node_names(fields["parents"], f"{draft.name}: parents")
            draft.parents = [checks.name(parent, f"{draft.name}: a parent") for parent in parents]

    def node_names(self, value: Value | None, what: str) -> list[Value]:
        """A list of nodes. One node alone needs no brackets."""
        if isinstance(value, Scalar) and (
            value.text in self.builder.drafts or re.fullmatch("[^, ]+", value.text)
        ):
            return [value]
        return checks.items(value, what)

    def scenarios(self, scenarios: Value | None) -> None:
        for name, (key, body) in self.named(scenarios, "scenarios", "scenario").items():
            with self.attempt():
                parts = body.items if isinstance(body, Items) else [body]
                what = f"scenario {name}"
                found = [item for part in parts for item in written_findings(self, part, what)]
                self.builder.scenario(name, self.line(key), found)


def written_findings(checker: Checker, value: Value, what: str) -> list[tuple[Finding | str, int]]:
    """The findings in a map of states or in a text, unchecked, each with its line."""
    if isinstance(value, Pairs):
        return [
            (Finding(node, checks.name(state, f"{what}: the state of {node}")), checker.line(key))
            for node, (key, state) in checker.named(value, what, "node").items()
        ]
    texts = split_outside(checks.text(value, f"{what}: a finding"), ",;\n")
    return [(text, checker.line(value)) for text in texts if text.strip()]
