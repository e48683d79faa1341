"""A picture depends on its scene alone: not on earlier frames, order, the invisible or
shortcuts.
"""

import numpy as np
import pytest
from gltf_files import Gltf
from random_scenes import FEATURES, HERE, TRACED, differing, generator, pairs, random_scene

import renderer as r
from renderer.headless.overrides import with_overrides


@pytest.fixture(scope="module")
def plain():
    with r.Offscreen(shortcuts=False) as context:
        yield context


def near_misses(scene, rng):
    """Yield scenes that differ from this one in a single thing, as a stale result would."""
    sun, lamp = scene.lights
    yield scene.replace(frame=scene.frame + 1)
    yield scene.replace(lights=[sun, lamp.replace(color="red")])
    yield scene.replace(lights=[sun.replace(direction=rng.uniform(-1, 0, 3)), lamp])
    yield scene.replace(camera=scene.camera.replace(eye=rng.uniform(2, 4, 3)))
    yield scene.replace(environment_rotate=170, ambient=0.7)
    yield scene.replace(section=(1, 0, 0, 0))
    if scene.lighting == HERE / "pulse.glsl":
        yield with_overrides(scene, set={"u_Power": 2})


@pairs("earlier frames")
def test_earlier_frames(offscreen, pair):
    scene = random_scene(pair)
    with r.Offscreen() as new:
        expected = new.render(scene).image
    for other in near_misses(scene, generator(pair)):
        offscreen.render(other)
        assert np.array_equal(offscreen.render(scene).image, expected)


@pairs("order")
def test_order_invisible_objects_and_shortcuts(offscreen, plain, pair):
    scene = random_scene(pair)
    expected = offscreen.render(scene).image
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) > 10

    hidden = r.Object(r.load("shape:cube"), scale=9, visible=False, material={"transmission": 1})
    assert np.array_equal(
        offscreen.render(scene.replace(objects=[hidden, *scene.objects])).image, expected
    )
    assert differing(plain.render(scene).image, expected, 1) == 0
    # Radiosity numbers its random paths by vertex.
    levels = 16 if "radiosity" in pair else 1
    backwards = offscreen.render(scene.replace(objects=scene.objects[::-1])).image
    assert differing(backwards, expected, levels) <= (0.01 if TRACED.intersection(pair) else 0)


def test_each_object_reflects_an_environment_by_its_own_parameters(offscreen):
    def ball(x, power):
        return r.Object(
            r.load("shape:sphere:24"), translate=(x, 0, 0), parameters={"u_Power": power}
        )

    def right_half(*objects):
        scene = r.Scene(objects, lighting=HERE / "pulse.glsl", environment="studio", size=(80, 40))
        scene.camera.update(eye=(0, 0, 9), target=(0, 0, 0))
        return offscreen.render(scene, "linear").linear[:, 40:]

    dull, sharp = ball(-1.1, 4), ball(1.1, 2000)
    for both in (right_half(dull, sharp), right_half(sharp, dull)):
        np.testing.assert_allclose(both, right_half(sharp), atol=1e-4)


@pytest.mark.parametrize("change", ["frame", "colour", "place"])
def test_radiosity_is_gathered_again_when_its_light_would_differ(offscreen, casts_rays, change):
    room = r.Scene(r.load("shape:cube"), **FEATURES["radiosity"], **FEATURES["lighting file"])
    room.update(
        lights=r.PointLight(position=(0, 0.2, 0)), view="indirect", size=(24, 24), ambient=0
    )
    room.camera.update(eye=(0.1, 0, 0.3), target=(0, -0.1, -1), fov=80)
    before = offscreen.render(room, "linear").linear[:, :, :3]
    room.frame += change == "frame"
    room.lights[0].update(
        **{"colour": {"color": (0.5, 1, 1)}, "place": {"position": (0.3, -0.3, -0.3)}}.get(
            change, {}
        )
    )
    after = offscreen.render(room, "linear").linear[:, :, :3]
    with r.Offscreen() as new:
        assert np.array_equal(after, new.render(room, "linear").linear[:, :, :3])
    assert np.abs(after - before).max() > 0.05 * before.mean()


def test_an_invisible_model_changes_neither_the_lighting_nor_the_lights(offscreen, tmp_path):
    gltf = Gltf(extensions={"KHR_lights_punctual": {"lights": [{"type": "directional"}]}})
    gltf.node(mesh=gltf.mesh(), extensions={"KHR_lights_punctual": {"light": 0}})
    (tmp_path / "a.gltf").write_text(gltf.text())
    model = r.load(tmp_path / "a.gltf")
    for hidden, settings in (r.load("shape:cube"), {}), (model, {"model_lights": True}):
        alone = r.Scene(model, size=(32, 32), **settings)
        beside = alone.replace(objects=[model, r.Object(hidden, visible=False)])
        assert np.array_equal(offscreen.render(beside).image, offscreen.render(alone).image)
