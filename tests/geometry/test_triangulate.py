import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.geometry.faces import area_vectors
from renderer.geometry.triangulate import triangulate

OUTLINES = {
    "dart": ([(0, 0), (4, 0), (1, 1), (0, 4)], 4),
    "ell": ([(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)], 4),
    "comb": (
        [
            (0, 0),
            (5, 0),
            (5, 3),
            (4, 3),
            (4, 1),
            (3, 1),
            (3, 3),
            (2, 3),
            (2, 1),
            (1, 1),
            (1, 3),
            (0, 3),
        ],
        11,
    ),
    "corners in line": ([(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (0, 2)], 4),
    "repeated corners": ([(0, 0), (2, 0), (2, 0), (2, 2), (0, 2), (0, 0)], 4),
    "bridged hole": (
        [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)],
        8,
    ),
}


@pytest.mark.parametrize("name", OUTLINES)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-7, 0), (1, 5e7)])
def test_an_outline_is_covered_once_from_any_start_in_any_plane(name, scale, offset):
    outline, area = OUTLINES[name]
    size = len(outline)
    polygons = np.array([np.roll(np.arange(size, dtype=np.uint32), start) for start in range(size)])
    for across, up in np.random.default_rng(0).integers(-9, 10, (8, 2, 3)):
        positions = np.array(outline) @ [across, up] * float(scale) + offset
        triangles, faces = triangulate(positions, polygons.ravel(), np.full(size, size))
        front = np.cross(across, up)
        areas = front @ area_vectors(positions, triangles) / (front @ front) / scale**2
        assert areas.min() > -1e-9
        assert_allclose(np.bincount(faces, areas), area)


def test_polygons_of_mixed_sizes_keep_their_order():
    positions = np.array([[0, 0, 0], [2, 0, 0], [3, 1, 0], [2, 2, 0], [0, 2, 0]], float)
    triangles, faces = triangulate(
        positions, np.array([0, 1, 3, 4, 1, 2, 3, 0, 1, 2, 3, 4]), np.array([4, 3, 5])
    )
    assert triangles.tolist() == [[0, 1, 3], [0, 3, 4], [1, 2, 3], [0, 1, 2], [0, 2, 3], [0, 3, 4]]
    assert faces.tolist() == [0, 0, 1, 2, 2, 2]


def test_a_polygon_with_no_area_keeps_its_triangles():
    triangles, _ = triangulate(np.outer(range(5), [1.0, 0, 0]), np.arange(5), np.array([5]))
    assert len(triangles) == 3
