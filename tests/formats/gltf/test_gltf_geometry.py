import DracoPy
import numpy as np
import pytest
from gltf_files import TRIANGLE, Gltf, turn
from numpy.testing import assert_allclose

from renderer.errors import RendererError
from renderer.geometry.faces import area_vectors


@pytest.fixture
def gltf():
    return Gltf()


def corners(mesh):
    return mesh.positions[mesh.triangles].tolist()


@pytest.mark.parametrize("form", ["glb", "data", "file", "glb named gltf"])
def test_attributes_come_in_our_conventions(read, write, gltf, form):
    uvs = [[0, 0], [1, 0], [0, 0.25]]
    gltf.node(mesh=gltf.mesh(COLOR_0=[[0.214041, 0, 1]] * 3, TEXCOORD_0=uvs, TEXCOORD_1=uvs[::-1]))
    write("my data.bin", gltf.buffer)
    content = (
        gltf.glb() if "glb" in form else gltf.text("my%20data.bin" if form == "file" else None)
    )
    mesh = read(content, "a.glb" if form == "glb" else "a.gltf")
    assert (corners(mesh), mesh.problems) == ([TRIANGLE], [])
    assert mesh.uvs.tolist() == mesh.uvs1[::-1].tolist() == [[0, 1], [1, 1], [0, 0.75]]
    assert_allclose(mesh.colors, [[0.5, 0, 1]] * 3, atol=1e-5)
    mesh.positions += 1  # it can be edited in place


@pytest.mark.parametrize(
    ("mode", "kind", "expected"),
    [
        (0, "points", [0, 1, 2, 3]),
        (1, "lines", [[0, 1], [2, 3]]),
        (2, "lines", [[0, 1], [1, 2], [2, 3], [3, 0]]),
        (3, "lines", [[0, 1], [1, 2], [2, 3]]),
        (5, "triangles", [[0, 1, 2], [1, 3, 2]]),
        (6, "triangles", [[1, 2, 0], [2, 3, 0]]),
    ],
)
def test_every_mode(read, gltf, mode, kind, expected):
    gltf.node(mesh=gltf.mesh({"mode": mode}, POSITION=[*TRIANGLE, [1, 1, 0]]), scale=[2, 2, 2])
    assert getattr(read(gltf.glb(), "a.glb"), kind).tolist() == expected


def test_sparse_normalised_and_interleaved_accessors(read, gltf):
    rows = np.array([[0, 0, 0, 0, 0, 65535], [32767, 0, 0, 0, 13107, 0], [9, 9, 9, 0, 0, 0]], "<u2")
    shared = {
        "bufferView": gltf.view(rows.tobytes(), byteStride=12),
        "count": 3,
        "normalized": True,
    }
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([0, -32768, 0], "<i2").tobytes())},
    }
    positions = gltf.add(
        "accessors", shared | {"componentType": 5122, "type": "VEC3", "sparse": sparse}
    )
    uvs = gltf.add("accessors", shared | {"componentType": 5123, "type": "VEC2", "byteOffset": 8})
    gltf.node(mesh=gltf.mesh(POSITION=positions, TEXCOORD_0=uvs))
    mesh = read(gltf.glb(), "a.glb")
    assert corners(mesh) == [[[0, 0, 0], [1, 0, 0], [0, -1, 0]]]
    assert_allclose(mesh.uvs, [[0, 0], [0.2, 1], [0, 1]], atol=1e-6)


def test_nodes_place_their_meshes_and_a_mirror_keeps_the_front_in_front(read, gltf):
    shape = gltf.mesh(NORMAL=[[0.6, 0, 0.8]] * 3, TANGENT=[[0, 1, 0, 1]] * 3)
    gltf.node(matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], children=[1, 2])
    gltf.node(
        mesh=shape,
        name="plain",
        camera=gltf.add("cameras", {"type": "perspective", "perspective": {"yfov": 1}}),
    )
    gltf.node(mesh=shape, name="mirrored", scale=[-2, 1, 1])
    gltf.node(mesh=shape, name="in another scene", scale=[9, 9, 9])
    gltf.update(scenes=[{"nodes": [3]}, {"nodes": [0]}], scene=1)
    mesh = read(gltf.glb(), "a.glb").with_normals()
    assert mesh.bounds().tolist() == [[-2, 0, 5], [1, 1, 5]]
    (mirrored,) = (mesh.triangles[part.triangles] for part in mesh.parts if part.name == "mirrored")
    assert area_vectors(mesh.positions, mirrored).ravel().tolist() == [0, 0, 1]
    assert_allclose(
        mesh.normals[mirrored[0, 0]], np.array([-0.3, 0, 0.8]) / np.hypot(0.3, 0.8), atol=1e-6
    )
    assert mesh.tangents[:, 3].tolist() == [1, 1, 1, -1, -1, -1]


def test_a_long_chain_far_from_the_origin(read, gltf):
    for number in range(5000):
        gltf.node(translation=[1000.25, 0, 0], children=[number + 1])
    gltf.node(mesh=gltf.mesh(POSITION=np.multiply(TRIANGLE, 1 / 64)))
    assert read(gltf.glb(), "a.glb").bounds()[:, 0].tolist() == [5001250, 5001250 + 1 / 64]


