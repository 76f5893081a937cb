import numpy as np
from hypothesis import given, strategies

from bncore.learning.blocks import block_of, records, split_evenly

cells = strategies.one_of(
    strategies.text('ab é",', max_size=4),
    strategies.builds(
        lambda size, end: "x" * size + end,
        strategies.integers(6, 70),
        strategies.sampled_from(["", "a", "b"]),
    ),
)


def rows_of(block):
    return [block.row(row) for row in range(len(block.lines))]


@given(strategies.lists(strategies.lists(cells, min_size=3, max_size=3), min_size=1, max_size=30))
def test_the_fast_split_agrees_with_the_csv_module_or_declines(rows):
    lines = [",".join(row) for row in rows]
    fast = split_evenly("\n".join(lines) + "\n", ",", 1)
    if fast is not None:
        assert rows_of(fast) == rows_of(block_of(list(records(lines, ",")), 1))
    else:
        assert any('"' in cell or "," in cell for row in rows for cell in row)


def test_many_distinct_cells_survive_hash_collisions():
    numbers = np.random.default_rng(0).integers(0, 10 ** np.array([2, 7, 8, 18]), (5000, 4))
    rows = numbers.astype(str).tolist()
    block = split_evenly("".join(";".join(row) + "\n" for row in rows), ";", 2)
    assert rows_of(block) == rows
    assert len(block.columns[0].texts) == 100
