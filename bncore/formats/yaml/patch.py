"""Writing an edited network into the text that it was read from.

Comments, key order, layout and the spelling of untouched numbers stay as they were.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bncore.errors import Error, FileError
from bncore.evidence import Finding, parse_finding
from bncore.formats import sums
from bncore.formats.registry import collector_paused
from bncore.formats.yaml import writer as fresh
from bncore.formats.yaml.layout import Data, Entry, Group, revision
from bncore.formats.yaml.matching import Changes, fields_of, origins, revised_fields, revised_names
from bncore.formats.yaml.places import Places
from bncore.formats.yaml.reader import FILE_KEYS, NODE_KEYS, read_document
from bncore.formats.yaml.revise_noisy import revised_noisy
from bncore.formats.yaml.revise_rows import NodeChange
from bncore.formats.yaml.revise_table import revised_table
from bncore.formats.yaml.splice import spliced
from bncore.formats.yaml.tables import TABLE_KEYS
from bncore.formats.yaml.tree import LINE_END, Document, Items, Pairs, Scalar, Value, parse
from bncore.network import Network
from bncore.node import YES_NO, Array, Node, NoisyMax
from bncore.progress import checkpoint

LAID_OUT_AFRESH = "the file's layout could not be kept; its comments are now at the top"


@collector_paused()
def patch(
    text: str, network: Network, file: str = "<text>", before: Network | None = None
) -> tuple[str, list[str]]:
    """The text with `network` in it, and notes. Pass `before` if the text has been read already.

    The result is read back before it is returned, so it cannot mean anything else.
    """
    found = LINE_END.search(text)
    line_end = found[0] if found else "\n"
    ended = text.endswith(("\n", "\r"))
    document = parse(text if ended else text + line_end, file)
    before = read_document(document) if before is None else before
    patched = spliced(document, _Reviser(before, network).file(document))
    if patched == document.text:
        return text, []
    patched = patched if ended else patched.removesuffix(line_end)
    with suppress(FileError):
        if same_network(read_document(parse(patched, file)), network):
            return patched, []
    comments = Places(document).comments(document.root, 0, len(document.text))
    afresh = "".join(f"{comment}\n" for _, comment in comments) + fresh.write(network)[0]
    return afresh.replace("\n", line_end), [LAID_OUT_AFRESH]


def node_line(document: Document, name: str) -> int | None:
    """The line on which a node is declared."""
    nodes = fields_of(document.root).get("nodes")
    keys = (key for key, _ in nodes.entries) if isinstance(nodes, Pairs) else ()
    return next(
        (document.line(key.start) for key in keys if getattr(key, "text", "") == name), None
    )


def same_network(read: Network, network: Network) -> bool:
    """Whether a network that was read says all that `network` does, bit for bit."""
    heads = (
        (own.name, own.about, own.targets, [*own.scenarios.items()]) for own in (read, network)
    )
    return (
        next(heads) == next(heads)
        and len(read) == len(network)
        and all(
            _traits(one) == _traits(other) and _same_numbers(one, other, as_read=True)
            for one, other in zip(read, network, strict=True)
        )
    )


def _traits(node: Node) -> tuple[object, ...]:
    described = node.label, node.about, node.cost, node.observable, node.bins
    return node.name, node.states, node.parents, *described


def _arrays(node: Node) -> tuple[Array, ...]:
    return (node.cpt.leak, *node.cpt.effects) if isinstance(node.cpt, NoisyMax) else (node.cpt,)


def _same_numbers(one: Node, other: Node, as_read: bool = False) -> bool:
    if one.shape != other.shape or bool(one.noisy) != bool(other.noisy):
        return False
    for first, second in zip(_arrays(one), _arrays(other), strict=True):
        if first is not second and not np.array_equal(first, second):
            # Reading rescales a row whose sum is a little off 1.
            gaps = np.abs(second.sum(axis=-1, keepdims=True) - 1)
            allowed = np.where(gaps > sums.EXACT / 2, 2 * gaps, 0)
            if not as_read or (np.abs(first - second) > allowed).any():
                return False
    return True


class _Reviser:
    def __init__(self, before: Network, after: Network) -> None:
        self.before, self.after = before, after
        self.origins = origins(before.names, after.names, self.likeness)
        self.renamed = {
            before.names[was]: name
            for was, name in zip(self.origins, after.names, strict=True)
            if was is not None
        }

    def likeness(self, was: int, now: int) -> float:
        old, new = self.before.nodes[was], self.after.nodes[now]
        traits = sum(one == other for one, other in zip(_traits(old), _traits(new), strict=True))
        return traits + 2 * _same_numbers(old, new)

    def file(self, document: Document) -> Group:
        before, after = self.before, self.after
        assert isinstance(document.root, Pairs)
        fields = fields_of(document.root)
        changes = _changed(fresh.heading_fields(before), fresh.heading_fields(after))
        changes["nodes"] = self.nodes(fields["nodes"])
        if before.targets != after.targets:
            targets = revised_names(fields.get("targets"), after.targets)
            changes["targets"] = targets if after.targets else None
        if [*before.scenarios.items()] != [*after.scenarios.items()]:
            scenarios = self.scenarios(fields.get("scenarios"))
            changes["scenarios"] = scenarios if after.scenarios else None
        return revised_fields(document.root, changes, FILE_KEYS)

    def nodes(self, written: Value) -> Data:
        bodies = list(fields_of(written).values())
        entries = [
            Entry(node.name, fresh.node_data(self.after, node))
            if was is None
            else Entry(node.name, self.node(bodies[was], self.before.nodes[was], node), was)
            for was, node in zip(self.origins, self.after, strict=True)
        ]
        if isinstance(written, Pairs) and bodies:
            return revision(written, entries)
        return Group(entries, is_map=True, flow=False, spaced=True) if entries else written

    def node(self, body: Value, old: Node, new: Node) -> Data:
        checkpoint()
        assert isinstance(body, Pairs)
        same_table = (old.states, old.parents) == (new.states, new.parents) and (
            _same_numbers(old, new)
            and all(self.before[name].states == self.after[name].states for name in new.parents)
        )
        if same_table and _traits(old)[1:] == _traits(new)[1:]:
            return body
        fields = fields_of(body)
        described = [
            {**fresh.opening_fields(own), **fresh.closing_fields(own)} for own in (old, new)
        ]
        changes = _changed(*described)
        if "states" in changes and "states" in fields:
            changes["states"] = revised_names(fields["states"], new.states)
        if changes.get("parents") is not None:
            changes["parents"] = revised_names(fields.get("parents"), new.parents)
        renames = {} if same_table else self.table(fields, old, new, changes)
        return revised_fields(body, changes, NODE_KEYS, renames)

    def table(
        self, fields: dict[str, Value], old: Node, new: Node, changes: Changes
    ) -> dict[str, str]:
        """Add the changes to the node's numbers, and return the renaming of their key, if any."""
        key = next((key for key in TABLE_KEYS if key in fields), "table")
        change = NodeChange(self.before, self.after, old, new, self.renamed)
        body = fields.get(key)
        if not old.noisy and not new.noisy:
            changes.update(revised_table(change, fields))
            return {}
        if old.noisy and new.noisy and isinstance(body, Pairs):
            kind = key if new.states == YES_NO else "noisy_max"
            changes[kind], implied = revised_noisy(change, body, old.noisy, new.noisy)
        else:
            numbers = fresh.table_fields(self.after, new)
            kind = next((key for key in TABLE_KEYS if key in numbers), "table")
            changes.update({"table": None, "otherwise": None, **numbers})
            implied = fresh.parents_implied(new.parents, new.noisy.causes) if new.noisy else ()
        if "parents" not in fields:
            changes["parents"] = (
                None if implied == new.parents else revised_names(None, new.parents)
            )
        return {key: kind}

    def scenarios(self, written: Value | None) -> Data:
        old, new = list(self.before.scenarios.values()), list(self.after.scenarios.values())
        names = list(self.after.scenarios)
        bodies = list(fields_of(written).values())
        found = origins(list(self.before.scenarios), names, lambda was, now: old[was] == new[now])
        entries = [
            Entry(name, fresh.scenario_data(now))
            if was is None
            else Entry(name, self.scenario(bodies[was], old[was], now), was)
            for name, was, now in zip(names, found, new, strict=True)
        ]
        if isinstance(written, Pairs) and bodies:
            return revision(written, entries)
        return Group(entries, is_map=True, flow=False)

    def scenario(self, body: Value, old: Sequence[Finding], new: Sequence[Finding]) -> Data:
        if old == new:
            return body
        was = origins([self.renamed.get(own.node, "") for own in old], [own.node for own in new])
        entries = []
        if isinstance(body, Pairs) and fresh.fits_a_map(new):
            for finding, at in zip(new, was, strict=True):
                same = at is not None and old[at] == finding
                entries.append(
                    Entry(*body.entries[at or 0], at) if same else Entry(*finding[:2], at)
                )
        elif isinstance(body, Items) and len(body.items) == len(old):
            for finding, at in zip(new, was, strict=True):
                at = old.index(finding) if finding in old else at
                same = at is not None and self.still_means(body.items[at], finding)
                entries.append(Entry(None, body.items[at or 0] if same else str(finding), at))
        else:
            return fresh.scenario_data(new)
        return revision(body, entries)

    def still_means(self, written: Value, finding: Finding) -> bool:
        with suppress(Error):
            return (
                isinstance(written, Scalar) and parse_finding(self.after, written.text) == finding
            )
        return False


def _changed(old: dict[str, Data], new: dict[str, Data]) -> Changes:
    return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}
