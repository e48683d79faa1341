"""Choosing, dropping and turning an environment."""

import numpy as np
import pytest
from PIL import Image

SIZE = "--size", "200x700"


def test_it_is_chosen_turned_and_taken_away(window):
    user = window("sphere.obj", *SIZE)
    for label in ("Lights", "environment", "sky", "skybox"):
        user.press(label)
    assert (user.scene.environment, user.scene.skybox) == (
        "sky",
        True,
    ) and "Light 1: directional" not in user.widgets
    user.do("keydown ctrl")
    user.drag((50, 600), (150, 600))
    user.do("keyup ctrl")
    assert (user.scene.environment_rotate, user.scene.camera.eye) == (40, None)
    assert np.array_equal(user.picture(), user.rendered(user.scene))
    user.click(100, 350)
    assert user.viewer.inspector.probe.environment.diffuse.min() > 0
    for label in ("Lights", "environment", "none"):
        user.press(label)
    assert (user.scene.environment, user.scene.skybox, user.state.errors) == (None, False, {})
    assert "Light 1: directional" in user.widgets


def test_a_dropped_picture_surrounds_the_scene_and_is_watched(window, folder):
    Image.new("RGB", (64, 32), "red").save("room.png")
    (folder / "bad.hdr").write_text("no picture")
    user = window("sphere.obj", "--size", "120x90", "--no-ui")
    for name in ("room.png", "bad.hdr"):
        with user.state.complaining():
            user.viewer.events.drop([str(folder / name)])
        user.settle()
    assert "bad.hdr" in user.state.notice.text
    assert user.picture()[0, 0] == pytest.approx((255, 0, 0), abs=1)
    Image.new("RGB", (64, 32), "blue").save("room.png")
    user.until(lambda: user.picture()[0, 0, 2] > 250)


def test_a_gltf_model_keeps_its_studio_when_a_light_is_added(window, folder):
    trimesh = pytest.importorskip("trimesh")
    trimesh.creation.box().export(folder / "box.glb")
    user = window("box.glb", *SIZE)
    user.press("Lights")
    user.press("Point")
    assert (user.scene.lighting, user.scene.environment, len(user.scene.lights)) == (
        "ggx",
        "studio",
        1,
    )


def test_a_model_that_culling_hides_is_explained(window):
    user = window(
        "shape:plane", "--size", "120x90", "--no-ui", "--cull", "back", "--orbit", "0,-40"
    )
    assert "--cull none" in user.state.errors["blank"]
    user.do("key y")
    assert not user.state.errors
