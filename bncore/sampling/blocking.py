"""Which variables Gibbs sampling must move together, so that zeros cannot trap a chain."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

from bncore import graph
from bncore.node import Indices
from bncore.progress import checkpoint
from bncore.sampling.factors import Factor, Factors, restrict

MOST_MOVES = 512
_MOST_TRIED = 16 * MOST_MOVES


class Unit(NamedTuple):
    """Variables that move as one. `moves` has a row for each, and a column for each joint value."""

    variables: list[int]
    moves: Indices


class TooTied(Exception):
    def __init__(self, variables: list[int]) -> None:
        self.variables = variables


def units(factors: Factors) -> list[Unit]:
    """Units whose moves can lead from any possible world to any other."""
    ties = _ties([factor for factor in factors.factors if _has_zero(factor)])
    holders = _holders(ties)
    linked: list[list[int]] = [[] for _ in range(max(factors.sizes, default=0) + 1)]
    for scope, _ in ties:
        for variable in scope:
            linked[variable] += scope
    found: list[Unit] = []
    placed: set[int] = set()
    for variable, size in factors.sizes.items():
        if variable not in holders:
            found.append(Unit([variable], np.arange(size)[None]))
        elif variable not in placed:
            tied = graph.reachable(linked, [variable])
            placed |= tied
            members = [name for name in factors.sizes if name in tied]
            found.append(_enumerate(members, factors, ties, holders))
    return found


def _has_zero(factor: Factor) -> bool:
    return bool(factor.logs.min() == -np.inf)


def _holders(factors: list[Factor]) -> dict[int, list[int]]:
    holders: dict[int, list[int]] = {}
    for number, factor in enumerate(factors):
        for variable in factor.scope:
            holders.setdefault(variable, []).append(number)
    return holders


def _ties(factors: list[Factor]) -> list[Factor]:
    """The zeros that remain once each variable with a harmless value has been set to it.

    A value is harmless if moving to it never makes a possible world impossible. A chain can always
    get there by single moves, so only the zeros that are left can cut it off.
    """
    holders = _holders(factors)
    waiting = deque(holders)
    queued = set(holders)
    while waiting:
        checkpoint()
        variable = waiting.popleft()
        queued.remove(variable)
        harmless = _harmless(variable, [factors[number] for number in holders[variable]])
        if not len(harmless):
            continue
        for number in holders.pop(variable):
            factors[number] = restrict(factors[number], variable, harmless[:1])
            waiting.extend(name for name in factors[number].scope if name not in queued)
            queued.update(factors[number].scope)
    return [factor for factor in factors if _has_zero(factor)]


def _harmless(variable: int, factors: list[Factor]) -> Indices:
    harmless = np.ones(1, bool)
    for scope, logs in factors:
        allowed = (logs > -np.inf).swapaxes(0, scope.index(variable))
        allowed = allowed.reshape(len(allowed), -1)
        harmless = harmless & (allowed >= allowed.any(axis=0)).all(axis=1)
        if not harmless.any():
            break
    return np.flatnonzero(harmless)


def _enumerate(
    members: list[int], factors: Factors, ties: list[Factor], holders: dict[int, list[int]]
) -> Unit:
    """The joint values that the ties allow, grown a variable at a time."""
    moves = np.zeros((0, 1), np.intp)
    rows: dict[int, int] = {}
    for variable in members:
        checkpoint()
        size, count = factors.sizes[variable], moves.shape[1]
        if count > _MOST_TRIED:
            raise TooTied(members)
        rows[variable] = len(rows)
        parent, value = np.divmod(np.arange(count * size), size)
        for scope, logs in (ties[number] for number in holders[variable]):
            if all(name in rows for name in scope):
                index = tuple(value if n == variable else moves[rows[n], parent] for n in scope)
                allowed = logs[index] > -np.inf
                parent, value = parent[allowed], value[allowed]
        moves = np.vstack([moves[:, parent], value])
    if moves.shape[1] > max(MOST_MOVES, *(factors.sizes[name] for name in members)):
        raise TooTied(members)
    return Unit(members, moves)
