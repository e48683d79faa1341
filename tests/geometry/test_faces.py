import numpy as np
from numpy.testing import assert_allclose

from renderer.geometry.faces import face_edges, face_frames


def test_a_quad_is_one_face(cube):
    centres, normals = face_frames(cube.positions, cube.triangles, cube.faces)
    sides = np.kron(np.eye(3), [[-1], [-1], [1], [1]])
    assert_allclose(centres, sides)
    assert_allclose(normals, sides)


def test_a_triangle_has_its_own_centre_and_a_normal_even_with_no_area():
    positions = np.array([[0, 0, 0], [0, 3, 0], [0, 0, 3]], np.float32)
    centres, normals = face_frames(positions, np.array([[0, 1, 2], [1, 1, 1]]), None)
    assert centres.tolist() == [[0, 1, 1], [0, 3, 0]]
    assert normals.tolist() == [[1, 0, 0], [0, 0, 1]]


def test_edges_leave_out_the_diagonals_of_polygons(cube):
    for faces, lengths in [(cube.faces, [4] * 12), (None, [4] * 12 + [8] * 6)]:
        starts, ends = cube.positions[face_edges(cube.triangles, faces).T]
        assert sorted(((ends - starts) ** 2).sum(axis=1)) == lengths
