"""The result of inference."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from bncore.errors import Error
from bncore.evidence import Finding
from bncore.network import Network
from bncore.node import Array


class Beliefs(Mapping[str, Mapping[str, float]]):
    """Posteriors by node and state, in declared order.

    `flat` holds all states end to end, at `network.offsets`. Where only some `nodes` were
    asked for, the rest of it means nothing.
    """

    method = "exact"

    def __init__(
        self,
        network: Network,
        findings: tuple[Finding, ...],
        flat: Array,
        log10_evidence: float,
        nodes: Collection[str] | None = None,
    ) -> None:
        flat.flags.writeable = False
        self.network = network
        self.findings = findings
        self.flat = flat
        self.log10_evidence = log10_evidence
        self._listed: list[float] | None = None
        self._nodes: Collection[str] = network.index if nodes is None else dict.fromkeys(nodes)

    def _position(self, name: str) -> int:
        if name not in self._nodes:
            name = self.network.find(name).name
            if name not in self._nodes:
                raise Error(f"the posterior of {name} was not asked for")
        return self.network.index[name]

    def span(self, name: str) -> slice:
        """Where this node lies in `flat`."""
        position = self._position(name)
        offsets = self.network.offsets
        return slice(offsets[position], offsets[position + 1])

    def vector(self, name: str) -> Array:
        return self.flat[self.span(name)]

    def __getitem__(self, name: str) -> Mapping[str, float]:
        network = self.network
        try:
            position = network.index[name] if name in self._nodes else self._position(name)
        except Error as error:
            raise _UnknownNode(str(error)) from None
        if self._listed is None:
            self._listed = self.flat.tolist()
        chances = self._listed[network.offsets[position] : network.offsets[position + 1]]
        # Checking that the lengths agree would add a third to the time of reading every node.
        return dict(zip(network.nodes[position].states, chances))  # noqa: B905

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __repr__(self) -> str:
        given = ", ".join(map(str, self.findings)) or "no findings"
        return f"<{type(self).__name__} of {len(self)} nodes, {self.method}, given {given}>"


class _UnknownNode(Error, KeyError):
    """Both the library's error and the one that a mapping owes its callers."""

    __str__ = Exception.__str__
