"""The textbook algorithms, as sequences of steps that a student can check by hand."""

from bncore.working.elimination import Cell, Elimination, Factor, Operation
from bncore.working.joint import Joint
from bncore.working.orders import Plan, compare_orders
from bncore.working.question import Entry, Question, World
from bncore.working.samples import Draw, GibbsMoves, Move, Samples
from bncore.working.terms import Enumeration, Term

METHODS = ("elimination", "enumeration", "rejection", "weighting", "gibbs")

__all__ = [
    "METHODS",
    "Cell",
    "Draw",
    "Elimination",
    "Entry",
    "Enumeration",
    "Factor",
    "GibbsMoves",
    "Joint",
    "Move",
    "Operation",
    "Plan",
    "Question",
    "Samples",
    "Term",
    "World",
    "compare_orders",
]
