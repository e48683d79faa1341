"""A lone convex object looks the same under ambient, radiosity and path. In a matte room the last
two agree.
"""

import numpy as np
import paper
import pytest

import renderer as r

CUBE = r.load("shape:cube")
MATTE = {"lighting": "lambert", "size": (32, 24), "background": 0}

OUTDOORS = {
    "the default lights": {},
    "a lamp": {"lights": [r.PointLight(position=(3, 4, 5), attenuation=(1, 0.1, 0))]},
    "sky and ground": {"lights": [], "sky_light": (0.5, 0.6, 0.9), "ground_light": (0.3, 0.2, 0)},
    "the studio": {"environment": "studio"},
    "a sunny sky": {"environment": "sky"},
    "flat shading": {"shading": "flat", "lights": [r.DirectionalLight(direction=(1, -2, -2))]},
    "a section": {"section": (0.3, 0.5, 1, 0.1), "ambient": 0.3},
}
INDOORS = ["the default lights", "a lamp", "a spot", "a panel", "a window", "a section", "dolls"]


@pytest.fixture(autouse=True)
def enough_paths(casts_rays, few_paths, monkeypatch):
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1 << 16)


def picture(offscreen, scene, indirect):
    """Return the mean of each 4 x 4 pixels."""
    light = paper.linear(offscreen, scene.replace(indirect=indirect, samples=64, denoise=False))
    return light[:, :, :3].reshape(6, 4, 8, 4, 3).mean(axis=(1, 3))


def assert_alike(found, expected):
    level = expected.mean()
    assert level > 0.02
    assert found.mean(axis=(0, 1)) == pytest.approx(expected.mean(axis=(0, 1)), rel=0.04)
    assert np.quantile(np.abs(found - expected) / (expected + level / 4), 0.95) < 0.12


def placed(rng, mesh, **place):
    return r.Object(mesh, material={"diffuse": rng.uniform(0.3, 0.8, 3)}, **place)


@pytest.mark.parametrize(("seed", "light"), list(enumerate(OUTDOORS)))
def test_a_lone_convex_object(offscreen, seed, light):
    rng = np.random.default_rng(seed)
    mesh = CUBE if rng.random() < 0.5 else r.load("shape:sphere:24")
    scale = rng.uniform(0.6, 1, 3) * (rng.choice([-1, 1]), 1, 1)
    obj = placed(rng, mesh, scale=scale, rotate=rng.uniform(0, 360, 3))
    camera = r.Camera(eye=rng.uniform((-1, 0, 3), (1, 2, 4)), target=(0, 0, 0))
    scene = r.Scene(obj, camera=camera, **MATTE, **OUTDOORS[light])
    expected = picture(offscreen, scene, "ambient")
    for indirect in ("radiosity", "path"):
        assert_alike(picture(offscreen, scene, indirect), expected)


def random_room(rng, light):
    """Each wall is an object of its own, which faces in or out. Two things stand inside."""
    half = rng.uniform(0.9, 1.4, 3)
    walls = []
    for triangles in CUBE.triangles.reshape(6, 2, 3):
        faces_in = light == "dolls" or rng.random() < 0.5
        mesh = r.Mesh(CUBE.positions * half, triangles[:, ::-1] if faces_in else triangles)
        if light == "dolls":  # a doll's house: the camera looks in through the backs of walls
            mesh.materials = {"": r.Material(cull="back")}
        walls.append(placed(rng, mesh))
    box = placed(rng, CUBE, scale=0.3, rotate=(0, rng.uniform(0, 90), 0))
    box.translate = -0.4, 0.28 - half[1], rng.uniform(-0.5, 0)
    ball = placed(rng, r.load("shape:sphere:12"), scale=0.25, translate=(0.4, -0.4, -0.4))

    camera = r.Camera(eye=rng.uniform((-0.4, -0.2, 0.6), (0.4, 0.3, 0.8)), target=(0, -0.3, -1))
    scene = r.Scene(*walls, box, ball, camera=camera.replace(fov=75), bounces=3, **MATTE)
    high = rng.uniform((-0.5, 0.5, -0.5), (0.5, 0.7, 0.5))
    if light == "a lamp":
        scene.lights = [r.PointLight(position=high, intensity=0.4)]
    elif light == "a spot":
        scene.lights = [r.SpotLight(position=high, direction=(0, -1, -1), angle=25, intensity=3)]
    elif light == "a panel":
        glow = {"diffuse": 0, "emissive": 4}
        panel = r.Object(r.load("shape:plane"), scale=0.3, translate=high, material=glow)
        scene.update(objects=[*scene.objects, panel], lights=[])
    elif light == "a window":
        roof = max(walls, key=lambda wall: wall.mesh.bounds()[0, 1])
        roof.translate = 0.7, 0, 0
        scene.update(lights=[r.DirectionalLight(direction=(0.4, -1, -0.2))], ambient=1)
    elif light == "a section":
        scene.update(section=(0, 1, 1, 0), camera=r.Camera(eye=(0.3, 2, 2.5), target=(0, -0.5, 0)))
    elif light == "dolls":
        scene.camera = r.Camera(eye=(1, 1.5, 3.5), target=(0, 0, 0))
    return scene


@pytest.mark.parametrize(("seed", "light"), list(enumerate(INDOORS)))
def test_a_matte_room(offscreen, seed, light):
    scene = random_room(np.random.default_rng(seed), light)
    assert_alike(picture(offscreen, scene, "radiosity"), picture(offscreen, scene, "path"))
