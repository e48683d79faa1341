import numpy as np
import pytest
from numpy.testing import assert_array_equal

from renderer.geometry.indexing import distinct_rows, split_vertices, weld, with_copies


@pytest.mark.parametrize("kinds", [1, 3, 500])
def test_each_pair_of_vertex_and_key_gets_one_vertex(kinds):
    random = np.random.default_rng(0)
    corners, keys = (
        np.append(np.arange(100), random.integers(0, 100, 1900)),
        random.integers(0, kinds, 2000),
    )
    split = split_vertices(corners, keys, 100)
    assert_array_equal(with_copies(np.arange(100), split.copied)[split.corners], corners)
    assert_array_equal(split.keys[split.corners], keys)
    assert len(split.keys) == len(set(zip(corners, keys, strict=True)))


def test_weld_agrees_with_a_dictionary_where_hashes_collide():
    rows = np.random.default_rng(0).integers(-40, 40, (300_000, 3)).astype(np.float32)
    rows[::2] *= -1  # which makes some zeros negative
    first = {}
    assert weld(rows).tolist() == [
        first.setdefault(tuple(row), n) for n, row in enumerate(rows.tolist())
    ]


def test_distinct_rows_come_in_the_order_that_they_first_do():
    rows = np.random.default_rng(0).integers(0, 40, (100_000, 3)).astype(np.float32)
    distinct, numbers = distinct_rows(rows)
    assert np.array_equal(distinct, rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])])
    assert np.array_equal(distinct[numbers], rows)
