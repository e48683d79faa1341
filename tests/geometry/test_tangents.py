import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.geometry.tangents import vertex_tangents


@pytest.mark.parametrize("mirror", [1, -1])
def test_tangents_follow_u_and_w_marks_a_mirror(torus, mirror):
    frames = vertex_tangents(
        torus.positions, torus.normals, torus.uvs * [mirror, 1], torus.triangles
    )
    angle = 2 * np.pi * torus.uvs[:, 0]
    expected = np.stack([-np.sin(angle), np.cos(angle), 0 * angle, 1 + 0 * angle], axis=1)
    assert_allclose(frames, mirror * expected, atol=0.02)


def test_a_vertex_with_no_usable_coordinates_gets_some_tangent(cube):
    mesh = cube.with_normals(crease=180)
    tangents = vertex_tangents(mesh.positions, mesh.normals, np.zeros((8, 2)), mesh.triangles)[
        :, :3
    ]
    assert_allclose(np.linalg.norm(tangents, axis=1), 1, atol=1e-6)
    assert_allclose((tangents * mesh.normals).sum(axis=1), 0, atol=1e-6)
