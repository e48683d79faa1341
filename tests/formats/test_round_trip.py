"""Any scene, saved and loaded, gives the same pixels."""

import os
import random
import sys
import warnings

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.formats.images.reader import read_pixels
from renderer.scene.mesh import Part

NAMES = [
    "paint",
    "Mat # 1",
    "two\nv 9 9 9\nf 1 2 -1",
    "",
    " ",
    '"a"',
    "A",
    "a",
    "(null)",
    "none",
    "%41",
    "b\\",
]
NAMES += [
    "défines ü 木",
    "defines",
    "parameters",
    "path",
    "a.b",
    "\x1b[2J\x7f",
    "\0",
    "\r",
    "\ufeff\u2028",
    "x_map",
]
MAPS = [name for name in r.Material.declared if name.endswith("_map")]
MODEL = """\
mtllib model.mtl
v -1 -1 0\nv 1 -1 0.2\nv 1 1 0\nv 0 0.2 0.4\nv -1 1 0\nv 0 -1.5 -1\nv 1.5 -1.5 -0.5
vt 0 0\nvt 1 0\nvt 1 1\nvt 0.5 0.5\nvt 0 1
usemtl paint\ns 1\nf 1/1 2/2 3/3 4/4 5/5
usemtl metal\nf 2/2 1/1 6/3 7/4
"""
LIBRARY = """\
newmtl paint\nKd 1 0.8 0.6\nKa 0.9 0.2 0.1\nPr 0.3\nmap_Kd paint.png\nmap_Ka paint.png
newmtl metal\nKd 0.2 0.4 1\nKs 1 1 1\nNs 20\nmap_Ks -s 2 2 paint.png\nmap_d -imfchan g paint.png
"""
SHADER = """\
#version 330 core
in vec2 v_TexCoord;
uniform sampler2D u_Paint;
uniform sampler2D mtl_map_Ka;
uniform vec3 u_Tint = vec3(1);
uniform vec3 mtl_Ka = vec3(1);
out vec4 color;
void main() {
    vec3 paint = texture(u_Paint, 2.0 * v_TexCoord).rgb + texture(mtl_map_Ka, v_TexCoord).rgb;
    color = vec4(paint * u_Tint * mtl_Ka * (STEPS / 2), 1);
}
"""


class Chance(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)

    def maybe(self, odds=0.5):
        return self.random() < odds

    def numbers(self, *shape, low=0.0, high=1.0):
        return self.arrays.uniform(low, high, shape)

    def pixels(self):
        dtype, channels = self.choice(["u1", "u1", "u2"]), self.randint(1, 4)
        pixels = self.arrays.integers(np.iinfo(dtype).max, size=(3, 4, channels), dtype=dtype)
        if self.maybe(0.3):
            # Alpha that is all opaque, which other pictures lose.
            pixels[:, :, -1] = np.iinfo(dtype).max
        return pixels


def any_texture(chance):
    texture = r.Texture(pixels=chance.pixels()) if chance.maybe() else r.Texture(path="paint.png")
    if chance.maybe(0.3):
        texture.pixels = chance.pixels()
    if chance.maybe():
        texture.update(scale=3, offset=chance.numbers(2), clamp=chance.maybe(), strength=0.5)
    return texture


def any_material(chance):
    values = {
        "diffuse": chance.numbers(3),
        "specular": chance.random(),
        "shininess": 5,
        "emissive": 0.1,
    }
    values |= {
        "opacity": 0.6,
        "roughness": chance.choice([None, 0.7]),
        "ambient": chance.choice([None, "red"]),
    }
    values |= {
        "diffuse_map": chance.choice([None, any_texture(chance)]),
        chance.choice(MAPS): any_texture(chance),
    }
    values["extras"] = chance.choice([{}, {"Ka": (0.2, 0.9, 0.4), "map_Ka": "paint.png"}])
    return r.Material(**{name: value for name, value in values.items() if chance.maybe(0.4)})


def any_mesh_from_arrays(chance):
    positions = chance.numbers(9, 3, low=-1).astype(chance.choice(["f4", "f8"]))
    triangles = [chance.sample(range(8), 3) for _ in range(chance.choice([0, 6, 6, 6]))]
    lines = [chance.sample(range(9), 2) for _ in range(chance.choice([0, 3]))]
    mesh = r.Mesh(
        positions, triangles, lines=lines, points=chance.sample(range(9), chance.choice([0, 4]))
    )
    optional = {
        "normals": chance.numbers(9, 3, low=-1) * chance.arrays.integers(2, size=(9, 1)),
        "uvs": chance.numbers(9, 2, low=-1),
        "colors": chance.numbers(9, chance.choice([3, 4]), high=chance.choice([1, 1, 1.5, 20])),
        "faces": np.array([0, 0, 1, 2, 2, 2])[: len(triangles)],
        "smoothing": np.array([1, 1, 0, 4_000_000_000, 1, 1])[: len(triangles)],
    }
    for name, array in optional.items():
        if chance.maybe():
            setattr(mesh, name, array)
    if mesh.colors is not None and chance.maybe(0.2):
        mesh.colors[:, 3:] = chance.choice([0, 1])
    names = chance.sample(NAMES, chance.randrange(4))
    mesh.materials = {name: any_material(chance) for name in names}
    if triangles and chance.maybe(0.7):
        mesh.parts = [
            Part(material=chance.choice([None, *names]), triangles=range(n, n + 2))
            for n in (0, 2, 4)
        ]
    return mesh


