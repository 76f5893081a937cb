import pytest

from tui.draw.ascii import to_ascii
from tui.draw.chart import BAND, LEVEL, Axis, Series, chart
from tui.draw.text import plain, row_width

UNIT = Axis(0, 1)


def test_a_line_a_level_and_a_point():
    series = [
        Series([(0, 0.5), (1, 0.5)], "dim", LEVEL),
        Series([(0, 0), (1, 1)]),
        Series([(0.5, 0.5)], "key", "●"),
    ]
    assert [to_ascii(plain(row)) for row in chart(series, UNIT, UNIT, 17, 7)] == [
        "  1+           +-",
        "   |        +--+",
        "0.5+-----+*-+----",
        "   |  +--+",
        "  0+--+",
        "   ++-----+-----+",
        "    0    0.5    1",
    ]


def test_a_band_on_a_logarithmic_axis_is_cut_at_the_edge():
    band = Series([(1, -5), (10, 0), (100, 0.5)], "dim", BAND, [(1, 5), (10, 1), (100, 0.5)])
    x = Axis(1, 100, logarithmic=True, ticks=(1, 10, 100, 1000))
    rows = [to_ascii(plain(row)) for row in chart([band], x, UNIT, 15, 5)]
    assert rows[:3] == ["  1+~~~~~~~~", "0.5+~~~~~~~~~~~", "  0+~~~~~~~~"]
    assert rows[4].split() == ["1", "10", "100"]


@pytest.mark.parametrize("cells", [0, 7, 9, 40])
@pytest.mark.parametrize("height", [0, 3, 4, 9])
def test_any_size_is_kept(cells, height):
    rows = chart([Series([(3, 2)]), Series([])], Axis(3, 3), Axis(2, 2), cells, height)
    assert len(rows) == height
    assert all(row_width(row) <= cells for row in rows)
