"""A closed surface that is inside out anywhere, however little, shows a back face there."""

import numpy as np
import pytest

import renderer as r
from renderer.geometry.solids import is_solid


def winding_numbers(positions, triangles, points):
    """By the solid angle of each triangle (Van Oosterom and Strackee 1983)."""
    a, b, c = np.moveaxis(positions[triangles].astype(float) - points[:, None, None], 2, 0)
    a, b, c = (each / np.linalg.norm(each, axis=-1, keepdims=True) for each in (a, b, c))
    angles = 2 * np.arctan2((a * np.cross(b, c)).sum(-1), 1 + (a * b + b * c + c * a).sum(-1))
    return np.rint(angles.sum(axis=1) / (4 * np.pi))


def test_a_mesh_with_a_pocket_is_never_solid():
    """Push a vertex or a patch about, and look for a negative winding number just in front of each
    moved face.
    """
    random, shape = np.random.default_rng(0), r.load("shape:torus:12")
    _, first, welded = np.unique(
        shape.positions.round(5) + 0, axis=0, return_index=True, return_inverse=True
    )
    triangles, verdicts = welded.ravel()[shape.triangles], []
    for _ in range(150):
        positions = shape.positions[first].astype(float)
        is_moved = np.linalg.norm(positions - random.choice(positions), axis=1) < random.choice(
            [0.01, 0.3, 0.5]
        )
        positions[is_moved] += random.normal(size=3) * random.uniform(0, 0.6)
        corners = positions[triangles[is_moved[triangles].any(axis=1)]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        in_front = random.dirichlet([0.3] * 3, 8) @ corners + 1e-6 * normals[:, None]
        has_pocket = (winding_numbers(positions, triangles, in_front.reshape(-1, 3)) < 0).any()
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
        verdicts.append((has_pocket, is_solid(positions @ turn * np.linalg.det(turn), triangles)))
    assert (True, True) not in verdicts
    assert verdicts.count((True, False)) > 30 and verdicts.count((False, True)) > 30


@pytest.mark.parametrize("beyond", [-1e-3, 1e-3])
def test_a_needle_that_just_comes_out_on_the_other_side(beyond):
    shape = r.load("shape:sphere:64")
    for vertex in (500, 1111, 1700):
        positions, point = shape.positions.copy(), shape.positions[vertex]
        positions[np.abs(positions - point).max(axis=1) < 1e-5] *= -1 - beyond
        assert is_solid(positions, shape.triangles) == (beyond < 0)


def test_a_pocket_that_is_joined_by_one_corner(cube):
    for corner in range(8):
        for touching in range(8):
            small = 0.01 * (cube.positions - cube.positions[touching]) + cube.positions[corner]
            numbers = np.where(np.arange(8) == touching, corner, np.arange(8) + 8)
            is_outside = np.abs(small.mean(axis=0)).max() > 1
            triangles = np.vstack([cube.triangles, numbers[cube.triangles[:, ::-1]]])
            assert not (is_outside and is_solid(np.vstack([cube.positions, small]), triangles))
