"""Discrete Bayesian networks: files, exact and sampled inference, analysis and learning."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from bncore.errors import (
    BeliefsCannotHold,
    Cancelled,
    Error,
    FileError,
    ImpossibleEvidence,
    LimitExceeded,
    OverBudget,
)
from bncore.version import __version__

if TYPE_CHECKING:
    from bncore.beliefs import Beliefs
    from bncore.evidence import Finding, Kind
    from bncore.exact import Engine
    from bncore.formats import bundled, load, save
    from bncore.inference import infer
    from bncore.network import Network
    from bncore.node import Node, NoisyMax

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Beliefs": "beliefs",
    "Engine": "exact",
    "Finding": "evidence",
    "Kind": "evidence",
    "Network": "network",
    "Node": "node",
    "NoisyMax": "node",
    "bundled": "formats",
    "infer": "inference",
    "load": "formats",
    "save": "formats",
}

__all__ = [
    "Beliefs",
    "BeliefsCannotHold",
    "Cancelled",
    "Engine",
    "Error",
    "FileError",
    "Finding",
    "ImpossibleEvidence",
    "Kind",
    "LimitExceeded",
    "Network",
    "Node",
    "NoisyMax",
    "OverBudget",
    "__version__",
    "bundled",
    "infer",
    "load",
    "save",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bncore' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"bncore.{_HOMES[name]}"), name)
        return globals()[name]
