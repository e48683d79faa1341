"""Keys and mouse, as real events."""

import math
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import paper
import pytest
from benchmark.desktop import Desktop, wait_for
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS, SHADERS
from renderer.viewer import keys

SMALL = "--size", "320x240"
AIMED = "--eye", "0,0,5", "--target", "0,0,0"


def on_screen(camera, point, size=(320, 240)):
    x, y, z = paper.camera_axes(camera) @ np.subtract(point, camera.eye)
    depth = -z if camera.projection == "perspective" else math.dist(camera.eye, camera.target)
    return np.array([x, -y]) / depth / math.tan(math.radians(camera.fov) / 2) * size[
        1
    ] / 2 + np.divide(size, 2)


def test_the_command_shows_exactly_what_render_writes(on_screen, our_part, desktop, folder, cli):
    options = ASSETS / "scenes" / "welcome.toml", "--size", "480x270"
    desktop.send("mousemove 9 9")
    process = desktop.start(*options, "--no-ui", stderr=subprocess.PIPE)
    for key, shading in (("", "phong"), ("1", "flat"), ("2", "gouraud")):
        assert cli("render", *options, "--shading", shading, "-o", "expected.png")[0] == 0
        expected = np.asarray(Image.open("expected.png"))[:, :, :3]
        if key:
            desktop.send(f"key {key}")
        wait_for(
            lambda expected=expected: np.array_equal(desktop.pixels[:270, :480], expected),
            pause=0.05,
        )
    desktop.send("key q")
    assert (our_part(process.communicate(timeout=30)[1]), process.returncode) == ("", 0)


def test_a_slow_scene_file_still_sets_the_size(window, folder, monkeypatch):
    from renderer.viewer import document

    (folder / "scene.toml").write_text('size = [200, 100]\n[[objects]]\nmesh = "gem.obj"\n')
    monkeypatch.setattr(document.Document, "wait", lambda *_: None)
    user = window("scene.toml", "--no-ui")
    assert np.array_equal(user.picture(), user.rendered(folder / "scene.toml"))


def test_ctrl_c_closes_an_idle_window(on_screen, no_socket, our_part, desktop, folder):
    process = desktop.start("gem.obj", *SMALL, "--no-ui", stderr=subprocess.PIPE)
    wait_for(lambda: desktop.pixels[120, 160].any())
    process.send_signal(signal.SIGINT)
    assert (our_part(process.communicate(timeout=30)[1]), process.returncode) == ("", 130)


def test_with_no_display_it_points_to_render(cli, monkeypatch, folder):
    if sys.platform != "linux":
        pytest.skip("only Linux can have no display")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    status, _, error = cli("sphere.obj")
    assert (status, error.count("\n")) == (1, 1)
    assert "no display" in error and "renderer render" in error


def test_a_missing_file_is_one_line(cli, display, folder):
    status, _, error = cli("spere.obj")
    assert (status, error) == (1, "spere.obj: no such file; did you mean 'sphere.obj'?\n")


