import tracemalloc

import numpy as np
import pytest

import bncore
from bncore import FileError, LimitExceeded, enumeration, limits
from bncore.formats import parse
from bncore.formats.yaml.patch import same_network
from bncore.formats.yaml.starter import starter_text
from tests.bncore.formats.support import problems, read

EVERY_FORM = """\
format: 1
name: Burglar alarm
about: Two neighbours may phone when the alarm rings.
nodes:
  Alarm:
    label: The alarm
    about: The alarm is ringing.
    parents: [Burglary, Earthquake]
    table:
      no, no:   0.001
      yes, yes: 0.95
      yes,no:   94%
      [no, yes]: 29/100
    cost: 2.5
  Burglary: {table: 1e-3, observable: false}
  Earthquake: {table: {yes: 0.002, no: 0.998}}
  Noise:
    states: [loud, faint, none]
    bins: [30, 60.5]
    parents: [Alarm]
    table:
      yes: [0.7, 0.25, 0.05]
    otherwise: {loud: 1%, faint: 9%, none: 90%}
  DogBarks:
    noisy_or: {leak: 0.05, causes: {Burglary: 0.8, Noise=loud: 0.6}}
  Damage:
    states: [heavy, light, none]
    noisy_max:
      leak: [0, 0.01, 0.99]
      causes: {Burglary: [0.1, 0.6, 0.3], Earthquake: [0.3, 0.4, 0.3]}
targets: [Burglary]
scenarios:
  quake: {Alarm: yes, Earthquake: yes}
  drill: [do(Alarm=yes), Noise!=none, likelihood(DogBarks=0.8:0.1)]
"""
A = "nodes:\n  A: {table: 0.3}\n"
B = A + "  B:\n    parents: [A]\n"


def test_every_form():
    network = read(EVERY_FORM)
    alarm, noise, dog = network["Alarm"], network["Noise"], network["DogBarks"]
    assert alarm.table.tolist() == [[[0.95, 0.05], [0.94, 0.06]], [[0.29, 0.71], [0.001, 0.999]]]
    assert (alarm.label, alarm.about, alarm.cost) == ("The alarm", "The alarm is ringing.", 2.5)
    assert not network["Burglary"].observable
    assert noise.table.tolist() == [[0.7, 0.25, 0.05], [0.01, 0.09, 0.9]]
    assert noise.bins == (30, 60.5)
    assert dog.parents == ("Burglary", "Noise")
    assert dog.table[0, 0, 1] == pytest.approx(0.95 * 0.2 * 0.4)
    assert dog.table[1, 1, 0] == pytest.approx(0.05)
    assert network["Damage"].table[0, 0] == pytest.approx([0.37, 0.63 - 0.0891, 0.0891])
    assert network.targets == ("Burglary",)
    assert [", ".join(map(str, own)) for own in network.scenarios.values()] == [
        "Alarm=yes, Earthquake=yes",
        "do(Alarm=yes), Noise!=none, likelihood(DogBarks=0.8:0.1)",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "[[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6], [0.5, 0.5], [0.6, 0.4]]",
        "{'a1, b2': .6, 'a0, b1': .2, 'a1, b0': .4, 'a0, b0': .1, 'a1, b1': .5, 'a0, b2': .3}",
    ],
)
def test_rows_go_by_key_or_with_the_last_parent_fastest(table):
    network = read(f"""nodes:
      C: {{parents: [A, B], table: {table}}}
      A: {{states: [a0, a1], table: [0.2, 0.8]}}
      B: {{states: [b0, b1, b2], table: [0.5, 0.3, 0.2]}}""")
    assert enumeration.posteriors(network)["C"]["yes"] == pytest.approx(0.41)


def test_names_are_always_text():
    network = read("nodes:\n  null: {states: [yes, no, on, null, 01, 1.0], table: {01: 1}}")
    assert network["null"].states == ("yes", "no", "on", "null", "01", "1.0")
    assert network["null"].table.tolist() == [0, 0, 0, 0, 1, 0]


def test_a_lone_number_means_yes_wherever_yes_stands():
    assert read("nodes: {A: {states: [no, yes], table: 0.9}}")["A"].table.tolist() == [0.1, 0.9]


