"""Scenes whose light can be worked out by hand."""

import warnings

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS

BOTH = pytest.mark.parametrize("indirect", ["radiosity", "path"])
BALL = r.load(ASSETS / "models" / "ball.obj")
CUBE = r.Mesh(
    np.array([[x, y, z] for x in (-1.0, 1) for y in (-1, 1) for z in (-1, 1)]),
    np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])[
        :, [0, 1, 2, 0, 2, 3]
    ].reshape(-1, 3),
)
SQUARE = r.Mesh(  # faces up
    np.array([[-1.0, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1]]),
    np.array([[0, 1, 2], [0, 2, 3]]),
    uvs=np.array([[0, 0], [1, 0], [1, 1], [0, 1]]),
)


def plate(height=0.0, scale=1.0, **material):
    return r.Object(SQUARE, translate=(0, height, 0), scale=scale, material=material)


def from_above(height, width, x=0.0):
    """A camera that sees a square of the floor, `width` across."""
    fov = 2 * np.degrees(np.arctan(width / 2 / height))
    return r.Camera(
        eye=(x, height, 0),
        target=(x, 0, 0),
        up=(0, 0, -1),
        fov=fov,
        projection="orthographic",
        near=1e-3,
    )


@BOTH
@pytest.mark.parametrize("bounces", [0, 1, 2, 8])
def test_a_closed_glowing_furnace_sums_a_geometric_series(light, indirect, bounces):
    albedo = np.array([0.2, 0.5, 0.8])
    furnace = r.Object(CUBE, material={"diffuse": albedo, "emissive": 1})
    camera = r.Camera(eye=(0.2, 0.1, 0.3), target=(1, 0.7, -1), fov=90)
    picture = light(
        furnace,
        camera=camera,
        indirect=indirect,
        bounces=bounces,
        samples=32 * (indirect == "path"),
    )
    assert picture.mean(axis=(0, 1)) == pytest.approx(
        sum(albedo**k for k in range(bounces + 2)), rel=0.005
    )


@BOTH
def test_a_path_too_long_for_the_driver_is_named_and_any_other_is_whole(
    light, monkeypatch, indirect
):
    """A white furnace never ends a path, and each of these rays passes 60 clear sheets."""
    monkeypatch.setattr("renderer.render.path_tracing.gather._MOST", 1)
    monkeypatch.setattr("renderer.render.path_tracing.gather._TRIAL", 16)
    monkeypatch.setattr("renderer.render.path_tracing.patches._ACROSS_SCENE", 1)
    monkeypatch.setattr("renderer.render.path_tracing.patches._ACROSS_OBJECT", 1)
    heights = np.linspace(-0.9, 0.9, 60)[:, None, None] * (0, 1, 0)
    triangles = SQUARE.triangles + 4 * np.arange(60)[:, None, None]
    sheets = r.Mesh((0.9 * SQUARE.positions + heights).reshape(-1, 3), triangles.reshape(-1, 3))
    objects = (
        r.Object(CUBE, material={"diffuse": 1, "emissive": 1}),
        r.Object(sheets, material={"opacity": 0}),
    )
    camera = r.Camera(eye=(0.95, 0, 0), target=(2, 0, 0), fov=90)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        picture = light(
            objects, camera=camera, indirect=indirect, bounces=256, samples=1, size=(4, 4)
        )
    is_named = any("65,535 turns" in str(each.message) for each in said)
    assert is_named != (picture.mean() == pytest.approx(258, rel=0.05))


@BOTH
def test_a_plate_lights_another_by_their_form_factor(light, indirect):
    # From a point to a parallel square above it: four rectangles, each with a corner overhead.
    side = 0.5 / 1.0
    slant = side / np.hypot(1, side)
    form_factor = 4 * slant * np.arctan(slant) / np.pi
    objects = plate(diffuse=0.5), plate(1, 0.5, diffuse=0, emissive=3)
    picture = light(*objects, camera=from_above(0.5, 0.02), indirect=indirect)
    assert picture.mean() == pytest.approx(
        0.5 * 3 * form_factor, rel=0.003 if indirect == "path" else 0.025
    )


