import numpy as np
import pytest

import bncore
from bncore import Finding, Kind
from bncore.formats import parse
from tests.bncore.formats.support import GARDENS, SAMPLES, described, problems, read, sample

MOSS = [[[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]], [[0.4, 0.6], [0.5, 0.5], [0.6, 0.4]]]


@pytest.mark.parametrize("name", GARDENS)
def test_every_format_gives_the_same_tables_whatever_the_file_is_called(name):
    network = read(sample(name), "misleading.net")
    tables = [[0.2, 0.8], [0.5, 0.3, 0.2], MOSS, [[0, 1], [0, 1], [1, 0]]]
    assert [node.table.tolist() for node in network] == tables
    assert network.parents == ((), (), (0, 1), (1,))
    assert bool(network.notes) == name.endswith("net")  # its weights are rescaled
    if not name.endswith("uai"):
        assert network.name == "Garden"
        assert network["Shade"].label == "Shade at café time"
        assert network["Soil"].states == ("dry", "damp", "wet")


@pytest.mark.parametrize("ending", ["bif", "dne", "xdsl", "xml", "xmlbif"])
def test_saved_evidence_becomes_a_scenario(ending):
    assert read(sample(f"garden.{ending}")).scenarios == {"saved": (Finding("Shade", "light"),)}


@pytest.mark.parametrize("ending", ["bif", "dsc", "net", "xdsl"])
def test_targets_are_kept(ending):
    assert read(sample(f"garden.{ending}")).targets == ("Moss",)


def test_costs_and_descriptions_are_kept():
    genie = read(sample("garden.xdsl"))
    assert genie["Soil"].cost == read(sample("garden.bif"))["Soil"].cost == 2.5
    assert [node.observable for node in genie] == [True, True, False, False]
    msbn = read(sample("garden.dsc"))
    assert (msbn["Soil"].cost, msbn["Slugs"].observable) == (2.5, False)
    assert genie["Shade"].about == "Under the oak."
    assert genie.about == "Illustrative numbers.\nNo more."
    assert read(sample("garden.net")).about == "Illustrative numbers.\n100% made up."
    assert read(sample("garden.dne")).about == "Illustrative numbers."