def test_states_and_causes_may_hold_commas_and_signs():
    network = read("""nodes:
      a=b: {states: ["x, y", ">=7"], table: [0.5, 0.5]}
      One: {parents: [a=b], table: {"x, y": 0.1, ">=7": 0.2}}
      Two: {parents: [One, a=b], table: {[no, "x, y"]: 0.3}, otherwise: 1}
      Noisy: {noisy_or: {causes: {'"a=b"=>=7': 0.4}}}""")
    assert network["One"].table[:, 0].tolist() == [0.1, 0.2]
    assert network["Two"].table[..., 0].tolist() == [[1, 1], [0.3, 1]]
    assert network["Noisy"].table[:, 0].tolist() == [0, 0.4]


def test_aliases_and_merges():
    network = read("""nodes:
      A: &coin {states: &sides [heads, tails], table: [0.5, 0.5]}
      B: *coin
      C: {<<: *coin, table: [0.9, 0.1]}
      D: {states: *sides, parents: A, otherwise: [1, 0]}""")
    assert [node.states for node in network] == [("heads", "tails")] * 4
    assert (network["B"].table[0], network["C"].table[0]) == (0.5, 0.9)
    assert network["D"].parents == ("A",)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", " \t\n\t\n").encode(),
        lambda text: f"%YAML 1.1\n---\n{text}...\n".encode(),
        lambda text: f"---\n{text}---\n".encode(),
    ],
)
def test_a_file_as_an_editor_saves_it_reads_like_the_clean_one(saved):
    text = EVERY_FORM.replace("The alarm", "L'alarme à côté")
    assert same_network(parse(saved(text), "file.yaml"), read(text))


@pytest.mark.parametrize(
    ("row", "loads"),
    [
        ("[0.33, 0.33, 0.33]", True),
        ("[0.333, 0.333, 0.333]", True),
        ("[0.2, 0.3, 0.5000001]", True),
        ("[0.009, 0.999, 0]", False),
        ("[0.5, 0.3, 0]", False),
    ],
)
def test_only_rounding_explains_a_gap(row, loads):
    text = f"nodes: {{A: {{states: [a, b, c], table: {row}}}}}"
    if loads:
        assert read(text)["A"].table.sum() == pytest.approx(1, abs=1e-15)
    else:
        assert "A: the chances sum to" in problems(text)[0].message