@BOTH
def test_a_lone_convex_object_looks_as_under_the_ambient_term(light, indirect):
    cube = r.Object(
        CUBE, rotate=(20, 10, 30), scale=(1, -0.7, 1), material={"diffuse": (0.8, 0.5, 0.2)}
    )
    lights = [
        r.DirectionalLight(direction=(-1, -1, -0.5), intensity=0.4),
        r.PointLight(position=(0, 1, 4), attenuation=(1, 0.1, 0.05)),
        r.SpotLight(
            position=(4, 0, 1), direction=(-4, 0, -1), angle=20, softness=1, color=(0, 0, 1)
        ),
    ]
    same = {
        "lights": lights,
        "ambient": 0.2,
        "sky_light": (0.1, 0.2, 0.4),
        "ground_light": (0.2, 0.1, 0),
        "samples": 128,
    }
    expected, picture = light(cube, **same), light(cube, indirect=indirect, **same)
    assert picture.mean(axis=(0, 1)) == pytest.approx(expected.mean(axis=(0, 1)), rel=0.01)
    assert np.abs(picture - expected).max() < 0.04


@BOTH
def test_no_light_passes_under_a_wall(light, fine_grid, indirect):
    # The floor runs on under a closed box, whose walls cross its triangles. Outside it is bright.
    box = r.Object(
        r.Mesh(CUBE.positions, CUBE.triangles[:, ::-1]),
        scale=0.37,
        rotate=(0, 25, 0),
        translate=(0.03, 0.3, 0),
    )
    inside = r.Camera(eye=(0.03, 0.6, 0), target=(0.03, 0, 0), up=(0, 0, -1), fov=110)
    assert (
        light(
            plate(), box, ambient=1, camera=inside, indirect=indirect, size=(64, 64), samples=4
        ).max()
        < 0.002
    )


@BOTH
def test_a_section_lets_the_sky_in(light, monkeypatch, indirect):
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1 << 17)
    box = r.Object(CUBE, translate=(0, 1, 0), material={"diffuse": 0.5})
    picture = light(
        box,
        ambient=1,
        section=(0, 1, 0, 1),
        section_caps=False,
        camera=from_above(3, 0.02),
        indirect=indirect,
        bounces=0,
    )
    slant = 1 / np.sqrt(2)
    assert picture.mean() == pytest.approx(0.5 * 4 * slant * np.arctan(slant) / np.pi, rel=0.03)


def test_no_shadow_creeps_out_from_under_a_box(light):
    # Beside a white box on a white floor, under a white sky, all is white.
    box = r.Object(
        CUBE, scale=0.37, rotate=(0, 25, 0), translate=(0.03, 0.3, 0), material={"diffuse": 1}
    )
    picture = light(
        plate(diffuse=1),
        box,
        ambient=1,
        camera=r.Camera(eye=(0.2, 2, 0.6), target=(0, 0, 0), fov=35),
        indirect="radiosity",
        bounces=32,
        size=(64, 64),
    )
    assert picture == pytest.approx(1, abs=0.03)


def test_a_floor_under_an_open_sky_is_not_mottled(light):
    picture = light(
        plate(diffuse=0.5),
        sky_light=1,
        camera=from_above(2, 1.9),
        indirect="radiosity",
        size=(32, 32),
    )
    assert picture == pytest.approx(0.5, rel=0.002)


def test_the_indirect_view_shows_what_more_bounces_add(light):
    furnace = r.Object(CUBE, material={"diffuse": 0.5, "emissive": 1})
    camera = r.Camera(eye=(0.2, 0.1, 0.3), target=(1, 0.7, -1), fov=90)
    for indirect in ("radiosity", "path"):
        picture = light(furnace, camera=camera, indirect=indirect, bounces=2, view="indirect")
        assert picture.mean() == pytest.approx(0.5**2 + 0.5**3, rel=0.01)


def test_a_pixel_splits_into_direct_and_indirect_light(offscreen):
    from renderer.render.inspect.split import read_split

    furnace = r.Object(CUBE, material={"diffuse": 0.5, "emissive": 1, "specular": 0})
    camera = r.Camera(eye=(0.2, 0.1, 0.3), target=(0, 0, -1))
    for indirect in ("radiosity", "path"):
        scene = r.Scene(
            furnace,
            camera=camera,
            lights=[],
            indirect=indirect,
            bounces=1,
            exposure=2,
            size=(16, 16),
        )
        with offscreen.prepared(scene) as (frame, _):
            assert np.array(read_split(frame, 5, 9)) == pytest.approx(
                np.array([[1.5] * 3, [0.25] * 3]), rel=0.04
            )


def test_a_glass_slab_passes_what_fresnel_says(light):
    slab = r.Object(
        CUBE,
        scale=(5, 0.1, 5),
        translate=(0, 1, 0),
        material={"diffuse": 1, "transmission": 1, "roughness": 0},
    )
    picture = light(
        plate(scale=5, diffuse=0, emissive=1),
        slab,
        camera=from_above(2, 0.1),
        indirect="path",
        samples=64,
    )
    mirrored = ((1.5 - 1) / (1.5 + 1)) ** 2
    # With all the echoes inside.
    assert picture.mean() == pytest.approx((1 - mirrored) / (1 + mirrored), rel=0.004)


