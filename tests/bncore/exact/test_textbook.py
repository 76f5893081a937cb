"""Published results, to the digits that they are published with."""

import pytest

import bncore

CALLS = "JohnCalls=yes, MaryCalls=yes"
PATIENT = "Visit=yes, Dyspnoea=yes"


@pytest.mark.parametrize(
    ("network", "findings", "node", "published"),
    [
        ("burglary", "JohnCalls=yes", "Burglary", ".0163"),
        ("burglary", CALLS, "Burglary", ".2842"),
        ("burglary", "Alarm=yes", "Burglary", ".3736"),
        ("burglary", "Alarm=yes, Earthquake=yes", "Burglary", ".0033"),
        ("dentist", "Toothache=yes", "Cavity", ".600000"),
        ("dentist", "", "Catch", ".340000"),
        ("wet-grass", "", "WetGrass", ".44838"),
        ("wet-grass", "WetGrass=yes", "Rain", ".3577"),
        ("wet-grass", "WetGrass=yes, Sprinkler=yes", "Rain", ".0068"),
        ("wet-grass", "Sprinkler=yes", "Rain", ".0062"),
        ("wet-grass", "do(Sprinkler=yes)", "Rain", ".200000"),
        ("wet-grass", "WetGrass=yes, do(Sprinkler=yes)", "Rain", ".216"),
        ("asia", "", "Dyspnoea", ".4359706"),
        ("asia", PATIENT, "Tuberculosis", ".08775"),
        ("asia", PATIENT, "Cancer", ".09953"),
        ("asia", PATIENT, "Bronchitis", ".81140"),
        ("asia", "likelihood(Smoker=0.8:0.1)", "Cancer", ".090000"),
        ("asia", "belief(Smoker=0.8:0.2)", "Cancer", ".082000"),
        ("student", "", "Letter", ".502"),
        ("student", "Grade=C", "Bright", ".079"),
        ("student", "Grade=C, SAT=yes", "Bright", ".578"),
        ("fire-alarm", "Report=yes", "Tampering", ".3992"),
        ("fire-alarm", "Report=yes", "Fire", ".2305"),
        ("fire-alarm", "Report=yes, Smoke=yes", "Fire", ".9642"),
        ("kidney-stones", "Treatment=open", "Success", ".7800"),
        ("kidney-stones", "Treatment=percutaneous", "Success", ".8257"),
        ("kidney-stones", "do(Treatment=open)", "Success", ".8325"),
        ("kidney-stones", "do(Treatment=percutaneous)", "Success", ".7789"),
    ],
)
def test_posterior(network, findings, node, published):
    beliefs = bncore.Engine(bncore.load(network)).posteriors(findings)
    assert round(beliefs[node]["yes"], len(published) - 1) == float(published)


@pytest.mark.parametrize(
    ("network", "findings", "published"),
    [
        ("burglary", CALLS, ".0020841"),
        ("burglary", f"{CALLS}, Alarm=yes, Burglary=no, Earthquake=no", ".000628"),
        ("dentist", "Toothache=yes, Catch=yes", ".124000"),
        ("wet-grass", "Rain=yes, Sprinkler=no, WetGrass=yes", ".158400"),
        ("wet-grass", "Rain=no, Sprinkler=yes, WetGrass=yes", ".288000"),
        ("asia", PATIENT, ".004501"),
    ],
)
def test_chance_of_the_evidence(network, findings, published):
    log10 = bncore.Engine(bncore.load(network)).log10_evidence(findings)
    assert round(10**log10, len(published) - 1) == float(published)


def test_the_dentists_joint():
    joint = bncore.Engine(bncore.load("dentist")).joint(["Cavity", "Toothache", "Catch"])
    assert joint[0].ravel().tolist() == pytest.approx([0.108, 0.012, 0.072, 0.008])
