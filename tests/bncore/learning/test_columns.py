import numpy as np
import pytest
from hypothesis import given, strategies

from bncore import Error
from bncore.learning import ReadOptions, read_cases
from bncore.learning.binning import bin_edges, bin_names
from bncore.learning.cells import read_number
from bncore.learning.columns import read_columns
from tests.casefiles import stream


def sheet_of(**columns):
    rows = zip(*([name, *map(str, cells)] for name, cells in columns.items()), strict=True)
    return stream("".join(";".join(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1.2e3", ".", 1200), ("12,5", "", 12.5), ("1,234.5", "", 1234.5), ("1.234,5", "", 1234.5),
        ("1\u00a0234,5", "", 1234.5), ("1.234", ",", 1234), ("1.234", "", 1.234),
        ("0,125", "", 0.125),
        ("-$12", ".", -12), ("50%", ".", 0.5), ("−３", ".", -3), ("1.2.3", ".", None),
        ("2020-01-02", ".", None), ("inf", ".", None), ("1e999", ".", None), ("1_0", ".", None),
    ],
)  # fmt: skip
def test_numbers_as_people_write_them(text, decimal, value):
    assert read_number(text, decimal) == value


def test_ten_numbers_are_states_and_eleven_are_binned():
    network, cases, reading = read_columns(
        sheet_of(Few=[*range(10)] * 4, Many=[number // 2 * 3 for number in range(40)])
    )
    assert network["Few"].states == tuple("0123456789")
    assert network["Many"].states == ("<10", "10..22", "22..34", "34..46", ">=46")
    assert np.bincount(cases.states[1]).tolist() == [8] * 5
    assert "binned Many: <10, 10..22, 22..34, 34..46, >=46" in reading.remarks


def test_later_cases_map_as_the_first_did():
    values = np.random.default_rng(0).normal(size=300).round(2)
    network, cases, _ = read_columns(sheet_of(X=values, Y=["a"] * 300), ReadOptions(bins=7))
    later, _ = read_cases(network, sheet_of(X=values, Y=["a"] * 300))
    assert network.sizes == (7, 1)
    assert later.states.tolist() == cases.states.tolist()


@given(
    strategies.dictionaries(
        strategies.floats(allow_nan=False, allow_infinity=False),
        strategies.integers(1, 1000),
        min_size=2,
    )
)
def test_no_bin_is_empty_whatever_the_ties(counts):
    values = np.array(sorted(counts))
    edges = bin_edges(values, np.array([counts[value] for value in values]), 5)
    assert len(set(bin_names(edges))) == len(edges) + 1 > 1
    assert set(np.searchsorted(edges, values, "right")) == set(range(len(edges) + 1))


def test_identifiers_are_left_out_and_named():
    numbers = range(30)
    network, _, reading = read_columns(
        sheet_of(
            Day=[f"D{number}" for number in numbers],
            Ticket=[1000 + number for number in numbers],
            patient_id=[number**2 for number in numbers],
            Salary=[30_000 + number**3 for number in numbers],
            Age=[20 + number * 7 % 30 for number in numbers],
            Town=[f"T{number % 12}" for number in numbers],
            Unused=[""] * 30,
        )
    )
    assert network.names == ("Salary", "Age", "Town")
    assert reading.ignored == [
        "Day (identifiers)",
        "Ticket (identifiers)",
        "patient_id (identifiers)",
        "Unused (all blank)",
    ]


def test_spellings_of_one_state_are_merged_and_reported():
    network, cases, reading = read_columns(
        sheet_of(A=["No", "yes", " no", "YES", "no", "yes"], B=["1", "1.0", "2", "10", "2", "1"])
    )
    assert [node.states for node in network] == [("yes", "no"), ("1", "2", "10")]
    assert cases.states[0].tolist() == [1, 0, 1, 0, 1, 0]
    assert "A: read 'YES' as 'yes'" in reading.remarks


def test_a_likely_typo_is_pointed_out():
    *_, reading = read_columns(sheet_of(Sky=["sunny", "rain"] * 5 + ["suny"], B=["b"] * 11))
    assert reading.remarks == ["Sky: 'suny' occurs once, and became a state; did you mean sunny?"]


def test_a_word_among_numbers_is_an_error_unless_the_column_is_categorical():
    columns = {"X": [*range(12), "n.d.", *range(12)], "Y": ["a"] * 25}
    with pytest.raises(Error, match=r"row 14, column 1 \(X\): 'n.d.' is not a number"):
        read_columns(sheet_of(**columns))
    assert read_columns(sheet_of(**columns), ReadOptions(categorical=["x"]))[0].sizes[0] == 13


BODY = "a,1,x\nb,2,y\n" * 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"A,B,C\n{BODY}Total,18,\n", "row of totals"),
        (f"A,B,C\n,kg,\n{BODY}", "row of units"),
        (f"A,B,C\n{BODY}A,B,C\n{BODY}", "row 14, .* repeats the header"),
        ("A,B\n" + "x,y\n" * 20 + "A,B\nx,z\n", "row 22, .* repeats the header"),
        (f'A,B,C\n{BODY}"a,1,x\nb",2,y\n{BODY}', "runs over several rows"),
        (BODY, "header seems to be missing"),
        (f"A,B,C\n{BODY}Subtotal,18,\n{BODY}Subtotal,18,\n{BODY}", "row 14, .* row of totals"),
        (f"A,B,C\n{BODY}Total,18,\nAverage,1.5,\n", "row 14, .* row of totals"),
        (f"A,B,C\n{BODY},,\nExported today,,\nPage 1,,\n", "row 15, .* like a note"),
        (f"A,B,C\n{BODY}#REF!,1,x\n{BODY}", "may stand for a missing value"),
        (f"A,B,C\n{BODY}a,NULL,x\n{BODY}", "may stand for a missing value"),
        (f"A,B,C\n{BODY}Source: us\n", "too few cells"),
        (f"A,B,A\n{BODY}", "both named A"),
        (f"A,B,C\n{BODY}a\x1b[0m,1,x\n", "control character"),
    ],
)
def test_rows_that_are_no_cases_do_not_become_states(text, cause):
    with pytest.raises(Error, match=cause):
        read_columns(stream(text))


