"""Culling, merging, cropping and tiling must not change a picture."""

import subprocess
import sys

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.render import draw_meshes, tiles
from renderer.render.speedups import cull, sieve
from renderer.scene.mesh import Part


@pytest.fixture(scope="module")
def plain():
    with r.Offscreen(shortcuts=False) as offscreen:
        yield offscreen


@pytest.fixture(scope="module")
def sifting():
    """The sieve is for llvmpipe alone, but must be right on any driver, so here it runs on
    whichever there is.
    """
    with r.Offscreen() as offscreen:
        offscreen.renderer.shortcuts.culler.sifts = True
        yield offscreen


@pytest.fixture
def drawn(monkeypatch):
    """Count the elements that are sent to OpenGL."""
    counts, draw = [], draw_meshes.draw_elements
    monkeypatch.setattr(
        draw_meshes, "draw_elements", lambda *args: (counts.append(args[3]), draw(*args))
    )
    return counts


def assert_same(a, b):
    # Rounding can move an edge across a sample.
    difference = np.abs(a.astype(int) - b).max(axis=2)
    assert a.std() > 5 and (difference > 1).mean() < 0.002


def model(name):
    return r.load(ASSETS / "models" / f"{name}.obj")


def damaged(kind):
    mesh = model("knot")
    triangles = mesh.triangles.copy()
    if kind == "holes":
        triangles = triangles[np.arange(len(triangles)) % 400 > 30]
    elif kind == "mixed winding":
        triangles[::3] = triangles[::3, ::-1]
    elif kind == "inside out":
        triangles = triangles[:, ::-1]
    return r.Mesh(mesh.positions, triangles)


@pytest.mark.parametrize("path", sorted((ASSETS / "scenes").iterdir()), ids=lambda path: path.stem)
def test_bundled_scenes(offscreen, plain, path):
    scene = r.load_scene(path).replace(size=(160, 90), samples=4)
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


@pytest.mark.parametrize("kind", ["whole", "holes", "mixed winding", "inside out"])
@pytest.mark.parametrize(
    "camera", [{}, {"eye": (0, -0.9, 0), "target": (0, -0.9, 1)}, {"eye": (0, 0, 4), "near": 3.9}]
)
def test_damaged_meshes_and_cameras_inside(offscreen, plain, kind, camera):
    scene = r.Scene(damaged(kind), camera=r.Camera(**camera), size=(160, 120))
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


@pytest.mark.parametrize("kind", ["whole", "holes", "mixed winding"])
@pytest.mark.parametrize(("shading", "samples"), [("phong", 0), ("phong", 4), ("flat", 3)])
def test_hidden_triangles(sifting, plain, monkeypatch, drawn, kind, shading, samples):
    monkeypatch.setattr(cull, "CLUSTERS_FROM", 1000)
    monkeypatch.setattr(cull, "SIEVE_FROM", 1000)
    monkeypatch.setattr(sieve, "BATCH", 700)
    wall = r.Object(paper.square(), scale=(3, 3, 1), translate=(3, 0, 0))
    obj = r.Object(damaged(kind), scale=(-1, 1.2, 1), rotate=(20, 30, 0))
    scene = r.Scene(wall, obj, size=(200, 150), shading=shading, samples=samples)
    # Jumps, so that what was visible last is no guide.
    for eye in [(0, 0, 4), (0, 0, -4), (0.5, 0.2, 0.9), (-3, 3, 1), (0.1, -0.9, 0.05), (6, 0, 3)]:
        for projection in ("perspective", "orthographic"):
            scene.camera = r.Camera(eye=eye, target=(0, 0, 0), projection=projection)
            fast, slow = sifting.render(scene, "depth"), plain.render(scene, "depth")
            assert (np.abs(fast.image.astype(int) - slow.image) > 1).mean() < 0.0005
            assert (np.abs(fast.depth - slow.depth) > 1e-4).mean() < 0.0005
    sent = []
    for clusters_from in (1000, 10**9):
        monkeypatch.setattr(cull, "CLUSTERS_FROM", clusters_from)
        drawn.clear()
        sifting.render_only(scene, "depth")
        sent.append(sum(drawn))
    if kind == "whole":
        assert 0 < sent[0] < 0.6 * len(obj.mesh.triangles)
        return
    known = sifting.renderer.shortcuts.culler._known[
        sifting.renderer.draw_lists.of(scene).calls[1].mesh
    ]
    (clusters,) = (sieve for (submesh, _), sieve in known.sieves.items() if submesh)
    assert 0 < sent[0] < sent[1] and clusters.visible.mean() < 0.9


