"""What-if questions about a network and its findings. Each takes an `Engine`, and is exact."""

from bncore.analysis.comparison import Comparison, compare
from bncore.analysis.entries import Entry
from bncore.analysis.explanations import Explanations, best_explanations
from bncore.analysis.impact import Reasons, why
from bncore.analysis.information import Ranking, next_observations
from bncore.analysis.joint import Answer, ask
from bncore.analysis.parameters import Parameter, Sensitivity, sensitivity
from bncore.analysis.question import Question, parse_question
from bncore.analysis.reporting import report

__all__ = [
    "Answer",
    "Comparison",
    "Entry",
    "Explanations",
    "Parameter",
    "Question",
    "Ranking",
    "Reasons",
    "Sensitivity",
    "ask",
    "best_explanations",
    "compare",
    "next_observations",
    "parse_question",
    "report",
    "sensitivity",
    "why",
]
