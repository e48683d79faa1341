import numpy as np
import pytest
from pywavefront import Wavefront

from renderer.formats.load import load

MODEL = """\
mtllib model.mtl
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.25 0.5\nvn 0 0 1
o plain\nusemtl red\nf 1 2 4
o painted\nusemtl wood\nf 1/1/1 2/1/1 3/1/1 4/1/1
"""


@pytest.fixture
def held(write):
    write("wood.png", np.full((1, 1, 3), 99, np.uint8))
    write("model.mtl", "newmtl red\nKd 1 0 0\nd 0.5\nnewmtl wood\nmap_Kd -s 2 3 1 wood.png\n")
    return Wavefront(write("model.obj", MODEL))


def test_geometry_is_indexed_again(held):
    mesh = load(held)
    assert [(*part[:3], part.triangles) for part in mesh.parts] == [
        ("plain", "", "red", range(1)),
        ("painted", "", "wood", range(1, 3)),
    ]
    assert len(mesh.positions) == 3 + 4
    assert mesh.positions[mesh.triangles[0]].tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    assert mesh.uvs[mesh.triangles[1]].tolist() == [[0.25, 0.5]] * 3
    assert mesh.normals[mesh.triangles[:, 0]].tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 1]]


def test_materials_are_lit_and_have_their_textures(held):
    red, wood = load(held).materials.values()
    assert (red.diffuse, red.opacity, red.unlit) == ((1, 0, 0), 0.5, False)
    assert (wood.diffuse_map.pixels.tolist(), wood.diffuse_map.scale) == ([[[99] * 3]], (2, 3))


def test_what_the_program_changed_is_kept_and_the_file_is_not_read_again(held):
    held.materials["red"].vertices[0] = -5
    held.materials["red"].set_diffuse([0, 1, 0])
    held.file_name.unlink()
    mesh = load(held)
    assert (mesh.bounds()[0, 0], mesh.materials["red"].diffuse) == (-5, (0, 1, 0))


def test_vertices_alone_are_a_point_cloud(write):
    mesh = load(Wavefront(write("cloud.obj", "v 1 2 3\nv 4 5 6\n")))
    assert mesh.positions[mesh.points].tolist() == [[1, 2, 3], [4, 5, 6]]


def test_anything_else_is_a_type_error():
    with pytest.raises(TypeError, match="not int"):
        load(3)
