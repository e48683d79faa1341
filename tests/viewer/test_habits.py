"""Undo, Open, the shadows' key, and the window on a projector."""

import shutil

import numpy as np
import pytest
from benchmark.desktop import Desktop, wait_for

from renderer.viewer.light_handles import handles
from renderer.viewer.merging import snapshot

SIZE = "--size", "300x700"


def test_each_edit_is_one_step_back_and_forth(window, monkeypatch):
    # Each edit comes before the last has settled.
    monkeypatch.setattr("renderer.viewer.app._STILL_SECONDS", 1.5)
    user = window("sphere.obj", "gem.obj", *SIZE, "--eye", "0,0,12", "--target", "0,0,0")
    objects, versions = list(user.scene.objects), [snapshot(user.scene)]
    for tab, edit in (
        ("Shading", lambda: user.do("key 2")),
        ("Lights", lambda: user.drag(handles(user.viewer.viewport.layout(), 0)[0], (170, 380))),
        ("Lights", lambda: user.press("Point")),
        ("Objects", lambda: user.drag(user.spot("shininess", 0.2), user.spot("shininess", 0.9))),
        ("Objects", lambda: user.press("visible", number=1)),
    ):
        user.press(tab)
        edit()
        versions.append(snapshot(user.scene))
        assert versions[-1] != versions[-2]
    for expected in (*reversed(versions[:-1]), versions[0]):
        user.do("key ctrl+z")
        assert snapshot(user.scene) == expected
    assert np.array_equal(user.picture()[100:], user.rendered(user.scene)[100:])  # below the notice
    for key, expected in zip(("ctrl+y", "ctrl+shift+z") * 3, versions[1:], strict=False):
        user.do(f"key {key}")
        assert snapshot(user.scene) == expected
    assert user.scene.objects == objects

    user.drag((20, 600), (80, 600))
    eye = user.scene.camera.eye
    user.do("key ctrl+z g ctrl+y")  # the camera stays, and a new edit ends what could be redone
    assert (user.scene.camera.eye, user.scene.grid, user.scene.objects[1].visible) == (
        eye,
        True,
        True,
    )


def test_open_browses_takes_a_path_and_lists_recent_files(window, folder):
    (folder / "more").mkdir()
    (folder / "gem.obj").rename(folder / "more" / "gem.obj")
    user = window("sphere.obj", *SIZE)
    for label in ("Open", "more/", "gem.obj"):
        user.press(label)
    user.until(lambda: user.viewer.document.name == "gem.obj")
    user.settle()

    user = window("more/gem.obj", *SIZE)
    user.do("key ctrl+o")
    user.press("sphere.obj")
    user.until(lambda: user.viewer.document.name == "sphere.obj")

    user.do("key ctrl+o")
    user.press("path", across=0.99)
    user.do("type --delay 1 more/gem.obj")
    user.do("key Return")
    user.until(lambda: user.viewer.document.name == "gem.obj")
    assert not user.scene.grid and user.scene.wireframe == "off"

    user.do("key ctrl+o")
    user.do("key Escape")
    assert user.viewer.is_open and "path" not in user.widgets


def test_s_turns_off_the_shadows_that_the_ground_brings(window):
    user = window("sphere.obj", "--size", "160x120", "--ground", "--no-ui")
    before = user.picture()
    user.do("key s")
    assert np.array_equal(
        user.picture(), user.rendered(user.scene.replace(shadows=False, ground=False))
    )
    assert not np.array_equal(user.picture(), before)
    user.do("key s")
    assert np.array_equal(user.picture(), before)


def test_the_probe_follows_a_wipe(window):
    user = window("sphere.obj", *SIZE, "--compare", "gouraud,phong")
    user.do("key d")
    user.click(120, 330)
    inspector = user.viewer.inspector
    assert inspector.probe.shading == "gouraud"
    user.press("Triangle")
    user.drag((150, 600), (60, 600))
    assert inspector.probe.shading == "phong"
    user.drag((280, 40), (200, 40))  # the point turns with the model, to the left of the wipe
    assert inspector.probe.shading == "gouraud"
    user.press("Spaces")
    assert inspector.page == "Spaces"


def test_text_grows_and_a_caption_stands_in_for_the_panel(window):
    user = window("sphere.obj", "--size", "400x300")
    user.do("key ctrl+equal ctrl+KP_Add ctrl+shift+equal ctrl+minus")
    assert user.viewer.viewport.layout().panel_width == 1.5 * 320
    user.do("key Tab")
    captions = []
    for key in "12":
        user.do(f"key {key}")
        user.forget_notice()
        rows, columns = (
            (user.picture() != user.rendered(user.scene.replace(size=(720, 300))))
            .any(axis=2)
            .nonzero()
        )
        assert rows.min() > 240
        captions.append(np.ptp(columns))
    assert 200 < captions[0] < captions[1]  # "Gouraud" is longer than "Flat"


@pytest.mark.skipif(not shutil.which("openbox"), reason="it needs the window manager openbox")
def test_f11_fills_the_screen_under_a_window_manager(on_screen, folder, state_folder):
    with Desktop((640, 480)) as screen:
        screen.environment["XDG_STATE_HOME"] = str(state_folder)
        screen.manage_windows()
        process = screen.start("gem.obj", "--size", "200x150", "--background", "red", "--no-ui")

        def red_area():
            rows, columns = (screen.pixels == (255, 0, 0)).all(axis=2).nonzero()
            return len(rows) and (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)

        windowed = wait_for(
            lambda: (area := red_area()) and area[2:] == (200, 150) and area, pause=0.05
        )
        for key in ("F11", "Escape"):
            screen.send("key F11")
            wait_for(lambda: red_area() == (0, 0, 640, 480), pause=0.05)
            screen.send(f"key {key}")
            wait_for(lambda: red_area() == windowed, pause=0.05)
        assert process.poll() is None
