"""What is stored as a reference, by which rule it is compared, and how references are kept tidy."""

import shutil

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import renderer as r
from renderer.bundled import ASSETS

# Frames that are made up, so that any driver can be played and the run needs no OpenGL.
MADE_UP = """
    import os
    import numpy as np
    import pytest
    import renderer as r

    def frame(**arrays):
        made = r.Frame(**arrays)
        made.driver = os.environ.get("DRIVER", "Acme 1, OpenGL 4.6")
        return made

    def picture():
        image = np.full((20, 30, 4), (50, 50, 50, 255), np.uint8)
        image[5:15, 5:15, :3] = 200
        image[5, 5, 0] -= int(os.environ.get("SPECK", 0))
        image[18, :, 0] += int(os.environ.get("LINE", 0))
        return frame(image=image)

    def test_shared(assert_render):
        assert_render(picture())

    def test_own(assert_render):
        assert_render(picture(), per_driver=True)

    def test_depth(assert_render):
        depth = np.arange(1, 601, dtype="f4").reshape(20, 30)
        assert_render(frame(depth=depth * float(os.environ.get("SCALE", 1))))
"""
OTHER = "Zeta (2), OpenGL 3.3"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "checks" / "renders" / "test_look"


def names(folder):
    return {path.name for path in folder.glob("*")}


def test_the_rule_follows_the_driver_and_an_update_says_what_it_wrote(suite, folder):
    status, said = suite("--update-renders", module=MADE_UP)
    assert status == 0 and said.count(": new") == 3
    assert names(folder) == {"test_shared.png", "test_own@acme-1.png", "test_depth.npz"}
    assert np.array_equal(np.load(folder / "test_depth.npz")["depth"].ravel(), np.arange(1, 601))

    said = suite(SPECK="2", SCALE="2")[1]
    assert "3 failed" in said and "1 of 600 pixels differ" in said and "by 600 at most" in said
    said = suite("-k", "not own", DRIVER=OTHER, SPECK="2", SCALE="2")[1]
    assert (
        "1 failed, 1 passed" in said and "drawn by Acme 1" in said and f"drawn by {OTHER}" in said
    )

    status, said = suite("--update-renders", "--prune-renders", DRIVER=OTHER, LINE="60")
    assert (
        "test_shared.png: 30 of 600 pixels differ (5%), by 60.0" in said
        and "test_depth" not in said
    )
    assert {"test_own@acme-1.png", "test_own@zeta-2.png"} < names(folder) and suite("-k", "own")[
        0
    ] == 0


def test_plain_pictures_from_before_still_serve_until_they_are_updated(suite, folder):
    folder.mkdir(parents=True)
    grey = np.full((20, 30), 50, np.uint8)
    grey[5:15, 5:15] = 200
    (
        Image.fromarray(grey).save(folder / "test_shared.png"),
        Image.fromarray(grey).save(folder / "test_own.png"),
    )
    nearest_white = np.linspace(255, 0.15 * 255, 600).round().astype(np.uint8).reshape(20, 30)
    Image.fromarray(nearest_white).save(folder / "test_depth.png")
    status, said = suite(module=MADE_UP, SPECK="2")
    assert status == 0 and "stores the passes' numbers" in said and "no test used" not in said
    status, said = suite("--update-renders")
    assert (
        "now records its driver" in said
        and "no test used" in said
        and "test_depth.npz" in names(folder)
    )
    assert "2 failed" in suite(SPECK="2")[1]


def test_a_reference_that_was_edited_is_not_trusted_for_its_checksum(suite, folder):
    suite("--update-renders", module=MADE_UP)
    with Image.open(folder / "test_shared.png") as image:
        notes = PngImagePlugin.PngInfo()
        for key, text in image.text.items():
            notes.add_text(key, text)
        image.putpixel((0, 0), (55, 50, 50, 255))
        image.save(folder / "test_shared.png", pnginfo=notes)
    assert len(notes.chunks) == 3 and "1 of 600 pixels differ" in suite()[1]


