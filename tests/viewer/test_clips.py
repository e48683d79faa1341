import numpy as np
import pytest
from gltf_files import Gltf


@pytest.fixture
def model(folder):
    gltf = Gltf(
        cameras=[{"type": "perspective", "name": "near", "perspective": {"yfov": 1, "znear": 0.1}}]
    )
    gltf.clip(
        gltf.node(mesh=gltf.mesh()), "translation", [0, 0.4], [[0, 0, 0], [1, 0, 0]], name="slide"
    )
    gltf.node(camera=0, translation=[1, 0, 3])
    (folder / "a.glb").write_bytes(gltf.glb())
    return "a.glb"


def test_a_clip_that_is_picked_plays_and_loops(window, model):
    user = window(model)
    user.press("Objects")
    user.press("animation")
    user.desktop.send("mousemove {:.0f} {:.0f} click --delay 0 1".format(*user.spot("0 slide")))
    user.until(lambda: user.scene.time > 0.2)
    user.until(lambda: user.scene.time < 0.2)
    user.state.playing = False
    pictures = []
    for user.scene.time in (0, 0.4):
        user.state.changed()
        user.settle()
        pictures.append(user.picture())
    assert (user.scene.objects[0].animation, np.array_equal(*pictures), user.state.errors) == (
        0,
        False,
        {},
    )


def test_a_drag_goes_on_from_the_models_camera(window, model):
    user = window(model, "--model-camera", "near")
    assert user.viewer.painter.frames[0].view.eye.tolist() == [1, 0, 3]
    user.drag((200, 300), (216, 300))
    assert user.scene.model_camera is None
    assert 0 < np.linalg.norm(np.subtract(user.scene.camera.eye, (1, 0, 3))) < 0.5
    assert user.scene.camera.fov == pytest.approx(np.degrees(1))


def test_a_camera_that_is_not_there_is_shown_as_an_error(window, model):
    user = window(model, "--model-camera", "far")
    user.press("View")
    user.drag((200, 300), (204, 300))
    assert "its cameras are 0 'near'" in user.state.errors["draw"]
    user.do("key f")
    assert not user.state.errors