@pytest.mark.parametrize("name", GARDENS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_editors_save_them(name, encoding, line_end):
    text = "\ufeff" * encoding.endswith("be") + sample(name).replace("\n", line_end)
    assert described(parse(text.encode(encoding))) == described(read(sample(name)))


@pytest.mark.parametrize(
    ("declared", "saved_as", "word"),
    [
        ("windows-1250", "cp1250", "łąka"),
        ("windows-1250", "utf-8", "łąka"),
        ("ISO-8859-1", "cp1252", "5 €"),
    ],
)
def test_xml_that_declares_another_encoding(declared, saved_as, word):
    text = sample("garden.xdsl", "UTF-8", declared, "café", word)
    assert parse(text.encode(saved_as))["Shade"].label == f"Shade at {word} time"


@pytest.mark.parametrize(
    ("tag", "expected"), [("DEFINITION", [0.47, 0.34, 0.19]), ("PROBABILITY", [0.49, 0.29, 0.22])]
)
def test_the_two_xmlbifs_run_in_different_orders(tag, expected):
    states = "<VALUE>a</VALUE><VALUE>b</VALUE><VALUE>c</VALUE>"
    network = read(
        f"<BIF><NETWORK><VARIABLE><NAME>X</NAME>{states}</VARIABLE>"
        f"<VARIABLE><NAME>Y</NAME>{states}</VARIABLE><{tag}><FOR>X</FOR><TABLE>.6 .3 .1</TABLE>"
        f"</{tag}><{tag}><FOR>Y</FOR><GIVEN>X</GIVEN><TABLE>.7 .2 .1 .1 .7 .2 .2 .1 .7</TABLE>"
        f"</{tag}></NETWORK></BIF>"
    )
    assert network["X"].table @ network["Y"].table == pytest.approx(expected)


def test_bif_rows_win_over_wildcards_then_table_then_default():
    rows = "default 0.5 0.5; (dry) 0.1 0.9; table 0 0 1"
    assert read(sample("garden.bif", "table 0 0 1", rows))["Slugs"].table[:, 0].tolist() == [
        0.1,
        0,
        1,
    ]
    text = sample("garden.bif", "(light, wet) 0.6, 0.4", "(*, wet) 1, 0")  # before (deep, wet)
    assert read(text)["Moss"].table[:, 2, 0].tolist() == [0.3, 1]


def test_bif_tables_may_come_before_their_variables():
    variables, tables = sample("garden.bif").split("probability", 1)
    assert read(f"probability{tables}{variables}")["Moss"].table.tolist() == MOSS


def test_bif_bare_names_may_hold_signs_and_blanks():
    text = sample("garden.bif").replace("deep", "very deep").replace("Moss", "Green moss")
    network = read(text.replace("yes, no", ">=7.5, _3/4]"))
    assert network["Shade"].states == ("very deep", "light")
    assert network["Green moss"].states == (">=7.5", "_3/4]")
    assert network["Green moss"].table.tolist() == MOSS


@pytest.mark.parametrize(
    ("fields", "states", "bins"),
    [
        ('("" "" ""); subtype = interval; state_values = (-infinity 1 2.5 infinity)',
         ("below 1", "1 to 2.5", "2.5 or more"), (1, 2.5)),
        ('("" "some" ""); subtype = number; state_values = (0 5 10)', ("0", "some", "10"), ()),
        ('("" "" "")', ("0", "1", "2"), ()),
    ],
)  # fmt: skip
def test_hugin_states_without_labels(fields, states, bins):
    soil = read(sample("garden.net", "(dry damp wet)", fields))["Soil"]
    assert (soil.states, soil.bins) == (states, bins)


def test_netica_levels_name_states_and_place_real_values():
    text = sample("garden.dne", 'statetitles = ("dry", "damp", "wet");', "evidence = 10;")
    network = read(text.replace("evidence = #1;", "likelihood = (0.8, 0.1);"))
    assert network["Soil"].states == ("0 to 10", "10 to 40", "40 or more")
    assert network["Soil"].bins == (10, 40)
    report = Finding("Shade", "", Kind.LIKELIHOOD, (0.8, 0.1))
    assert network.scenarios["saved"] == (report, Finding("Soil", "10 to 40"))


def test_netica_function_with_real_values():
    edits = ("states = (many, few);", "discrete = FALSE; levels = (9, 5, 0);")
    network = read(sample("garden.dne", *edits, "(few, #1, many)", "(0, 4.9, 5)"))
    assert network["Slugs"].table.tolist() == [[0, 1], [0, 1], [1, 0]]


def test_genie_noisy_max_follows_its_strengths():
    table = read(sample("noisy.xdsl"))["Damage"].table
    assert table[0, 1] == pytest.approx([0, 0.1, 0.9])  # calm, no hail: the leak alone
    assert table[2, 1] == pytest.approx([0, 1 - 0.81, 0.81])
    assert table[1, 0] == pytest.approx([1 - 0.5 * 0.8, 0.4 - 0.072, 0.2 * 0.4 * 0.9])


def agrum_uai(mark):
    scopes = ("2 1 3\n", "1 0\n", "3 0 1 2\n", "\n1 1\n")
    edits = [text for scope in scopes for text in (scope, f"{scope[:-1]}{mark}\n")]
    return sample("garden.uai", *edits)


def test_what_agrum_wrote_is_read_with_the_first_parent_fastest():
    genie = read(sample("garden.xdsl", "an editor", "aGrUM 3.3.1"))
    for network in (genie, read(agrum_uai("   # name"))):
        assert np.allclose(network.nodes[2].table[..., 0], [[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]])
        assert "first parent fastest" in network.notes[0]


def test_an_order_in_doubt_is_refused():
    assert "aGrUM" in problems(agrum_uai(" # a remark"))[0].message
    assert "not known" in problems(sample("garden.xdsl", "an editor", "aGrUM 4.0"))[0].message


def test_rows_of_other_programs_are_rescaled_with_a_note_only_when_it_shows():
    assert not read(sample("garden.bif", "0.2, 0.8", "0.2, 0.79995")).notes
    network = read(sample("garden.bif", "0.5 0.3 0.2", ".333 .333 .333"))
    assert network["Soil"].table == pytest.approx([1 / 3] * 3, abs=1e-15)
    assert network.notes == ("rescaled 1 row of Soil to sum to 1; the furthest sum was 0.999",)


# The sample's ending, the text to replace, its replacement, and part of the message.
FAULTS = [
    ("bif", "0.1, 0.9", "0.5, 0.3", "Moss, row (deep, dry): the chances sum to 0.8"),
    ("bif", "(deep, dry) 0.1, 0.9", "(deep, dry) -0.1, 1.1", "-0.1 is negative"),
    ("bif", "(deep, dry) 0.1, 0.9", "(deep, dry) nan, 0.9", "'nan' is not a number"),
    ("bif", "(deep, dry) 0.1, 0.9", "(deep, dry) 0,1, 0,9", "4 numbers for 2 states"),
    ("bif", "(deep, dry)", "(deep, try)", "Soil has no state 'try'"),
    ("bif", "(deep, wet) 0.3, 0.7", "(*, wet) 1 0", "overlaps an earlier row"),
    ("bif", "(deep, dry)", "(deep)", "needs a state for each parent"),
    ("bif", "(deep, damp)", "(deep, dry)", "the row is repeated"),
    ("bif", "Shade, Soil", "Shade, Soyl", "the parent 'Soyl' is not a node"),
    ("bif", "table 0.2, 0.8;", "table 0.2 0.8; table 1 0;", "Shade has a second table"),
    ("bif", "table 0.2, 0.8;", "table 0.2 0.7 0.1;", "has 3 numbers, and needs 2"),
    ("bif", "table 0.2, 0.8;", "property function max; table 0.2 0.8;", "Shade is a noisy node"),
    ("bif", "[ 2 ] { deep", "[ 3 ] { deep", "Shade lists 2 states, but declares 3"),
    ("bif", "discrete [ 2 ] { yes, no }", "continuous", "Moss is a continuous variable"),
    ("bif", "{ yes, no }", "{ yes, y\x1b[2Jes }", "control character"),
    ("bif", "/* quoted, without commas */", "/* quoted", "comment is never closed"),
    ("bif", "observed light", "observed dark", "Shade has no state 'dark'"),
    ("dsc", "(1, 1) :", "(0, 0) :", "the row is repeated"),
    ("dsc", "(1, 1) :", "(1, 3) :", "no state number 3"),
    ("dsc", "default: 0, 1;", "function: max;", "Slugs is a noisy node ('function: max')"),
    ("dsc", "type = discrete [ 2 ]", "type = continuous", "Slugs is a continuous node"),
    ("net", "node Moss", "decision Moss", "Moss is a decision node"),
    ("net", "node Moss", "utility Moss", "Moss is a utility node"),
    ("net", "node Moss", "discrete function Moss", "Moss is a function node"),
    ("net", "discrete node", "continuous node", "Shade is a continuous node"),
    ("net", "node Moss", "instance Moss", "instance Moss"),
    ("net", "net\n", "class Plot\n", "class Plot"),
    ("net", "net\n", "net Plot\n", "GeNIe's old .dsl"),
    ("net", "{ data = ( 20 80 ); }", "{ model_data = ( 1 ); }", "Shade is an equation node"),
    ("net", "{ data = ( 20 80 ); }", "{ }", "Shade has no table"),
    ("net", "( 20 80 )", "( 0 0 )", "sum to 0"),
    ("net", "( 20 80 )", "( 1e308 1e308 )", "sum to inf"),
    ("net", "( 20 80 )", "(( 20 80 )", "do not match"),
    ("net", "( 0.5 0.5 )", "( 0.5 O.5 )", "Moss: 'O.5' is not a number"),
    ("net", "(dry damp wet);", "(dry damp wet)", "needs a ';'"),
    ("net", "(Soil |)", "(Soil Shade)", "joint potential"),
    ("dne", "node Moss (plain) {", "node Moss { kind = DECISION;", "Moss is a decision node"),
    ("dne", "node Moss (plain) {", "node Moss { kind = UTILITY;", "Moss is a utility node"),
    ("dne", "node Shade (plain) {", "param Shade { kind = DISCONNECTED;", "disconnected"),
    ("dne", "node Moss (plain) {", "node Moss { delays = ((0), (1));", "Moss is a dynamic node"),
    ("dne", "node Moss (plain) {", "node Moss { discrete = FALSE;", "Moss is a continuous node"),
    ("dne", "node Moss (plain)", "node Moss (fancy)", "no node class 'fancy'"),
    ("dne", "(0.5, 0.5)", "(0.5, 0.6)", "Moss, row (light, damp): the chances sum to 1.1"),
    ("dne", "probs = (0.2)", "probs = (1.2)", "sum to 1.2"),
    ("dne", "(few, #1, many)", "(few, #2, many)", "Slugs has no state '#2'"),
    ("xmlbif", 'TYPE="nature"', 'TYPE="decision"', "Shade is a decision node"),
    ("xmlbif", 'VERSION="0.3"', 'VERSION="0.5"', "XMLBIF version 0.5"),
    ("xmlbif", "<!ELEMENT BIF (NETWORK)*>", '<!ENTITY lol "lol">', "entities are not supported"),
    ("xmlbif", "<!ELEMENT BIF (NETWORK)*>", '<!ENTITY x SYSTEM "x.txt">', "entities"),
    ("xmlbif", "0.4 0.6 0.5", "0.4 0.5 0.5", "Moss, row (light, dry)"),
    ("xmlbif", "<FOR>Soil</FOR>", "<FOR>Soil</FOR><MEAN/>", "<mean> is not supported"),
    ("xmlbif", "<NAME>Moss</NAME>", "<NAME>Moss</NAM>", "the XML is broken"),
    ("xdsl", '<cpt id="Soil"', '<cpt id="Soil" dynamic="plate"', "Soil is a dynamic node"),
    ("xdsl", "<cases>", '<dynamic numslices="3"/><cases>', "dynamic network"),
    ("xdsl", "</nodes>", '<equation id="E"/></nodes>', "E is an equation node"),
    ("xdsl", "</nodes>", '<noisyadder id="E"/></nodes>', "E is a noisy-adder node"),
    ("xdsl", "</nodes>", '<novel id="E"/></nodes>', "E is a novel node"),
    ("xdsl", "few few many", "few many", "has 2 rows, and needs 3"),
    ("uai", "BAYES", "MARKOV", "MARKOV"),
    ("uai", " 0.5 0.3 0.2", " 0.5 0.3 0.2 7", "follows the last table"),
    ("uai", "3 0 1 2", "3 0 9 2", "the parent '9' is not a node"),
]  # fmt: skip


@pytest.mark.parametrize(("ending", "old", "new", "message"), FAULTS)
def test_a_fault_is_named_with_its_line(ending, old, new, message):
    name = f"garden.{ending}"
    text = sample(name, old, new)
    line = sample(name).partition(old)[0].count("\n") + 1
    found = [problem for problem in problems(text) if message in problem.message]
    assert [problem.line for problem in found] == [line]
    assert found[0].source == text.split("\n")[line - 1].replace("\t", " ").replace("\x1b", "�")


def test_faults_come_all_at_once():
    edits = ("(deep, dry) 0.1, 0.9;", "", "0.5 0.3 0.2", "0.5 0.3", '"Slugs" "Soil"', "Slugs Slugs")
    messages = "\n".join(problem.message for problem in problems(sample("garden.bif", *edits)))
    assert "missing row (deep, dry), for Shade and Soil" in messages
    assert "2 numbers for 3 states" in messages
    assert "cycle: Slugs -> Slugs" in messages


@pytest.mark.parametrize("name", GARDENS)
def test_no_truncated_file_loads_as_something_else(name):
    data = (SAMPLES / name).read_bytes()
    whole = [node.table.tolist() for node in parse(data)]
    for length in range(0, len(data), 3):
        try:
            network = parse(data[:length], name)
        except bncore.Error:
            continue
        assert [node.table.tolist() for node in network] == whole


@pytest.mark.parametrize(
    "states", [("(0, 1]", "(1, 2]"), ("[0,5)", "[5,9]"), ("low (<5)", "high (5+)"), ("a;b", "c d")]
)
def test_bif_states_that_were_written_without_quotes(states):
    text = sample("garden.bif", '  property "observed light" ;\n', "")
    network = read(text.replace("deep", states[0]).replace("light", states[1]))
    assert network["Shade"].states == states
    assert network["Moss"].table.tolist() == MOSS


def test_a_bif_property_may_run_over_lines_and_hold_an_address():
    text = sample("garden.bif", "author somebody;\n", "description See\n https://example.org/a;")
    assert read(text).about.split() == ["See", "https://example.org/a"]


@pytest.mark.parametrize("ending", ["bif", "dsc", "net", "xdsl"])
def test_node_names_with_blanks_as_bnlearn_and_pgmpy_write_them(ending):
    network = read(sample(f"garden.{ending}").replace("Soil", "Top soil").replace("Moss", "A moss"))
    assert network["A moss"].parents == ("Shade", "Top soil")
    assert network["A moss"].table.tolist() == MOSS


def test_parents_that_can_be_split_in_two_ways_are_refused():
    (problem,) = problems(sample("garden.net").replace("Slugs", "Shade Soil"))
    assert "several ways" in problem.message


def test_intervals_that_agrum_leaves_bare_in_a_net_file():
    text = "net {} node A { states = ([-1;1.5[ [1.5;3] ); } potential (A) { data = (0.2 0.8); }"
    assert read(text)["A"].states == ("[-1;1.5[", "[1.5;3]")


def test_a_uai_table_in_pgmpys_order_is_refused_as_such():
    (problem,) = problems("BAYES 2 2 2 2 1 0 2 0 1 2 0.2 0.8 4 0.1 0.7 0.9 0.3")
    assert "pgmpy" in problem.message


def test_rounding_error_below_zero_is_zero():
    text = sample("garden.bif", "table 0.2, 0.8", "table -2.2e-16, 1.0000000000000002")
    assert read(text)["Shade"].table[0] == 0
    assert "negative" in problems(text.replace("e-16", "e-6"))[0].message


def test_a_genie_case_is_kept_whole_or_not_at_all():
    other = '<virtualevidence node="Soil">0.2 0.3 0.5</virtualevidence><evidence '
    network = read(sample("garden.xdsl", "<evidence ", other))
    assert not network.scenarios
    assert "left out the case" in network.notes[0]
