"""What a traced picture shares with a rasterised one, and what is refused."""

import runpy

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS, SHADERS

ROOM = ASSETS / "room.toml"


def room(**settings):
    return r.load_scene(ROOM).replace(
        **{"indirect": "path", "size": (48, 48), "samples": 4, "bounces": 2} | settings
    )


def test_the_room_is_what_its_script_writes():
    for name, text in runpy.run_path(str(ASSETS.parent / "scripts" / "make_room.py"))[
        "files"
    ]().items():
        assert (ASSETS / name).read_text() == text


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("maps", {}),
        ("focus", {"samples": 64}),
        ("shadings", {"grid": True, "wireframe": "over", "shading": "flat", "samples": 4}),
    ],
)
def test_direct_light_alone_is_the_rasterised_picture(offscreen, name, settings):
    scene = r.load_scene(ASSETS / "scenes" / f"{name}.toml")
    scene.update(
        size=(64, 36),
        samples=16,
        ambient=0,
        sky_light=0,
        ground_light=0,
        shadows=False,
        ground=False,
    )
    scene.update(**settings)
    scene.lights = [r.DirectionalLight(direction=(0.3, -0.6, -1), shadow=False)]
    scene.objects = [obj.replace(shading=None) for obj in scene.objects]
    expected = offscreen.render(scene).image.astype(int)
    traced = offscreen.render(
        scene.replace(indirect="path", bounces=0, denoise=False, samples=64)
    ).image
    assert np.abs(traced - expected).mean() < 1.5


def test_the_same_input_gives_the_same_picture_in_any_tiles(offscreen, monkeypatch):
    whole = offscreen.render(room()).image
    with r.Offscreen() as other:
        assert np.array_equal(other.render(room()).image, whole)
    monkeypatch.setattr("renderer.render.tiles.TILE", 20)
    assert np.array_equal(offscreen.render(room()).image, whole)


def test_denoising_brings_few_samples_closer_to_many(offscreen):
    many, few, denoised = (
        # Under the lamp.
        offscreen.render(room(samples=samples, denoise=denoise), "linear").linear[12:, :, :3]
        for samples, denoise in ((128, False), (4, False), (4, True))
    )
    assert np.square(denoised - many).mean() < np.square(few - many).mean() / 2


def test_a_moving_object_is_blurred_over_its_path(offscreen):
    square = r.Mesh(np.array([[0.0, -9, 0], [9, 0, 0], [0, 9, 0]]), np.array([[0, 1, 2]]))
    camera = r.Camera(eye=(0, 0, 1), target=(0, 0, 0), fov=90, projection="orthographic")

    def moment(share):
        glowing = r.Object(
            square, translate=(2 * share - 1, 0, 0), material={"emissive": 1, "diffuse": 0}
        )
        return r.Scene(
            glowing,
            camera=camera,
            lights=[],
            lighting="lambert",
            background=0,
            size=(8, 8),
            indirect="path",
        )

    picture = offscreen.render(moment(0.5), "linear", moments=moment).linear
    assert picture[:, :, 0].mean(axis=0) == pytest.approx((np.arange(8) + 0.5) / 8, abs=0.02)


def test_radiosity_is_gathered_once_for_every_view(offscreen, monkeypatch):
    from renderer.render.path_tracing import radiosity

    gathers, gather = [], radiosity.gathered_light
    monkeypatch.setattr(
        radiosity, "gathered_light", lambda *given: gathers.append(1) or gather(*given)
    )
    scene = room(indirect="radiosity", lights=r.PointLight(position=(0, 1.5, 0)), bounces=0)
    for x in (0, 1):
        scene.camera.eye = x, 1, 4
        offscreen.render(scene)
    assert len(gathers) == 1
    offscreen.render(scene.replace(ambient=0.5))
    assert len(gathers) == 2
    for z in (0, -0.97):
        scene.camera.update(eye=(0, 1.5, z), target=(0, 1, 2))
        offscreen.render(scene.replace(shadows=True))
    assert len(gathers) == 2


def test_a_lighting_file_keeps_its_own_names_and_parameters_beside_built_in_ones(light, tmp_path):
    (tmp_path / "own.glsl").write_text(
        '#include "lib/reflection.glsl"\n#define FAR 2\nuniform float gain = 1.0;\n'
        "float hash(float x) { return x; }\n"
        "float brightness(vec3 x) { return 0.0; }\n"
        "Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {\n"
        "    return Reflection(m.diffuse * hash(gain) * dot(N, L), vec3(0.0));\n}\n"
    )
    half = r.Mesh(np.array([[0.0, -9, 0], [9, 0, 0], [0, 9, 0]]), np.array([[0, 1, 2]]))
    objects = (
        r.Object(half, lighting=tmp_path / "own.glsl", parameters={"gain": 0.5}),
        r.Object(half, scale=(-1, 1, 1)),
    )
    picture = light(
        *objects, ambient=1, camera=r.Camera(eye=(0, 0, 2), target=(0, 0, 0)), indirect="path"
    )
    assert (picture[:, :8].mean(), picture[:, 8:].mean()) == pytest.approx((0.7, 0.35), rel=0.01)


@pytest.mark.parametrize("indirect", ["radiosity", "path"])
def test_a_shader_of_ones_own_is_refused_by_name(cli, indirect):
    for option, name in (("--frag", "rim.frag"), ("--vert", "wave.vert")):
        status, _, errors = cli(
            "render",
            ROOM,
            "--indirect",
            indirect,
            option,
            SHADERS / "examples" / name,
            "-o",
            "a.png",
        )
        assert status and name in errors and f"indirect = {indirect} cannot" in errors


@pytest.mark.parametrize("indirect", ["radiosity", "path"])
def test_points_alone_are_drawn_as_ever(offscreen, indirect):
    scene = r.Scene(r.Mesh(np.random.default_rng(1).random((20, 3))), size=(32, 32))
    difference = offscreen.render(scene.replace(indirect=indirect)).image - offscreen.render(
        scene
    ).image.astype(int)
    assert np.abs(difference).mean() < 1


def test_the_three_are_variants_to_compare():
    from renderer.headless.variants import variants_named

    assert [each.of(room()).indirect for each in variants_named("ambient,radiosity,path")] == [
        "ambient",
        "radiosity",
        "path",
    ]


def test_the_inside_of_a_solid_is_gathered_only_once_it_can_be_seen(light, monkeypatch):
    from renderer.render.path_tracing import radiosity

    shut, gather = [], radiosity.gathered_light
    monkeypatch.setattr(
        radiosity, "gathered_light", lambda *given: shut.append(given[3]) or gather(*given)
    )
    ball = r.Object(r.load("shape:sphere:16"), material=r.Material(diffuse=0.5, emissive=0.2))
    settings = {"indirect": "radiosity", "bounces": 0}
    outside = light(ball, ambient=0.4, **settings)
    inside = light(
        ball, camera=r.Camera(eye=(0, 0, 0.1), target=(0, 0, -1)), ambient=0.4, **settings
    )
    cut_open = light(
        ball,
        section=(0, 0, 1, 0.95),
        section_caps=False,
        camera=r.Camera(orbit=(0, 0)),
        ambient=0.4,
        **settings,
    )
    assert shut == [[0], [], []]
    np.testing.assert_allclose(outside[8, 8], 0.2 + 0.5 * 0.4, rtol=0.03)
    np.testing.assert_allclose([inside[8, 8], cut_open[8, 8]], 0.2 + 0.5 * 0.2, rtol=0.05)
