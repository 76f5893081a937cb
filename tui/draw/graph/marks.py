"""Signs for a node's Markov blanket, and for the nodes that can still affect it."""

from __future__ import annotations

from bncore.evidence import Finding
from bncore.independence import can_affect, markov_blanket
from bncore.network import Network
from tui.draw.text import Row, Span, squeeze

BLANKET: Span = ("■", "warning")
AFFECTS: Span = ("◇", "accent")


def marks(network: Network, findings: tuple[Finding, ...], target: str) -> dict[int, Row]:
    signs = {network.index[name]: [BLANKET] for name in markov_blanket(network, target, findings)}
    for name in can_affect(network, target, findings):
        signs.setdefault(network.index[name], []).append(AFFECTS)
    return signs


def legend(target: str) -> Row:
    blanket = f" Markov blanket of {squeeze(target, 26)}   "
    return [BLANKET, (blanket, ""), AFFECTS, (" can still affect it", "")]
