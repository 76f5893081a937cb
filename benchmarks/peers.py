"""The workload that all contenders get, and the peers' models, built from our own tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks import generated
from bncore.network import Network


def possible_findings(
    network: Network, rng: np.random.Generator, count: int = 10
) -> dict[str, str]:
    """Observations of random nodes, all from one world so that they can hold together."""
    return generated.possible_findings(network, count, int(rng.integers(2**32)))


def walk(
    network: Network, rng: np.random.Generator, steps: int = 20, most: int = 10
) -> list[dict[str, str]]:
    """The findings after each step. A step adds, retracts or moves one finding."""
    world = possible_findings(network, rng, len(network))
    most = min(most, max(1, len(network) - 2))
    findings: dict[str, str] = {}
    path = []
    for _ in range(steps):
        free = [name for name in world if name not in findings]
        move = rng.choice(["add", "retract", "change"], p=[0.6, 0.2, 0.2]) if findings else "add"
        if move != "add" or len(findings) == most:
            del findings[list(findings)[rng.integers(len(findings))]]
        if move != "retract":
            name = free[rng.integers(len(free))]
            findings[name] = world[name]
        path.append(dict(findings))
    return path


def agrum_network(network: Network) -> Any:
    """Node i has id i and keeps its name. States are known by their numbers."""
    import pyagrum

    model = pyagrum.BayesNet()
    for node in network:
        model.add(pyagrum.LabelizedVariable(node.name, "", len(node.states)))
    for position, node in enumerate(network):
        # pyAgrum's first axis runs fastest, so the last parent has to come first.
        for parent in reversed(network.parents[position]):
            model.addArc(parent, position)
        model.cpt(position).fillWith(node.table.ravel().tolist())
    return model


# Takes the findings, and gives every node's posterior in whatever form comes naturally.
Answer = Callable[[dict[str, str]], list[Any]]
# The outer call builds the model, untimed, as loading a file would. The inner one plans.
Contender = Callable[[Network], Callable[[], Answer]]


def state_numbers(network: Network, findings: dict[str, str]) -> dict[int, int]:
    index, nodes = network.index, network.nodes
    return {index[name]: nodes[index[name]].states.index(state) for name, state in findings.items()}


def _ours(network: Network) -> Callable[[], Answer]:
    from bncore import Engine

    def start() -> Answer:
        engine = Engine(network)

        def answer(findings: dict[str, str]) -> list[Any]:
            beliefs = engine.posteriors(findings)
            return [beliefs[name].values() for name in network.names]

        return answer

    return start


def _agrum(method: str, network: Network) -> Callable[[], Answer]:
    import pyagrum

    model = agrum_network(network)

    def start() -> Answer:
        engine = getattr(pyagrum, method)(model)
        # Every contender gets one thread.
        engine.setNumberOfThreads(1)
        entered: dict[int, int] = {}

        def answer(findings: dict[str, str]) -> list[Any]:
            states = state_numbers(network, findings)
            for position in entered.keys() - states.keys():
                engine.eraseEvidence(position)
                del entered[position]
            for position in states.keys() - entered.keys():
                engine.addEvidence(position, states[position])
                entered[position] = states[position]
            engine.makeInference()
            return [engine.posterior(position).toarray() for position in range(len(network))]

        return answer

    return start


def _bayesian_cpp(network: Network) -> Callable[[], Answer]:
    import bayesian

    variables = [bayesian.Variable(at, own.name, len(own.states)) for at, own in enumerate(network)]
    factors = [
        bayesian.Potential([variables[at] for at in (*parents, own)], node.table.ravel().tolist())
        for own, (node, parents) in enumerate(zip(network, network.parents, strict=True))
    ]

    def start() -> Answer:
        tree = bayesian.JunctionTree(factors)

        def answer(findings: dict[str, str]) -> list[Any]:
            states = state_numbers(network, findings)
            tree.set_evidence({variables[at]: state for at, state in states.items()})
            return [
                [float(state == states[at]) for state in range(network.sizes[at])]
                if at in states
                else tree.marginal([variable]).probabilities()
                for at, variable in enumerate(variables)
            ]

        return answer

    return start


def _compiled_knowledge(network: Network) -> Callable[[], Answer]:
    from ck.pgm import PGM
    from ck.pgm_circuit.marginals_program import MarginalsProgram
    from ck.pgm_compiler import NamedPGMCompiler

    model = PGM()
    variables = [model.new_rv(node.name, len(node.states)) for node in network]
    for own, (node, parents) in enumerate(zip(network, network.parents, strict=True)):
        factor = model.new_factor(*(variables[at] for at in (own, *parents)))
        factor.set_dense().set_flat(*np.moveaxis(node.table, -1, 0).ravel().tolist())

    def start() -> Answer:
        # Its default compiler gives alarm a total probability of 0.
        program = MarginalsProgram(NamedPGMCompiler.FE_MIN_FILL(model))

        def answer(findings: dict[str, str]) -> list[Any]:
            states = state_numbers(network, findings)
            condition = [variables[at][state] for at, state in states.items()]
            return [own.tolist() for own in program.marginal_for_rvs(variables, condition)]

        return answer

    return start


# Each contender, with the module that it needs.
CONTENDERS: dict[str, tuple[str, Contender]] = {
    "bntui": ("bncore", _ours),
    "pyAgrum lazy": ("pyagrum", partial(_agrum, "LazyPropagation")),
    "pyAgrum Shafer-Shenoy": ("pyagrum", partial(_agrum, "ShaferShenoyInference")),
    "bayesian-cpp": ("bayesian", _bayesian_cpp),
    "compiled-knowledge": ("ck", _compiled_knowledge),
}
