import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import bncore
from bncore.analysis import ask, parse_question
from bncore.analysis.question import complete_question
from bncore.evidence import Finding, Kind
from bncore.network import Network
from bncore.node import Node
from tests.cases import chance_of, possible_case, random_target, worlds_or_none
from tests.generate import seeds

ODD = Network(
    (
        Node("Blood (CO2)", ("<7.5", ">=7.5"), (), np.array([0.3, 0.7])),
        Node("a|b", ("x, y", "z"), ("Blood (CO2)",), np.array([[0.5, 0.5], [0.1, 0.9]])),
    )
)


def answer(name, question, findings=None):
    return ask(bncore.Engine(bncore.load(name)), question, findings)


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("wet-grass", "P(Rain=yes, Sprinkler=no, WetGrass=yes)", 0.1584),
        ("wet-grass", "P(Rain=yes | WetGrass=yes)", 891 / 2491),
        ("wet-grass", " p( rain = YES|do(sprinkler=yes) ) ", 0.2),
        ("wet-grass", "Rain!=no", 0.2),
        ("wet-grass", "P(Rain=yes, Rain=no)", 0),
        ("wet-grass", "P(Rain=yes | Rain=yes)", 1),
        ("dentist", "P(Toothache=yes, Catch=yes)", 0.124),
        ("asia", "P(Cancer=yes | likelihood(Smoker=0.8:0.1))", 0.09),
        ("asia", "P(Cancer=yes | belief(Smoker=0.8:0.2))", 0.082),
    ],
)
def test_textbook_values(name, question, value):
    assert answer(name, question).value == approx(value)


def test_open_conditions_tell_seeing_from_doing():
    seen, done = (
        [row.probability for row in answer("kidney-stones", f"P(Success=yes | {how})").rows()]
        for how in ("Treatment", "do(Treatment)")
    )
    assert seen == approx([0.78, 0.8257], abs=1e-4)
    assert done == approx([0.8325, 0.7789], abs=1e-4)


@given(seeds)
def test_joints_match_enumeration(seed):
    network, findings, worlds, rng = possible_case(seed)
    event = random_target(network, rng)
    names = [name for name in rng.permutation(network.names)[:2] if name != event.node]
    question = f"P({', '.join([*names, str(event)])} | {', '.join(map(str, findings[1:]))})"
    rows = list(ask(bncore.Engine(network), question.replace(" | )", ")"), findings[:1]).rows())
    assert len(rows) == np.prod([len(network[name].states) for name in names])
    for row in rows:
        expected = chance_of(network, worlds, {**row.states, event.node: event.state})
        assert row.probability == approx(expected, abs=1e-8)


@given(seeds)
def test_open_conditions_match_enumeration(seed):
    network, findings, _, rng = possible_case(seed)
    asked, condition = rng.choice(network.names, 2).tolist()
    kind = Kind.DO if seed % 2 else Kind.OBSERVED
    staying = () if kind is Kind.DO else (Kind.RULED_OUT, Kind.LIKELIHOOD)
    kept = [one for one in findings if one.node != condition or one.kind in staying]
    oracle = {
        state: worlds_or_none(network, [*kept, Finding(condition, state, kind)])
        for state in network[condition].states
    }
    question = f"P({asked} | do({condition}))" if seed % 2 else f"P({asked} | {condition})"
    if all(worlds is None for worlds in oracle.values()):
        with pytest.raises(bncore.Error):
            ask(bncore.Engine(network), question, findings)
        return
    for row in ask(bncore.Engine(network), question, findings).rows():
        worlds = oracle[row.given[condition]]
        if worlds is None:
            assert row.probability is None
        else:
            assert row.probability == approx(chance_of(network, worlds, row.states), abs=1e-8)


def test_a_chance_below_the_smallest_float_keeps_its_logarithm():
    coins = [Node(f"C{at}", ("yes", "no"), (), np.array([0.01, 0.99])) for at in range(200)]
    question = ", ".join(f"{coin.name}=yes" for coin in coins)
    assert ask(bncore.Engine(Network(tuple(coins))), question).log10_value == approx(-400)


