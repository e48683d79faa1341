"""A damaged file of any format gives a mesh that can be drawn, or our own error.

Nothing else is raised or warned.
"""

import copy
import io
import os
import re
import warnings

import numpy as np
import pytest
import trimesh
from gltf_files import Gltf, turn
from PIL import Image

import renderer as r
from renderer.scene.model_choices import with_model_choices
from renderer.scene.playback import posed
from renderer.scene.prepared import PreparedMesh

TRIALS = int(os.environ.get("DAMAGE_TRIALS", "100"))
PYTHONS_WORDS = re.compile(
    r"object (is not|has no|cannot)|operand|reshape|broadcast|invalid literal for|could not convert"
    r"|NoneType|unhashable|Python int|(list|tuple) index|out of bounds|inhomogeneous"
)
WORDS = [
    b"nan",
    b"-1",
    b"0",
    b"1e99",
    b"99999999999",
    b"",
    b"x",
    b"\n",
    b"2.5",
    b"list",
    b"vertex",
    b"\xff",
]
VALUES = [
    None,
    -1,
    0,
    1,
    2,
    7,
    10**30,
    0.5,
    1e300,
    float("nan"),
    True,
    "",
    "x",
    [],
    [0],
    [[]],
    [None] * 4,
    {},
    {"index": 0},
]


def whole_gltf():
    picture = io.BytesIO()
    Image.new("RGBA", (2, 2), (9, 9, 9, 9)).save(picture, "png")
    gltf = Gltf(
        scene=0, scenes=[{"nodes": [0, 1]}], samplers=[{"wrapS": 33648}], extensionsUsed=["KHR_xmp"]
    )
    gltf.update(
        images=[{"bufferView": gltf.view(picture.getvalue())}],
        textures=[{"source": 0, "sampler": 0}],
    )
    place = {
        "index": 0,
        "texCoord": 0,
        "extensions": {"KHR_texture_transform": {"scale": [1, 2], "rotation": 1}},
    }
    older = {"diffuseFactor": [1] * 4, "specularGlossinessTexture": {"index": 0}}
    gltf["materials"] = [
        {
            "alphaMode": "MASK",
            "pbrMetallicRoughness": {"baseColorTexture": place, "baseColorFactor": [1] * 4},
        },
        {
            "name": "old",
            "emissiveFactor": [1] * 3,
            "extensions": {"KHR_materials_pbrSpecularGlossiness": older},
        },
    ]
    more = {
        "material": 0,
        "indices": gltf.accessor([0, 1, 2], "uint16"),
        "targets": [gltf.attributes(POSITION=np.eye(3))],
    }
    rows = {
        name: np.ones((3, width))
        for name, width in {"NORMAL": 3, "TANGENT": 4, "TEXCOORD_0": 2, "WEIGHTS_0": 4}.items()
    }
    gltf.node(
        mesh=gltf.mesh(more, JOINTS_0=gltf.accessor(np.zeros((3, 4)), "uint8"), **rows),
        skin=0,
        weights=[1],
    )
    gltf.node(
        children=[2], rotation=turn(10), camera=0, extensions={"KHR_lights_punctual": {"light": 0}}
    )
    copies = {"EXT_mesh_gpu_instancing": {"attributes": gltf.attributes(SCALE=np.ones((2, 3)))}}
    gltf.node(
        mesh=gltf.mesh({"mode": 2, "material": 1}, COLOR_0=np.eye(3)),
        matrix=[2, *np.eye(4).flat[1:]],
        extensions=copies,
    )
    gltf["skins"] = [{"joints": [1], "inverseBindMatrices": gltf.accessor([np.eye(4)])}]
    gltf["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    gltf["extensions"] = {
        "KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {"outerConeAngle": 1}}]}
    }
    gltf.clip(1, "rotation", [0, 1], [turn(0), turn(90)])
    return gltf


def whole_file(kind):
    if kind in ("glb", "gltf"):
        return whole_gltf().glb() if kind == "glb" else whole_gltf().text().encode()
    box = trimesh.creation.box()
    if kind != "obj":
        box.visual.face_colors = np.arange(36).reshape(12, 3)
    options = {
        "ply text": {"file_type": "ply", "encoding": "ascii"},
        "stl text": {"file_type": "stl_ascii"},
    }
    content = box.export(**options.get(kind, {"file_type": kind}))
    return content.encode() if isinstance(content, str) else content


def with_damaged_bytes(data, random):
    place, words = int(random.integers(len(data))), list(re.finditer(rb"[\w.+-]+|\xbf", data))
    start, stop = words[random.integers(len(words))].span()
    return [
        data[:place],
        data[:place] + data[place + random.integers(1, 30) :],
        data[:place] + random.bytes(4) + data[place + 4 :],
        data[:start] + WORDS[random.integers(len(WORDS))] + data[stop:],
    ][random.choice(4, p=[0.1, 0.2, 0.3, 0.4])]


def places_in(value):
    for key in (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from places_in(value[key])


def check(path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", r.RendererWarning)
        try:
            mesh = r.load(path)
        except r.RendererError as error:
            assert path.name in str(error)
            assert not PYTHONS_WORDS.search(str(error))
            return "refused"
        assert not PYTHONS_WORDS.search(str(mesh.problems))
        assert all(np.isfinite(array).all() for array in mesh.arrays().values())
        assert {part.material for part in mesh.parts} <= {None, *mesh.materials}
        warnings.simplefilter("ignore", RuntimeWarning)
        assert PreparedMesh(mesh).submeshes
        try:
            obj = posed(r.Object(mesh, animation=0), 0.5)
            with_model_choices(r.Scene(obj, model_camera=0, model_lights=True))
        except r.RendererError:
            return "loaded"
        return "posed"


@pytest.mark.parametrize(
    "kind", ["glb", "gltf", "ply", "ply text", "stl", "stl text", "off", "obj", "dae", "3mf"]
)
def test_damaged_bytes(write, kind):
    data, name, random = whole_file(kind), f"a.{kind.split()[0]}", np.random.default_rng(0)
    assert check(write(name, data)) != "refused"
    assert "refused" in {
        check(write(name, with_damaged_bytes(data, random))) for _ in range(TRIALS)
    }


def test_any_value_anywhere_in_a_gltf(write):
    whole, random, outcomes = whole_gltf(), np.random.default_rng(0), set()
    for _ in range(4 * TRIALS):
        gltf = copy.deepcopy(whole)
        places = list(places_in(gltf))
        owner, key = places[random.integers(len(places))]
        if random.random() < 0.2:
            del owner[key]
        else:
            owner[key] = VALUES[random.integers(len(VALUES))]
        outcomes.add(check(write("a.glb", gltf.glb())))
    assert outcomes == {"refused", "loaded", "posed"}
