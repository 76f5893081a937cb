import pytest

from bncore import FileError, LimitExceeded
from bncore.formats.builder import Builder, Draft, Keyed, Listed, Noisy, Row, Sums

YES_NO = ["yes", "no"]


def root(name, cells, states=YES_NO, line=1):
    return Draft(name, line, states, table=Keyed([Row((), cells, line)], line))


def child(name, parents, line=1):
    return Draft(name, line, YES_NO, parents, Keyed([], line, Row((), "0.5", line)))


def built(*drafts, sums=Sums.TYPED):
    builder = Builder("file", "first\nsecond\x1b[2J\nthird", sums)
    for draft in drafts:
        builder.add(draft)
    return builder.build()


def messages(*drafts, **options):
    with pytest.raises(FileError) as caught:
        built(*drafts, **options)
    return [problem.message for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("row", "typed", "exported"),
    [
        ("0.33 0.33 0.33", True, True),
        ("33% 33% 33%", True, True),
        ("3.3e-1 0.33 0.33", True, True),
        ("0.13 0.88", True, True),
        ("0.5 0.4999995", True, True),
        ("1/3 0.667", True, True),
        ("0.009 0.999", False, True),
        ("0.330 0.33 0.33", False, True),
        ("0.5 0.49", False, True),
        ("1/3 200/301", False, True),
        ("0 0 0.5 0.01 0.501", False, False),
        ("0.3 0.3 0.3", False, False),
    ],
)
def test_the_two_rules_for_sums(row, typed, exported):
    draft = root("A", row.split(), "abcde"[: len(row.split())])
    for sums, loads in ((Sums.TYPED, typed), (Sums.EXPORTED, exported)):
        if loads:
            assert built(draft, sums=sums)["A"].table.sum() == pytest.approx(1, abs=1e-15)
        else:
            assert "A: the chances sum to" in messages(draft, sums=sums)[0]


def test_rows_in_each_form():
    rows = [Row((), "25%", 1), Row((), {"no": "1/4", "yes": "3/4"}, 1)]
    network = built(root("A", "0.1"), Draft("B", 1, ["no", "yes"], ["A"], Listed(rows, 1)))
    assert network["B"].table.tolist() == [[0.75, 0.25], [0.25, 0.75]]
    assert "lone number" in messages(root("A", "0.1", ["a", "b"]))[0]


def test_noisy_causes_are_checked():
    causes = [Row(("A", state), "0.5", 1) for state in ("yes", "yes", "maybe")]
    assert messages(root("A", "0.1"), Draft("B", 1, YES_NO, ["A"], Noisy(causes, 1))) == [
        "B, cause A=yes: the cause is repeated",
        "B, cause A=maybe: A has no state 'maybe'",
    ]


def test_each_cycle_is_a_path():
    found = messages(child("A", ["C"]), child("B", ["A"]), child("C", ["B"]), child("D", ["D"]))
    assert found == ["the arrows form a cycle: A -> B -> C -> A", "the arrows form a cycle: D -> D"]


def test_a_broken_table_does_not_hide_other_faults():
    builder = Builder("file", "first\nsecond\x1b[2J\nthird")
    builder.scenario("s", 3, [("A=maybe", 3)])
    builder.add(root("A", ["0.5", "0.3"], line=2))
    builder.target("a", 1)
    with pytest.raises(FileError) as caught:
        builder.build()
    assert [problem.line for problem in caught.value.problems] == [1, 2, 3]
    assert "did you mean A?" in str(caught.value)
    assert "file:2: A: the chances sum to 0.8, not 1\n  2 | second�[2J" in str(caught.value)


def test_control_characters_never_reach_the_network():
    draft = root("A", "0.1")
    draft.label, draft.about = "a\nb\x07", "c\r\nd\x9b"
    node = built(draft)["A"]
    assert (node.label, node.about) == ("a b�", "c\nd�")
    assert "control character" in messages(root("A\u202e", "0.1"))[0]


@pytest.mark.parametrize(("parents", "children", "limit"), [(26, 1, "50,000,000"), (24, 9, "128,")])
def test_a_default_row_cannot_pass_the_limits(parents, children, limit):
    names = [f"P{at}" for at in range(parents)]
    drafts = [root(name, "0.5") for name in names]
    with pytest.raises(LimitExceeded, match=limit):
        built(*drafts, *(child(f"C{at}", names) for at in range(children)))


def test_endless_problems_are_cut_short():
    found = messages(*(root(f"N{at}", "2") for at in range(300)))
    assert (len(found), found[-1]) == (201, "stopped after 200 problems")