def test_only_a_certainty_is_one():
    network = Network((Node("A", ("a", "b", "c"), (), np.array([1, 1e-30, 0])),))
    engine = bncore.Engine(network)
    assert ask(engine, "P(A!=c)").value == 1
    assert ask(engine, "P(A=a)").value < 1
    assert next(ask(engine, "P(A)").rows()).probability < 1


def test_impossible_conditions_are_named():
    with pytest.raises(bncore.ImpossibleEvidence, match=r"Rain=no.*WetGrass=yes"):
        answer("wet-grass", "P(Rain | Sprinkler=no, Rain=no, WetGrass=yes)")


def test_a_condition_replaces_only_a_rival_finding():
    done = "do(Treatment=open)"
    rival = answer("kidney-stones", "P(Success=yes | do(Treatment=percutaneous))", done)
    assert (rival.value, str(*rival.set_aside)) == (approx(0.7789, abs=1e-4), done)
    same = answer("kidney-stones", "P(Success=yes | Treatment=open)", done)
    assert (same.value, same.set_aside) == (approx(0.8325, abs=1e-4), ())


def test_a_huge_table_is_refused():
    with pytest.raises(bncore.LimitExceeded, match="1,000,000 rows"):
        answer("outage", f"P({', '.join(bncore.load('outage').names)})")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "node is missing"),
        ("P()", "node is missing"),
        ("P(Rain |)", "node is missing"),
        ("P(Rain", r"lacks a \)"),
        ("P(Rain) = 3", "nothing may follow"),
        ("P(Rain | Sprinkler | WetGrass)", r"one \| at most"),
        ("P(do(Rain=yes))", "put it after"),
        ("P(Rian)", "did you mean Rain"),
        ("P(Rain=maybe)", "no state 'maybe'"),
    ],
)
def test_bad_questions_say_why(text, message):
    with pytest.raises(bncore.Error, match=message):
        answer("wet-grass", text)


def test_odd_names_read_back():
    question = parse_question(ODD, 'P("a|b"="x, y" | "Blood (CO2)"=>=7.5)')
    assert parse_question(ODD, str(question)) == question
    assert ask(bncore.Engine(ODD), question).value == approx(0.1)


@pytest.mark.parametrize(
    ("text", "completions"),
    [
        ("P(r", ["P(Rain", "P(Sprinkler", "P(WetGrass"]),
        ("P(Rain=", ["P(Rain=yes", "P(Rain=no"]),
        ("P(Rain=yes, we", ["P(Rain=yes, WetGrass"]),
        ("P(Rain | do(sprinkler!=n", ["P(Rain | do(sprinkler!=no"]),
        ("P(Rain)", []),
        ("P(Hail=", []),
    ],
)
def test_completion(text, completions):
    assert complete_question(bncore.load("wet-grass"), text) == completions


def test_completion_quotes_odd_names():
    assert complete_question(ODD, 'P("Blood (') == ['P("Blood (CO2)"']
    assert complete_question(ODD, 'P("Blood (CO2)"=>=') == ['P("Blood (CO2)"=">=7.5"']


@pytest.mark.parametrize(
    ("condition", "finding"),
    [
        ("Smoker=yes", "belief(Smoker=0.5:0.5)"),
        ("do(Smoker=yes)", "belief(Smoker=0.5:0.5)"),
        ("do(Smoker=yes)", "Smoker!=yes"),
        ("do(Smoker=yes)", "likelihood(Smoker=0:1)"),
    ],
)
def test_a_condition_replaces_what_it_overrules(condition, finding):
    answer = ask(bncore.Engine(bncore.load("asia")), f"P(Cancer=yes | {condition})", [finding])
    assert answer.value == approx(0.1)
    assert list(map(str, answer.set_aside)) == [finding]
