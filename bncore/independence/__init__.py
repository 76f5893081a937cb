"""Which nodes can tell about which: d-separation, its paths, its numbers, and explaining away."""

from bncore.independence.explaining import ExplainedAway, explaining_away
from bncore.independence.flow import Flow, can_affect, d_separated, markov_blanket
from bncore.independence.numbers import Case, Comparison, compare
from bncore.independence.paths import Junction, Path, Separation, Shape, separation

__all__ = [
    "Case",
    "Comparison",
    "ExplainedAway",
    "Flow",
    "Junction",
    "Path",
    "Separation",
    "Shape",
    "can_affect",
    "compare",
    "d_separated",
    "explaining_away",
    "markov_blanket",
    "separation",
]
