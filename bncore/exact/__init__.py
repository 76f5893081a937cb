"""Exact inference: plan a tree of joins from shapes alone, then run it forward and in reverse."""

from bncore.exact.batch import Batch
from bncore.exact.best import Best
from bncore.exact.engine import Engine
from bncore.exact.gradients import Gradients, NoisyGradient
from bncore.exact.ordering import elimination_order
from bncore.exact.plan import Cost

__all__ = ["Batch", "Best", "Cost", "Engine", "Gradients", "NoisyGradient", "elimination_order"]
