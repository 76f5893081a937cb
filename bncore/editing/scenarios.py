"""The targets and scenarios that are saved with a network."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from bncore.editing.carrying import new_name
from bncore.evidence import Findings, resolve
from bncore.network import Network


def with_targets(network: Network, targets: Iterable[str]) -> Network:
    names = dict.fromkeys(network.find(target).name for target in targets)
    return replace(network, targets=tuple(names))


def with_scenario(network: Network, name: str, findings: Findings) -> Network:
    """Add a scenario at the end, or replace the one of exactly that name."""
    scenario = {new_name(name, (), "a scenario"): resolve(network, findings)}
    return replace(network, scenarios={**network.scenarios, **scenario})


def without_scenario(network: Network, name: str) -> Network:
    scenarios = dict(network.scenarios)
    del scenarios[network.find_scenario(name)]
    return replace(network, scenarios=scenarios)


def rename_scenario(network: Network, scenario: str, name: str) -> Network:
    old = network.find_scenario(scenario)
    name = new_name(name, network.scenarios.keys() - {old}, "a scenario")
    scenarios = {name if own == old else own: found for own, found in network.scenarios.items()}
    return replace(network, scenarios=scenarios)
