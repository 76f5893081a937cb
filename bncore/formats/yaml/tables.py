"""The forms that a node's numbers take in the network file."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from bncore.formats import sums
from bncore.formats.drafts import Cells, Draft, Flat, Keyed, Listed, Noisy, Row, Table
from bncore.formats.yaml import checks
from bncore.formats.yaml.checks import Checker, Fault
from bncore.formats.yaml.numbers import complement
from bncore.formats.yaml.tree import Items, Pairs, Scalar, Value, is_blank
from bncore.node import YES_NO
from bncore.progress import checkpoint
from bncore.text import QUOTED, listing, unquote

TABLE_KEYS = ("table", "noisy_or", "noisy_max")

_CAUSE = re.compile(rf"({QUOTED}\s*|[^=]+)=(.*)")


def row_key(key: Value, parents: int) -> Sequence[str]:
    """The parents' states that a row's key names."""
    if not isinstance(key, Scalar):
        return [checks.name(state, "a row's state") for state in checks.items(key, "a row's key")]
    return (key.text,) if parents == 1 else tuple(map(str.strip, key.text.split(",")))


def cause_key(text: str, is_node: Callable[[str], bool]) -> tuple[str, str]:
    """`Parent=state`, or a bare parent for `Parent=yes`. Odd names are quoted as in findings."""
    parts = None if re.fullmatch(QUOTED, text) else _CAUSE.fullmatch(text)
    if parts and (is_node(unquote(parts[1])) or not is_node(text)):
        return unquote(parts[1]), unquote(parts[2])
    return unquote(text), "yes"


def root_row(table: Value) -> Value:
    """A root's table is one row, which may stand in a list of its own."""
    if isinstance(table, Items) and not table.packed and len(table.items) == 1:
        return table if isinstance(table.items[0], Scalar) else table.items[0]
    return table