@pytest.mark.parametrize(
    ("text", "line", "message", "hint"),
    [
        ("", None, "is empty", "nodes:"),
        ("just words", 1, "not a network", "nodes:"),
        ("format: 2\nfuture: 1", 1, "in format 2", "upgrade"),
        ("node: {}\nnodes: {}", 1, "unknown key 'node'", "did you mean nodes"),
        ("nodes:\n  - A: {table: 0.2}", 2, "must be a map", "no dash"),
        (A + "  A: {table: 0.1}", 3, "'A' is repeated; it is first on line 2", ""),
        (A + "  B: {table: 0.1, table: 0.2}", 3, "'table' is repeated", ""),
        (A + "  B: {about: Why}", 3, "B has no table", "noisy_or"),
        (A + "  B: {about: Why, indeed, table: 1}", 3, "unknown key 'indeed'", "needs quotes"),
        (A + "  B: {parents: Aa, otherwise: 1}", 3, "'Aa' is not a node", "did you mean A"),
        (A + "  B: {states: [a, b], table: 0.3}", 3, "lone number", "each of a and b"),
        (A + "  B: {table: 0,3}", 3, "unknown key '3'", "point, not a comma: 0.3"),
        (A + "  B: {table: [0,3, 0,7]}", 3, "4 numbers", "point, not a comma"),
        (A + "  B: {table: 1, noisy_or: {causes: {}}}", 3, "both table and noisy_or", ""),
        (A + "  B: {states: [a, b], noisy_or: {causes: {A: 1}}}", 3, "[yes, no]", "noisy_max"),
        (A + "  B: {noisy_or: {causes: {A=yess: 0.1}}}", 3, "no state 'yess'", "did you mean yes"),
        (A + "  B: {table: 1, observable: maybe}", 3, "true or false", ""),
        (A + "  B:\n    states: a, b\n    table: [1, 0]", 4, "must be a list", "[a, b]"),
        (A + "  B:\n    states: [<5, >=7.5]", 4, "not valid YAML", '">=7.5"'),
        (B + "    table:\n      yes: 0.1\n      no:0.9", 7, "not valid YAML", "`no: 0.9`"),
        (B + "    table:\n      yes:0.1\n      no: 0.9", 6, "not valid YAML", "`yes: 0.1`"),
        (B + "    table: {yes: 0.1, no:0.9}", 5, "B, row (no:0.9)", "`no: 0.9`"),
        (B + "    table:\n\tyes: 0.1", 6, "not valid YAML", "tab"),
        (B + "    table:\n      yes: 0.1", 6, "B: missing row (no)", ""),
        (B + "    table:\n      yes: 0,1\n      no: 1", 6, "B, row (yes)", "0.1"),
        (B + "    table:\n      yes: 0.1, 0.9\n      no: 1", 6, "B, row (yes)", "[0.1, 0.9]"),
        (B + "    table:\n      yes: 0\n      no: 0\n      no: 1", 8, "repeated", ""),
        (B + "    table:\n      yes: 0\n      otherwise: 1", 7, "not a row", "move it out"),
        (B + "    table: [0.1, 0.9]", 5, "a row for each state of A", "list of lists"),
        ("nodes:\n  A: {parents: [A], otherwise: 1}", 2, "cycle: A -> A", ""),
        ("about: Note: this\n" + A, 1, "not valid YAML", "double quotes"),
        ('about: "C:\\data"\n' + A, 1, "not valid YAML", "backslash"),
        ("nodes:\n\xa0\xa0A: {table: 0.1}", 2, "unknown key", "no-break space"),
        ("```yaml\n" + A, 1, "not valid YAML", "Markdown fence"),
        ("nodes:\n  A: {table: [0.3, 0.7}\n  B: {}", 2, "not valid YAML", "not closed"),
        (A + "scenarios:\n  x: {A: yess}", 4, "did you mean yes", ""),
        (A + "---\n" + A, 4, "second YAML document", ""),
        ("nodes: &a [*a]", 1, "no finished &a", ""),
        ("nodes: !!python/object/apply:os.getcwd []", 1, "tag", ""),
        (A + "name: \x1b[2J", 3, "U+001B", ""),
        ('nodes:\n  "\\e[2J": {table: 1}', 2, "control character", ""),
    ],
)
def test_a_fault_is_named_with_its_line_and_a_hint(text, line, message, hint):
    (problem,) = problems(text, "file.yaml")
    assert (problem.line, message in problem.message, hint in problem.hint) == (line, True, True)
    assert bool(problem.source) == bool(line)


def test_faults_come_all_at_once_in_the_order_of_the_file():
    text = (
        EVERY_FORM.replace("94%", "94").replace("cost:", "costs:").replace("quake: {A", "quake: {")
    )
    with pytest.raises(FileError) as caught:
        read(text.replace("Noise=loud", "Noise=lowd"), "alarm.yaml")
    assert [problem.line for problem in caught.value.problems] == [12, 14, 25, 33]
    assert str(caught.value).startswith("alarm.yaml:12: Alarm, row (yes, no): 94 is not between")
    assert "  12 |       yes,no:   94\n" in str(caught.value)


def test_several_slips_of_syntax_come_at_once():
    text = B + "    states: [>1, b]\n    table:\n\tyes: [1, 0]\n      no: [1, 0]"
    assert [problem.line for problem in problems(text)] == [5, 7]


def laughs(levels, template):
    lines = [
        f"k{level}: &k{level} {template.format(f'*k{level - 1}')}" for level in range(1, levels)
    ]
    return "\n".join(["k0: &k0 {a: ha}", *lines])


