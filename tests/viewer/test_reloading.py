"""Saving files while the real window is open, dropping them on it, and stepping through them."""

import ctypes
import gc
import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import SHADERS
from renderer.gpu import raw

SMALL = "--size", "160x120", "--no-ui"
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
QUAD = (
    "mtllib quad.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.5\nusemtl paint\n"
    "f 1/1 2/1 3/1 4/1\n"
)
LIT_BY_AMBIENT = "--light", "none", "--ambient", "1"


def plain(color):
    return (
        "#version 330 core\nout vec4 color;\n"
        "void main() {{ color = vec4({}, {}, {}, 255) / 255.0; }}\n"
    ).format(*color)


def middle(user):
    return user.picture()[60, 80].tolist()


def turns(user, color):
    user.until(lambda: middle(user) == color and user.viewer.is_idle)


@pytest.fixture
def shader(folder):
    path = folder / "mine.frag"
    path.write_text(plain(RED))
    return path


def test_every_way_of_saving_a_shader(window, shader, folder, capsys, monkeypatch):
    # A moment, even on a busy machine.
    monkeypatch.setattr("renderer.viewer.watcher._GRACE_SECONDS", 60)
    user = window("sphere.obj", "--frag", shader, *SMALL)
    turns(user, RED)
    shader.write_text(plain(GREEN))
    turns(user, GREEN)

    (folder / "scratch").write_text(plain(BLUE))
    (folder / "scratch").replace(shader)
    turns(user, BLUE)

    for hollow, color in ((lambda: shader.write_text(""), RED), (shader.unlink, GREEN)):
        hollow()
        time.sleep(0.05)
        user.do("key 3")  # a frame that is drawn in the middle of the save
        shader.write_text(plain(color))
        turns(user, color)

    def save_often():
        for number in range(20):
            (folder / "scratch").write_text(plain([number, 7, 7]))
            (folder / "scratch").replace(shader)
            time.sleep(0.02)

    editor = threading.Thread(target=save_often)
    editor.start()
    user.until(lambda: not editor.is_alive())
    turns(user, [19, 7, 7])
    assert capsys.readouterr().err == ""


def test_a_shader_that_stays_deleted_is_reported(window, shader):
    user = window("sphere.obj", "--frag", shader, *SMALL)
    shader.unlink()
    user.until(lambda: "no such shader file" in user.state.errors.get("draw", ""))
    assert middle(user) == RED


def test_includes_are_watched_even_before_they_exist(window, shader, folder):
    shader.write_text(
        '#version 330 core\n#include "parts/tint.glsl"\nout vec4 color;\n'
        "void main() { color = TINT; }\n"
    )
    user = window("sphere.obj", "--frag", shader, *SMALL)
    assert "cannot find" in user.state.errors["draw"]
    (folder / "parts").mkdir()
    for tint, color in (("0, 1, 0", GREEN), ("0, 0, 1", BLUE)):
        (folder / "parts" / "tint.glsl").write_text(f"#define TINT vec4({tint}, 1)\n")
        turns(user, color)


def test_a_broken_shader_keeps_the_last_picture_under_its_error(window, shader, capsys):
    shader.write_text("#version 330 core\nvoid main() { oops }\n")
    user = window("sphere.obj", "--frag", shader, "--size", "400x300")
    assert "mine.frag:2:" in capsys.readouterr().err
    with user.aside(), r.Offscreen(shortcuts=False) as unculled:
        assert np.array_equal(
            user.picture()[100:], unculled.render(user.scene.replace(frag=None)).image[100:, :, :3]
        )
    shader.write_text(plain(GREEN))
    user.until(lambda: not user.state.errors and user.viewer.is_idle)
    good = user.picture()

    shader.write_text(plain(BLUE).replace("vec4(0", "vec4(zero"))
    user.until(lambda: user.state.errors and user.viewer.is_idle)
    assert np.array_equal(user.picture()[150:], good[150:]) and good[150, 200].tolist() == GREEN
    assert (user.picture()[:60] != good[:60]).any(axis=2).mean() > 0.3
    user.drag((20, 250), (60, 250))
    user.do("key g g")
    user.forget_notice()
    assert capsys.readouterr().err.count("mine.frag:3:") == 1

    shader.write_text(plain(BLUE))
    user.until(lambda: not user.state.errors and user.viewer.is_idle)
    assert np.array_equal(user.picture(), user.rendered(user.scene))