def test_only_a_full_run_that_passes_removes_what_no_test_used(suite, folder):
    suite("--update-renders", module=MADE_UP)
    (folder.parent / "test_gone").mkdir(), (folder.parent / "holiday").mkdir()
    stale = [folder / "test_old.png", folder.parent / "test_gone" / "test_it.npz"]
    for path in (*stale, folder / "notes.txt", folder.parent / "holiday" / "beach.png"):
        path.touch()
    before = set(folder.parent.rglob("*"))

    assert suite()[1].count("no test used") == 2
    for options, environment in (
        (["-k", "shared", "-n", "1"], {}),
        (["checks/test_look.py::test_own"], {}),
        ([], {"SCALE": "2"}),
    ):
        said = suite("--prune-renders", *options, **environment)[1]
        assert "no reference was removed" in said and "no test used" not in said
    suite(
        "--prune-renders",
        module=MADE_UP.replace("def test_shared", "@pytest.mark.skip\n    def test_shared"),
    )
    assert folder / "test_old.png" in set(folder.iterdir()) and "test_shared.png" in names(folder)
    assert suite("--prune-renders", "-n", "2", module=MADE_UP)[0] == 0
    assert before - set(folder.parent.rglob("*")) == set(stale)


def test_nothing_empty_or_incomplete_is_stored(suite, folder, tmp_path):
    shutil.copy(ASSETS / "models" / "gem.obj", tmp_path / "checks")
    square = "mtllib {}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    for name, statement in (
        ("lost", "map_Kd lost.png"),
        ("broken", "map_Kd broken.png"),
        ("odd", "sheen 1"),
    ):
        (tmp_path / "checks" / f"{name}.obj").write_text(square.format(name))
        (tmp_path / "checks" / f"{name}.mtl").write_text(f"newmtl a\n{statement}\n")
    (tmp_path / "checks" / "broken.png").write_text("<html>")
    module = """
        import pytest

        AWAY = dict(eye=(0, 3, 9), target=(0, 0, 20), size=(40, 30))

        @pytest.mark.parametrize("more", [{}, {"pass_name": "depth"}])
        def test_refused_empty(assert_render, more):
            assert_render("gem.obj", **AWAY, **more)

        def test_refused_guides_alone(assert_render):
            assert_render("gem.obj", size=(40, 30), grid=True, opacity=0)

        @pytest.mark.parametrize("name", ["lost", "broken"])
        def test_refused_texture(assert_render, name):
            assert_render(f"{name}.obj", size=(40, 30))

        def test_refused_not_empty(assert_render):
            assert_render("gem.obj", size=(40, 30), empty=True)

        def test_stored(assert_render):
            assert_render("gem.obj", **AWAY, empty=True)
            assert_render("odd.obj", size=(40, 30))
    """
    status, said = suite("--update-renders", module=module)
    assert (
        status == 1
        and "6 failed, 1 passed" in said
        and "say `empty=True`" in said
        and "without a file" in said
    )
    assert names(folder) == {"test_stored.png", "test_stored-2.png"}


def test_the_fixture_takes_the_commands_names(suite, folder, cli):
    model = ASSETS / "models" / "vase.obj"
    named = {
        "orbit": (70, 10),
        "fov": 50,
        "up": "z",
        "diffuse": "red",
        "light": "3,4,5:color=gold",
        "samples": 0,
    }
    module = f"def test_it(assert_render): assert_render({str(model)!r}, size=(48, 32), **{named})"
    assert suite("--update-renders", module=module)[0] == 0
    words = (
        word for name, value in named.items() for word in (f"--{name}", str(value).strip("()"))
    )
    assert cli("render", model, "-o", "command.png", "--size", "48x32", *words)[0] == 0
    assert np.array_equal(Image.open("command.png"), Image.open(folder / "test_it.png"))


def test_overrides_leave_the_users_scene_as_it_was():
    from renderer.headless.overrides import with_overrides

    scene = r.Scene(
        r.Object(r.Mesh([[0, 0, 0]]), parameters={"a": 1, "b": 2}), camera=r.Camera(eye=(1, 2, 3))
    )
    before = repr(scene)
    twin = with_overrides(
        scene, up=(0, 0, 1), orbit=(1, 2), scale=2, set={"a": 3}, light=[(1, 2, 3), "none"]
    )
    assert repr(scene) == before and (twin.camera.up, twin.camera.eye) == ((0, 0, 1), None)
    assert (twin.parameters, twin.objects[0].parameters, twin.objects[0].scale) == (
        {"a": 3},
        {"b": 2},
        (2, 2, 2),
    )
    assert [light.position for light in twin.lights] == [(1, 2, 3)]
    with pytest.raises(r.RendererError, match="did you mean 'eye'"):
        with_overrides(scene, eyes=(1, 2, 3))
