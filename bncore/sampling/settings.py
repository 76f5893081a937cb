"""What the user chooses about a run."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, replace
from numbers import Integral, Real

from bncore.errors import Error
from bncore.limits import DEFAULT_MEMORY
from bncore.text import suggest

SAMPLERS = ("sampled", "rejection", "weighting", "gibbs")


@dataclass(frozen=True)
class Settings:
    """A run draws exactly `samples`. Without a count, it stops once every interval is within
    `precision` either way, or after `seconds`. Without a `seed`, each run picks a new one.
    """

    method: str = "sampled"
    seed: int | None = None
    samples: int | None = None
    precision: float = 0.005
    seconds: float = 10.0
    memory: int = DEFAULT_MEMORY

    def __post_init__(self) -> None:
        if self.method not in SAMPLERS:
            raise Error(f"there is no sampler {self.method!r}; {suggest(self.method, SAMPLERS)}")
        if self.seed is not None:
            check_whole("the seed", self.seed, 0)
        if self.samples is not None:
            check_whole("the number of samples", self.samples, 1)
        if not (isinstance(self.precision, Real) and 0 < self.precision < 0.5):
            raise Error(f"the precision must be above 0 and below 0.5, not {self.precision!r}")
        if not (isinstance(self.seconds, Real) and 0 < self.seconds <= math.inf):
            raise Error(f"the time limit must be above 0 seconds, not {self.seconds!r}")

    def seeded(self) -> Settings:
        """The same settings, with a fresh seed if they have none."""
        return self if self.seed is not None else replace(self, seed=fresh_seed())


def fresh_seed() -> int:
    """Short enough to copy from the screen."""
    return int.from_bytes(os.urandom(4)) % 1_000_000


def check_whole(what: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise Error(f"{what} must be a whole number, {least} or more, not {value!r}")
