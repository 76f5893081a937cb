import math

import numpy as np
import pytest
from hypothesis import given, settings

from bncore import enumeration
from bncore.errors import Error, ImpossibleEvidence
from bncore.sampling import SAMPLERS, Settings, estimate, estimates
from tests.generate import random_findings, random_network, seeds


@pytest.mark.parametrize("method", SAMPLERS)
@given(seeds)
def test_every_kind_of_finding_agrees_with_enumeration(method, seed):
    network = random_network(seed)
    findings = random_findings(seed, network)
    run = Settings(method, seed, 6000)
    try:
        exact = enumeration.posteriors(network, findings)
    except ImpossibleEvidence:
        with pytest.raises(ImpossibleEvidence) as raised:
            estimate(network, findings, run)
        with pytest.raises(ImpossibleEvidence) as oracle:
            enumeration.posteriors(network, raised.value.findings)
        assert oracle.value.findings == raised.value.findings
        return
    except Error:
        assert estimate(network, findings, run).trouble
        return
    result = estimate(network, findings, run)
    if result.trouble:
        assert method != "sampled"
        assert exact.log10_evidence < -1.5
        return
    slack = 1.5 * (result.high - result.low) / 2 + 1e-9
    assert np.all((result.low - slack <= exact.flat) & (exact.flat <= result.high + slack))
    low, high = result.log10_evidence_interval
    assert abs(result.log10_evidence - exact.log10_evidence) <= 1.25 * (high - low) + 1e-6
