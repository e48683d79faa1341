"""Ctrl+S and closing lose neither what was typed in the scene file nor what was edited in the
window.
"""

import os
import shlex
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import paper
import pytest
from benchmark.desktop import wait_for

import renderer as r
from renderer.bundled import SHADERS
from renderer.viewer import document, launch
from renderer.viewer.app import Viewer
from renderer.viewer.document import Document
from renderer.viewer.state import State
from renderer.viewer.watcher import Watcher

SCENE = """\
size = [200, 700]

[[lights]]
position = [1, 2, 2]

[[objects]]
mesh = "sphere.obj"
"""
TYPED = '\n# The new one.\n[[objects]]\nmesh = "{}"\nscale = 0.5\n'.format


@pytest.fixture
def path(folder):
    (folder / "scene.toml").write_text(SCENE)
    return folder / "scene.toml"


@pytest.fixture
def user(window, path):
    """Has made the ball very shiny."""
    user = window(path)
    user.press("shininess", across=0.97)
    return user


def is_shiny(scene):
    return scene.objects[0].material_named(None).shininess > 700


def kept_in(terminal):
    """Return the file that the last line tells the user to open."""
    command, name = shlex.split(
        terminal.splitlines()[-1].partition("to open them: ")[2].replace(os.sep, "/")
    )
    assert command == "renderer"
    return Path(name)


def test_saving_after_a_failed_reload_keeps_both_the_text_and_the_edits(user, path, capsys):
    path.write_text(SCENE + TYPED("gme.obj"))
    user.until(lambda: user.state.errors)
    user.do("key ctrl+s")
    assert path.read_text() == SCENE + TYPED("gme.obj")
    assert user.state.notice.bad and is_shiny(r.load_scene(kept_in(capsys.readouterr().err)))

    path.write_text(SCENE + TYPED("gem.obj"))
    user.until(lambda: len(user.scene.objects) == 2)
    user.do("key ctrl+s")
    assert TYPED("gem.obj") in path.read_text() and is_shiny(r.load_scene(path))


def test_saving_before_a_change_is_noticed_reads_it_instead(user, path, monkeypatch):
    monkeypatch.setattr(Watcher, "changes", lambda _: set())
    path.write_text(SCENE + TYPED("gem.obj"))
    user.do("key ctrl+s")
    assert path.read_text() == SCENE + TYPED("gem.obj")
    user.until(lambda: len(user.scene.objects) == 2)
    user.do("key ctrl+s")
    assert TYPED("gem.obj") in path.read_text() and is_shiny(r.load_scene(path))


def test_saving_during_a_reload_leaves_the_file(user, path, monkeypatch):
    go_on, load = threading.Event(), document.load
    monkeypatch.setattr(
        document, "load", lambda *words, **options: go_on.wait(60) and load(*words, **options)
    )
    path.write_text(SCENE + TYPED("gem.obj"))
    user.until(lambda: user.viewer.document.load)
    user.desktop.send("key ctrl+s")
    user.until(lambda: user.state.notice)
    go_on.set()
    assert path.read_text() == SCENE + TYPED("gem.obj")


def test_a_deleted_scene_file_is_saved_again_with_its_comments(window, path):
    path.write_text(SCENE + TYPED("gem.obj"))
    user = window(path, "--no-ui")
    path.unlink()
    user.do("key ctrl+s")
    assert TYPED("gem.obj") in path.read_text()


def test_lights_and_materials_added_on_both_sides_are_joined(user, path):
    user.press("Lights")
    user.press("Spot")
    typed = SCENE.replace("[[lights]]", "[[lights]]\ncolor = 0.5\n[[lights]]\nintensity = 2")
    path.write_text(typed + "material = { opacity = 0.5 }\n")
    user.until(lambda: user.scene.objects[0].material.opacity == 0.5)
    assert [(light.type, light.intensity) for light in user.scene.lights] == [
        ("directional", 1),
        ("point", 2),
        ("spot", 0.6),
    ]
    assert is_shiny(user.scene)


def test_a_hidden_object_keeps_its_parameters(window, path):
    typed = f"lighting = '{SHADERS / 'examples' / 'toon.glsl'}'\nparameters = {{ u_Bands = 2 }}\n"
    path.write_text(SCENE + typed + TYPED("gem.obj"))
    user = window(path)
    user.press("Objects")
    user.press("visible")
    user.do("key ctrl+s")
    user.forget_notice()
    assert typed in path.read_text() and np.array_equal(user.picture(), user.rendered(path))


def test_the_size_is_saved_only_when_the_user_has_resized_the_window(window, path):
    path.write_text(
        "version = 1\nsamples = 0\nsize = [1920, 1080]\n[camera]\neye = [0, 0, 5]\n"
        + TYPED("gem.obj")
    )
    text, user = path.read_text(), window(path)
    user.do("key ctrl+s")
    assert user.viewer.window.size[0] == 1000 and path.read_text() == text

    user.do(f"windowsize {user.desktop.window()} 520 200")
    user.do("key ctrl+s")
    assert r.load_scene(path).size == (200, 200)

    path.write_text(text + "visible = false\n")  # the size is typed in again
    user.until(lambda: not user.scene.objects[0].visible)
    user.do("key ctrl+s")
    assert r.load_scene(path).size == (1920, 1080)


