import numpy as np
from hypothesis import given
from pytest import approx

from bncore import Engine
from bncore.learning import Cases
from bncore.learning.complete import expected_effects
from tests.casefiles import draw
from tests.generate import random_network, seeds


@given(seeds)
def test_expected_effects_agree_with_the_engine_and_the_table(seed):
    network = random_network(seed, noisy=1)
    states, weights = draw(network, 30, seed), np.random.default_rng(seed).random(30)
    batch = Engine(network).batch(states.T, counts=True, weights=weights)
    for position, node in enumerate(network):
        if node.noisy:
            effects = expected_effects(network, position, Cases(states, np.arange(30), weights))
            wanted = batch.counts[position]
            assert effects.counts == approx(np.vstack([wanted.leak, *wanted.effects]), abs=1e-9)
            entries = node.table[tuple(states[[*network.parents[position], position]])]
            assert effects.log_likelihood == approx(np.log(entries) @ weights, abs=1e-9)
