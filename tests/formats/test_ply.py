import itertools
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError
from renderer.geometry.faces import area_vectors

FORMS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
CODES = {"uchar": "B", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"}
XYZ, CORNERS = "float x, float y, float z", "list uchar int vertex_indices"
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


def ply(form="ascii", comments=b"", end=b"\n", **elements):
    """Each element is its properties and its rows."""
    header, body = [b"ply", f"format {form} 1.0".encode(), *comments.splitlines()], b""
    for name, (properties, rows) in elements.items():
        header += [
            f"element {name} {len(rows)}".encode(),
            *(f"property {p}".encode() for p in properties.split(", ")),
        ]
        for row in rows:
            typed = []
            for words, value in zip(map(str.split, properties.split(", ")), row, strict=True):
                is_list = words[0] == "list"
                typed += (
                    [(words[1], len(value)), *((words[2], x) for x in value)]
                    if is_list
                    else [(words[0], value)]
                )
            if order := FORMS[form]:
                body += b"".join(struct.pack(order + CODES[type_], value) for type_, value in typed)
            else:
                body += " ".join(str(value) for _, value in typed).encode() + end
    return end.join([*header, b"end_header", body])


def areas(mesh):
    return area_vectors(mesh.positions, mesh.triangles)[2].tolist()


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("size_type", ["uchar", "uint"])
@pytest.mark.parametrize("form", FORMS)
def test_mixed_concave_and_coloured_faces(read, form, size_type, end):
    faces = [(7, [0, 1, 2, 3], 0, 0, 255), (7, [0, 1], 0, 0, 0), (7, [3, 0, 2], 255, 0, 51)]
    content = ply(
        form,
        b"comment \xb5m, end_header \xe6\xb5\x8b\nMade by a scanner",
        end,
        vertex=(f"uchar flag, {XYZ}", [(10, 4, 0, 0), (10, 1, 1, 0), (10, 0, 4, 0), (10, 0, 0, 0)]),
        face=(
            f"ushort flags, list {size_type} int vertex_index, uchar red, uchar green, uchar blue",
            faces,
        ),
        edge=("int vertex1, int vertex2", [(0, 2)]),
    )
    mesh = read(content, "dart.ply")
    assert (areas(mesh), mesh.lines.tolist()) == ([2, 2, 8], [[0, 2]])
    assert_allclose(mesh.colors[mesh.triangles].reshape(-1, 3), [[0, 0, 1]] * 6 + [[1, 0, 0.2]] * 3)
    assert [problem.split(": ")[1] for problem in mesh.problems] == [
        "skipped 1 face with too few corners"
    ]


@pytest.mark.parametrize(
    "sizes", [(3, 4), (3, 3, 3, 3, 3, 3, 9), (0, 3, 4)], ids=["quads", "a few n-gons", "empty"]
)
@pytest.mark.parametrize("form", FORMS)
def test_rows_of_mixed_sizes_are_told_from_bytes_that_look_like_them(read, form, sizes):
    random, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 300, endpoint=False)
    polygons = [
        np.sort(random.choice(300, size, replace=False)).tolist()
        for size in random.choice(sizes, 400)
    ]
    faces = [
        (int(random.integers(5)), corners, [0.0] * int(random.integers(3)), 3)
        for corners in polygons
    ]
    content = ply(
        form,
        vertex=(XYZ, [(np.cos(angle), np.sin(angle), 0) for angle in angles]),
        face=(f"uchar flags, {CORNERS}, list uchar float weights, int kind", faces),
        edge=("int vertex1, int vertex2", [(3, 4)] * 9),
    )
    mesh = read(content, "a.ply")
    fans = [
        [first, *pair]
        for first, *rest in filter(None, polygons)
        for pair in itertools.pairwise(rest)
    ]
    assert (mesh.triangles.tolist(), mesh.lines.tolist()) == (fans, [[3, 4]] * 9)


