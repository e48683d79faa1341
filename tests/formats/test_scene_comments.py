"""Saving over a scene file leaves each comment with what it was written about."""

import random
import shutil

import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.formats.scenes import writer as scene_writer

HEAD = "# My scene.\nversion = 1\n\n# ---- Objects ----\n"
BALL = '\n# The ball.\n[[objects]]\nmesh = "sphere.obj"  # round\n# scale = 2\n'
GEM = (
    '\n# The gem,\n# cut.\n[[objects]]\nmesh = "gem.obj"\n\n# Its paint.\n[objects.material]\n'
    'diffuse = "red"\n'
)
TWIN = (
    '\n# Another ball.\n[[objects]]\nmesh = "sphere.obj"\nparameters.u_Rows = [\n'
    "  [1, 0, 0],  # right\n]\n"
)
TAIL = "\n# The lens.\n[camera]\nfov = 40\n\n# The end.\n"


@pytest.fixture
def path(tmp_path):
    for name in ("sphere.obj", "gem.obj"):
        shutil.copy(ASSETS / "models" / name, tmp_path)
    return tmp_path / "scene.toml"


@pytest.mark.parametrize("order", [(1, 2), (0, 2), (0, 1), (2,), (), (2, 0, 1)])
def test_comments_go_with_an_object_that_is_deleted_or_moved(path, order):
    blocks = BALL, GEM, TWIN
    path.write_text(HEAD + "".join(blocks) + TAIL)
    scene = r.load_scene(path)
    scene.objects = [scene.objects[index] for index in order]
    r.save_scene(scene, path)
    assert path.read_text() == HEAD + "".join(blocks[index] for index in order) + TAIL


def test_deleting_editing_and_adding_at_once(path):
    path.write_text(HEAD + BALL + GEM + TWIN + TAIL)
    scene = r.load_scene(path)
    _, gem, twin = scene.objects
    gem.material.opacity, twin.visible = 0.5, False
    scene.objects = [
        gem,
        r.Object(r.load(shutil.copy(path.with_name("gem.obj"), path.with_name("new.obj")))),
        twin,
    ]
    r.save_scene(scene, path)
    new = '\n[[objects]]\nmesh = "new.obj"\n'
    assert path.read_text() == f"{HEAD}{GEM}opacity = 0.5\n{new}{TWIN}visible = false\n{TAIL}"


def test_objects_in_braces_keep_their_comments(path):
    path.write_text(
        'objects = [\n  { mesh = "sphere.obj" },  # the ball\n  { mesh = "gem.obj" },  # the gem\n'
        "]\n"
    )
    scene = r.load_scene(path)
    del scene.objects[0]
    scene.objects[0].visible = False
    r.save_scene(scene, path)
    (line,) = (line for line in path.read_text().splitlines() if "#" in line)
    assert "gem.obj" in line and "visible = false" in line and line.endswith("# the gem")


def test_an_empty_table_and_windows_line_ends_stay(path):
    text = b"version = 1\r\n\r\n[camera]\r\n# fov = 50\r\n"
    path.write_bytes(text)
    r.save_scene(r.load_scene(path), path)
    assert path.read_bytes() == text


@pytest.mark.parametrize("value", [1.0, True])
def test_a_macro_that_changes_only_its_type_is_saved(path, value):
    path.write_text("defines = { N = 1 }\n")
    r.save_scene(r.Scene(defines={"N": value}), path)
    assert type(r.load_scene(path).defines["N"]) is type(value)


def test_a_file_that_changes_during_the_save_is_left_alone(path, monkeypatch):
    path.write_text("# before\n")
    with_sidecars = scene_writer.with_sidecars

    def slowly(*arguments):
        path.write_text("# typed meanwhile\n")
        return with_sidecars(*arguments)

    monkeypatch.setattr(scene_writer, "with_sidecars", slowly)
    with pytest.raises(r.RendererError, match="not saved"):
        r.save_scene(r.Scene(grid=True), path)
    assert path.read_text() == "# typed meanwhile\n"


STYLES = [
    HEAD
    + BALL
    + "\n[[lights]]\nposition = [1, 2, 3]\n"
    + GEM
    + TAIL
    + "[[lights]]\ncolor = 1\n"
    + TWIN,
    "camera.fov = 9\nparameters.a = 1\nlights = [{ color = 1 }, { position = [0, 1, 0] }]\n"
    '[objects]\nmesh = "gem.obj"',
    'objects = [{ mesh = "gem.obj", material.diffuse = 1 }, { mesh = "sphere.obj" }]\n'
    "lights = { color = 1 }\n",
    '[[objects]]\nname = """\n[[objects]]\n# no comment"""\nmesh = "gem.obj"\n[parameters]\n'
    "a = 2\n[objects.material]",
    "lights = []\nobjects = []\ncamera = {}\n[defines]\nA = 1\n",
    '[lights]\ncolor = 1\n[[objects]]\nmaterial.diffuse = 1\nmesh = "gem.obj"\n'
    "material.opacity = 0.5\n",
]


@pytest.mark.parametrize("text", STYLES, ids=range(len(STYLES)))
def test_any_edits_can_be_saved_over_any_style_of_file(path, text):
    gem = r.load(path.with_name("gem.obj"))
    edits = [
        lambda scene: scene.update(
            lights=chance.choice([None, [], [*(scene.lights or ()), r.SpotLight(angle=9)]])
        ),
        lambda scene: scene.update(
            lights=scene.lights and [light.replace(color=0.5) for light in scene.lights[1:]]
        ),
        lambda scene: scene.update(camera=chance.choice([r.Camera(), r.Camera(eye=(1, 2, 3))])),
        lambda scene: scene.update(
            parameters=chance.choice([{}, {"b": [1, 2]}]), defines={}, grid=True
        ),
        lambda scene: scene.objects.insert(
            chance.randint(0, 2), r.Object(gem, scale=chance.random())
        ),
        lambda scene: scene.update(
            objects=chance.sample(scene.objects, chance.randint(0, len(scene.objects)))
        ),
        lambda scene: [
            obj.update(material=chance.choice([None, {}, {"shininess": 5}]))
            for obj in scene.objects
        ],
    ]
    for seed in range(25):
        chance = random.Random(seed)
        path.write_text(text)
        scene = r.load_scene(path)
        for edit in chance.sample(edits, 3):
            edit(scene)
        r.save_scene(scene, path)
        assert settings_of(r.load_scene(path)) == settings_of(scene), seed


def settings_of(scene):
    objects = [
        (obj.mesh.path, obj.name, obj.scale, obj.material and vars(obj.material))
        for obj in scene.objects
    ]
    lights = scene.lights and [(light.type, vars(light)) for light in scene.lights]
    return objects, lights, vars(scene.camera), scene.parameters, scene.defines, scene.grid
