import numpy as np
import pytest

from renderer.geometry.solids import is_solid
from renderer.geometry.topology import components, edge_faults


def test_closed_surfaces_are_solid_across_their_seams(cube, torus):
    for mesh in (cube, cube.with_normals(), torus):
        assert edge_faults(mesh.positions, mesh.triangles) == (0, 0, 0)
        assert is_solid(mesh.positions, mesh.triangles)
        assert is_solid(mesh.positions.astype(float) + 5e7, mesh.triangles)
        assert not is_solid(mesh.positions, mesh.triangles[:, ::-1])


def test_a_hole_has_open_edges(cube):
    assert edge_faults(cube.positions, cube.triangles[2:]) == (4, 0, 0)
    assert not is_solid(cube.positions, cube.triangles[2:])
    assert not is_solid(cube.positions, cube.triangles[:0])


def test_one_triangle_turned_over_has_three_inconsistent_edges(torus):
    torus.triangles[777] = torus.triangles[777, ::-1]
    assert edge_faults(torus.positions, torus.triangles) == (0, 3, 0)
    assert not is_solid(torus.positions, torus.triangles)


def test_a_fin_makes_a_non_manifold_edge(cube):
    positions, triangles = (
        np.vstack([cube.positions, [-5, -5, 0]]),
        np.vstack([cube.triangles, [0, 1, 8]]),
    )
    assert edge_faults(positions, triangles) == (2, 0, 1)


def test_every_piece_must_face_outwards(cube):
    positions = np.vstack([cube.positions * 9, cube.positions + 20])
    assert is_solid(positions, np.vstack([cube.triangles, cube.triangles + 8]))
    assert not is_solid(positions, np.vstack([cube.triangles, cube.triangles[:, ::-1] + 8]))


@pytest.mark.parametrize(("lean", "solid"), [(1.2, True), (0.7, False)])
def test_a_tube_that_passes_through_itself_is_partly_inside_out(torus, lean, solid):
    # Its height is scaled by lean + cos(angle), which is negative along part of the ring if lean <
    # 1.
    x, y, z = torus.positions.T
    positions = np.column_stack([x, y, z * (lean + x / np.hypot(x, y))])
    assert is_solid(positions, torus.triangles) == solid
    assert is_solid(np.vstack([positions * 1e-9, [np.nan, np.inf, 0]]), torus.triangles) == solid


@pytest.mark.parametrize("offset", [0.5, 2, 0])
def test_solids_that_overlap_or_touch_are_solid(cube, offset):
    positions = np.vstack([cube.positions, cube.positions + np.array([offset, 0, 0])])
    assert is_solid(positions, np.vstack([cube.triangles, cube.triangles + 8]))


def test_rounding_noise_in_place_of_zero_opens_no_edge(cube):
    corners = (cube.positions[cube.triangles.ravel()] + 1).astype(np.float32)
    corners[::2][corners[::2] == 0] = -3e-16
    assert edge_faults(corners, np.arange(36).reshape(-1, 3)) == (0, 0, 0)


def test_components_are_named_for_their_lowest_node():
    assert components(7, np.array([5, 3, 6, 2]), np.array([3, 1, 2, 0])).tolist() == [
        0,
        1,
        0,
        1,
        4,
        1,
        0,
    ]