def test_text_of_the_shortest_numbers(read, any_block_size):
    mesh = read(ply(vertex=(XYZ, SQUARE * 200), face=(CORNERS, [([0, 1, 2],)] * 200)), "a.ply")
    assert (mesh.positions.tolist(), areas(mesh)) == (
        [list(corner) for corner in SQUARE] * 200,
        [0.5] * 200,
    )


@pytest.mark.parametrize("form", FORMS)
def test_strips_keep_facing_one_way(read, form):
    strips = [([0, 1, 3, 2, -1, 0, 1, 2, -1],), ([0, 1, 3],)]
    mesh = read(
        ply(form, vertex=(XYZ, SQUARE), tristrips=("list int int vertex_indices", strips)), "a.ply"
    )
    assert areas(mesh) == [0.5] * 4


@pytest.mark.parametrize(
    ("properties", "values"),
    [
        ("uchar diffuse_red, uchar diffuse_green, uchar diffuse_blue", (255, 0, 51)),
        ("float r, float g, float b, uchar alpha", (1, 0, 0.2, 255)),
        ("ushort red, ushort green, ushort blue", (65535, 0, 13107)),
        ("uint rgba", (0xFFFF0033,)),
    ],
)
@pytest.mark.parametrize("form", FORMS)
def test_a_point_cloud_keeps_its_colours_and_its_finite_points(read, form, properties, values):
    rows = [(1, 2, 3, *values), (float("nan"), 0, 0, *values)]
    mesh = read(ply(form, vertex=(f"{XYZ}, {properties}", rows), face=(CORNERS, [])), "cloud.ply")
    assert (mesh.positions[mesh.points].tolist(), len(mesh.problems)) == ([[1, 2, 3]], 1)
    assert_allclose(mesh.colors, [[1, 0, 0.2]], atol=1e-6)


@pytest.mark.parametrize("form", FORMS)
def test_each_face_has_its_own_texture_and_coordinates(read, write, form):
    write("my skin.png", np.full((1, 1, 3), 7, np.uint8))
    write("b.png", np.full((1, 1, 3), 9, np.uint8))
    faces = [([2, 0, 1], [0.5, 0.25, 0, 0, 1, 0], 1), ([0, 1, 2], [], -1), ([0, 2, 3], [1] * 6, 0)]
    comments = b"comment TextureFile my skin.png\ncomment TextureFile b.png"
    face = f"{CORNERS}, list uchar float texcoord, int texnumber", faces
    mesh = read(ply(form, comments, vertex=(XYZ, SQUARE), face=face), "scan.ply")
    first, second, bare = mesh.parts
    assert [
        mesh.materials[part.material].diffuse_map.pixels[0, 0, 0] for part in (first, second)
    ] == [7, 9]
    (triangle,) = mesh.triangles[second.triangles]
    assert (mesh.uvs[triangle].tolist(), bare.material) == ([[0.5, 0.25], [0, 0], [1, 0]], None)
    assert mesh.positions[triangle[0]].tolist() == [1, 1, 0]


TEXT = ply(vertex=(XYZ, SQUARE), face=(CORNERS, [([0, 1, 2],), ([0, 2, 3],)]))


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"3 0 1 2\n", b"3 0 1 2 255 0 0\n\n"),
        (b"1 1 0\n", b"1\n1\n0 "),
        (b"1 0 0\n", b"1,0 0 0 # a\ncomment b\n"),
    ],
    ids=["extra numbers", "wrapped rows", "comments"],
)
def test_loose_text(read, old, new):
    assert areas(read(TEXT.replace(old, new), "a.ply")) == [0.5, 0.5]


