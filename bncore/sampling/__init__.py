"""Estimates by sampling, each with an interval that says how good it is; and simulated cases."""

from bncore.sampling.convergence import Trace, race
from bncore.sampling.result import Estimate
from bncore.sampling.run import estimate, estimates
from bncore.sampling.settings import SAMPLERS, Settings, fresh_seed
from bncore.sampling.simulation import BLANK, simulate, simulate_csv

__all__ = [
    "BLANK",
    "SAMPLERS",
    "Estimate",
    "Settings",
    "Trace",
    "estimate",
    "estimates",
    "fresh_seed",
    "race",
    "simulate",
    "simulate_csv",
]
