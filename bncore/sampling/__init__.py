"""Estimates by sampling, each with an interval that says how good it is."""

from bncore.sampling.result import Estimate
from bncore.sampling.run import estimate, estimates
from bncore.sampling.settings import SAMPLERS, Settings, fresh_seed

__all__ = ["SAMPLERS", "Estimate", "Settings", "estimate", "estimates", "fresh_seed"]
