"""The plugin, as a user meets it: through pytest in a project of their own."""

import base64
import io
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from renderer.bundled import ASSETS

NASTY = "<img src=x onerror=alert(1)></h2>&$name/../\\"
MODULE = f"""
    import os
    import pytest
    import renderer as r

    DIM = dict(ambient=float(os.environ.get("AMBIENT", 0.1)), size=(64, 48))

    def test_paths(assert_render):
        assert_render("gem.obj")
        assert_render("scene.toml")

    def test_scene_and_frame(assert_render, render_offscreen):
        scene = r.Scene(r.load("checks/gem.obj"), size=(64, 48))
        assert_render(scene, "same")
        assert_render(render_offscreen.render(scene), "same")
        assert_render(render_offscreen.render(scene, "depth", image=False), "depth")

    class TestMany:
        @pytest.mark.parametrize("word", ["a", "A", "a/b", "a:b", "long" * 99, {NASTY!r}])
        def test_word(self, assert_render, word):
            assert_render("gem.obj", background=len(word) % 7 / 7 + word.isupper() / 2, **DIM)
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def references(tmp_path, suite):
    shutil.copy(ASSETS / "models" / "gem.obj", tmp_path / "checks")
    (tmp_path / "checks" / "scene.toml").write_text(
        'size = [40, 30]\n[[objects]]\nmesh = "gem.obj"\n'
    )
    return tmp_path / "checks" / "renders" / "test_look"


def test_a_reference_that_is_the_scenes_texture_is_not_updated(suite, references):
    references.mkdir(parents=True)
    texture = shutil.copy(ASSETS / "textures" / "leaf.png", references / "test_it.png")
    with (references.parents[1] / "scene.toml").open("a") as scene:
        scene.write('material.diffuse_map = "renders/test_look/test_it.png"')
    status, said = suite(
        "--update-renders", module="def test_it(assert_render): assert_render('scene.toml')"
    )
    assert status == 1 and "would replace the texture" in said
    assert texture.read_bytes() == (ASSETS / "textures" / "leaf.png").read_bytes()


def test_from_no_reference_to_a_change_and_back(suite, references, tmp_path):
    failures = tmp_path / "render-failures"
    status, output = suite(module=MODULE)
    assert (
        status == 1
        and "8 failed" in output
        and "no reference" in output
        and "--update-renders" in output
    )
    assert not references.exists()

    assert suite("--update-renders")[0] == 0
    made = {path.name: path.read_bytes() for path in references.iterdir()}
    assert len({name.lower() for name in made}) == 10
    assert {"test_scene_and_frame.depth.npz", "TestMany.test_word[a].png"} < made.keys()
    assert [Image.open(references / f"test_paths{n}.png").size for n in ("", "-2")] == [
        (640, 360),
        (40, 30),
    ]

    status, output = suite("-n", "2", AMBIENT="0.2")
    assert status == 1 and "6 failed, 2 passed" in output and "pixels differ" in output
    assert (failures / "render-report.html").as_uri() in output
    assert len(list(failures.rglob("*.png"))) == 18
    assert made == {path.name: path.read_bytes() for path in references.iterdir()}

    page = Page(failures / "render-report.html")
    assert NASTY.removesuffix("\\") in page.text
    assert [attributes["type"] for tag, attributes in page.tags if tag == "input"] == ["range"] * 6
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert len(sources) == 18 and all(
        source.startswith("data:image/png;base64,") for source in sources
    )
    shown = {
        np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))).tobytes()
        for url in sources
    }
    assert np.asarray(Image.open(references / "TestMany.test_word[a].png")).tobytes() in shown

    assert suite()[0] == 0
    assert not [path for path in failures.rglob("*") if path.is_file()]


def test_updating_mends_what_is_wrong_and_leaves_the_rest(suite, references):
    assert suite("--update-renders", "-n", "2", module=MODULE)[0] == 0
    broken, changed, kept = (
        references / f"{name}.png"
        for name in ("test_paths", "TestMany.test_word[a]", "test_paths-2")
    )
    good, before, written = broken.read_bytes(), changed.read_bytes(), kept.stat().st_mtime_ns
    broken.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in suite("-k", "paths")[1]
    assert suite("--update-renders", AMBIENT="0.2")[0] == 0
    assert (
        broken.read_bytes() == good
        and changed.read_bytes() != before
        and kept.stat().st_mtime_ns == written
    )


def test_other_suites_import_nothing_heavy_and_get_no_files(suite, tmp_path):
    module = """
        import sys

        def test_light():
            heavy = "renderer", "numpy", "PIL", "moderngl"
            ours = {name for name in sys.modules if name.startswith(heavy)}
            assert ours == {"renderer", "renderer.testing", "renderer.testing.plugin"}
    """
    status, output = suite(module=module)
    assert status == 0, output
    assert not (tmp_path / "render-failures").exists()


def test_the_plugin_loads_with_only_what_an_old_pytest_has():
    """These are the options of pluggy 1.0's marker. StashKey came with pytest 7."""
    program = """
import pytest
def hookimpl(hookwrapper=False, optionalhook=False, tryfirst=False, trylast=False):
    return lambda function: function
pytest.hookimpl = hookimpl
del pytest.StashKey, pytest.Config, pytest.Parser, pytest.TestReport
import renderer.testing.plugin
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
