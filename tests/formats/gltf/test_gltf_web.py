"""What web pipelines write: meshopt, KTX2, hidden nodes and a clip for each object."""

import json
import struct

import meshopt
import numpy as np
import pytest
from gltf_files import TRIANGLE, Gltf
from numpy.testing import assert_allclose

import renderer as r
from renderer.scene.playback import posed

HIDDEN = {"KHR_node_visibility": {"visible": False}}


def packed_accessor(gltf, name, rows, mode, described, **more):
    """The view itself lies in a second buffer that has no data, as gltfpack's does."""
    data = meshopt.encode_gltf_buffer(rows, mode)
    view = gltf["bufferViews"][index := gltf.view(data)]
    packing = view | {"count": len(rows), "byteStride": rows[0].nbytes, "mode": mode, **more}
    view.update(buffer=1, byteOffset=0, byteLength=rows.nbytes, extensions={name: packing})
    return gltf.add("accessors", {"bufferView": index, "count": len(rows), **described})


def packed_triangle(name):
    gltf = Gltf(extensionsRequired=[name], bufferViews=[])
    # The exponential filter: a 24-bit whole number, times 2 to the power of the top byte.
    rows = (np.array(TRIANGLE, np.uint32) * 3 | 0xFF << 24).view(np.uint8)
    vectors, shorts = (
        {"componentType": 5126, "type": "VEC3"},
        {"componentType": 5123, "type": "SCALAR"},
    )
    positions = packed_accessor(gltf, name, rows, "ATTRIBUTES", vectors, filter="EXPONENTIAL")
    indices = packed_accessor(gltf, name, np.arange(3, dtype=np.uint16), "TRIANGLES", shorts)
    gltf.node(mesh=gltf.mesh({"indices": indices}, POSITION=positions))
    return gltf


@pytest.mark.parametrize("name", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt(read, name):
    mesh = read(packed_triangle(name).glb(), "a.glb")
    assert_allclose(mesh.positions[mesh.triangles[0]], 1.5 * np.array(TRIANGLE))
    assert not mesh.problems


@pytest.mark.parametrize(
    ("change", "cause"), [({"count": 10**9}, "cannot hold"), ({"byteLength": 9}, "is damaged")]
)
def test_damaged_meshopt(read, change, cause):
    gltf = packed_triangle(name := "EXT_meshopt_compression")
    gltf["bufferViews"][0]["extensions"][name].update(change)
    with pytest.raises(r.RendererError, match=f"meshopt data {cause}"):
        read(gltf.glb(), "a.glb")


def ktx2(top, bottom):
    """A 4 x 8 picture of two UASTC blocks of mode 8, each of which is one colour."""
    blocks = b"".join(
        (0b10111 | int.from_bytes(bytes(color), "little") << 5).to_bytes(16, "little")
        for color in (top, bottom)
    )
    described = struct.pack("<IIHH4B4B8B", 44, 0, 2, 40, 166, 1, 2, 0, 3, 3, 0, 0, 16, *[0] * 7)
    described += struct.pack("<HBBIII", 0, 127, 3, 0, 0, 2**32 - 1)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<9I", 0, 1, 4, 8, 0, 0, 1, 1, 0)
    index = struct.pack("<4I5Q", 104, 44, 0, 0, 0, 0, 160, 32, 32)
    return (header + index + described).ljust(160, b"\0") + blocks


def textured(picture):
    gltf = Gltf(extensionsRequired=["KHR_texture_basisu"])
    gltf["images"] = [{"bufferView": gltf.view(picture), "mimeType": "image/ktx2"}]
    gltf["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    surface = {"baseColorTexture": {"index": 0}}
    gltf["materials"] = [{"name": "a", "alphaMode": "BLEND", "pbrMetallicRoughness": surface}]
    gltf.node(mesh=gltf.mesh({"material": 0}, TEXCOORD_0=np.zeros((3, 2))))
    return gltf.glb()


def test_ktx2(read):
    pytest.importorskip("opengl_basisu", reason="it has no wheel for this Python")
    top, bottom = [200, 60, 30, 255], [1, 2, 250, 128]
    mesh = read(textured(ktx2(top, bottom)), "a.glb")
    assert not mesh.problems
    assert mesh.materials["a"].diffuse_map.pixels.tolist() == [[top] * 4] * 4 + [[bottom] * 4] * 4


def test_damaged_ktx2_costs_only_the_texture(read):
    mesh = read(textured(ktx2([0] * 4, [0] * 4)[:90]), "a.glb")
    assert "images[0]" in mesh.problems[0] and mesh.materials["a"].diffuse_map is None


def test_a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras(read):
    gltf = Gltf(cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])
    gltf["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    shape = gltf.mesh()
    own = {"KHR_node_visibility": {"visible": True}, "KHR_lights_punctual": {"light": 0}}
    below = gltf.node(name="below", mesh=shape, camera=0, extensions=own)
    gltf.node(name="hidden", mesh=shape, children=[below], extensions=HIDDEN)
    gltf.node(name="shown", mesh=shape)
    mesh = read(gltf.glb(), "a.glb")
    assert [part.name for part in mesh.parts] == ["shown"]
    assert (len(mesh.rig.cameras), len(mesh.rig.lights)) == (1, 0)


def test_a_model_that_is_all_hidden_says_so(read):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(), extensions=HIDDEN)
    with pytest.raises(r.RendererError, match="hides every mesh"):
        read(gltf.glb(), "a.glb")


def test_all_clips_play_together_unless_one_has_that_name(read):
    gltf = Gltf()
    for seconds in (1, 4):
        gltf.clip(gltf.node(mesh=gltf.mesh()), "translation", [0, seconds], [[0] * 3, [0, 0, 8]])

    def depths():
        obj = r.Object(read(gltf.glb(), "a.glb"), animation="all")
        return posed(obj, 2).mesh.positions[::3, 2].tolist()

    assert depths() == [8, 4]
    gltf["animations"][1]["name"] = "all"
    assert depths() == [0, 4]


def test_json_that_is_no_object(read):
    with pytest.raises(r.RendererError, match="its JSON should be an object, not 5"):
        read(json.dumps(5), "a.gltf")
