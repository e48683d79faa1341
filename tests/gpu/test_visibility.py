"""The visibility buffer draws nearly what the forward pass does, and is as near the truth."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.gpu.targets import Rect, read
from renderer.render import tiles
from renderer.render.frame import Request, draw_tile
from renderer.render.speedups import visibility
from renderer.scene.mesh import Part

SIZE = 120, 90
RNG = np.random.default_rng(0)
GRAIN = RNG.integers(60, 200, (8, 8, 3), np.uint8).repeat(8, axis=0).repeat(8, axis=1)
BUMPS = GRAIN // 4 + np.uint8([96, 96, 200])
KNOT = r.load(ASSETS / "models" / "knot.obj")


@pytest.fixture(scope="module")
def plain():
    with r.Offscreen(shortcuts=False) as offscreen:
        yield offscreen


@pytest.fixture(autouse=True)
def at_any_size(offscreen, monkeypatch):
    for limit in ("PIXELS_FROM", "PIXELS_PER_CALL", "TRIANGLES_FROM"):
        monkeypatch.setattr(visibility, limit, 1)
    if not is_deferred(offscreen, r.Scene(KNOT)):
        pytest.skip("the visibility buffer is for llvmpipe")


def is_deferred(offscreen, scene):
    with offscreen.prepared(scene) as (frame, _):
        return offscreen.renderer.shortcuts.visibility.suits(frame)


def light(offscreen, scene):
    """Return what a screen could show of a scene, premultiplied."""
    linear = offscreen.render(scene, "linear", image=False).linear.clip(0, 1)
    return linear[:, :, :3] * linear[:, :, 3:]


def errors(offscreen, plain, scene):
    """Return the RMS errors of the two passes against 4 x 4 times as many pixels."""
    width, height = scene.size
    large = light(plain, scene.replace(size=(4 * width, 4 * height), samples=0))
    truth = large.reshape(height, 4, width, 4, 3).mean(axis=(1, 3))
    assert truth.std() > 0.02
    return [np.sqrt(np.mean((light(each, scene) - truth) ** 2)) for each in (offscreen, plain)]


def things(**material):
    floor = r.Object(r.load("shape:plane"), scale=9, translate=(0, -1.2, 0), material=material)
    ring = r.Object(r.load("shape:torus"), scale=(-1, 2, 0.7), rotate=(40, 0, 0), material=material)
    box = r.Object(
        r.load("shape:cube"), scale=0.4, translate=(1, 0, 1), material={"diffuse": "red"}
    )
    return [floor, ring, box]


def scene_of(objects, **settings):
    camera = r.Camera(eye=(1, 1.5, 4), target=(0, 0, 0))
    return r.Scene(objects, **{"size": SIZE, "samples": 4, "camera": camera} | settings)


CASES = {
    "plain": ({}, {}),
    "maps": (
        {"diffuse_map": r.Texture(pixels=GRAIN, scale=(3, 2), rotate=20), "normal_map": BUMPS},
        {},
    ),
    "a height map": ({"height_map": GRAIN}, {}),
    "the sky": (
        {"metallic": 1, "roughness": 0.3},
        {"lighting": "ggx", "environment": "sky", "skybox": True},
    ),
    "shadows": ({}, {"shadows": True, "lights": r.PointLight(position=(1, 3, 1))}),
    "ground and occlusion": ({}, {"ground": True, "occlusion": True, "background": (0, 0, 0, 0)}),
    "layers": ({"clearcoat": 1, "anisotropy": 0.8, "normal_map": BUMPS}, {"lighting": "ggx"}),
    "a lighting file": ({}, {"lighting": SHADERS / "examples" / "oren_nayar.glsl"}),
    "orthographic": ({}, {"camera": r.Camera(orbit=(30, 30), projection="orthographic")}),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_as_near_the_truth_as_the_forward_pass(offscreen, plain, case):
    material, settings = CASES[case]
    scene = scene_of(things(**material), **settings)
    assert is_deferred(offscreen, scene)
    deferred, forward = errors(offscreen, plain, scene)
    assert deferred < 1.2 * forward


def test_glass_and_what_is_behind_it(offscreen, plain):
    ball = r.Object(r.load("shape:sphere"), scale=0.6, translate=(0, 0.5, 1.5))
    ball.material = r.Material(transmission=1, roughness=0.1)
    scene = scene_of([*things(), ball])
    assert is_deferred(offscreen, scene)
    difference = np.abs(light(offscreen, scene) - light(plain, scene))
    assert np.quantile(difference, 0.95) < 0.005


@pytest.mark.parametrize("background", ["navy", (0, 0, 0, 0), (1, 0, 0, 0.5)], ids=str)
def test_unlit_faces_cover_exactly_the_same_samples(offscreen, plain, background):
    """Loose triangles of three materials, so that many pixels have several."""
    corners = RNG.uniform(-1, 1, (300, 1, 3)) + RNG.normal(0, 0.2, (300, 3, 3))
    mesh = r.Mesh(corners.reshape(-1, 3), np.arange(900).reshape(-1, 3))
    colors = "red", "lime", "white"
    mesh.materials = {name: r.Material(diffuse=name, unlit=True) for name in colors}
    mesh.parts = [
        Part(material=name, triangles=range(100 * k, 100 * k + 100))
        for k, name in enumerate(colors)
    ]
    scene = scene_of([mesh], background=background)
    found, expected = (each.render(scene).image.astype(int) for each in (offscreen, plain))
    assert np.abs(found - expected).max() <= 2


@pytest.mark.parametrize("edge", ["a crease", "a change of colour", "a seam", "a step"])
def test_an_edge_within_one_mesh_stays_smooth(offscreen, plain, edge):
    """Two squares meet on a slant, and look different."""
    left = np.array([[-1.0, -1, 0], [0, -1, 0], [0, 1, 0], [-1, 1, 0]])
    right = left + np.array([1, 0, 0])
    right[1:3, 2] -= edge == "a crease"
    right[:, 2] -= edge == "a step"
    triangles = np.array([[0, 1, 2], [0, 2, 3]])
    mesh = r.Mesh(np.vstack([left, right]), np.vstack([triangles, triangles + 4]))
    material = {"specular": 0}
    if edge == "a change of colour":
        mesh.colors = np.repeat([[1.0, 0, 0], [0, 0, 1]], 4, axis=0)
    if edge == "a seam":
        mesh.uvs = np.repeat([[0.25, 0.5], [0.75, 0.5]], 4, axis=0)
        material["diffuse_map"] = np.uint8([[[255, 0, 0], [0, 0, 255]]])
    lamp = r.PointLight(position=(0, 0, 1), attenuation=(0, 0, 1))
    scene = scene_of([r.Object(mesh, rotate=(0, 0, 10), material=material)], lights=lamp)
    scene.camera = r.Camera(eye=(0, 0, 4), target=(0, 0, 0), projection="orthographic")
    middle = np.s_[30:60, 50:70]
    assert np.abs(light(offscreen, scene) - light(plain, scene))[middle].max() < 0.03


def card(alpha, **material):
    picture = np.dstack([np.full((*alpha.shape, 3), 255), 255 * alpha]).astype(np.uint8)
    square = r.Object(paper.square(), rotate=(0, 0, 15))
    square.material = r.Material(diffuse=1, diffuse_map=picture, unlit=True, **material)
    return square


def leaf(side, softness):
    """A disc, whose edge is so many texels wide."""
    radius = np.hypot(*np.meshgrid(*[np.arange(side) - side / 2] * 2))
    return np.clip((0.4 * side - radius) / softness + 0.5, 0, 1)


def head_on(square, distance=5):
    return scene_of([square], background=0, camera=r.Camera(eye=(0, 0, distance), target=(0, 0, 0)))


@pytest.mark.parametrize("material", [{}, {"alpha_mode": "mask"}], ids=["blend", "mask"])
def test_a_leaf_is_cut_out_and_keeps_its_area(offscreen, plain, material):
    scene = head_on(card(leaf(256, 2), **material))
    assert is_deferred(offscreen, scene)
    whole = light(plain, head_on(card(np.ones((4, 4))))).sum()
    found = light(offscreen, scene)
    assert found.sum() / whole == pytest.approx(np.pi * 0.4**2, rel=0.01)
    assert set(np.unique(found.round(2))) == {0, 0.25, 0.5, 0.75, 1}


HAIR = np.tile(np.arange(256) % 16 == 0, (256, 1))
PANE = np.where(leaf(256, 1) > 0.5, 0.3, 1)


@pytest.mark.parametrize(
    ("alpha", "distance"),
    [
        (leaf(256, 90), 4),
        (np.full((256, 256), 0.04), 4),
        (HAIR, 12),
        (PANE, 4),
        (leaf(16, 1), 4),
        (leaf(256, 2), 300),
    ],
    ids=["smoke", "haze", "hair", "a window", "a leaf seen close", "a distant leaf"],
)
def test_what_is_soft_or_faint_is_still_sorted(offscreen, alpha, distance):
    assert not is_deferred(offscreen, head_on(card(alpha), distance))


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_size_of_the_world_does_not_matter(offscreen, scale):
    def picture(scale):
        material = {"diffuse_map": GRAIN, "normal_map": BUMPS}
        ring = r.Object(r.load("shape:torus"), scale=scale, material=material)
        return offscreen.render(r.Scene(ring, size=SIZE)).image.astype(int)

    assert (np.abs(picture(scale) - picture(1)) > 2).mean() < 0.003


def test_tiles_and_bands_give_the_same_picture(offscreen, monkeypatch):
    scene = scene_of(things(diffuse_map=r.Texture(pixels=GRAIN, scale=(9, 9))))
    whole = offscreen.render(scene).image
    with offscreen.prepared(scene) as (frame, targets):
        offscreen.render(scene.replace(objects=[KNOT]))  # so that the targets hold something else
        for low in range(0, SIZE[1], 13):
            monkeypatch.setattr(targets, "band", (0, low, SIZE[0], 13))
            picture = draw_tile(frame, targets, Rect(0, 0, *SIZE), Request())
        assert np.array_equal(read(picture.target, picture.rect, dtype=np.uint8)[::-1], whole)
    monkeypatch.setattr(targets, "band", None)
    monkeypatch.setattr(tiles, "TILE", 48)
    assert (np.abs(offscreen.render(scene).image.astype(int) - whole) > 1).mean() < 0.002


def test_render_tests_do_without_it(render_offscreen):
    assert not is_deferred(render_offscreen, r.Scene(KNOT))
