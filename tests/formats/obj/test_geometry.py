import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from renderer.geometry.faces import area_vectors

pytestmark = pytest.mark.usefixtures("any_block_size")

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])


def test_face_forms_mix_within_a_file_and_within_a_face(read):
    mesh = read(
        SQUARE + "vt 0.25 0.5\nvt 0.75 1\nvn 0 0 1\nvn 0 1 0\n"
        "f 1 2 3\nf 1/1 2/2 3/1\nf 1//1 2//2 3//1\nf 1/2/2 2/1/1 3/2/2\nf 1 2/2 3//2\n"
        "f 1// 2/1/ 3/\n"
    )
    none, a, b = [0, 0], [0.25, 0.5], [0.75, 1]
    zero, z, y = [0, 0, 0], [0, 0, 1], [0, 1, 0]
    assert_array_equal(mesh.positions[mesh.triangles], [CORNERS[:3]] * 6)
    assert_array_equal(
        mesh.uvs[mesh.triangles],
        [[none] * 3, [a, b, a], [none] * 3, [b, a, b], [none, b, none], [none, a, none]],
    )
    assert_array_equal(
        mesh.normals[mesh.triangles],
        [[zero] * 3, [zero] * 3, [z, y, z], [y, z, y], [zero, zero, y], [zero] * 3],
    )


def test_negative_indices_count_from_where_the_face_stands(read):
    objects = (
        f"v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nvt {x} 0\nf -3/-1 -2/-1 -1/-1\n" for x in range(5)
    )
    mesh = read("".join(objects))
    assert_array_equal(
        mesh.positions[mesh.triangles], [[[x, 0, 0], [x, 1, 0], [x, 0, 1]] for x in range(5)]
    )
    assert_array_equal(mesh.uvs[mesh.triangles[:, 0], 0], range(5))


def test_a_face_may_come_before_its_vertices(read):
    assert read("f 1 2 3\n" + SQUARE).triangles.tolist() == [[0, 1, 2]]


def test_lines_become_segments_and_points_stay_points(read):
    mesh = read(SQUARE + "l 1 2 3\nl -1 1\np 2 4\np 1\n")
    assert mesh.lines.tolist() == [[0, 1], [1, 2], [3, 0]]
    assert mesh.points.tolist() == [1, 3, 0]
    assert not len(mesh.triangles)


def test_vertices_alone_are_a_point_cloud_with_its_normals(read):
    mesh = read("v 1 2 3\nvn 1 0 0\nv 4 5 6\nvn 0 1 0\n")
    assert mesh.points.tolist() == [0, 1]
    assert mesh.normals.tolist() == [[1, 0, 0], [0, 1, 0]]
    assert [part.points for part in mesh.parts] == [range(2)]


def test_w_is_ignored_and_vt_has_one_to_three_numbers(read):
    mesh = read(
        "v 0 0 0 2\nv 1 0 0 0.5\nv 1 1 0\nvt 0.5\nvt 0.25 0.75\nvt 1 0.5 9\nf 1/1 2/2 3/3\n"
    )
    assert_array_equal(mesh.positions, CORNERS[:3])
    assert mesh.uvs.tolist() == [[0.5, 0], [0.25, 0.75], [1, 0.5]]
    assert mesh.colors is None


@pytest.mark.parametrize(("red", "teal"), [("1 0 0", "0 0.2 0.2"), ("255 0 0", "0 51 51")])
def test_a_vertex_with_no_colour_takes_the_default_grey(read, red, teal):
    mesh = read(f"v 0 0 0 {red}\nv 1 0 0\nv 1 1 0 {teal}\nv 0 1 0 nan nan nan\nf 1 2 3 4\n")
    grey = [1.055 * 0.7 ** (1 / 2.4) - 0.055] * 3
    assert_allclose(mesh.colors, [[1, 0, 0], grey, [0, 0.2, 0.2], grey], atol=1e-6)


def test_zbrush_paint_is_mask_red_green_blue(read):
    mesh = read(SQUARE + "#MRGB ffff0000ff00ff00\r\n#MRGB 000000ffff333333\r\nf 1 2 3 4\r\n\0")
    assert_allclose(mesh.colors, [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.2] * 3])