def test_values_survive_a_reload_and_a_name_that_goes_is_no_error(window, shader):
    tinted = (
        "#version 330 core\nuniform vec3 u_Tint;\nout vec4 color;\n"
        "void main() { color = vec4(u_Tint.%s, 1); }\n"
    )
    shader.write_text(tinted % "rgb")
    user = window("sphere.obj", "--frag", shader, "--set", "u_Tint=1,0,0", *SMALL)
    for text, color in ((tinted % "rgb", RED), (plain(GREEN), GREEN), (tinted % "bgr", BLUE)):
        shader.write_text(text)
        turns(user, color)
        assert not user.state.errors


def test_a_misspelt_parameter_on_the_command_line_is_an_error(cli, display, folder):
    status, _, error = cli(
        "sphere.obj", "--lighting", SHADERS / "examples" / "toon.glsl", "--set", "u_Bends=2"
    )
    assert status == 1 and "did you mean 'u_Bands'" in error


def test_materials_and_textures_reload_without_the_geometry(window, folder, monkeypatch):
    (folder / "quad.obj").write_text(QUAD)
    (folder / "quad.mtl").write_text("newmtl paint\nKd 1 0 0\n")
    user = window("quad.obj", *SMALL, *LIT_BY_AMBIENT)
    turns(user, RED)
    shape = user.viewer.painter.frames[0].draw_list.calls[0].mesh
    with monkeypatch.context() as patch:
        patch.delattr("renderer.viewer.reloading.load")
        Image.new("RGB", (2, 2), "lime").save("paint.png")
        (folder / "quad.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n")
        turns(user, GREEN)
        Image.new("RGB", (2, 2), "blue").save("paint.png")
        turns(user, BLUE)
    assert user.viewer.painter.frames[0].draw_list.calls[0].mesh is shape


def test_a_mesh_reloads_with_the_camera_where_it_was(window, folder):
    user = window("sphere.obj", *SMALL)
    before, view = user.picture(), user.viewer.viewport.layout().view()
    (folder / "sphere.obj").write_text("v 0 0 0\nf 1 2 9\n")
    user.until(lambda: user.state.errors)
    assert np.array_equal(user.picture(), before)
    (folder / "sphere.obj").write_text("v 0 0 0\nv 0.3 0 0\nv 0 0.3 0\nf 1 2 3\n")
    user.until(lambda: not user.state.errors and user.viewer.is_idle)
    expected = r.Scene(
        r.load("sphere.obj"), camera=r.Camera(eye=view.eye, target=view.target), size=(160, 120)
    )
    assert np.array_equal(user.picture(), user.rendered(expected))


def test_a_scene_file_s_edits_join_those_made_in_the_window(window, folder):
    text = '{}\n[[objects]]\nmesh = "sphere.obj"\nmaterial = {{ diffuse = {} }}\n'.format
    path = folder / "scene.toml"
    path.write_text(text("grid = true", [1, 0, 0]))
    user = window(path, *SMALL, *LIT_BY_AMBIENT)
    user.drag((20, 20), (60, 30))
    user.do("key 1")
    eye, mesh = user.scene.camera.eye, user.scene.objects[0].mesh

    path.write_text(text("shadows = tru", [0, 1, 0]))
    user.until(lambda: "scene.toml:1" in user.state.errors.get("reload", ""))
    path.write_text(text("ambient = 0", [0, 1, 0]))  # which the command line overrides
    turns(user, GREEN)
    assert (user.scene.camera.eye, user.scene.shading, user.scene.grid) == (eye, "flat", False)
    assert user.scene.objects[0].mesh is mesh and not user.state.errors

    path.write_text(
        text("camera = { eye = [0, 0, 9] }", [0, 0, 1])
        + '[[objects]]\nmesh = "new.obj"\nscale = 0.1\n'
    )
    user.until(lambda: "new.obj" in user.state.errors.get("reload", ""))
    shutil.copy("gem.obj", "new.obj")
    turns(user, BLUE)
    assert user.scene.camera.eye == (0, 0, 9) and len(user.scene.objects) == 2


def test_pictures_that_a_scene_or_a_parameter_names_are_watched(window, folder, shader):
    Image.new("RGB", (2, 2), "red").save("paint.png")
    (folder / "scene.toml").write_text(
        '[[objects]]\nmesh = "sphere.obj"\nmaterial.diffuse = 1\n'
        'material.diffuse_map = "paint.png"\n'
    )
    shader.write_text(
        "#version 330 core\nuniform sampler2D u_Paint;\nout vec4 c;\n"
        "void main() { c = texture(u_Paint, vec2(0)); }"
    )
    for name, color, words in (
        ("lime", GREEN, ("scene.toml", *LIT_BY_AMBIENT)),
        ("blue", BLUE, ("sphere.obj", shader, "--set", "u_Paint=paint.png")),
    ):
        user = window(*words, *SMALL)
        Image.new("RGB", (2, 2), name).save("paint.png")
        turns(user, color)