def wide_table(parents):
    roots = [f"P{number}" for number in range(parents)]
    nodes = "".join(f"  {root}: {{table: 0.5}}\n" for root in roots)
    return f"nodes:\n{nodes}  C: {{parents: [{', '.join(roots)}], otherwise: 0.5}}"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("[" * 100_000, "100 levels"),
        (laughs(120, "[{0}]"), "100 levels"),
        (laughs(40, "[{0}, {0}, {0}]"), "256 MB"),
        (laughs(40, "{{<<: [{0}, {0}, {0}]}}"), "256 MB"),
        (wide_table(40), "50,000,000 entries"),
    ],
    ids=["nesting", "nesting by aliases", "aliases", "merges", "entries"],
)
def test_past_a_limit_comes_a_refusal_and_no_large_allocation(text, limit):
    tracemalloc.start()
    with pytest.raises(LimitExceeded, match=limit):
        read(text, "file.yaml")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_the_limit_on_nodes(monkeypatch):
    monkeypatch.setattr(limits, "NODES", 3)
    with pytest.raises(LimitExceeded, match="3 nodes"):
        read(wide_table(3))


def test_thirty_causes_need_no_table():
    text = wide_table(30).split("  C:")[0] + "  C:\n    noisy_or:\n      causes:\n"
    node = read(text + "".join(f"        P{number}: 0.1\n" for number in range(30)))["C"]
    assert node.rows([0] * 30) == pytest.approx([1 - 0.9**30, 0.9**30])


def test_the_starter_file_loads_under_any_name():
    network = read(starter_text("a: [b] #c"))
    assert network.name == "a: [b] #c"
    assert np.isfinite(
        enumeration.posteriors(network, network.scenarios["frosty-morning"]).log10_evidence
    )


@pytest.mark.parametrize(
    ("name", "findings", "node", "state", "chance"),
    [
        ("burglary", "JohnCalls=yes, MaryCalls=yes", "Burglary", "yes", 0.2842),
        ("dentist", "Toothache=yes", "Cavity", "yes", 0.6),
        ("wet-grass", "WetGrass=yes", "Rain", "yes", 891 / 2491),
        ("tennis", "Outlook=overcast", "Play", "yes", 6 / 7),
        ("tennis", "Play=no", "Outlook", "sunny", 0.5),
        ("asia", "Visit=yes, Dyspnoea=yes", "Tuberculosis", "yes", 0.08775),
        ("asia", "", "Dyspnoea", "yes", 0.4359706),
        ("student", "", "Letter", "yes", 0.5023),
        ("student", "Grade=C, SAT=yes", "Bright", "yes", 0.5783),
        ("fire-alarm", "Report=yes", "Tampering", "yes", 0.3992),
        ("fire-alarm", "Report=yes, Smoke=yes", "Fire", "yes", 0.9642),
        ("kidney-stones", "Treatment=percutaneous", "Success", "yes", 0.8257),
        ("kidney-stones", "do(Treatment=open)", "Success", "yes", 0.8325),
        ("monty-hall", "Pick=1, Opened=3", "Prize", "2", 2 / 3),
        ("monty-hall", "", "SwitchWins", "yes", 2 / 3),
    ],
)
def test_bundled_networks_give_their_published_answers(name, findings, node, state, chance):
    network = bncore.load(name)
    assert enumeration.posteriors(network, findings)[node][state] == pytest.approx(chance, abs=6e-5)
    assert "Try" in network.about and network.targets
    for scenario in network.scenarios.values():
        assert enumeration.posteriors(network, scenario).log10_evidence <= 1e-12


@pytest.mark.parametrize(
    ("yes", "no"),
    [("0.99999999999999999", 1e-17), ("99.99999999999999%", 1e-16), ("0." + "9" * 40, 1e-40)],
)
@pytest.mark.parametrize("states", ["[yes, no]", "[no, yes]"])
def test_a_near_certainty_keeps_its_complement(yes, no, states):
    node = read(f"nodes:\n  A: {{states: {states}, table: {yes}}}\n")["A"]
    assert node.table[node.states.index("no")] == no


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("    no: 0.1", "indent it"),
        ("C: {table: 0.5}", "indent it"),
        ("<<<<<<< HEAD", "a merge left this line"),
    ],
)
def test_a_line_out_of_place_gets_a_hint(line, hint):
    text = "nodes:\n  A: {table: 0.2}\n  B:\n    parents: [A]\n    table:\n      yes: 0.9\n"
    with pytest.raises(bncore.Error, match=hint):
        read(f"{text}{line}\n")
