import struct
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError
from renderer.geometry.faces import area_vectors

SQUARE = [[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]]
BINARY_STL = b"solid, it says".ljust(80) + struct.pack("<I", 2)
BINARY_STL += b"".join(struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), 0) for triangle in SQUARE)
FACETS = "".join(
    "facet normal 0 0 1\nouter loop\n"
    + "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle)
    + "endloop\nendfacet\n"
    for triangle in SQUARE
)
COLOURS = "property uchar red\nproperty uchar green\nproperty uchar blue\n"


def ply(vertices, faces, body, vertex_extra="", face_extra="", comment="", form="ascii"):
    header = (
        f"ply\nformat {form} 1.0\n{comment}element vertex {vertices}\n"
        f"property float x\nproperty float y\nproperty float z\n{vertex_extra}"
        f"element face {faces}\nproperty list uchar int vertex_indices\n{face_extra}end_header\n"
    )
    return header.encode() + (body.encode() if isinstance(body, str) else body)


@pytest.mark.parametrize("content", [BINARY_STL, f"solid square\n{FACETS}endsolid square\n"], ids=["binary", "text"])
def test_stl_is_indexed(read, content):
    mesh = read(content, "square.STL")
    assert mesh.positions[mesh.triangles].tolist() == SQUARE
    assert len(mesh.positions) == 4


def test_each_solid_of_an_stl_is_a_part(read):
    mesh = read(f"solid a\n{FACETS}endsolid\nsolid b\n{FACETS}endsolid\n", "two.stl")
    assert [(part.name, part.triangles) for part in mesh.parts] == [("a", range(2)), ("b", range(2, 4))]
    assert mesh.positions[mesh.triangles].tolist() == SQUARE * 2


def test_a_ply_point_cloud_keeps_its_colours(read):
    mesh = read(ply(2, 0, "0 0 0 255 0 51\n1 2 3 0 255 0\n", COLOURS), "cloud.ply")
    assert mesh.positions[mesh.points].tolist() == [[0, 0, 0], [1, 2, 3]]
    assert_allclose(mesh.colors, [[1, 0, 0.2], [0, 1, 0]])


def test_a_concave_ply_face_is_filled_and_coloured(read):
    mesh = read(ply(4, 1, "4 0 0\n1 1 0\n0 4 0\n0 0 0\n4 0 1 2 3 0 0 255\n", face_extra=COLOURS), "dart.ply")
    assert area_vectors(mesh.positions, mesh.triangles)[2].tolist() == [2, 2]
    assert mesh.colors.tolist() == [[0, 0, 1]] * 4


def test_a_binary_ply_has_its_texture_and_coordinates_for_each_corner(read, write):
    write("skin.png", np.full((1, 1, 3), 7, np.uint8))
    body = struct.pack("<9f", *np.ravel(SQUARE[0])) + struct.pack("<B3iB6f", 3, 2, 0, 1, 6, 0.5, 0.25, 0, 0, 1, 0)
    extras = {"face_extra": "property list uchar float texcoord\n", "comment": "comment TextureFile skin.png\n"}
    mesh = read(ply(3, 1, body, form="binary_little_endian", **extras), "scan.ply")
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0.5, 0.25], [0, 0], [1, 0]]
    assert mesh.positions[mesh.triangles[0, 0]].tolist() == [1, 1, 0]
    assert mesh.materials[mesh.parts[0].material].diffuse_map.pixels.tolist() == [[[7] * 3]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.stl", BINARY_STL[:-9], "cut off"),
        ("a.stl", f"solid a\n{FACETS}endsolid\n".replace("vertex 1 0 0", "vertex nan 0 0"), "not finite"),
        ("a.ply", ply(3, 1, "0 0 0\n1 0 0\n0 1 0\n3 0 1 7\n"), "out of range"),
        ("a.ply", ply(3, 2, "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"), "cut off"),
        ("a.ply", ply(3, 2, bytes(36) + b"\3" + bytes(12) + b"\4" + bytes(16), form="binary_big_endian"), "mixed"),
        ("a.ply", "some notes\n", "cannot read it as PLY"),
        ("a.glb", b"glTF\x02", "cut off"),
    ],
    ids=range(7),
)
def test_bad_files_raise_our_own_error(read, name, content, cause):
    with pytest.raises(RendererError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_without_trimesh_the_error_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    with pytest.raises(RendererError, match="pip install trimesh"):
        read(BINARY_STL, "a.stl")
