"""Learning from cases, predicting for them, and testing predictions."""

from bncore.learning.cases import BLANK, Cases, Reading
from bncore.learning.em import EMOptions
from bncore.learning.evaluation import Evaluation, Scores, evaluate
from bncore.learning.fitting import learn_tables, naive_bayes
from bncore.learning.prediction import Predictions, Predictor, predict
from bncore.learning.reader import ReadOptions, read_cases
from bncore.learning.result import Learned
from bncore.learning.structure import search

__all__ = [
    "BLANK",
    "Cases",
    "EMOptions",
    "Evaluation",
    "Learned",
    "Predictions",
    "Predictor",
    "ReadOptions",
    "Reading",
    "Scores",
    "evaluate",
    "learn_tables",
    "naive_bayes",
    "predict",
    "read_cases",
    "search",
]