def test_clusters_that_show_through_a_slit_are_drawn(sifting, plain, monkeypatch):
    monkeypatch.setattr(cull, "CLUSTERS_FROM", 1000)
    # The two walls leave column 18 of the 32 open, which is no block's first.
    walls = [r.Object(paper.square(), translate=(x, 0, 0.9)) for x in (-1 + 2 / 16, 1 + 3 / 16)]
    scene = paper.head_on(walls, r.Object(damaged("holes"), scale=0.8))
    expected = plain.render(scene, "id").id
    assert (expected[:, 18] == 3).sum() > 5
    for _ in range(5):
        assert np.array_equal(sifting.render(scene, "id").id, expected)


def dust(rng, count):
    """Loose triangles, from far smaller than a pixel to larger than the picture, many of them
    slivers.
    """
    corners = rng.normal(size=(count, 3, 3)) * 10 ** rng.uniform(-3.5, -1, (count, 3, 1))
    corners[:3] *= 200
    mesh = r.Mesh(
        (corners + rng.uniform(-1, 1, (count, 1, 3))).reshape(-1, 3),
        np.arange(3 * count).reshape(-1, 3),
    )
    mesh.materials = {"red": r.Material(diffuse=(1, 0, 0)), "blue": r.Material(diffuse=(0, 0, 1))}
    cuts = 0, count // 3, count // 2, count
    names = "red", "blue", "red"
    mesh.parts = [
        Part(material=name, triangles=range(*cuts[k : k + 2])) for k, name in enumerate(names)
    ]
    return mesh


@pytest.mark.parametrize(
    "settings", [{}, {"samples": 4}, {"samples": 3}, {"shadows": True}, {"shading": "flat"}]
)
@pytest.mark.parametrize("kind", ["dust", "glass", "solid"])
def test_the_sieve_changes_no_pixel(sifting, monkeypatch, drawn, kind, settings):
    rng = np.random.default_rng(5)
    obj = r.Object(model("knot") if kind == "solid" else dust(rng, 6000), scale=(-1, 1, 1))
    obj.material = r.Material(opacity=0.5 if kind == "glass" else 1)
    scene = r.Scene(obj, **{"size": (61, 47), "samples": 0} | settings)
    for distance in (0.3, 2, 9):
        scene.camera = r.Camera(eye=distance * rng.normal(size=3), target=(0.3, 0, 0))
        frames, sent = [], []
        for threshold in (1, 10**9):
            monkeypatch.setattr(cull, "SIEVE_FROM", threshold)
            obj.crease += 1e-9  # or the shadow maps would be kept
            drawn.clear()
            frames.append(sifting.render(scene, "depth"))
            sent.append(sum(drawn))
        assert sent[0] < sent[1]
        assert frames[0].depth.any() and (frames[0].depth == frames[1].depth).all()
        assert (frames[0].image == frames[1].image).all()


def test_the_sieve_keeps_a_triangle_that_passes_behind_the_eye(sifting, monkeypatch):
    monkeypatch.setattr(cull, "SIEVE_FROM", 1)
    # Every corner projects below the picture.
    ramp = r.Mesh([[-1, -1, -1], [1, -1, -1], [0, 5, 1]], [[0, 1, 2]])
    scene = r.Scene(ramp, camera=r.Camera(eye=(0, 0, 0), target=(0, 0, -1)), size=(33, 33))
    assert sifting.render(scene, "depth").depth[16, 16] == pytest.approx(2 / 3, rel=1e-3)


@pytest.mark.parametrize(("eye", "culled"), [((0, 0, 0), True), ((0.7, 0.02, 0), False)])
def test_a_solid_round_the_eye_is_culled_unless_the_eye_is_in_it(
    offscreen, plain, monkeypatch, drawn, eye, culled
):
    monkeypatch.setattr(cull, "INDOORS_FROM", 1)
    ring = r.load("shape:torus")
    place = np.array([3, 1, 2])
    camera = r.Camera(eye=place + eye, target=place + np.array([0.5, 0, -1]), fov=90)
    scene = r.Scene(r.Object(ring, translate=place), camera=camera, size=(80, 60))
    offscreen.render(scene.replace(samples=0))  # or some drivers draw it once for each sample
    assert sum(drawn) == len(ring.triangles) * (1 if culled else 2)
    fast = offscreen.render(scene).image
    assert_same(fast, plain.render(scene).image)
    scene.camera.near = 0.6  # which cuts it open
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


