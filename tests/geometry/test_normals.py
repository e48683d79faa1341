import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from renderer.scene.mesh import Mesh

CUBE_SIDES = np.array([[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]]).repeat(
    6, axis=0
)


def at_corners(mesh, name="normals"):
    return getattr(mesh, name)[mesh.triangles.ravel()]


def roof(degrees):
    """Two triangles that fold by an angle along the Y axis."""
    x, z = np.cos(np.radians(degrees / 2)), -np.sin(np.radians(degrees / 2))
    return Mesh([[0, 0, 0], [0, 1, 0], [-x, 0, z], [x, 0, z]], [[0, 1, 2], [1, 0, 3]])


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-7, 0), (1e-3, 5e7), (1e30, 0)])
def test_a_bare_cube_has_flat_sides(cube, scale, offset):
    cube.positions = cube.positions * scale + offset
    shaded = cube.with_normals()
    assert_allclose(at_corners(shaded), CUBE_SIDES, atol=1e-6)
    assert_array_equal(at_corners(shaded, "positions"), at_corners(cube, "positions"))
    assert len(shaded.positions) == 24


def test_weights_do_not_depend_on_how_faces_are_cut(cube):
    assert_allclose(cube.with_normals(crease=180).normals, cube.positions / np.sqrt(3), atol=1e-6)


@pytest.mark.parametrize(("degrees", "vertices"), [(39, 4), (41, 6)])
def test_an_edge_is_smooth_up_to_the_crease_angle(degrees, vertices):
    shaded = roof(degrees).with_normals(crease=40)
    lean = np.sin(np.radians(degrees / 2)) * (degrees > 40)
    assert len(shaded.positions) == vertices
    assert_allclose(shaded.normals[shaded.triangles[:, 0], 1], 0, atol=1e-6)
    assert_allclose(
        shaded.normals[shaded.triangles[:, 0], 0], [-lean, lean], atol=0.1 * (not lean) + 1e-6
    )


def test_a_texture_seam_makes_no_crease(torus):
    shaded = torus.with_normals(recompute=True)
    assert_allclose(shaded.normals, torus.normals, atol=2e-3)


def test_triangles_wound_against_their_neighbours_are_still_smooth(torus):
    backwards = np.random.default_rng(0).random(len(torus.triangles)) < 0.2
    expected = torus.normals[torus.triangles]
    expected[backwards] = -expected[backwards, ::-1]
    torus.triangles[backwards] = torus.triangles[backwards, ::-1]
    shaded = torus.with_normals(recompute=True)
    assert_allclose(shaded.normals[shaded.triangles], expected, atol=2e-3)
    assert_array_equal(at_corners(shaded, "uvs"), at_corners(torus, "uvs"))


def test_smoothing_groups_overrule_the_crease_angle(cube):
    cube.smoothing = np.array([1, 1, 1, 1, 0, 2]).repeat(2)
    found = at_corners(cube.with_normals())
    assert_allclose(
        found[:24], at_corners(cube, "positions")[:24] * [1, 1, 0] / np.sqrt(2), atol=1e-6
    )
    assert_allclose(found[24:], CUBE_SIDES[24:], atol=1e-6)


def test_smoothing_off_is_flat_across_a_gentle_edge():
    mesh = roof(10)
    mesh.smoothing = [0, 0]
    assert_allclose(
        at_corners(mesh.with_normals())[:, 0],
        np.repeat([-1, 1], 3) * np.sin(np.radians(5)),
        atol=1e-6,
    )


def test_given_normals_win_unless_they_are_recomputed(cube):
    cube.normals, cube.smoothing = cube.positions * 5, [1] * 12
    assert_allclose(cube.with_normals().normals, cube.positions / np.sqrt(3), atol=1e-6)
    assert_allclose(at_corners(cube.with_normals(recompute=True)), CUBE_SIDES, atol=1e-6)


def test_scrambled_normals_are_made_again_but_bent_ones_are_kept(torus):
    exact = torus.normals
    torus.normals = np.random.default_rng(0).permutation(exact)
    assert_allclose(torus.with_normals().normals, exact, atol=2e-3)
    torus.normals = np.full_like(exact, [0, 0, 1])
    assert_array_equal(torus.with_normals().normals, torus.normals)


def test_only_the_missing_normals_are_made(cube):
    cube.normals = cube.positions * (cube.positions[:, :1] > 0)
    corners = at_corners(cube, "positions")
    expected = np.where(corners[:, :1] > 0, corners / np.sqrt(3), CUBE_SIDES)
    assert_allclose(at_corners(cube.with_normals()), expected, atol=1e-6)


def test_a_triangle_is_wound_to_agree_with_its_normals():
    mesh = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], normals=[[0, 0, -1]] * 3)
    assert mesh.with_normals().triangles.tolist() == [[0, 2, 1]]


def test_a_sheet_with_two_sides_has_a_normal_for_each():
    shaded = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2], [2, 1, 0]]).with_normals(
        crease=180
    )
    assert_allclose(at_corners(shaded)[:, 2], [1, 1, 1, -1, -1, -1])


def test_triangles_with_no_area_and_lone_points_get_unit_normals():
    mesh = Mesh(
        [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 1], [9, 9, 9]],
        [[0, 1, 2], [0, 0, 0], [0, 3, 1]],
        points=[4],
    )
    shaded = mesh.with_normals()
    assert_allclose(np.linalg.norm(shaded.normals, axis=1), 1)
    assert_allclose(shaded.normals[shaded.triangles[2]], [[0, 1, 0]] * 3)


def test_one_backward_triangle_is_found_in_a_large_mesh(torus):
    right = np.tile(torus.triangles, (10, 1))
    torus.triangles = right.copy()
    torus.triangles[123_457] = right[123_457, [0, 2, 1]]
    assert (torus.with_normals().triangles == right).all()
