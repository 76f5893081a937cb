"""Signs for the Markov blanket of some nodes, and for whatever else can still affect them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bncore.evidence import Finding
from bncore.independence import can_affect, markov_blanket
from bncore.network import Network
from bncore.text import listing
from tui.draw.text import Row, Span

BLANKET: Span = ("■", "warning")
AFFECTS: Span = ("◇", "accent")


def marks(
    network: Network, findings: tuple[Finding, ...], targets: Iterable[str]
) -> dict[int, Span]:
    """A node of the blanket gets that sign alone."""
    reach: set[str] = set()
    blanket: set[str] = set()
    for target in targets:
        reach.update(can_affect(network, target, findings))
        blanket.update(markov_blanket(network, target, findings))
    return {network.index[n]: BLANKET if n in blanket else AFFECTS for n in reach | blanket}


def legend(targets: Sequence[str]) -> Row:
    names = listing(targets, most=2)
    return [BLANKET, (f" Markov blanket of {names}   ", ""), AFFECTS, (" can also affect it", "")]