def test_a_closed_mesh_that_is_partly_inside_out(offscreen, plain):
    ball = model("sphere")
    x, y, z = ball.positions.T
    # The top half is pushed through the bottom, in the middle only.
    pushed = r.Mesh(np.column_stack([x, np.where(y > 0, y - 2.6 * y**12, y), z]), ball.triangles)
    scene = r.Scene(pushed, camera=r.Camera(eye=(5, -1, 0)), size=(160, 120))
    fast, slow = offscreen.render(scene, "depth"), plain.render(scene, "depth")
    assert_same(fast.image, slow.image)
    assert np.abs(fast.depth - slow.depth).max() < 1e-4


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_many_objects(offscreen, plain, shading):
    rng = np.random.default_rng(2)
    colored = paper.ball()[0]
    colored.colors = colored.positions * 0.5 + 0.5
    meshes = [model("gem"), model("sphere"), colored]
    objects = [
        r.Object(
            meshes[k % 3],
            scale=rng.choice([-1, 1], 3) * rng.uniform(0.3, 1, 3),
            rotate=rng.uniform(0, 360, 3),
            translate=rng.uniform(-4, 4, 3),
            material=r.Material(
                diffuse=(1, 0.2, 0.5) if shading == "flat" else rng.uniform(0, 1, 3)
            ),
        )
        for k in range(90)
    ]
    scene = r.Scene(objects, shading=shading, size=(200, 200))
    for _ in range(2):
        fast, slow = offscreen.render(scene, "id"), plain.render(scene, "id")
        assert_same(fast.image, slow.image)
        assert (fast.id != slow.id).mean() < 0.001 and len(np.unique(fast.id)) > 60
        objects[5].translate = 0, 0, 6
    with offscreen.prepared(scene) as (frame, _):
        assert len(frame.calls) <= 4


@pytest.mark.parametrize("name", ["welcome", "shadows", "glass"])
def test_tiles(offscreen, monkeypatch, name):
    scene = r.load_scene(ASSETS / "scenes" / f"{name}.toml").replace(size=(150, 90))
    whole = offscreen.render(scene, "depth")
    monkeypatch.setattr(tiles, "TILE", 64)
    tiled = offscreen.render(scene, "depth")
    assert_same(whole.image, tiled.image)
    assert (np.abs(whole.depth - tiled.depth) > 1e-3).mean() < 0.001


def test_a_shader_sees_the_whole_pictures_coordinates(offscreen, tmp_path):
    (tmp_path / "xy.frag").write_text(
        "void main() { gl_FragColor = vec4(floor(gl_FragCoord.xy) / 255.0, 0.0, 1.0); }"
    )
    small = r.Object(paper.square(), scale=0.1, translate=(0.5, 0.5, 0))
    image = offscreen.render(paper.head_on(small, frag=tmp_path / "xy.frag", size=(200, 200))).image
    assert tuple(image[199 - 152, 147]) == (147, 152, 0, 255)


REFLECTION = """#include "lib/reflection.glsl"
    %s
    Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
        vec3 tint = m.diffuse; %s return Reflection(tint, vec3(0));
    }
"""