def test_importing_the_package_imports_no_window_library():
    code = (
        "import renderer, sys; renderer.Offscreen, renderer.view; print({'glfw', "
        "'slimgui'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_view_from_python_returns_the_edited_scene(display, folder):
    scene = r.Scene(r.load("sphere.obj"), size=(200, 150))
    script = "search --sync --onlyvisible --name renderer sleep 0.3 key --window 0 2 l Escape"
    with subprocess.Popen(
        ["xdotool", *script.split()], env=display.environment, stdout=subprocess.DEVNULL
    ):
        assert r.view(scene) is scene
    assert (scene.shading, scene.lighting) == ("gouraud", "ggx")


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_orbit_pan_zoom_and_pivot(window, projection):
    user = window("sphere.obj", *SMALL, *AIMED, "--no-ui", "--projection", projection)
    camera = user.scene.camera

    user.drag((100, 100), (200, 150))  # 0.4 degrees a pixel, and the model follows the hand
    around, above = np.radians([-40, 20])
    back = np.array([np.sin(around) * np.cos(above), np.sin(above), np.cos(around) * np.cos(above)])
    assert camera.eye == pytest.approx(5 * back) and camera.target == (0, 0, 0)

    for button, end in ((3, (190, 100)), (2, (160, 120))):
        user.drag(on_screen(camera, (0, 0, 0)), end, button)
        assert on_screen(camera, (0, 0, 0)) == pytest.approx(end)

    origins, directions = paper.rays(camera, (320, 240))
    under_cursor = origins[90, 200] + 4 * directions[90, 200]
    user.do("mousemove 200 90 click --repeat 3 --delay 1 4")
    assert math.dist(camera.eye, camera.target) == pytest.approx(5 * 0.87**3)
    assert on_screen(camera, under_cursor) == pytest.approx((200, 90), abs=1)

    mesh, (origins, directions) = user.scene.objects[0].mesh, paper.rays(camera, (320, 240))
    distance = paper.cast(
        origins[80:81, 120], directions[80:81, 120], mesh.positions[mesh.triangles]
    ).distance[0]
    user.do("mousemove 120 80 click --repeat 2 --delay 20 1")
    assert camera.target == pytest.approx(
        origins[80, 120] + distance * directions[80, 120], abs=1e-3
    )
    assert np.array_equal(user.picture(), user.rendered(user.scene))

    user.do("key f")
    covered = np.argwhere((user.picture() != user.picture()[0, 0]).any(axis=2))
    assert (covered.min(0) + covered.max(0)) / 2 == pytest.approx((120, 160), abs=6)
    assert 180 < np.ptp(covered[:, 0]) < 240


def test_nothing_flips_at_the_poles(window):
    user = window("gem.obj", *SMALL, *AIMED, "--no-ui")
    for _ in range(2):
        user.drag((160, 10), (160, 230))
    assert paper.camera_axes(user.scene.camera) == pytest.approx(
        np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]), abs=0.01
    )
    for key, back in (
        ("z", (0, 0, 1)),
        ("shift+z", (0, 0, -1)),
        ("x", (1, 0, 0)),
        ("y", (0, 1, 0)),
    ):
        user.do(f"key {key}")
        assert user.viewer.viewport.layout().view().view_from_world[2, :3] == pytest.approx(
            back, abs=1e-9
        )
    user.drag((160, 200), (160, 150))
    assert paper.camera_axes(user.scene.camera)[0] == pytest.approx((1, 0, 0))


def test_keys_edit_the_scene(window):
    user = window("gem.obj", *SMALL, "--no-ui")
    user.do("key 1 l l shift+l v w u g a m s o")
    expected = r.Scene(
        r.load("gem.obj"), shading="flat", lighting="ggx", view="ambient", wireframe="over"
    )
    expected.update(normals=True, grid=True, axes=True, markers=True, shadows=True, size=(320, 240))
    expected.camera.projection = "orthographic"
    assert np.array_equal(user.picture(), user.rendered(expected))
    assert len(keys.BY_KEY) == sum(
        len(binding.keys) for group in keys.BINDINGS.values() for binding in group
    )


def test_f12_never_overwrites_and_keeps_alpha(window, folder):
    (folder / "gem.png").write_text("mine")
    user = window("gem.obj", *SMALL, "--no-ui", "--background", "transparent")
    user.do("key F12 1 F12")
    assert (folder / "gem.png").read_text() == "mine"
    for name, shading in (("gem-2.png", "phong"), ("gem-3.png", "flat")):
        with user.aside() as offscreen:
            expected = offscreen.render(user.scene.replace(shading=shading)).image
        assert np.array_equal(Image.open(name), expected) and expected[0, 0, 3] == 0


def test_it_resizes_and_survives_being_hidden(window, desktop):
    user = window("gem.obj", *SMALL, "--no-ui")
    id_ = desktop.window()
    for width, height in ((701, 333), (1, 1), (130, 400)):
        user.do(f"windowsize {id_} {width} {height}")
        user.do(f"windowunmap --sync {id_}")
        user.do(f"windowmap --sync {id_}")
        assert np.array_equal(
            user.picture(), user.rendered(user.scene.replace(size=(width, height)))
        )


def test_it_draws_nothing_while_minimised_and_catches_up(on_screen, window, monkeypatch):
    import glfw

    user = window("gem.obj", *SMALL, "--no-ui")
    before = user.picture()
    with monkeypatch.context() as minimised:  # there is no window manager to ask
        minimised.setattr(glfw, "get_framebuffer_size", lambda _: (0, 0))
        user.desktop.send("key w click 4")
        user.until(lambda: user.scene.wireframe == "over" and user.scene.camera.eye)
        user.viewer.tick(wait=False)
        assert np.array_equal(user.desktop.pixels[:240, :320], before)
    user.settle()
    assert (
        np.array_equal(user.picture(), user.rendered(user.scene)) and user.scene.wireframe == "over"
    )


def test_it_redraws_only_when_something_changed(window, monkeypatch):
    import glfw

    user, swaps = window("gem.obj", *SMALL), []
    monkeypatch.setattr(glfw, "swap_buffers", swaps.append)
    user.do("mousemove 50 50 mousemove 90 120")
    for _ in range(2):
        user.viewer.tick()
    assert not swaps
    user.do("key g")
    assert swaps