def any_edited_model(chance):
    mesh = r.load("model.obj")
    paint = mesh.materials["paint"]
    edits = [
        # Its quad would now be cut the other way.
        lambda: np.copyto(mesh.positions[6], (-0.5, -1.2, 0.5)),
        lambda: setattr(mesh, "positions", mesh.positions * np.float64(1.1)),
        lambda: setattr(mesh, "triangles", mesh.triangles[1:]),
        lambda: setattr(paint.diffuse_map, "pixels", chance.pixels()),
        lambda: paint.update(**vars(any_material(chance))),
        lambda: vars(paint).pop("diffuse"),
        lambda: mesh.materials.pop("metal"),
    ]
    for edit in edits:
        if chance.maybe(0.2):
            edit()
    return mesh


def any_parameters(chance):
    pictures = ["paint.png", "paint.ppm", chance.pixels(), any_texture(chance)]
    values = {
        "u_Paint": chance.choice(pictures),
        "u_Tint": chance.choice(["gold", chance.numbers(3), 0.5]),
    }
    return {name: value for name, value in values.items() if chance.maybe(0.8)}


def any_object(chance):
    obj = r.Object(any_mesh_from_arrays(chance) if chance.maybe(0.6) else any_edited_model(chance))
    values = {
        "rotate": chance.numbers(3, high=60),
        "translate": chance.numbers(3),
        "scale": (1, -1, 0.5),
        "up": "z",
    }
    values |= {
        "crease": 100,
        "recompute_normals": True,
        "name": chance.choice(NAMES),
        "material": any_material(chance),
    }
    values["materials"] = {
        name: any_material(chance) for name in obj.mesh.materials if chance.maybe()
    }
    obj.update(**{name: value for name, value in values.items() if chance.maybe(0.4)})
    if chance.maybe(0.25):
        obj.update(
            frag="mine.frag",
            parameters=any_parameters(chance),
            defines={"STEPS": chance.choice([3, 3.0])},
        )
    return obj


def any_scene(chance):
    scene = r.Scene(
        [any_object(chance) for _ in range(chance.randint(1, 2))], size=(48, 48), samples=0
    )
    lights = [
        r.PointLight(position=(1, 2, 3)),
        r.SpotLight(position=(0, 0, 4)),
        r.DirectionalLight(color="gold"),
    ]
    values = {
        "lights": chance.sample(lights, chance.randrange(4)),
        "wireframe": "over",
        "lighting": "ggx",
    }
    values |= {
        "background": "transparent",
        "camera": r.Camera(orbit=chance.numbers(2, high=40), fov=50),
    }
    scene.update(**{name: value for name, value in values.items() if chance.maybe(0.3)})
    if chance.maybe(0.1):
        for obj in scene.objects:
            obj.mesh.positions = obj.mesh.positions + np.float64(3e6)
    return scene


@pytest.fixture
def model(folder, write, monkeypatch):
    monkeypatch.chdir(folder)
    for name in ("paint.png", "paint.ppm"):
        write(name, np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5)
    write("mine.frag", SHADER)
    write("model.mtl", LIBRARY)
    return write("model.obj", MODEL)


@pytest.fixture
def assert_survives(offscreen, tmp_path, monkeypatch):
    """Save a scene, and open it from another working folder.

    It must give the same pixels, and the same warnings: some scenes leave a sampler unfed.
    """

    def drawn(scene, shading):
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", r.RendererWarning)
            image = offscreen.render(scene.replace(shading=shading)).image
        # The shader's folder is named from the working one.
        return image, [str(each.message).split("mine.frag")[-1] for each in warned]

    def check(scene, shadings=("flat", "gouraud", "phong")):
        expected = [drawn(scene, shading) for shading in shadings]
        r.save_scene(scene, tmp_path / "saved" / "scene.toml")
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            saved = r.load_scene("saved/scene.toml")
            for shading, (image, messages) in zip(shadings, expected, strict=True):
                saved_image, saved_messages = drawn(saved, shading)
                assert np.array_equal(saved_image, image), shading
                assert saved_messages == messages
        return saved

    return check


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_SCENES", 12))))
def test_any_scene_gives_the_same_pixels(model, assert_survives, seed):
    """The second scene is saved over the first. RANDOM_SCENES=500 makes it a long run."""
    chance = Chance(seed)
    for _ in range(2):
        assert_survives(any_scene(chance))


