import pickle
import shutil

import numpy as np
import paper
import pytest
from hypothesis import given
from hypothesis import strategies as st

import renderer as r
from renderer.bundled import ASSETS

# Version 1 as first released. Every later release must read this text to these values.
VERSION_1 = """\
# my scene
version = 1
shading = "gouraud"
lighting = "phong"
ambient = [0.1, 0.2, 0.3]
background = "#ff0000"  # red

[camera]
eye = [0, 1, 5]
target = [0, 0, 0]
fov = 40  # wide

# the key light
[[lights]]
type = "point"
position = [3, 4, 5]
color = [1, 1, 1]
intensity = 1.0
attenuation = [1, 0, 0.5]

[[lights]]
type = "spot"
angle = 20  # narrow

[[objects]]
mesh = "my models/gem.obj"  # the stone
scale = [1, 2, 1]
rotate = [0, 30, 0]
translate = [0, 0, 0]
material = { diffuse = [0.8, 0.2, 0.1], specular = [0.5, 0.5, 0.5], shininess = 32, opacity = 1.0 }
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "my models").mkdir()
    shutil.copy(ASSETS / "models" / "gem.obj", tmp_path / "my models")
    (tmp_path / "scene.toml").write_text(VERSION_1)
    return tmp_path / "scene.toml"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_version_1(path, encoding, newline):
    path.write_text(VERSION_1, encoding, newline=newline)
    scene = r.load_scene(path)
    assert (scene.shading, scene.lighting, scene.ambient, scene.background) == (
        "gouraud",
        "phong",
        (0.1, 0.2, 0.3),
        (1, 0, 0, 1),
    )
    assert (scene.camera.eye, scene.camera.fov) == ((0, 1, 5), 40)
    assert (scene.lights[0].attenuation, scene.lights[1].angle) == ((1, 0, 0.5), 20)
    obj = scene.objects[0]
    assert (len(obj.mesh.triangles), obj.scale, obj.material.diffuse) == (
        80,
        (1, 2, 1),
        (0.8, 0.2, 0.1),
    )


def test_saving_changes_only_what_changed(path):
    scene = r.load_scene(path)
    r.save_scene(scene, path)
    assert path.read_text() == VERSION_1
    scene.camera.fov = 25
    r.save_scene(scene, path)
    assert path.read_text() == VERSION_1.replace("fov = 40", "fov = 25.0")


def test_adding_and_removing_keeps_the_other_comments(path):
    scene = r.load_scene(path)
    del scene.lights[0]
    scene.update(shadows=True, parameters={"u_Tint": (1, 0, 0), "s.a": 2})
    scene.objects.append(
        r.Object(scene.objects[0].mesh, visible=False, material=r.Material(opacity=0.5))
    )
    r.save_scene(scene, path)
    again = r.load_scene(path)
    assert all(
        comment in path.read_text()
        for comment in ("# my scene", "# red", "# wide", "# narrow", "# the stone")
    )
    assert (
        again.shadows,
        [light.type for light in again.lights],
        again.objects[1].material.opacity,
    ) == (
        True,
        ["spot"],
        0.5,
    )
    assert again.parameters == {"u_Tint": [1, 0, 0], "s.a": 2}


@pytest.mark.parametrize("lights", [None, []])
def test_no_lights_and_the_default_rig_stay_apart(path, lights):
    r.save_scene(r.load_scene(path).replace(lights=lights), path)
    assert r.load_scene(path).lights == lights


@pytest.mark.parametrize("name", sorted(path.name for path in (ASSETS / "scenes").iterdir()))
def test_a_saved_or_pickled_scene_gives_the_same_picture(offscreen, tmp_path, name):
    scene = r.load_scene(ASSETS / "scenes" / name).replace(size=(64, 36), samples=0)
    r.save_scene(scene, tmp_path / "elsewhere" / name)
    for twin in (tmp_path / "elsewhere" / name, pickle.loads(pickle.dumps(scene))):
        assert (offscreen.render(twin).image == offscreen.render(scene).image).all()


def test_meshes_and_textures_from_arrays_are_written_beside_the_scene(offscreen, tmp_path):
    mesh = paper.ball()[0]
    mesh.uvs, mesh.colors = mesh.positions[:, :2], mesh.positions * 0.3 + 0.6
    mesh.materials["mine"] = r.Material(
        diffuse_map=np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5, shininess=5
    )
    scene = r.Scene(mesh, size=(48, 48))
    r.save_scene(scene, tmp_path / "scene.toml")
    assert (
        np.abs(
            offscreen.render(tmp_path / "scene.toml").image.astype(int)
            - offscreen.render(scene).image
        ).max()
        <= 1
    )


def test_a_mesh_whose_triangles_were_replaced_is_saved_as_it_is_drawn(tmp_path):
    mesh = r.load(ASSETS / "models" / "vase.obj")
    mesh.triangles = mesh.triangles[:100]
    r.save_scene(r.Scene(mesh), tmp_path / "scene.toml")
    saved = r.load_scene(tmp_path / "scene.toml").objects[0].mesh
    assert saved.positions[saved.triangles] == pytest.approx(mesh.positions[mesh.triangles])


@pytest.mark.parametrize(
    ("edit", "keeps_its_file"),
    [
        (lambda mesh: None, True),
        (lambda mesh: mesh.materials["paint"].update(diffuse="red"), True),
        (lambda mesh: mesh.materials["paint"].diffuse_map.update(scale=3), True),
        (lambda mesh: mesh.materials["paint"].update(diffuse_map=None), False),
        (lambda mesh: np.copyto(mesh.positions[0], -2), False),
        (lambda mesh: setattr(mesh, "colors", np.full((4, 4), 0.5)), False),
        (lambda mesh: mesh.path.unlink(), False),
    ],
)
def test_edits_to_a_loaded_mesh_are_saved(offscreen, folder, write, edit, keeps_its_file):
    write("t.png", np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5)
    write("m.mtl", "newmtl paint\nKd 0.2 1 0.5\nmap_Kd t.png\n")
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 -1\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
    file = write(
        "m.obj", f"mtllib m.mtl\n{corners}usemtl paint\ns 1\nf 1/1 2/2 3/3\nf 3/3 2/2 4/4\n"
    )
    scene = r.Scene(mesh := r.load(file), size=(48, 48))
    edit(mesh)
    r.save_scene(scene, folder / "scene.toml")
    saved = r.load_scene(folder / "scene.toml")
    assert (saved.objects[0].mesh.path == mesh.path) == keeps_its_file
    assert (
        np.abs(offscreen.render(saved).image.astype(int) - offscreen.render(scene).image).max() <= 1
    )


def test_a_setting_taken_from_a_loaded_material_stays_away(folder, write):
    write("m.mtl", "newmtl paint\nPr 0.2\n")
    mesh = r.load(
        write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3\n")
    )
    mesh.materials["paint"].roughness = None
    r.save_scene(r.Scene(mesh), folder / "scene.toml")
    assert r.load_scene(folder / "scene.toml").objects[0].material_named("paint").roughness is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("shading =", "shadng =", r"scene.toml:3: unknown key 'shadng'; did you mean 'shading'"),
        ("fov =", "fow =", r"scene.toml:11: camera: unknown key 'fow'; did you mean 'fov'"),
        ("[camera]", "[camra]", r"scene.toml:8: unknown key 'camra'; did you mean 'camera'"),
        (
            "shininess",
            "shinyness",
            r"scene.toml:30: object 1: material: unknown key 'shinyness'; did you mean 'shininess'",
        ),
        ("[1, 2, 1]", "[1, 2]", r"scene.toml:27: object 1: scale = \[1, 2\]: expected 3 numbers"),
        ('"spot"', '"spots"', r"unknown type 'spots'; did you mean 'spot'"),
        ("fov = 40", "fov = nan", r"scene.toml:11: camera: fov = nan: expected a number"),
        ("fov = 40", "fov = ", r"scene.toml:11: "),
        ("my models/gem", "my models\\gem", r"scene.toml:26: .*single quotes"),
        ("mesh =", "# mesh =", r"object 1: it needs mesh"),
        ("gem.obj", "gen.obj", r"gen.obj: no such file; did you mean 'gem.obj'"),
        ("version = 1", "version = 3", r"version 3, and this release reads up to version 2"),
    ],
)
def test_mistakes_are_named(path, old, new, message):
    path.write_text(VERSION_1.replace(old, new))
    with pytest.raises(r.RendererError, match=message):
        r.load_scene(path)


def test_a_file_that_cannot_be_understood_is_not_overwritten(path):
    path.write_text("notes = [")
    with pytest.raises(r.RendererError):
        r.save_scene(r.Scene(), path)
    assert path.read_text() == "notes = ["


VALUES = [
    "1",
    "-1",
    "1e999",
    "true",
    '""',
    '"x"',
    "[]",
    "[[]]",
    "[1, 2, 3]",
    '["a"]',
    "{}",
    "{a = 1}",
    "[{}]",
    "1979-05-27",
]
KEYS = [
    *r.Scene.declared,
    *(f"camera.{key}" for key in r.Camera.declared),
    *(f"[[lights]]\n{key}" for key in ("type", *r.SpotLight.declared)),
    *(f"[[objects]]\n{key}" for key in r.Object.declared),
    *(
        f"[[objects]]\nmesh = '{ASSETS}/models/gem.obj'\nmaterial.{key}"
        for key in r.Material.declared
    ),
]


@given(key=st.sampled_from(KEYS))
def test_any_value_under_any_key_loads_or_gives_our_error(tmp_path_factory, key):
    path = tmp_path_factory.mktemp("any") / "scene.toml"
    for value in VALUES:
        path.write_text(f"{key} = {value}")
        try:
            assert isinstance(r.load_scene(path), r.Scene)
        except r.RendererError as error:
            assert str(error).count("\n") < 2


@pytest.mark.parametrize("part", ["a.", '"a" . ', "'.'."])
def test_a_key_with_too_many_dots_is_refused_before_it_is_parsed(tmp_path, part):
    (path := tmp_path / "a.toml").write_text(f"\n{part * 50_000}b = 1")
    with pytest.raises(r.RendererError, match=r"a\.toml:2: a key is over the limit"):
        r.load_scene(path)