def test_normals_are_flat_where_there_are_none_and_never_turn_a_face_over(read, gltf):
    roof = {"POSITION": [*TRIANGLE, [1, 1, 0.1]]}
    gltf.node(mesh=gltf.mesh({"mode": 5}, **roof))
    gltf.node(mesh=gltf.mesh(NORMAL=[[0, 0, -1]] * 3))
    mesh = read(gltf.glb(), "a.glb").with_normals()
    expected = [[0, 0, 1], np.array([-0.1, -0.1, 1]) / 1.02**0.5, [0, 0, -1]]
    assert_allclose(
        mesh.normals[mesh.triangles], np.repeat(expected, 3, axis=0).reshape(3, 3, 3), atol=1e-6
    )
    assert corners(mesh)[2] == TRIANGLE


def test_primitives_that_share_a_long_list_take_only_their_own_vertices(read, gltf):
    shared = gltf.accessor(np.arange(900).reshape(-1, 3))
    for first in range(0, 300, 3):
        gltf.node(
            mesh=gltf.mesh(
                {"indices": gltf.accessor([first + 2, first, first + 1], "uint16")}, POSITION=shared
            )
        )
    mesh = read(gltf.glb(), "a.glb")
    assert (len(mesh.positions), corners(mesh)[1]) == (
        300,
        [[15, 16, 17], [9, 10, 11], [12, 13, 14]],
    )


def test_instances(read, gltf):
    given = gltf.attributes(TRANSLATION=[[0, 0, 1], [0, 0, 2]], ROTATION=[turn(0), turn(90)])
    gltf.node(
        mesh=gltf.mesh(),
        scale=[1, 1, 3],
        extensions={"EXT_mesh_gpu_instancing": {"attributes": given}},
    )
    expected = [[[0, 0, 3], [1, 0, 3], [0, 1, 3]], [[0, 0, 6], [0, 1, 6], [-1, 0, 6]]]
    assert_allclose(corners(read(gltf.glb(), "a.glb")), expected, atol=1e-6)


def test_draco(read, gltf):
    packed = DracoPy.encode(np.float32(TRIANGLE), np.array([[0, 1, 2]]), preserve_order=True)
    draco = {"bufferView": gltf.view(packed), "attributes": {"POSITION": 0}}
    empty = gltf.add("accessors", {"componentType": 5126, "count": 3, "type": "VEC3"})
    gltf.node(mesh=gltf.mesh({"extensions": {"KHR_draco_mesh_compression": draco}}, POSITION=empty))
    assert_allclose(corners(read(gltf.glb(), "a.glb")), [TRIANGLE], atol=1e-3)


def test_small_faults_are_counted_in_one_warning(read, gltf):
    gltf.node(mesh=gltf.mesh(POSITION=[*TRIANGLE, [np.nan, 0, 0], *TRIANGLE]))
    gltf.node(mesh=gltf.mesh(), translation=[None, 0, 0])
    mesh = read(gltf.glb(), "a.glb")
    assert corners(mesh) == [TRIANGLE]
    (problem,) = mesh.problems
    assert problem.endswith(
        "skipped 2 faces with a position that is not finite, and 1 face with too few corners"
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda g: g.update(extensionsRequired=["ACME_mesh_compression"]),
            "packed by ACME_mesh_compression",
        ),
        (
            lambda g: (g["accessors"][0].pop("bufferView"), g["accessors"][0].update(count=10**8)),
            "100,000,000 rows, and has no data",
        ),
        (
            lambda g: g["nodes"][0].update(scale="big"),
            r'nodes\[0\].scale should be 3 numbers, not "big"',
        ),
        (lambda g: g.update(meshes=[7]), r"meshes should be a list of objects, not \[7\]"),
        (lambda g: g.update(asset={"version": "1.0"}), "this is glTF 1.0"),
        (lambda g: g["accessors"][0].update(count=10**12), "over the limit"),
        (lambda g: g["accessors"][0].update(count=4), "does not fit"),
        (
            lambda g: g["accessors"][0].pop("count"),
            r"meshes\[0\] is not valid glTF: 'count' is missing",
        ),
        (lambda g: g["nodes"][0].update(mesh=-1), r"meshes\[-1\], and has 1"),
        (lambda g: g.update(nodes=[{"children": [1]}, {"children": [1], "mesh": 0}]), "loop"),
        (
            lambda g: g.node(mesh=g.mesh({"indices": g.accessor([0, 1, 3], "uint8")})),
            "index 3 is out of range",
        ),
        (lambda g: g.update(nodes=[{}]), "nothing to show"),
        (lambda g: setattr(g, "buffer", g.buffer[:20]), "cut off"),
    ],
    ids=range(13),
)
def test_errors_name_their_cause(read, gltf, damage, cause):
    gltf.node(mesh=gltf.mesh())
    damage(gltf)
    with pytest.raises(RendererError, match=f"a.glb: .*{cause}"):
        read(gltf.glb(), "a.glb")


def test_too_many_copies_are_refused_before_they_are_made(read, gltf):
    shape = gltf.mesh(POSITION=np.zeros((30_000, 3)))
    gltf["nodes"] = [{"mesh": shape}] * 10_000
    with pytest.raises(RendererError, match="over the limit of 268,435,456 vertices"):
        read(gltf.glb(), "a.glb")


def test_a_buffer_outside_the_models_folders_is_not_read(read, write, gltf):
    gltf.node(mesh=gltf.mesh())
    write("../../secret.bin", gltf.buffer)
    with pytest.raises(RendererError, match="--assets"):
        read(gltf.text("../../secret.bin"), "a.gltf")