def test_a_mesh_comes_back_with_the_same_arrays_and_material_names(model, tmp_path):
    for seed in range(100):
        mesh = any_mesh_from_arrays(Chance(seed))
        r.save_scene(r.Scene(mesh), tmp_path / f"{seed}.toml")
        saved = r.load_scene(tmp_path / f"{seed}.toml").objects[0]
        for name, array in mesh.arrays().items():
            if array.size:
                np.testing.assert_array_equal(getattr(saved.mesh, name), array, strict=True)
        for kind in ("triangles", "lines", "points"):
            assert saved.mesh.spans_by_material(kind) == mesh.spans_by_material(kind)
        assert list(saved.materials) == list(mesh.materials)


@pytest.mark.parametrize("name", NAMES)
def test_a_material_keeps_any_name(model, assert_survives, name):
    mesh = r.Mesh(
        np.eye(3), [[0, 1, 2]], materials={name: r.Material(diffuse="red", diffuse_map="paint.png")}
    )
    saved = assert_survives(r.Scene(mesh, size=(16, 16)), ["phong"]).objects[0].mesh
    assert (list(saved.materials), len(saved.positions), len(saved.triangles)) == ([name], 3, 1)


@pytest.mark.parametrize("in_place", [False, True])
def test_edited_pixels_are_saved_and_their_file_is_left_alone(model, assert_survives, in_place):
    original = np.array(Image.open("paint.png"))
    texture = r.Texture(path="paint.png", pixels=original.copy())
    scene = r.Scene(
        r.Object(r.load(model), material=r.Material(emissive=1, emissive_map=texture)),
        size=(16, 16),
    )
    assert assert_survives(scene, ["phong"]).objects[0].material.emissive_map.path == texture.path
    if in_place:
        texture.pixels[:, :, 0] = 255
    else:
        texture.pixels = original[::-1]
    assert_survives(scene, ["phong"])
    assert np.array_equal(Image.open("paint.png"), original)


@pytest.mark.parametrize("name", [b"caf\xe9.obj", b"a\\b.obj", b"~/a.obj"])
def test_a_mesh_whose_path_a_scene_file_would_misread(model, offscreen, write, name):
    if sys.platform != "linux":
        pytest.skip("other systems allow fewer names")
    write("~/model.mtl", "newmtl paint\nnewmtl metal\n")
    scene = r.Scene(r.load(write(os.fsdecode(name), MODEL)), size=(16, 16))
    r.save_scene(scene, "scene.toml")
    assert np.array_equal(offscreen.render("scene.toml").image, offscreen.render(scene).image)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_pixels_come_back_with_every_bit_and_channel(tmp_path, dtype, channels):
    pixels = np.full((2, 2, channels), np.iinfo(dtype).max, dtype)
    pixels[0, 0, 0] = 77
    r.save_scene(
        r.Scene(r.Object(r.Mesh(np.eye(3)), material={"opacity_map": pixels})),
        tmp_path / "scene.toml",
    )
    saved = r.load_scene(tmp_path / "scene.toml").objects[0].material.opacity_map
    np.testing.assert_array_equal(read_pixels(saved.path), pixels, strict=True)


def test_a_sampler_stays_clamped(model, assert_survives):
    parameters = {"u_Paint": r.Texture(path="paint.png", clamp=True)}
    scene = r.Scene(
        r.load(model), frag="mine.frag", parameters=parameters, defines={"STEPS": 2}, size=(32, 32)
    )
    assert_survives(scene, ["phong"])


def test_an_empty_mesh_keeps_its_place(model, assert_survives):
    scene = r.Scene(r.Mesh(np.empty((0, 3))), r.load(model), size=(16, 16))
    assert len(assert_survives(scene, ["phong"]).objects) == 2


@pytest.mark.parametrize(
    ("old", "new", "triangles"),
    [
        ("f 1 2 3", "f 1 2 3 4", 3),
        ("0 0\n", "0 7\n", 2),
        ("#POLYGONS 0", "#POLYGONS x", 2),
        ("f 1 2 3\n", "", 1),
    ],
)
def test_a_sidecar_that_was_edited_by_hand_is_an_ordinary_obj(tmp_path, old, new, triangles):
    mesh = r.Mesh(
        [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]], faces=[0, 0]
    )
    r.save_scene(r.Scene(mesh), tmp_path / "scene.toml")
    (path,) = tmp_path.glob("*.obj")
    path.write_text(path.read_text().replace(old, new, 1))
    edited = r.load(path)
    assert len(edited.triangles) == triangles and (
        edited.faces is None or edited.faces.tolist() == [0, 0, 1]
    )


@pytest.mark.parametrize(
    "values", [{"parameters": {"u_Odd": object()}}, {"frag": "caf\udce9.frag"}, {"frag": "a\\b"}]
)
def test_what_cannot_be_written_is_an_error_and_leaves_the_file(tmp_path, values):
    if os.name == "nt" and values.get("frag") == "a\\b":
        pytest.skip("it is a path like any other there")
    (tmp_path / "scene.toml").write_text("# mine\n")
    with pytest.raises(r.RendererError, match=r"scene\.toml"):
        r.save_scene(r.Scene(**values), tmp_path / "scene.toml")
    assert (tmp_path / "scene.toml").read_text() == "# mine\n"