def test_notes_dates_and_serial_numbers_are_left_out_and_named():
    rows = range(60)
    network, _, reading = read_columns(
        sheet_of(
            Notes=[f'"towed;\nsee page {row}"' * (row % 10 == 1) for row in rows],
            Date=[f"{row % 12 + 1}.01.2026" for row in rows],
            Job_no=[1000 + row**2 for row in rows],
            Size=['"very\nlarge"', "very large", "small\u200b", "\ufeffsmall"] * 15,
        )
    )
    assert [(node.name, node.states) for node in network] == [("Size", ("small", "very large"))]
    assert reading.ignored == [
        "Notes (identifiers)",
        "Date (dates or times)",
        "Job_no (identifiers)",
    ]


def test_doubtful_states_are_pointed_out_or_kept_on_request():
    columns = {"A": ["Y", "yes", "no", "-"] * 20, "B": [f"{row // 2} kg" for row in range(80)]}
    sheet = sheet_of(**columns, Gene=["null", "present"] * 40)
    network, _, reading = read_columns(sheet, ReadOptions(categorical=["Gene"]))
    assert network["Gene"].states == ("null", "present")
    assert reading.remarks == [
        "A: both 'Y' and 'yes' became states",
        "A: '-' became a state; leave a cell empty where it is unknown",
        "B became 40 states; --ignore leaves a column out",
    ]


def test_stray_quotes_in_an_unused_column_do_not_swallow_rows():
    network = read_columns(stream(f"A,B,C\n{BODY}"))[0]
    text = 'A,B,C,Notes\na,1,x,"\nb,2,y,\na,1,x,pipe of 5"\nb,2,y,\n'
    with pytest.raises(Error, match="closes in row 4"):
        read_cases(network, stream(text))
    assert len(read_cases(network, stream('A,B,C,Notes\na,1,x,"one\ntwo, three\n"\n'))[0]) == 1