def test_clear_glass_neither_makes_light_nor_loses_it(light):
    ball = r.Object(BALL, material={"diffuse": 1, "transmission": 1, "roughness": 0})
    assert light(
        ball, ambient=1, background=1, indirect="path", bounces=32
    ).mean() == pytest.approx(1, rel=0.005)


def test_opacity_and_cut_outs_let_through_their_share(light):
    sun = [r.DirectionalLight(direction=(0, -1, 0))]
    half = np.array([[0, 255]], np.uint8)
    cover = plate(1, diffuse=0, opacity=0.75, opacity_map={"pixels": half, "filter": "nearest"})
    picture = light(
        plate(diffuse=1), cover, lights=sun, camera=from_above(0.5, 1), indirect="path", bounces=0
    )
    assert picture[:, :8] == pytest.approx(1, abs=1e-4) and picture[:, 8:] == pytest.approx(
        0.25, abs=1e-4
    )
    picture = light(plate(diffuse=0, emissive=1), cover, camera=from_above(2, 1), indirect="path")
    assert picture[:, :8] == pytest.approx(1, abs=1e-4) and picture[:, 8:] == pytest.approx(
        0.25, abs=0.04
    )


@BOTH
@pytest.mark.parametrize("turn", [0, 90])
def test_a_bright_patch_of_sky_lights_by_its_cosine(light, tmp_path, indirect, turn):
    from PIL import Image

    pixels = np.zeros((64, 128, 3), np.uint8)
    pixels[16:32, 64:96] = 255  # from the horizon up to 45 degrees, and from -Z round to +X
    Image.fromarray(pixels).save(tmp_path / "sky.png")
    wall = r.Object(SQUARE, rotate=(0, 0, -90), material={"diffuse": 1})  # faces +X
    sky = {
        "environment": tmp_path / "sky.png",
        "environment_intensity": 2,
        "environment_rotate": turn,
    }
    # A quarter turn takes +X to -Z.
    camera = r.Camera(eye=(3 if turn == 0 else -3, 0, 0), target=(0, 0, 0), fov=20)
    # The integral of cos^2 over those heights; that of sin around them is 1.
    irradiance = np.pi / 8 + 1 / 4
    assert light(wall, camera=camera, indirect=indirect, **sky).mean() == pytest.approx(
        2 * irradiance / np.pi, rel=0.01
    )


@pytest.mark.parametrize("lighting", ["phong", "ggx", SHADERS / "examples" / "oren_nayar.glsl"])
def test_a_lighting_file_reflects_the_sky_as_it_does_many_lights(light, offscreen, lighting):
    """The rasteriser's falloff under single lights, summed over the hemisphere, is what an even sky
    must give.
    """
    material = r.Material(diffuse=0.4, specular=0.5, shininess=10, roughness=0.6)
    cosines, weights = np.polynomial.legendre.leggauss(16)
    cosines = (cosines + 1) / 2
    # Seen from straight above, the reflection is the same all the way round. Each light stands for
    # one ring of sky.
    rings = [
        r.DirectionalLight(direction=(np.sqrt(1 - cosine**2), -cosine, 0), intensity=weight)
        for cosine, weight in zip(cosines, weights, strict=True)
    ]
    same = {"camera": from_above(1, 0.1), "lighting": lighting}
    floor = r.Object(SQUARE, material=material)
    expected = light(floor, lights=rings, **same).mean()
    assert light(floor, ambient=1, indirect="path", **same).mean() == pytest.approx(
        expected, rel=0.005
    )


def test_the_ground_loses_the_share_of_the_sky_that_is_hidden(offscreen):
    # The ground is under the lowest object.
    speck = r.Object(SQUARE, scale=1e-3, translate=(0.4, 0, 0))
    scene = r.Scene(
        speck,
        plate(1, 0.5),
        lights=[],
        ambient=1,
        ground=True,
        background="transparent",
        indirect="path",
    )
    scene.update(camera=from_above(0.5, 0.02), size=(16, 16), denoise=False)
    slant = 0.5 / np.hypot(1, 0.5)
    alpha = offscreen.render(scene, "linear").linear[:, :, 3]
    assert alpha.mean() == pytest.approx(4 * slant * np.arctan(slant) / np.pi, rel=0.02)