class TableReader:
    def __init__(self, checker: Checker, drafts: Mapping[str, Draft], draft: Draft) -> None:
        self.checker = checker
        self.drafts = drafts
        self.draft = draft
        self.name = draft.name
        self.states = tuple(draft.states or ())
        self.yes_no = set(self.states) == set(YES_NO)

    def table(self, fields: dict[str, Value]) -> Table | None:
        kinds = [key for key in fields if key in TABLE_KEYS]
        otherwise = fields.get("otherwise")
        if len(kinds) > 1:
            raise Fault(fields[kinds[1]], f"{self.name} has both {listing(kinds)}; keep one")
        table = fields[kinds[0]] if kinds else None
        if table is None and otherwise is None:
            hint = "give it a `table`, a `noisy_or` or a `noisy_max`"
            self.checker.problems.problem(f"{self.name} has no table", self.draft.line, hint)
            return None
        plain = kinds in ([], ["table"])
        if otherwise is not None:
            if plain and (is_blank(table) or (isinstance(table, Pairs) and self.draft.parents)):
                return self.keyed(table or otherwise, table, self.row((), otherwise))
            raise Fault(otherwise, f"{self.name}: `otherwise` needs a table of rows with keys")
        assert table is not None
        if not plain:
            return self.noisy(kinds[0], table, "parents" in fields)
        if is_blank(table):
            raise Fault(table, f"{self.name}: the table is empty", "indent its rows under `table:`")
        if not self.draft.parents:
            return self.root(table)
        return self.keyed(table, table) if isinstance(table, Pairs) else self.listed(table)

    def root(self, table: Value) -> Listed:
        table = root_row(table)
        if isinstance(table, Pairs):
            for key, value in table.entries:
                several = (
                    isinstance(key, Scalar) and "," in key.text and key.text not in self.states
                )
                if several or not isinstance(value, Scalar):
                    message = f"{self.name} has no parents, so its table is one row"
                    raise Fault(key, message, "name its parents, as in `parents: [A, B]`")
        return Listed([self.row((), table)], self.checker.line(table))

    def listed(self, table: Value) -> Listed | Flat:
        if isinstance(table, Items) and table.run and table.run.width == len(self.states):
            numbers = table.run.numbers()
            # A row that is off 1 is judged by its written digits, so it needs the long way.
            if numbers.max() <= 1 and abs(numbers.sum(axis=1) - 1).max() <= sums.NEGLIGIBLE / 2:
                return Flat(numbers.ravel(), self.checker.line(table))
        rows = table.items if isinstance(table, Items) else [table]
        if any(isinstance(row, Scalar) for row in rows):
            parents = listing(self.draft.parents)
            message = f"{self.name}: the table needs a row for each state of {parents}"
            raise Fault(table, message, "write rows such as `yes: 0.9`, or a list of lists")
        return Listed([self.row((), row) for row in rows], self.checker.line(table))

    def keyed(self, at: Value, table: Value | None, otherwise: Row | None = None) -> Keyed | None:
        rows, parents = [], len(self.draft.parents)
        entries = checks.entries(table, f"{self.name}: the table")
        for key, value in entries:
            try:
                rows.append(self.keyed_row(key, row_key(key, parents), value))
            except Fault as fault:
                self.checker.report(*fault.details)
            if not len(rows) % 1024:
                checkpoint()
        return Keyed(rows, self.checker.line(at), otherwise) if len(rows) == len(entries) else None

    def keyed_row(self, key: Value, states: Sequence[str], value: Value) -> Row:
        if type(value) is Scalar and not value.text:
            hint = 'within braces, a key of several states needs quotes: "yes, no"'
            message = f"{self.name}, row ({', '.join(states)}): the numbers are missing"
            raise Fault(key, message, hint if len(states) < len(self.draft.parents) else "")
        if states == ("otherwise",) and not self.is_parent_state("otherwise"):
            hint = "move it out, to the column of `table`"
            raise Fault(key, f"{self.name}: `otherwise` is not a row of the table", hint)
        return Row(states, self.cells(value), self.checker.line(key))

    def is_parent_state(self, state: str) -> bool:
        parent = self.drafts.get(self.draft.parents[0])
        return parent is not None and state in (parent.states or ())

    def row(self, key: Sequence[str], value: Value) -> Row:
        return Row(key, self.cells(value), self.checker.line(value))

    def cells(self, value: Value) -> Cells | None:
        """The numbers stay text: the builder needs their digits to judge rounding."""
        if isinstance(value, Scalar):
            rest = complement(value.text) if self.yes_no else None
            if rest is not None:
                return (value.text, repr(rest))[:: 1 if self.states == YES_NO else -1]
            if ":" not in value.text:
                return value.text
        elif isinstance(value, Items) and value.packed.strip():
            return value.packed.rstrip(" ,").replace(", ", ",").strip().split(",")
        what = f"{self.name}: a chance"
        with self.checker.attempt():
            if isinstance(value, Items):
                return [checks.text(cell, what) for cell in value.items]
            by_state = self.checker.named(value, f"{self.name}: a row", "state")
            for state, (key, cell) in by_state.items():
                if is_blank(cell):
                    raise Fault(key, f"{self.name}: {state!r} has no number")
            return {state: checks.text(cell, what) for state, (_, cell) in by_state.items()}
        return None

    def noisy(self, kind: str, body: Value, has_parents: bool) -> Noisy | None:
        what = f"{self.name}: {kind}"
        if kind == "noisy_or" and self.states not in ((), YES_NO):
            hint = "use noisy_max, with the most severe state first and the `off` state last"
            if self.yes_no:
                hint = "put yes first, or leave `states` out"
            raise Fault(body, f"{what} needs the states [yes, no]", hint)
        reported = len(self.checker.problems.found)
        fields = self.checker.fields(body, ("leak", "causes"), what)
        if "causes" not in fields and len(self.checker.problems.found) == reported:
            raise Fault(body, f"{what} has no `causes`", "write `causes: {Parent: 0.8}`")
        causes = [
            self.cause(text, key, value)
            for text, (key, value) in self.checker.named(
                fields.get("causes"), what, "cause"
            ).items()
        ]
        if not has_parents:
            self.draft.parents = list(dict.fromkeys(str(cause.key[0]) for cause in causes))
            self.draft.parents_line = causes[0].line if causes else None
        leak = self.row((), fields["leak"]) if "leak" in fields else None
        return Noisy(causes, self.checker.line(body), leak)

    def cause(self, text: str, key: Value, value: Value) -> Row:
        if is_blank(value):
            raise Fault(key, f"{self.name}: the cause {text!r} has no number")
        states = cause_key(text, self.drafts.__contains__)
        return Row(states, self.cells(value), self.checker.line(key))
