import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError
from renderer.geometry.faces import area_vectors

ARRAYS = {
    "POSITION": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
    "NORMAL": [[0.6, 0, 0.8]] * 3,
    "COLOR_0": [[0.214041, 0, 1]] * 3,  # sRGB's 0.5, in linear light
    "TEXCOORD_0": [[0, 0], [1, 0], [0, 0.25]],
}
BUFFER = b"".join(np.array(rows, "<f4").tobytes() for rows in ARRAYS.values())


def document(nodes=({"mesh": 0},), material=None, uri="my%20data.bin", **more):
    accessors = [
        {"bufferView": 0, "byteOffset": 36 * n, "componentType": 5126, "count": 3, "type": f"VEC{len(rows[0])}"}
        for n, rows in enumerate(ARRAYS.values())
    ]
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {name: n for n, name in enumerate(ARRAYS)}, "material": 0}]}],
        "materials": [material or {}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(BUFFER)}],
        "buffers": [{"byteLength": len(BUFFER)} | ({"uri": uri} if uri else {})],
        **more,
    })  # fmt: skip


@pytest.fixture
def read_gltf(read, write):
    write("my data.bin", BUFFER)
    return lambda **options: read(document(**options), "scene.gltf")


def test_a_glb_has_its_attributes_in_our_conventions(read):
    text = document(uri=None).encode().ljust(2048)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(BUFFER), b"BIN") + BUFFER
    mesh = read(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks, "scene.glb")
    assert mesh.positions[mesh.triangles].tolist() == [ARRAYS["POSITION"]]
    assert mesh.uvs.tolist() == [[0, 1], [1, 1], [0, 0.75]]
    assert_allclose(mesh.colors, [[0.5, 0, 1]] * 3, atol=1e-5)


def test_nodes_place_their_meshes_and_a_mirror_keeps_the_front_in_front(read_gltf):
    nodes = [
        {"translation": [0, 0, 5], "children": [1, 2]},
        {"mesh": 0, "name": "plain"},
        {"mesh": 0, "name": "mirrored", "scale": [-2, 1, 1]},
    ]
    mesh = read_gltf(nodes=nodes).with_normals()
    assert mesh.bounds().tolist() == [[-2, 0, 5], [1, 1, 5]]
    (mirrored,) = (mesh.triangles[part.triangles] for part in mesh.parts if part.name == "mirrored")
    assert area_vectors(mesh.positions, mirrored).ravel().tolist() == [0, 0, 1]
    assert_allclose(mesh.normals[mirrored[0, 0]], np.array([-0.3, 0, 0.8]) / np.hypot(0.3, 0.8), atol=1e-6)


@pytest.mark.parametrize(
    ("mode", "opacity", "alphas"), [("OPAQUE", 1, [[], []]), ("MASK", 1, [[0], [255]]), ("BLEND", 0.8, [[100], [200]])]
)
def test_materials(read_gltf, write, mode, opacity, alphas):
    write("t.png", np.array([[[10, 20, 30, 100], [10, 20, 30, 200]]], np.uint8))
    pbr = {"baseColorFactor": [1, 0.2, 0, 0.8], "roughnessFactor": 0.5, "metallicFactor": 0}
    pbr |= {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}
    given = {"name": "leaf", "alphaMode": mode, "pbrMetallicRoughness": pbr}
    found = read_gltf(material=given, textures=[{"source": 0}], images=[{"uri": "t.png"}]).materials["leaf"]
    assert (found.diffuse, found.opacity, found.roughness, found.metallic) == ((1, 0.2, 0), opacity, 0.5, 0)
    assert found.diffuse_map.pixels[0].tolist() == [[10, 20, 30, *alpha] for alpha in alphas]
    assert (found.roughness_map.pixels[0, 0, 0], found.metallic_map.pixels[0, 0, 0]) == (20, 30)


def test_a_missing_picture_and_an_ignored_extension_are_warnings(read_gltf):
    extension, picture = read_gltf(images=[{"uri": "gone.png"}], extensionsUsed=["KHR_texture_transform"]).problems
    assert "KHR_texture_transform" in extension
    assert "'gone.png' was not found" in picture


def test_a_buffer_outside_the_models_folders_is_not_read(read_gltf, write):
    write("../../secret.bin", BUFFER)
    with pytest.raises(RendererError, match="--assets"):
        read_gltf(uri="../../secret.bin")


def test_compressed_geometry_is_refused_by_name(read_gltf):
    with pytest.raises(RendererError, match="KHR_draco_mesh_compression"):
        read_gltf(extensionsRequired=["KHR_draco_mesh_compression"])


def test_too_many_vertices_are_refused_before_they_are_allocated(read_gltf):
    with pytest.raises(RendererError, match="over the limit"):
        read_gltf(accessors=[{"componentType": 5126, "count": 10**12, "type": "VEC3"}])
