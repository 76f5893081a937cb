import numpy as np
import pytest

from bncore.sampling.draws import SCALE, TableDraw, generator


@pytest.mark.parametrize("size", [1, 2, 3, 12, 13, 16, 17, 255, 256, 257, 500])
def test_evenly_spread_uniforms_give_back_the_table_and_never_a_zero(size):
    rng = np.random.default_rng(size)
    table = rng.random((size, 3)) * (rng.random((size, 3)) < 0.6)
    table[size // 2] += 0.1
    chance = np.linspace(0, SCALE - 1, 20_000).astype(np.uint32)
    for row, column in enumerate(table.T):
        drawn = TableDraw([0], table).states_at(np.full(len(chance), row), chance)
        shares = np.bincount(drawn, minlength=size) / len(chance)
        assert shares == pytest.approx(column / column.sum(), abs=1e-4)
        assert not shares[column == 0].any()


@pytest.mark.parametrize("size", [2, 3, 7, 40, 300])
@pytest.mark.parametrize("possible", [1, 2, 3])
@pytest.mark.parametrize("count", [200_000, 200_001])
def test_long_blocks_follow_rows_that_are_mostly_zeros(size, possible, count):
    rng = generator(size)
    table = np.zeros((size, 5))
    for column in table.T:
        column[rng.integers(size, size=possible)] = rng.uniform(0.1, 1, possible)
    rows = (np.arange(count) % 5).astype(np.uint8)
    counts = np.zeros(table.shape)
    np.add.at(counts, (TableDraw([0], table).draw({0: rows}, len(rows), rng), rows), 1)
    assert counts / 40_000 == pytest.approx(table / table.sum(axis=0), abs=0.01)
    assert not counts[table == 0].any()


def test_chances_finer_than_sixteen_bits_are_kept():
    draw, rng = TableDraw([], np.array([4e-6, 1 - 8e-6, 4e-6])), generator(1)
    counts = sum(np.bincount(draw.draw({}, 10**6, rng), minlength=3) for _ in range(25))
    assert counts[[0, 2]] == pytest.approx(100, abs=35)
