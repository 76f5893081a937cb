import pytest
from hypothesis import given, strategies
from rich.cells import cell_len

from tui.draw import numbers
from tui.draw.ascii import to_ascii
from tui.draw.text import crop, fit, pad, plain, row_width, width, wrap

texts = strategies.lists(strategies.sampled_from([*"ab ─█雨😀é", "e\u0301"])).map("".join)
rows = strategies.lists(strategies.tuples(texts, strategies.just("")), max_size=4)


@given(rows, strategies.integers(0, 30), strategies.integers(1, 30))
def test_rows_come_out_exactly_as_wide_as_asked(row, start, cells):
    assert row_width(fit(row, cells)) == cells
    assert row_width(crop(row, start, cells)) == max(0, min(cells, row_width(row) - start))


@given(texts, strategies.integers(2, 30))
def test_names_and_paragraphs_keep_to_their_width(text, cells):
    assert width(text) == cell_len(text) == len(to_ascii(text))
    assert width(pad(text, cells)) == cells
    lines = wrap(text, cells)
    assert all(row_width(line) <= cells for line in lines)
    assert "".join(map(plain, lines)).replace(" ", "") == text.replace(" ", "")


def test_wrap_keeps_punctuation_with_a_word_of_another_style():
    lines = wrap([("it is ", ""), ("seen", "bold"), (", and", "")], 10)
    assert list(map(plain, lines)) == ["it is", "seen, and"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.2842, "28.4%"),
        (0.0020841, "0.21%"),
        (2e-5, "0.002%"),
        (3e-12, "3e-10%"),
        (0.9994, "99.94%"),
        (1 - 1e-9, ">99.9%"),
    ],
)
def test_chances(value, text):
    assert numbers.chance(value) == text


@given(strategies.floats(0, 1, exclude_min=True, exclude_max=True))
def test_nothing_uncertain_reads_as_certain(value):
    assert float(numbers.chance(value).strip(">%")) not in (0, 100)
    assert float(numbers.decimal(value)) != 0


def test_a_state_is_certain_only_when_the_others_are_impossible():
    assert numbers.chances([1.0, 1e-30]) == [">99.9%", "1e-28%"]
    assert numbers.log_chance(-4068.867005) == "1.4e-4069"