def test_500_reloads_leave_gl_objects_and_memory_flat(window, shader):
    user = window("gem.obj", "--frag", shader, *SMALL, "--samples", "0")
    ctx, tests = user.viewer.painter.gpu.ctx, []
    for kind in ("Program", "Shader", "Buffer", "Texture", "VertexArray", "Framebuffer"):
        tests.append(raw.function(ctx, f"glIs{kind}", ctypes.c_bool, ctypes.c_uint))

    def reload(count):
        for number in range(count):
            color = [255 * (number % 4 == 1), 255 * (number % 4 == 3), 0]
            shader.write_text(f"{plain(color)}// {number}\n" + "oops" * (number % 2 == 0))
            user.until(
                lambda broken=number % 2 == 0: (
                    bool(user.state.errors) == broken and user.viewer.is_idle
                )
            )
        assert middle(user) == GREEN
        gc.collect()
        ctx.gc()
        return [sum(map(test, range(1, 5000))) for test in tests], len(gc.get_objects())

    (objects, memory), (later_objects, later_memory) = reload(20), reload(500)
    assert later_objects == objects
    assert later_memory < memory + 250


def test_dropping_and_stepping_through_shaders(window, shader, folder):
    (folder / "next.frag").write_text(plain(GREEN))
    (folder / "only_included.glsl").write_text("float half_of(float x) { return x / 2.0; }\n")
    (folder / "pair.frag").write_text(plain(BLUE))
    shutil.copy(SHADERS / "starters" / "pair.vert", folder)
    user = window("sphere.obj", *SMALL)
    stock = user.picture()
    user.viewer.events.drop([str(shader)])
    turns(user, RED)
    for key, color, vert in (
        ("n", GREEN, None),
        ("n", BLUE, folder / "pair.vert"),
        ("n", RED, None),
        ("shift+n", BLUE, folder / "pair.vert"),
    ):
        user.do(f"key {key}")
        assert (middle(user), user.scene.vert) == (color, vert)
    user.do("key BackSpace")
    assert np.array_equal(user.picture(), stock)


def test_stepping_through_a_folder_keeps_the_look_and_passes_a_bad_file(window, folder, capsys):
    (folder / "half.obj").write_bytes(b"\x89PNG\r\n\x1a\n")
    user = window(folder, *SMALL)
    user.do("key 1")
    gem = user.picture()
    assert np.array_equal(
        gem, user.rendered(r.Scene(r.load("gem.obj"), shading="flat", size=(160, 120)))
    )
    user.do("key Right")
    assert "half.obj" in capsys.readouterr().err and user.state.notice.bad
    assert np.array_equal(user.picture(), gem)
    user.do("key Next")
    assert np.array_equal(
        user.picture(),
        user.rendered(r.Scene(r.load("sphere.obj"), shading="flat", size=(160, 120))),
    )


def test_several_files_are_shown_together_and_then_one_by_one(window):
    user = window("sphere.obj", "gem.obj", *SMALL)
    for names in (["sphere.obj", "gem.obj"], ["sphere.obj"], ["gem.obj"]):
        assert [obj.mesh.path.name for obj in user.scene.objects] == names
        user.do("key Right")


def test_the_window_answers_and_shows_progress_during_a_load(window, folder, monkeypatch):
    from renderer.viewer import document

    user, go_on, open_inputs = (
        window("sphere.obj", "--size", "400x300"),
        threading.Event(),
        document.open_inputs,
    )
    before = user.picture()

    def slowly(paths, assets, progress):
        progress(0.5)
        go_on.wait(60)
        return open_inputs(paths, assets, progress)

    monkeypatch.setattr(document, "open_inputs", slowly)
    user.viewer.events.drop([str(folder / "gem.obj")])
    user.until(lambda: not np.array_equal(user.picture()[:40], before[:40]))
    user.desktop.send("key w")
    user.until(lambda: not np.array_equal(user.picture()[100:], before[100:]))
    go_on.set()
    user.settle()
    assert user.scene.objects[0].mesh.path == Path("gem.obj").absolute()
