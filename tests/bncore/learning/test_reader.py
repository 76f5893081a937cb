import gzip
import tracemalloc
from dataclasses import replace

import pytest

from bncore import Error, FileError, Network, Node
from bncore.learning import ReadOptions, counts, learn_tables, read_cases, sheet
from bncore.learning.columns import read_columns
from tests.casefiles import stream, uniform

GARDEN = uniform(Soil="dry damp wet", Mould="None Some | Soil", Café="thé 1")
CLEAN = "Soil,Mould,Café\ndry,None,thé\ndamp,Some,1\nwet,?,thé\n"
STATES = [[0, 1, 2], [0, 1, -1], [0, 1, 0]]

SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", " "),
    "aligned": CLEAN.replace(",", "  \t "),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "no-break spaces": CLEAN.replace("dry", "dry\u00a0"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "no last line end": CLEAN.rstrip(),
    "quotes": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
    "empty rows": CLEAN.replace("\ndamp", "\n\n,,\n  \ndamp") + ",,\n\n",
    "title": "Garden survey, 2020\n\n" + CLEAN,
    "padded title": "Soil,,\n,,\n" + CLEAN,
    "details": "Exported:,today,\n# Source: a, b, c\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "index column": ",Soil,Mould,Café\n0,dry,None,thé\n1,damp,Some,1\n2,wet,NA,thé\n",
    "doubled line ends": ",Soil,Mould,Café\r\r\n0,dry,None,thé\r\r\n1,damp,Some,1\r\r\n2,wet,,thé",
    "row names": 'Soil Mould Café\n"1" dry None thé\n"2" damp Some 1\n"3" wet N/A thé\n',
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_files_as_they_are_saved_read_like_the_clean_one(text):
    assert read_cases(GARDEN, stream(text))[0].states.tolist() == STATES
    network, cases, _ = read_columns(stream(text))
    assert [(node.name, node.states) for node in network] == [
        ("Soil", ("damp", "dry", "wet")),
        ("Mould", ("None", "Some")),
        ("Café", ("1", "thé")),
    ]
    assert cases.states.tolist() == [[1, 0, 2], [0, 1, -1], [1, 0, 1]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read_cases(GARDEN, stream(CLEAN, encoding))[0].states.tolist() == STATES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("piece", [7, 64, 1000])
def test_pieces_may_end_anywhere(monkeypatch, encoding, piece):
    monkeypatch.setattr(sheet, "PIECE_BYTES", piece)
    text = (
        "Soil,Note\r\n" + "dry,plain\r\n" * 250 + 'wet,"two\r\nlines, é"\r\n\r\ndamp,5" x\r\n' * 50
    )
    cases, _ = read_cases(GARDEN, stream(text, encoding))
    assert cases.states[0].tolist() == [0] * 250 + [2, 1] * 50
    assert cases.lines[-2:].tolist() == [448, 451]


def test_letter_case_labels_and_respelt_numbers():
    network = GARDEN.with_node(replace(GARDEN["Soil"], label="Soil type"))
    text = "soil_type,MOULD,café\nDRY,none,THÉ\nDamp,some,1.0\nwet,*,thé\n"
    assert read_cases(network, stream(text))[0].states.tolist() == STATES


def test_a_declared_state_wins_over_a_blank_mark():
    network = uniform(Region="NA EU ?", Other="a A")
    cases, reading = read_cases(network, stream("Region,Other\nNA,a\n?,A\nN/A,NA\n"))
    assert cases.states.tolist() == [[0, 2, -1], [0, 1, -1]]
    assert reading.blank_cells == 2


def test_the_account_says_what_was_used_ignored_and_missing():
    _, reading = read_cases(GARDEN, stream("Title\nId,Soil,Muold\n1,dry,x\n,,\n2,,y\n3\n"))
    assert reading.describe() == [
        "read 3 rows of the cases; used 1 column: Soil",
        "ignored: Id and Muold",
        "no column for Mould and Café",
        "missing: 2 of 3 cells left blank",
        "skipped 1 empty row",
        "the column 'Muold' names no node; did you mean Mould?",
        "the header is row 2; the text above it was skipped",
        "1 row ended early; the rest was taken as blank",
    ]


def test_unknown_states_come_together_with_row_column_and_suggestion():
    with pytest.raises(FileError) as caught:
        read_cases(GARDEN, stream("Soil,Mould\ndry,None\n\ndry,Sme\ndampp,None\n"))
    assert [problem.message for problem in caught.value.problems] == [
        "row 4, column 2 (Mould): Mould has no state 'Sme'; did you mean Some?",
        "row 5, column 1 (Soil): Soil has no state 'dampp'; did you mean damp?",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"Soil,Mould\n", "no cases below the header"),
        (b"a,b\n1,2\n", "no column is named after a node"),
        (b"Soil,soil\ndry,dry\n", "both name the node Soil"),
        (b"Soil,Mould\ndry,None\nwet,Some,x\n", ":3: the header has 2 columns"),
        (b"Soil Mould\ndry None\nwet\ndry None\n", "write \\? for a blank"),
        (b'Soil,Mould\ndry,None\nwet,"Some\ndry,None\n', ":3: a quote opens"),
        (b"Soil,NumCases\ndry,-1\n", "a weight is a number"),
        (b"PK\x03\x04....", "save the sheet as CSV"),
        (b"Soil\n\x81\x8d\xff\n", "UTF-8"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "cases.csv").write_bytes(data)
    with pytest.raises(Error, match=cause):
        read_cases(GARDEN, tmp_path / "cases.csv")


def test_netica_files_have_comments_identifiers_and_weights(tmp_path):
    text = "// ~->[CASE-1]->~\nIDnum NumCases Soil\n1\t2.5\tdry // a remark\n// more\n2 1 *\n"
    (tmp_path / "garden.cas.gz").write_bytes(gzip.compress(text.encode()))
    cases, _ = read_cases(GARDEN, tmp_path / "garden.cas.gz")
    assert (cases.states[0].tolist(), cases.weights.tolist()) == ([0, -1], [2.5, 1])


def test_stored_bins_map_numbers_and_their_own_names():
    network = Network(
        (Node("X", ("<2", "2..1000", ">=1000"), (), [0.5, 0.25, 0.25], bins=(2, 1000)),)
    )
    text = "X;Y\n1,99;a\n2;a\n1.000,5;a\n>=1000;a\nNaN;a\n−7;a\n"
    assert read_cases(network, stream(text))[0].states.tolist() == [[0, 1, 2, 2, -1, 0]]
    with pytest.raises(Error, match="--decimal"):
        read_cases(network, stream("X;Y\n1,234;a\n"))
    for mark, state in ((",", 0), (".", 2)):
        cases, _ = read_cases(network, stream("X;Y\n1,234;a\n"), ReadOptions(decimal=mark))
        assert cases.states.tolist() == [[state]]


def test_counting_a_long_file_takes_no_more_memory_than_a_short_one(tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "_CELLS_AT_ONCE", 50_000)
    peaks = []
    for rows in (100_000, 800_000):
        (tmp_path / "long.csv").write_text("Soil,Mould,Café\n" + "damp,Some,1\n" * rows, "utf-8")
        tracemalloc.start()
        assert learn_tables(GARDEN, tmp_path / "long.csv").cases == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 1e6


@pytest.mark.parametrize(
    ("file", "columns", "total"),
    [
        ("agrum__EM.csv", 4, 500),
        ("agrum__asia_missing.csv", 8, 20),
        ("rnetica__abctestcases.cas", 3, 4),
        ("unbbayes__contact-lenses_missing.txt", 5, 24),
    ],
)
def test_other_programs_files(test_data, file, columns, total):
    network, cases, reading = read_columns(test_data / "corpus" / "cases" / file)
    assert (len(network), cases.total) == (columns, total)
    assert reading.blank_cells and max(network.sizes) <= 3