@pytest.mark.parametrize(
    ("declaration", "statement", "defines"),
    [
        ("", "if (sin(20.0 * N.y) > 0.0) discard;", {}),
        ("", "if (sin(20.0 * N.y) > 0.0) CUT;", {"CUT": "discard"}),
        ("uniform mat4 u_ModelMatrix;", "tint = fract(u_ModelMatrix[3].xyz / 7.0);", {}),
        ("uniform mat4 model;", "tint = fract(model[3].xyz / 7.0);", {}),
        ("uniform vec3 objectColor;", "tint = objectColor.bgr;", {}),
        ('#include "lib/material.glsl"', "tint = u_Material.diffuse.bgr;", {}),
        ("", "tint = v_Color.rgb / 2.0;", {}),
        ("", "tint = vec3(gl_PrimitiveID % 7) / 7.0;", {}),
    ],
)
def test_a_lighting_file_that_does_more_than_reflect(
    offscreen, plain, tmp_path, declaration, statement, defines
):
    if "gl_PrimitiveID" in statement and not offscreen.renderer.gpu.numbers_primitives:
        pytest.skip("the driver has no working gl_PrimitiveID")
    (tmp_path / "own.glsl").write_text(REFLECTION % (declaration, statement))
    sphere = model("sphere")
    objects = [
        r.Object(
            sphere, translate=(k % 5 * 2, k // 5 * 2, 0), material={"diffuse": (k / 20, 0.5, 0.1)}
        )
        for k in range(20)
    ]
    scene = r.Scene(objects, lighting=tmp_path / "own.glsl", defines=defines, size=(160, 120))
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


def test_one_that_only_reflects_keeps_the_shortcuts(offscreen, drawn):
    gem = model("gem")
    objects = [r.Object(gem, translate=(k, 0, 0)) for k in range(20)]
    offscreen.render(
        r.Scene(objects, lighting=SHADERS / "examples" / "toon.glsl", size=(32, 32), samples=0)
    )
    assert drawn == [20 * len(gem.triangles)]


@pytest.mark.parametrize("others", [1, 20])
def test_merging_keeps_the_shape_of_a_small_object_far_from_the_rest(offscreen, plain, others):
    gem, far = model("gem"), np.array([3e4, 0, 0])
    near_origin = [r.Object(gem, scale=0.002, translate=(k / 100, 0, 0)) for k in range(20)]
    far_out = [obj.replace(translate=far + obj.translate) for obj in near_origin[:others]]
    camera = r.Camera(eye=far + np.array([0, 0.003, 0.01]), target=far, near=0.001, far=1)
    scene = r.Scene(near_origin, far_out, camera=camera, size=(96, 96), lighting="lambert")
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


def test_the_core_draws_with_no_speedups_folder(tmp_path):
    script = """
import sys
sys.modules["renderer.render.speedups"] = None  # so that importing it fails
import renderer as r
from renderer.bundled import ASSETS, SHADERS
offscreen = r.Offscreen((64, 36), shortcuts=False)
offscreen.render(ASSETS / "scenes" / "glass.toml", "id").save(sys.argv[1])
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.png"], check=True)
    assert np.asarray(Image.open(tmp_path / "a.png"))[:, :, :3].std(axis=(0, 1)).min() > 5


@pytest.mark.parametrize("settings", [{}, {"environment": "studio"}])
def test_maps_of_hidden_pixels_go_unread(offscreen, plain, settings):
    """Under an environment, the derivative of the bent normal is taken, so a drawn pixel's
    neighbours matter.
    """
    grain = np.random.default_rng(0).integers(60, 200, (256, 256, 3), np.uint8)
    material = r.Material(
        diffuse_map=grain, normal_map=grain | np.uint8([0, 0, 192]), metallic=1, roughness=0.1
    )
    material.cull = "back"
    obj = r.Object(r.load("shape:torus"), material=material)
    scene = r.Scene(obj, size=(120, 90), samples=4, lighting="ggx", **settings)
    assert_same(offscreen.render(scene).image, plain.render(scene).image)


def test_the_inside_of_a_solid_shows_through_a_part_that_is_glass(offscreen, plain):
    cube = r.load("shape:cube")
    # The front face first.
    order = np.argsort(-cube.positions[cube.triangles][:, :, 2].mean(axis=1), kind="stable")
    front = len(order) // 6
    mesh = r.Mesh(cube.positions, cube.triangles[order])
    mesh.parts = [
        Part(material="pane", triangles=range(front)),
        Part(material="wall", triangles=range(front, 6 * front)),
    ]
    pane = r.Material(diffuse=1, specular=0, transmission=1, thin=True, roughness=0)
    mesh.materials = {"pane": pane, "wall": r.Material(diffuse=(1, 0, 0), unlit=True)}
    scene = r.Scene(mesh, size=(80, 80), background=(0, 0, 1), camera=r.Camera(orbit=(0, 0)))
    red, _, blue, _ = (image := offscreen.render(scene).image)[40, 40]
    assert red > 200 and blue < 60
    assert_same(image, plain.render(scene).image)
