"""Seeded networks with awkward names, random edits of them, and odd ways to lay out their files."""

from dataclasses import replace
from itertools import product

import numpy as np

from bncore import editing
from bncore.errors import Error
from bncore.evidence import Kind
from bncore.formats.yaml.layout import scalar
from bncore.formats.yaml.writer import cause_text
from bncore.node import YES_NO
from tests.generate import random_findings, random_network

NAMES = [
    *["yes", "no", "on", "null", "01", "1.0", "~", "-", "-5", "<<", "=", "?", "*", "&a", "!x", "%"],
    *["<5", ">=7.5", "a, b", "a: b", "a #b", "a=b", "[x]", "{y}", "it's", '"q"', "back\\slash"],
    *["été", "雪", "𝄞", "no\xa0break", "\ufeffmark", "otherwise", "table", "do(x)", "---", "a:"],
    *["Rain", "rain", "two words", "0,5", "a;b", "|", "@", "long " * 250 + "name"],
]
TEXTS = ["", "Short.", "Has: a colon # and more", "Two\nlines", "word " * 40 + "end", " edged "]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def random_edit(rng, network):
    """One edit of any kind. One that is refused, such as a cycle, is drawn again."""
    while True:
        try:
            return _edit(rng, network)
        except Error:
            continue


def _edit(rng, network):
    name = pick(rng, NAMES)
    if not len(network):
        return editing.add_node(network, name)
    node, other = pick(rng, network.nodes), pick(rng, network.nodes)
    state = pick(rng, node.states)
    given = {parent: pick(rng, network[parent].states) for parent in node.parents}
    given = dict(list(given.items())[rng.integers(len(given) + 1) :][:1]) if node.noisy else given
    scenario = pick(rng, [name, *network.scenarios])
    kinds = pick(rng, [(Kind.OBSERVED,), tuple(Kind)])
    findings = random_findings(int(rng.integers(10**6)), network, kinds)
    chance = pick(rng, [0, 1, 0.25, 1 / 3, 1e-20, round(rng.random(), 3), rng.random()])
    edits = [
        (editing.set_cell, node.name, given, state, chance),
        (editing.set_cell, node.name, given, node.states[0], chance),
        (editing.add_node, name, pick(rng, [YES_NO, ("a", "b", "c")]), node.parents),
        (editing.rename_node, node.name, name),
        (editing.remove_node, node.name),
        (editing.add_state, node.name, name),
        (editing.rename_state, node.name, state, name),
        (editing.remove_state, node.name, state),
        (editing.reorder_states, node.name, node.states[::-1]),
        (editing.add_arrow, other.name, node.name),
        (editing.remove_arrow, pick(rng, node.parents or node.states), node.name),
        (editing.make_plain if node.noisy else editing.make_noisy, node.name),
        (editing.with_targets, rng.permutation(network.names)[: rng.integers(3)].tolist()),
        (editing.with_scenario, scenario, findings),
        (editing.without_scenario, scenario),
        (editing.rename_scenario, scenario, name),
        (editing.describe_network, pick(rng, [None, "", name]), pick(rng, TEXTS)),
        (_describe, node.name, rng),
        (_relearn, node, rng),
    ]
    edit, *arguments = pick(rng, edits)
    return edit(network, *arguments)


def _describe(network, node, rng):
    choices = {"label": NAMES, "about": TEXTS, "cost": [None, 0, 2.5], "observable": [True, False]}
    key = pick(rng, list(choices))
    return editing.describe_node(network, node, **{key: pick(rng, choices[key])})


def _relearn(network, node, rng):
    counts = rng.integers(1, 9, node.shape)
    bins = tuple(range(len(node.states) - 1)) if rng.random() < 0.3 else ()
    return network.with_node(replace(node, cpt=counts / counts.sum(-1, keepdims=True), bins=bins))


