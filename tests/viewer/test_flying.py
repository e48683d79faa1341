"""Getting inside: flying, and the wheel."""

import numpy as np
import paper
import pytest

from renderer.viewer.flying import FOV

AIMED = "--size", "160x120", "--eye", "0,0,5", "--target", "0,0,0", "--no-ui"


def fly(user, key):
    """Hold a key until the eye has moved, and return the way that it went."""
    start = np.array(user.scene.camera.eye)
    user.desktop.send(f"keydown {key}")
    try:
        user.until(lambda: np.linalg.norm(user.scene.camera.eye - start) > 0.05)
    finally:
        user.do(f"keyup {key}")
    return paper.unit(user.scene.camera.eye - start)


def test_the_keys_fly_and_do_nothing_else(window):
    user = window("sphere.obj", *AIMED)
    user.do("key t")
    ways = {
        "w": (0, 0, -1),
        "a": (-1, 0, 0),
        "s": (0, 0, 1),
        "d": (1, 0, 0),
        "e": (0, 1, 0),
        "q": (0, -1, 0),
    }
    for key, way in ways.items():
        assert fly(user, key) == pytest.approx(way, abs=1e-6)
    scene, state = user.scene, user.state
    assert scene.wireframe == "off" and scene.camera.fov == FOV and user.viewer.is_open
    assert not (scene.axes or scene.shadows or state.comparison.on or state.source)
    assert np.array_equal(user.picture(), user.rendered(scene))

    eye = scene.camera.eye
    user.drag((20, 60), (120, 60))  # 0.2 degrees a pixel, to the right
    assert scene.camera.eye == pytest.approx(eye)
    assert fly(user, "w") == pytest.approx(
        (np.sin(np.radians(20)), 0, -np.cos(np.radians(20))), abs=1e-6
    )

    eye = scene.camera.eye
    user.do("click 4 key Escape w")
    assert (state.flight.speed, scene.camera.eye, scene.wireframe) == (
        1.2,
        eye,
        "over",
    ) and user.viewer.is_open


def test_the_wheel_slows_at_a_surface_and_then_goes_on_to_the_next(window):
    user = window("sphere.obj", *AIMED)
    user.do("mousemove 80 60 click --repeat 10 --delay 1 4")
    # The sphere's front is at 1.
    assert user.scene.camera.eye[2] == pytest.approx(1 + 4 * 0.87**10, abs=0.03)
    user.do("click --repeat 34 --delay 1 4")
    assert -0.95 < user.scene.camera.eye[2] < 0
    user.do("click --repeat 30 --delay 1 4")
    assert user.scene.camera.eye[2] < -1
    assert paper.camera_axes(user.scene.camera) == pytest.approx(np.eye(3), abs=1e-6)


def test_shift_flies_four_times_as_fast(window, monkeypatch):
    monkeypatch.setattr("renderer.viewer.flying._LONGEST_STEP", 1e-5)  # so that all are as long
    user = window("sphere.obj", *AIMED)
    user.do("key t")

    def one_step():
        start = user.scene.camera.eye
        user.desktop.send("keydown w")
        user.until(lambda: user.scene.camera.eye != start)
        user.viewer.tick(wait=False)
        before = user.scene.camera.eye[2]
        user.viewer.tick(wait=False)
        step = before - user.scene.camera.eye[2]
        user.do("keyup w")
        return step

    plain = one_step()
    user.do("keydown Shift_L")
    try:
        assert one_step() == pytest.approx(4 * plain, rel=0.1)
    finally:
        user.do("keyup Shift_L")