def test_off_has_polygons_and_colours(read):
    mesh = read(
        "# a dart\nOFF4 2 0\n4 0 0\n1 1 0\n0 4 0\n0 0 0\n4 0 1 2 3 0 0 255\n3 3 0 2\n", "a.off"
    )
    assert areas(mesh) == [2, 2, 8]
    assert mesh.colors[mesh.triangles[:, 0]].tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 1]]
    cloud = read("COFF\n1 0 0\n1 2 3 1 0.5 0 1\n", "b.off")
    assert (cloud.positions.tolist(), cloud.colors.tolist()) == ([[1, 2, 3]], [[1, 0.5, 0]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.replace(b"0 2 3", b"0 2 7"), "index 7 is out of range"),
        (TEXT.replace(b"0 2 3", b"0 2 -1"), "index -1 is out of range"),
        (TEXT[:-3], "cut off inside its 'face'"),
        (TEXT[:40], "header is cut off"),
        (TEXT.replace(b"1 1 0", b"1 l 0"), "found 'l'"),
        (TEXT.replace(b"face 2", b"face 99999999999"), "cut off"),
        (TEXT.replace(b"float y", b"real y"), "5: cannot read 'property real y'"),
        (ply("binary_big_endian", vertex=(XYZ, SQUARE))[:-1], "cut off inside its 'vertex'"),
        ("some notes\n", "cannot read it as PLY"),
    ],
    ids=range(9),
)
def test_errors(read, content, cause):
    with pytest.raises(RendererError, match=f"a.ply:.*{cause}"):
        read(content, "a.ply")


SQUARE_HEADER = """ply
format {} 1.0
element vertex 4
property float x
property float y
property float z
{}
property list uchar int vertex_indices
end_header
"""
SQUARE_LINES = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n"
SQUARE_BYTES = np.eye(4, 3, dtype="<f4").tobytes() + struct.pack("<B3iB3i", 3, 0, 1, 2, 3, 0, 2, 3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ply", SQUARE_HEADER.format("ascii", "element face 1") + SQUARE_LINES),
        ("a.ply", SQUARE_HEADER.format("ascii", "element face 0") + SQUARE_LINES),
        ("a.ply", SQUARE_HEADER.format("ascii", "elemnt face 2") + SQUARE_LINES),
        (
            "a.ply",
            SQUARE_HEADER.format("binary_little_endian", "element face 1").encode() + SQUARE_BYTES,
        ),
        ("a.off", "OFF\n4 1 0\n" + SQUARE_LINES),
        ("a.off", "OFF\n4 0 0\n" + SQUARE_LINES),
    ],
    ids=["too low", "none", "damaged header", "binary", "off", "off with none"],
)
def test_faces_that_are_not_counted_are_read_and_named(read, name, content):
    mesh = read(content, name)
    assert mesh.triangles.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert "than its header counts" in mesh.problems[0]


def test_anything_else_that_is_left_over_is_named_unless_it_is_padding(read):
    binary = SQUARE_HEADER.format("binary_little_endian", "element face {}")
    assert "26 bytes" in read(binary.format(0).encode() + SQUARE_BYTES, "a.ply").problems[0]
    assert not read(binary.format(2).encode() + SQUARE_BYTES + b"\r\n", "a.ply").problems
    assert "1 line after" in read(f"OFF\n4 2 0\n{SQUARE_LINES}3 0 1 9\n", "a.off").problems[0]


def test_gaussian_splats_are_coloured_points_with_a_warning(read):
    properties = f"{XYZ}, float f_dc_0, float f_dc_1, float f_dc_2, float scale_0"
    root_pi = np.pi**0.5  # the harmonic of degree 0 is 1 / (2 sqrt(pi)), and is added to a half
    rows = [(*corner, root_pi, 0, -root_pi, -3) for corner in SQUARE]
    mesh = read(ply(vertex=(properties, rows)), "a.ply")
    assert_allclose(mesh.colors, [[1, 0.5, 0]] * 4, atol=1e-6)
    assert [problem.kind for problem in mesh.problems] == ["ignored"]
    assert "splats are drawn as points" in mesh.problems[0]