@pytest.mark.parametrize("key", ["ctrl+s", "F12"])
def test_a_deleted_working_folder_closes_nothing_and_loses_nothing(window, folder, capsys, key):
    user = window("sphere.obj", "--size", "200x700")
    user.press("shininess", across=0.97)
    before = user.picture()
    shutil.rmtree(folder)
    user.do(f"key {key}")
    assert user.viewer.is_open and "working folder has been deleted" in user.state.notice.text
    window.close()
    assert np.array_equal(
        user._offscreen.render(kept_in(capsys.readouterr().err)).image[:, :, :3], before
    )


def test_a_save_that_fails_in_any_way_leaves_the_window_open(user, monkeypatch):
    monkeypatch.setattr(Document, "save", lambda *_: 1 / 0)
    user.press("Save scene")
    assert user.viewer.is_open and is_shiny(r.load_scene(kept_in(user.state.notice.text)))


@pytest.mark.parametrize(
    "ending", ["key", "button", KeyboardInterrupt, SystemExit, ZeroDivisionError]
)
def test_any_way_of_closing_keeps_the_edits(
    display, path, state_folder, monkeypatch, capsys, ending
):
    import glfw

    def edit_and_close(viewer):
        viewer.document.wait(60)
        viewer.state.scene.lights[0].intensity = 3
        if ending == "key":
            viewer.events.key(glfw.KEY_Q, 0, glfw.PRESS, 0)
        elif ending == "button":
            glfw.set_window_should_close(viewer.window.handle, True)
        else:
            raise ending

    monkeypatch.setattr(Viewer, "tick", edit_and_close)
    if isinstance(ending, str):
        launch.view(path)
    else:
        with pytest.raises(ending):
            launch.view(path)
    kept = kept_in(capsys.readouterr().err)
    assert kept.is_relative_to(state_folder) and r.load_scene(kept).lights[0].intensity == 3
    assert path.read_text() == SCENE


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)]
)
def test_the_edits_of_a_process_that_is_stopped_or_killed_are_kept(
    on_screen, desktop, path, state_folder, monkeypatch, number
):
    monkeypatch.setitem(desktop.environment, "XDG_STATE_HOME", str(state_folder))
    path.write_text(
        "markers = true\ncamera.eye = [0, 0, 9]\n" + SCENE.replace("[1, 2, 2]", "[0, 0, 2]")
    )
    process = desktop.start(path, "--no-ui", stderr=subprocess.PIPE)
    wait_for(lambda: desktop.pixels[350, 100].any())
    desktop.send("mousemove 100 350 mousedown 1 mousemove 100 200 mouseup 1")
    (backup,) = wait_for(lambda: list(state_folder.rglob("scene.toml")), pause=0.05)
    process.send_signal(number)
    terminal = process.communicate(timeout=30)[1]
    assert r.load_scene(backup).lights[0].position[1] > 0.5
    assert number == signal.SIGKILL or kept_in(terminal) == backup


def test_looking_around_and_saved_edits_leave_nothing_behind(user, window, state_folder, capsys):
    user.until(lambda: list(state_folder.rglob("*.toml")))
    user.do("key ctrl+s 1 g l")
    user.drag((20, 20), (60, 30))
    window.close()
    assert capsys.readouterr().err == "" and not list(state_folder.rglob("*.toml"))


def test_stepping_to_or_dropping_another_file_keeps_the_edits(window, folder, capsys):
    user = window(folder, "--size", "200x700")
    for leave in (
        lambda: user.do("key Right"),
        lambda: user.viewer.events.drop([str(folder / "gem.obj")]),
    ):
        user.press("shininess", across=0.97)
        edited = user.scene
        leave()
        user.until(lambda edited=edited: user.scene is not edited)
        user.settle()
        kept = r.load_scene(kept_in(capsys.readouterr().err))
        assert is_shiny(kept) and kept.objects[0].mesh.path == edited.objects[0].mesh.path


def test_lights_that_go_along_to_the_next_model_are_kept_only_at_the_end(window, folder, capsys):
    user = window(folder, "--size", "200x700")
    user.press("Lights")
    user.press("Spot")
    user.do("key Right")
    user.until(lambda: user.viewer.document.name == "sphere.obj")
    assert capsys.readouterr().err == ""
    window.close()
    assert r.load_scene(kept_in(capsys.readouterr().err)).lights[-1].type == "spot"


def test_a_programs_scene_is_kept_whole_even_with_no_state_folder(
    folder, state_folder, monkeypatch, capsys
):
    (state_folder / "unsaved").write_text("a file is in the way")
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    scene = r.Scene(paper.square(materials={"mine": r.Material(diffuse=(1, 0, 0))}))
    opened = Document(State(scene), lambda scene: scene)
    scene.ambient = 1
    opened.leave()
    kept = r.load_scene(kept_in(capsys.readouterr().err))
    assert (kept.ambient, kept.objects[0].material_named("mine").diffuse) == ((1, 1, 1), (1, 0, 0))


def test_a_backup_that_the_user_has_changed_is_left_alone(user, window, state_folder, capsys):
    user.until(lambda: list(state_folder.rglob("scene.toml")))
    (backup,) = state_folder.rglob("scene.toml")
    backup.write_text("# mine now")
    window.close()
    assert backup.read_text() == "# mine now" and is_shiny(
        r.load_scene(kept_in(capsys.readouterr().err))
    )


def test_a_model_whose_name_is_not_utf8_can_be_saved(window, folder):
    user = window(shutil.copy("gem.obj", "caf\udce9.obj"), "--size", "200x150", "--no-ui")
    user.do("key ctrl+s")
    assert np.array_equal(user.picture(), user.rendered(folder / "caf\udce9.toml"))
