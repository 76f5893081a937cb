import csv

import pytest
from hypothesis import given, strategies

from bncore import csvtext


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =x", "'=x", "-"])
def test_a_formula_is_written_as_text(text):
    assert csvtext.guard(text) == f"'{text}"


@pytest.mark.parametrize("text", ["yes", "-1", "+2.5e-3", ">=7.5", "'tis", ""])
def test_other_text_is_left_alone(text):
    assert csvtext.guard(text) == csvtext.unguard(text) == text


@given(strategies.lists(strategies.text("'=+-@ ,;\"1a", max_size=4), min_size=1, max_size=3))
def test_a_line_reads_back(texts):
    (row,) = csv.reader([csvtext.line(texts)])
    assert [csvtext.unguard(text) for text in row] == texts