def test_a_concave_face_and_a_bridged_hole_have_their_own_areas(read):
    outline = [(0, 0), (4, 0), (4, 4), (0, 4), (1, 1), (1, 3), (3, 3), (3, 1)]
    mesh = read(
        "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 1 5 6 7 8 5\nf 2 5 4 1\n"
    )
    areas = area_vectors(mesh.positions, mesh.triangles)[2]
    assert (areas >= 0).all()
    assert_allclose(np.bincount(mesh.faces, areas), [16 - 4, 4])


def test_object_and_group_names_divide_the_elements(read):
    mesh = read(
        SQUARE
        + "f 1 2 3\no left arm\nf 1 2 3 4\ng hand\nl 1 2\nf 1 2 3\no unused\no 'Box #2'\np 1\n"
    )
    assert [
        (part.name, part.group, part.triangles, part.lines, part.points) for part in mesh.parts
    ] == [
        ("", "", range(1), range(0), range(0)),
        ("left arm", "", range(1, 3), range(0), range(0)),
        ("left arm", "hand", range(3, 4), range(1), range(0)),
        ("Box #2", "", range(0), range(0), range(1)),
    ]


def test_smoothing_groups_reach_each_triangle(read):
    mesh = read(SQUARE + "f 1 2 3\ns 7\nf 1 2 3 4\ns off\nf 1 2 3\ns on\nf 1 2 3\ns 0\nf 1 2 3\n")
    assert mesh.smoothing.tolist() == [0, 7, 7, 0, 1, 0]


def test_parts_that_alternate_are_gathered(read, monkeypatch):
    monkeypatch.setattr("renderer.formats.obj.parts.MAX_SCATTERED_PARTS", 2)
    mesh = read(SQUARE + "g a\ns 1\nf 1 2 3 4\ng b\ns 2\nf 3 2 1\n" * 3)
    assert [(part.group, part.triangles) for part in mesh.parts] == [
        ("a", range(6)),
        ("b", range(6, 9)),
    ]
    assert mesh.triangles[6:].tolist() == [[2, 1, 0]] * 3
    assert mesh.faces.tolist() == [0, 0, 1, 1, 2, 2, 3, 4, 5]
    assert mesh.smoothing.tolist() == [1] * 6 + [2] * 3


@pytest.mark.parametrize(("origin", "size"), [(5e7, 1e-3), (0, 1e-7)])
def test_far_and_tiny_models_keep_their_shape(read, origin, size):
    vertices = "".join(f"v {x!r} {y!r} {z!r}\n" for x, y, z in (origin + size * CORNERS).tolist())
    mesh = read(vertices + "v 0 0 1\nf 1 2 3 4\n").with_normals()
    assert_allclose((mesh.bounds() - origin) / size, [[0, 0, 0], [1, 1, 0]], atol=1e-4)
    assert_allclose(mesh.normals[mesh.triangles], np.full((2, 3, 3), [0, 0, 1]), atol=1e-6)


def test_unused_vertices_may_be_anything(read):
    mesh = read(SQUARE + "v 1e200 0 0\nv nan -1.#IND00 -nan(ind)\nf 1 2 3\n")
    assert mesh.bounds().tolist() == [[0, 0, 0], [1, 1, 0]]


def test_unusable_normals_are_made_and_the_rest_are_kept(read):
    mesh = read(SQUARE + "vn 0 0 0\nvn nan 0 1\nvn 0 3 4\nf 1//1 2//2 3//3\n").with_normals()
    assert_allclose(
        mesh.normals[mesh.triangles[0]], [[0, 0, 1], [0, 0, 1], [0, 0.6, 0.8]], atol=1e-6
    )


def test_a_face_of_two_corners_is_skipped_with_a_warning(read):
    mesh = read(SQUARE + "g a\ns 1\nf 1 2\ng b\ns 2\nf 1 2 3\n")
    assert [(part.group, part.triangles) for part in mesh.parts] == [("b", range(1))]
    assert mesh.smoothing.tolist() == [2]
    assert "model.obj:7: skipped 1 'f' statement" in mesh.problems[0]


def test_indices_of_a_kind_that_the_file_lacks_are_ignored(read):
    mesh = read(SQUARE + "f 1/1/1 2/2/2 3/3/3\n")
    assert (mesh.uvs, mesh.normals, len(mesh.problems)) == (None, None, 2)
