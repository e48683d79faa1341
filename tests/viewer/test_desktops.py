"""Wayland, a missing panel, and an Offscreen beside the window."""

import gc
import sys

import pytest

import renderer as r
from renderer.viewer.desktop import display_server


@pytest.mark.parametrize(
    ("session", "x11", "wayland", "chosen"),
    [
        ("", "", "there", "wayland"),
        ("x11", "", "there", "wayland"),
        ("tty", "", "there", "wayland"),
        ("wayland", ":0", "", "x11"),
        ("wayland", ":0", "gone", "x11"),
        ("wayland", ":0", "there", "wayland"),
        ("x11", ":0", "there", "x11"),
    ],
)
def test_the_display_that_exists_is_chosen(monkeypatch, tmp_path, session, x11, wayland, chosen):
    (tmp_path / "there").touch()
    variables = {
        "XDG_SESSION_TYPE": session,
        "DISPLAY": x11,
        "WAYLAND_DISPLAY": wayland,
        "XDG_RUNTIME_DIR": tmp_path,
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    assert display_server() == chosen


def test_the_window_opens_without_the_panels_libraries(window, monkeypatch):
    monkeypatch.setitem(sys.modules, "OpenGL", None)
    with pytest.warns(r.RendererWarning, match="pip install pyopengl"):
        user = window("gem.obj", "--size", "120x90")
    assert user.viewer.ui is None and user.viewer.window.size == (120, 90)
    assert (user.picture() == user.rendered(user.scene)).all()


def test_a_narrow_scene_keeps_its_size_beside_the_panel(window):
    assert window("gem.obj", "--size", "100x330").viewer.viewport.layout().area == (100, 330)


def test_an_offscreen_may_come_and_go_while_the_window_is_open(window):
    user = window("gem.obj", "--size", "120x90", "--no-ui")
    assert (r.Offscreen((4, 4)).render(r.Scene(background="red")).image == (255, 0, 0, 255)).all()
    gc.collect()
    user.scene.background = "blue"
    user.state.changed()
    user.settle()
    assert user.picture()[0, 0].tolist() == [0, 0, 255]
