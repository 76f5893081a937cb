from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import bncore
from bncore.enumeration import posteriors
from bncore.graph import reachable
from bncore.independence import explaining_away
from bncore.sampling import Settings, estimate
from tests.generate import random_network, seeds
from tests.graphs import from_arrows, from_parents


def step(network, before, new):
    network = bncore.load(network) if isinstance(network, str) else network
    return explaining_away(posteriors(network, before), posteriors(network, f"{before}, {new}"))


def test_the_earthquake_explains_the_alarm_away():
    found = step("burglary", "Alarm=yes", "Earthquake=yes")
    assert (found.before, found.after) == pytest.approx((0.3736, 0.0033), abs=5e-5)
    assert str(found) == (
        "explaining away: Earthquake=yes accounts for Alarm, so Burglary=yes is less likely"
    )


@pytest.mark.parametrize(
    ("network", "before", "new", "lowered"),
    [
        ("burglary", "JohnCalls=yes, MaryCalls=yes", "Earthquake=yes", "Burglary=yes"),
        ("burglary", "likelihood(Alarm=0.99:0.001)", "Burglary=yes", "Earthquake=yes"),
        ("burglary", "Alarm=yes", "belief(Earthquake=0.9:0.1)", "Burglary=yes"),
        ("burglary", "Alarm=yes", "Earthquake!=no", "Burglary=yes"),
        ("wet-grass", "WetGrass=yes", "do(Sprinkler=yes)", "Rain=yes"),
        ("fire-alarm", "Report=yes", "Fire=yes", "Tampering=yes"),
        ("student", "Grade=C", "Hard=yes", "Bright=no"),
        ("asia", "XRay=yes", "Tuberculosis=yes", "Cancer=yes"),
    ],
)
def test_it_is_named(network, before, new, lowered):
    found = step(network, before, new)
    assert f"{found.node}={found.state}" == lowered


@pytest.mark.parametrize(
    ("network", "before", "new"),
    [
        ("wet-grass", "WetGrass=yes", "Sprinkler=yes"),  # the direct arrow does the work
        ("wet-grass", "WetGrass=yes", "Rain=yes"),
        ("burglary", "Alarm=yes", "Earthquake=no"),  # this raises the burglary
        ("burglary", "JohnCalls=yes", "Earthquake=no"),
        ("burglary", "", "Earthquake=yes"),
        ("burglary", "do(Alarm=yes)", "Earthquake=yes"),
        ("burglary", "Earthquake=yes", "Alarm=yes"),
        ("burglary", "JohnCalls=yes", "Earthquake=yes, MaryCalls=no"),
        ("dentist", "Toothache=yes", "Catch=no"),
    ],
)
def test_it_is_not_claimed(network, before, new):
    assert step(network, before, new) is None


def test_causes_with_a_common_cause_count_only_once_it_is_known():
    network = from_arrows("Z>A Z>B A>E B>E")
    assert step(network, "E=yes", "A=yes") is None
    assert step(network, "E=yes, Z=no", "A=yes").node == "B"


def test_two_shared_effects_are_still_explaining_away():
    found = step(from_arrows("A>E B>E A>F B>F"), "E=yes, F=yes", "A=yes")
    assert "accounts for E and F, so B=yes" in str(found)


def test_changing_a_finding_can_explain_away():
    network = bncore.load("burglary")
    cases = (posteriors(network, f"Alarm=yes, Earthquake={state}") for state in ("no", "yes"))
    assert explaining_away(*cases).node == "Burglary"


def test_whatever_is_named_was_made_likelier_by_the_collider():
    named = 0
    for seed in range(300):
        network = random_network(seed, most_nodes=6, zeros=0)
        for effect in (node for node in network if len(node.parents) > 1):
            own = [effect, *(node for node in network if effect.name in node.parents)]
            seen = ", ".join(f"{node.name}=s0" for node in own)
            for cause in effect.parents:
                if found := step(network, seen, f"{cause}=s0"):
                    named += 1
                    below = reachable(network.children, map(network.index.get, found.effects))
                    rest = [node.name for node in own if network.index[node.name] not in below]
                    prior = posteriors(network, dict.fromkeys(rest, "s0"))
                    assert posteriors(network, seen)[cause]["s0"] > prior[cause]["s0"]
                    assert found.after < found.before > prior[found.node][found.state]
    assert named > 20


@pytest.mark.parametrize("noisy", [True, False])
def test_a_collider_with_a_very_long_table(noisy):
    causes = [f"C{at}" for at in range(13)]
    network = from_parents({**{cause: [] for cause in causes}, "E": causes})
    if not noisy:
        network = network.with_node(replace(network["E"], cpt=network["E"].table))
    assert step(network, "E=yes", "C5=yes").state == "yes"
    assert step(network, "E=yes", "C5=no") is None


def test_a_retraction_or_an_edit_is_no_new_finding():
    network = from_arrows("A>E B>E")
    both = posteriors(network, "E=yes, A=yes")
    assert explaining_away(both, posteriors(network, "E=yes")) is None
    assert explaining_away(posteriors(from_arrows("A>E B>E"), "E=yes"), both) is None


@given(seeds)
def test_any_cause_of_a_noisy_or_explains_away_by_happening(seed):
    causes = [f"C{at}" for at in range(np.random.default_rng(seed).integers(2, 5))]
    network = from_parents({**{cause: [] for cause in causes}, "E": causes})
    cause = causes[seed % len(causes)]
    assert step(network, "E=yes", f"{cause}=yes").state == "yes"
    assert step(network, "E=yes", f"{cause}=no") is None
    assert step(network, "E=no", f"{cause}=no") is None


@pytest.mark.parametrize(("samples", "named"), [(30, False), (20_000, True)])
def test_an_estimate_must_clear_its_noise(samples, named):
    network = from_arrows("A>E B>E")
    settings = Settings(method="weighting", seed=1, samples=samples)
    before, after = (estimate(network, known, settings) for known in ("E=yes", "E=yes, A=yes"))
    assert (explaining_away(before, after) is not None) == named
