"""Adding, renaming, ordering and removing a node's states."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bncore.editing.arrows import no_effect
from bncore.editing.carrying import check_size, children, new_name, rebuilt
from bncore.editing.cells import tidy
from bncore.errors import Error
from bncore.evidence import Finding, Kind
from bncore.network import Network
from bncore.node import Array, Node, NoisyMax
from bncore.text import listing


def rename_state(network: Network, node: str, state: str, name: str) -> Network:
    old = network.find(node)
    state = old.find_state(state)
    if name.strip() == state:
        return network
    name = new_name(name, old.states, f"a state of {old.name}")

    def carry(finding: Finding) -> Finding:
        meant = finding.node == old.name and finding.state == state
        return finding._replace(state=name) if meant else finding

    states = tuple(name if own == state else own for own in old.states)
    return rebuilt(network, {old.name: replace(old, states=states)}, carry)


def add_state(network: Network, node: str, name: str) -> Network:
    """The state starts with no chance, and with even rows in the children.

    It comes last, or in a noisy node just before "off".
    """
    old = network.find(node)
    name = new_name(name, old.states, f"a state of {old.name}")
    position = len(old.states) - bool(old.noisy)
    return _with_states(network, old, [*old.states[:position], name, *old.states[position:]])


def remove_state(network: Network, node: str, state: str) -> Network:
    """The other states share its chance in proportion. In a noisy node, "off" takes it."""
    old = network.find(node)
    state = old.find_state(state)
    if len(old.states) == 1:
        raise Error(f"{state} is the only state of {old.name}; remove the node instead")
    return _with_states(network, old, [own for own in old.states if own != state])


def reorder_states(network: Network, node: str, states: Sequence[str]) -> Network:
    """The same states in another order. No chance changes."""
    old = network.find(node)
    order = tuple(map(old.find_state, states))
    if order == old.states:
        return network
    if sorted(order) != sorted(old.states):
        raise Error(f"name each state of {old.name} once: {listing(old.states)}")
    if old.noisy:
        raise Error(f"{old.name} is noisy, so the order of its states is their severity")
    return _with_states(network, old, order)


def _with_states(network: Network, old: Node, states: Sequence[str]) -> Network:
    positions = {state: position for position, state in enumerate(old.states)}
    # Where each state was. A new one points at padding, just past the end.
    sources = [positions.get(state, len(positions)) for state in states]
    cpt: Array | NoisyMax
    if isinstance(old.cpt, NoisyMax):
        leak, *effects = (_noisy_rows(rows, sources) for rows in (old.cpt.leak, *old.cpt.effects))
        cpt = NoisyMax(leak, tuple(effects))
    else:
        check_size(old.name, (*old.shape[:-1], len(states)))
        cpt = _plain_rows(old.cpt, sources)
    # The edges of the bins no longer line up with the states.
    changed: dict[str, Node | None] = {
        old.name: replace(old, states=tuple(states), cpt=cpt, bins=())
    }
    for child in children(network, old):
        changed[child.name] = _child(child, child.parents.index(old.name), sources)

    def carry(finding: Finding) -> Finding | None:
        if finding.node != old.name:
            return finding
        if finding.weights:
            return _reweighted(finding, sources)
        return finding if finding.state in states else None

    return rebuilt(network, changed, carry)


def _taken(rows: Array, sources: list[int], axis: int, padding: Array | float) -> Array:
    extra = np.broadcast_to(padding, np.take(rows, [0], axis).shape)
    return np.take(np.concatenate([rows, extra], axis), sources, axis)


def _plain_rows(rows: Array, sources: list[int]) -> Array:
    kept = _taken(rows, sources, -1, 0)
    lost = np.delete(rows, [source for source in sources if source < rows.shape[-1]], -1).any(-1)
    short = kept[lost]
    short[~short.any(-1)] = 1
    kept[lost] = tidy(short / short.sum(-1, keepdims=True))
    return kept


def _noisy_rows(rows: Array, sources: list[int]) -> Array:
    kept = _taken(rows, sources, -1, 0)
    for lost in set(range(rows.shape[-1])).difference(sources):
        kept[..., -1] = np.minimum(tidy(kept[..., -1] + rows[..., lost]), 1)
    return kept


def _child(child: Node, axis: int, sources: list[int]) -> Node:
    size = len(child.states)
    if isinstance(child.cpt, NoisyMax):
        effects = list(child.cpt.effects)
        effects[axis] = _taken(effects[axis], sources, 0, no_effect(1, size))
        return replace(child, cpt=NoisyMax(child.cpt.leak, tuple(effects)))
    check_size(child.name, (*child.shape[:axis], len(sources), *child.shape[axis + 1 :]))
    return replace(child, cpt=_taken(child.cpt, sources, axis, 1 / size))


def _reweighted(finding: Finding, sources: list[int]) -> Finding | None:
    """A new state gets none of a belief, and the average of a report's likelihoods."""
    old = np.array(finding.weights)
    is_belief = finding.kind is Kind.BELIEF
    weights = _taken(old, sources, 0, 0 if is_belief else tidy(old.mean(keepdims=True)))
    if not weights.any():
        return None
    if is_belief and len(weights) < len(old):
        weights = tidy(weights / weights.sum())
    return finding._replace(weights=tuple(weights.tolist()))