@pytest.mark.parametrize("scene", ["focus", "glass", "shadows"])
def test_a_slow_picture_is_drafted_and_then_refined_in_bands_to_the_exact_one(
    on_screen, window, monkeypatch, scene
):
    from renderer.viewer import pace, painter

    for name in ("_PAUSE", "_BAND_SECONDS", "_TRIANGLE_SECONDS", "FRAME_SECONDS"):
        monkeypatch.setattr(pace, name, 1e-12)
    monkeypatch.setattr(pace, "_MAX_BANDS", 3)
    monkeypatch.setattr(painter, "_SLICE_SECONDS", 0)
    samples = 6 if scene == "focus" else 4
    user = window(
        ASSETS / "scenes" / f"{scene}.toml",
        "--size",
        "160x100",
        "--samples",
        samples,
        "--no-ui",
        "--grid",
    )
    user.desktop.send("mousemove 50 50 mousedown 1 mousemove 70 60")
    user.until(lambda: not user.viewer.painter.is_exact)
    user.viewer.tick(wait=False)
    draft = user.picture()
    user.do("mouseup 1")
    exact = user.rendered(user.scene)
    assert np.array_equal(user.picture(), exact)
    assert 0 < np.abs(draft.astype(int) - exact).mean() < 30


def test_a_heavy_mesh_has_a_stand_in_only_while_it_moves(window, monkeypatch):
    from renderer.viewer import coarse_meshes, pace

    monkeypatch.setattr(pace, "FRAME_SECONDS", 1e-12)
    for name in ("_ELEMENTS_IN_SOFTWARE", "_ELEMENTS_ON_A_GPU"):
        monkeypatch.setattr(coarse_meshes, name, 1000)
    user = window(ASSETS / "models" / "knot.obj", *SMALL, "--no-ui")
    pane = user.viewer.painter.panes[0]

    def drafted_coarsely():
        user.drag((100, 100), (120, 100))
        return pace.elements_in([pane.draft]) <= 1200

    user.until(drafted_coarsely)
    assert np.array_equal(user.picture(), user.rendered(user.scene))


def test_time_runs_until_it_is_paused(window):
    wave = "sphere.obj", *SMALL, "--no-ui", "--vert", SHADERS / "examples" / "wave.vert"
    user = window(*wave, "--time", "0.5")
    still = user.picture()
    assert user.scene.time == 0.5
    user.desktop.send("key space")
    user.until(lambda: user.scene.time > 0.7)
    user.do("key space")
    assert np.array_equal(user.picture(), user.rendered(user.scene))
    assert not np.array_equal(user.picture(), still)


def test_auto_rotate_turns_about_the_target(window):
    user = window("gem.obj", *SMALL, *AIMED, "--no-ui")
    user.desktop.send("key r")
    user.until(lambda: user.scene.camera.eye[0] < -0.2)
    user.do("key r")
    assert (user.scene.camera.eye[1], np.linalg.norm(user.scene.camera.eye)) == pytest.approx(
        (0, 5)
    )


def test_text_and_picture_are_drawn_at_a_double_scale_not_stretched(
    on_screen, desktop, folder, offscreen
):
    expected = offscreen.render(r.Scene(r.load("gem.obj"), size=(500, 600))).image[:, :, :3]
    with Desktop((1200, 600), scale=2) as dense:
        dense.environment["PYOPENGL_PLATFORM"] = "osmesa"  # as users of other renderers have it
        dense.start("gem.obj", "--size", "500x600")
        wait_for(
            lambda: (
                np.array_equal(dense.pixels[:, :500], expected)
                and dense.pixels[:60, 500:].max() > 200
            ),
            pause=0.05,
        )
        assert dense.pixels[300, :, 0].nonzero()[0].max() == 500 + 2 * 320 - 1
        heading = dense.pixels[:60, 500:, 0].astype(int)
        # "gem.obj" is 12 pixels tall at a scale of 1.
        assert np.ptp((heading > 128).any(axis=1).nonzero()[0]) > 20
        # Stretching would spread each edge over two pixels.
        assert np.abs(np.diff(heading)).max() > 150


def test_a_file_name_that_is_not_utf8_opens(window, folder):
    name = os.fsdecode(b"caf\xe9##%s.obj")
    shutil.copy("gem.obj", name)
    user = window(name, *SMALL)
    user.press("Objects")
    assert "caf?# #%s.obj" in user.widgets