def awkward_network(seed, edits=12):
    rng = np.random.default_rng([seed, 2])
    network = random_network(seed, most_nodes=5)
    for node in network:
        if len(node.states) == 2 and rng.random() < 0.8:
            for old, new in zip(node.states, YES_NO, strict=True):
                network = editing.rename_state(network, node.name, old, new)
    for _ in range(edits):
        network = random_edit(rng, network)
    return network


class Number(str):
    pass


class OddFile:
    """Writes a network in a random mix of the format's forms and of YAML's, with comments."""

    def __init__(self, seed, network):
        self.rng = np.random.default_rng([seed, 3])
        self.network = network
        self.step = " " * pick(self.rng, [1, 2, 2, 4])
        self.comments = 0
        self.anchors = {}
        self.use_anchors = self.chance(0.3)

    def chance(self, share):
        return self.rng.random() < share

    def text(self):
        network = self.network
        fields = {"name": network.name, "about": network.about, "targets": list(network.targets)}
        fields["scenarios"] = {name: self.scenario(own) for name, own in network.scenarios.items()}
        fields = {key: value for key, value in fields.items() if value or self.chance(0.2)}
        fields["nodes"] = {node.name: self.node(node) for node in network}
        fields = self.shuffled(fields)
        body = self.flow(fields, "") + "\n" if self.chance(0.1) else self.block(fields, "")
        text = pick(self.rng, ["", "---\n", "# heading\n\n"]) + body
        text = pick(self.rng, [text, text[:-1], text + "# the end\n", text + "\n\n"])
        return text.replace("\n", pick(self.rng, ["\n", "\n", "\r\n", "\r"]))

    def shuffled(self, fields):
        keys = list(fields)
        order = self.rng.permutation(len(keys)) if self.chance(0.5) else range(len(keys))
        return {keys[at]: fields[keys[at]] for at in order}

    def scenario(self, findings):
        observed = {own.node: own.state for own in findings if own.kind is Kind.OBSERVED}
        as_map = len(observed) == len(findings) and self.chance(0.6)
        return observed if as_map else list(map(str, findings))

    def node(self, node):
        fields = {"label": node.label, "about": node.about, "parents": list(node.parents)}
        fields |= {"bins": [self.number(edge) for edge in node.bins]}
        fields = {key: value for key, value in fields.items() if value}
        if node.states != YES_NO or self.chance(0.3):
            fields["states"] = list(node.states)
        if node.cost is not None:
            fields["cost"] = self.number(node.cost)
        if not node.observable:
            fields["observable"] = "no"
        return self.shuffled(fields | (self.noisy(node) if node.noisy else self.table(node)))

    def noisy(self, node):
        causes = {}
        for position, state in node.noisy.causes:
            parent = self.network[node.parents[position]]
            row = self.row(node, node.noisy.effects[position][state])
            causes[cause_text(parent.name, parent.states[state])] = row
        body = {"causes": causes}
        if node.noisy.leak[:-1].any() or self.chance(0.5):
            body["leak"] = self.row(node, node.noisy.leak)
        return {"noisy_or" if node.states == YES_NO else "noisy_max": self.shuffled(body)}

    def table(self, node):
        rows = node.cpt.reshape(-1, len(node.states))
        if not node.parents:
            return {"table": self.row(node, rows[0])}
        if self.chance(0.25):
            return {"table": [self.row(node, row, lone=False) for row in rows]}
        usual = pick(self.rng, rows) if self.chance(0.4) else None
        keys = product(*(self.network[parent].states for parent in node.parents))
        table = {
            self.key(key): self.row(node, row)
            for key, row in zip(keys, rows, strict=True)
            if usual is None or (row != usual).any()
        }
        otherwise = {} if usual is None else {"otherwise": self.row(node, usual)}
        return {"table": self.shuffled(table), **otherwise}

    def key(self, states):
        if any("," in state for state in states) or self.chance(0.1):
            return states
        return pick(self.rng, [", ", ",", " , "]).join(states)

    def row(self, node, row, lone=True):
        if lone and node.states == YES_NO and self.chance(0.7):
            return self.number(row[0])
        cells = [self.number(chance) for chance in row]
        if self.chance(0.7):
            return cells
        by_state = zip(node.states, cells, row, strict=True)
        return self.shuffled({state: cell for state, cell, chance in by_state if chance})

    def number(self, value):
        return Number(pick(self.rng, [repr(float(value)), f"{value:.17e}", f"{value * 100:.15f}%"]))

    def comment(self, share=0.15):
        self.comments += 1
        return f"  # note {self.comments}: [x]" if self.chance(share) else ""

    def scalar(self, text, in_flow):
        if isinstance(text, Number):
            return text
        return scalar(text, in_flow, pick(self.rng, ["", "", "", "'", '"']))

    def marked(self, value):
        """An alias if an equal value has an anchor; else perhaps a new anchor."""
        if not self.use_anchors or not value or isinstance(value, tuple):
            return "", ""
        content = repr(value)
        if content in self.anchors:
            return f"*{self.anchors[content]} ", ""
        self.anchors[content] = f"a{len(self.anchors)}"
        return "", f"&{self.anchors[content]} "

    def flow(self, value, indent, several_lines=True):
        if isinstance(value, str):
            return self.scalar(value, True)
        alias, anchor = self.marked(value)
        if alias:
            return alias
        spread = several_lines and self.chance(0.25)
        if isinstance(value, dict):
            parts = [
                f"{self.head(key, True)} {self.flow(own, indent)}" for key, own in value.items()
            ]
        else:
            parts = [self.flow(item, indent, several_lines) for item in value]
        inside = pick(self.rng, [", ", ", ", ","]).join(parts)
        if spread and parts:
            lines = [f"{indent}  {part},{self.comment()}\n" for part in parts[:-1]]
            last = f"{indent}  {parts[-1]}{pick(self.rng, ['', ','])}{self.comment()}\n"
            inside = f"\n{''.join(lines)}{last}{indent} "
        return anchor + (f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]")

    def head(self, key, in_flow, indent=""):
        text = self.scalar(key, in_flow) if isinstance(key, str) else self.flow(key, "", False)
        if len(text) < 1000:
            return f"{text}:"
        return f"? {text} :" if in_flow else f"? {text}\n{indent}:"

    def block(self, fields, indent):
        lines, spaced = [], self.chance(0.2)
        for key, value in fields.items():
            comment = self.comment(0.1).strip()
            lines.append("\n" * spaced + (comment and f"{indent}{comment}\n"))
            lines.append(indent + self.head(key, False, indent) + self.after(key, value, indent))
        return "".join(lines)

    def after(self, key, value, indent):
        deeper = indent + self.step
        if isinstance(value, str):
            if key == "about" and value[:1].isalpha() and self.chance(0.5):
                return " |\n" + "".join(f"{deeper}{line}\n" for line in value.split("\n"))
            return f"{pick(self.rng, [' ', '   '])}{self.scalar(value, False)}{self.comment()}\n"
        if not value or self.chance(0.25 if isinstance(value, dict) else 0.7):
            return f" {self.flow(value, deeper)}{self.comment()}\n"
        alias, anchor = self.marked(value)
        if alias:
            return f" {alias}\n"
        head = f" {anchor}".rstrip() + self.comment() + "\n"
        if isinstance(value, dict):
            if self.use_anchors and key in self.network and len(value) > 1 and self.chance(0.3):
                (first, *rest) = value.items()
                merged = f"{deeper}<<: {self.flow(dict([first]), deeper)}\n"
                return head + merged + self.block(dict(rest), deeper)
            return head + self.block(value, deeper)
        deeper = pick(self.rng, [deeper, indent])
        items = (f"{deeper}- {self.flow(item, deeper + ' ')}{self.comment()}\n" for item in value)
        return head + "".join(items)
