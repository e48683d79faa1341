"""A picture is kept only if it was made from the same inputs and settings."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.formats import load
from renderer.headless.batch_job import OptionsEdit
from renderer.headless.journal import Journal

OBJ = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
FRAG = """#include "tint.glsl"
uniform sampler2D u_DiffuseMap, u_Picture;
void main() {
        gl_FragColor = TINT * (texture(u_DiffuseMap, vec2(0.5)) + texture(u_Picture, vec2(0.5))); }
"""


def paint(path, color):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (2, 2), color).save(path)


def rewrite(path, old, new):
    """Edit a file, and put its time back."""
    status = Path(path).stat()
    Path(path).write_text(Path(path).read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(autouse=True)
def files(cli):
    paint("in/textures/t.bmp", "red"), paint("sampled.png", "black")
    Path("in/m.obj").write_text(OBJ)
    Path("in/m.mtl").write_text("newmtl a\nmap_Kd t.bmp\nnewmtl unused\nmap_Kd other.bmp\n")
    Path("own.frag").write_text(FRAG)
    Path("lib").mkdir(), Path("lib/tint.glsl").write_text("#define TINT 0.9")
    Path("stage.toml").write_text(
        'frag = "own.frag"\ninclude = "lib"\nparameters.u_Picture = "sampled.png"\n'
    )


def batch(folder, model="in/m.obj", **options):
    with ThreadPoolExecutor(1) as executor:
        result = r.render_batch(
            model, folder, scene="stage.toml", size=(16, 16), executor=executor, **options
        )
    assert not result.failures


def edited_batch(folder, **options):
    batch(folder, edit=lambda scene: scene.update(samples=0), **options)


def frames(folder, model="in/m.obj", resume=False, **settings):
    scene = r.load_scene("stage.toml").replace(objects=[r.load(model)], size=(16, 16), **settings)
    r.Animation.turntable(scene, 2).save(f"{folder}/f.png", resume=resume)


def own_frames(folder, model="in/m.obj", resume=False, **settings):
    scene = r.load_scene("stage.toml").replace(objects=[r.load(model)], size=(16, 16), **settings)
    r.Animation(lambda frame: scene, 2).save(f"{folder}/f.png", resume=resume)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def drawn_by(run):
    """Return the names of the files in `out` that a run writes."""
    for path in Path("out").iterdir():
        os.utime(path, (0, 0))
    run()
    return {path.name for path in Path("out").iterdir() if path.stat().st_mtime}


def a_namesake():
    # Wine 8 lacks the call behind the default.
    shutil.copytree("in", "other", copy_function=shutil.copy)
    rewrite("other/m.obj", "v 0 1 0", "v 1 2 0")
    return {"model": "other/m.obj"}


CHANGES = {
    "mesh": lambda: rewrite("in/m.obj", "v 0 1 0", "v 1 2 0"),
    "library": lambda: (paint("in/u.bmp", "blue"), rewrite("in/m.mtl", "t.bmp", "u.bmp")),
    "texture": lambda: paint("in/textures/t.bmp", "blue"),
    "a nearer texture": lambda: paint("in/t.bmp", "blue"),
    "sampler": lambda: paint("sampled.png", "blue"),
    "shader": lambda: rewrite("own.frag", "TINT *", "0.2f *"),
    "include": lambda: rewrite("lib/tint.glsl", "0.9", "0.5"),
    "a nearer include": lambda: Path("tint.glsl").write_text("#define TINT 0.5"),
    "scene file": lambda: rewrite("stage.toml", "frag =", "background = 0.5\nfrag ="),
    "setting": lambda: {"background": "navy"},
    "namesake": a_namesake,
    "picture": lambda: [paint(path, "pink") for path in Path("out").iterdir()],
}


@pytest.mark.parametrize(
    ("run", "change"),
    [
        *product([batch, frames], CHANGES),
        *product([edited_batch, own_frames], ["mesh", "sampler", "include"]),
    ],
)
def test_after_any_change_resuming_gives_what_a_new_run_does(run, change):
    run("out")
    assert not drawn_by(lambda: run("out", resume=True))
    options = options if isinstance(options := CHANGES[change](), dict) else {}
    stale = contents("out")
    run("out", resume=True, **options), run("new", **options)
    assert contents("out") == contents("new") != stale
    assert not drawn_by(lambda: run("out", resume=True, **options))


def test_a_batch_keeps_a_picture_without_loading_its_mesh(monkeypatch):
    batch("out")
    monkeypatch.delattr(load, "load")
    assert not drawn_by(lambda: batch("out", resume=True))


@pytest.mark.parametrize("words", ["in --scene stage.toml", "in/m.obj stage.toml --turntable 1"])
def test_the_command_heeds_the_options_that_draw(cli, words):
    def run(more):
        assert cli("render", *words.split(), "-o", "out/", *more.split())[0] == 0

    run("--size 8x8 --fov 40")
    assert not drawn_by(lambda: run("--resume --verbose --fov 40 --size 8x8"))
    assert drawn_by(lambda: run("--resume --size 8x8 --fov 41"))
    assert drawn_by(lambda: run("--resume --size 8x8 --fov 41 --pass depth"))


def test_an_edit_counts_by_what_it_does():
    def stretch(factor):
        return lambda scene: setattr(
            scene.objects[0].mesh, "positions", scene.objects[0].mesh.positions * factor
        )

    batch("out", edit=stretch((1, 2, 1)))
    assert not drawn_by(lambda: batch("out", edit=stretch((1, 2, 1)), resume=True))
    assert drawn_by(lambda: batch("out", edit=stretch((1, 3, 1)), resume=True))


def test_a_picture_whose_texture_was_saved_while_it_was_drawn_is_not_kept():
    def save_texture(scene):
        paint("in/textures/t.bmp", "blue")
        os.utime("in/textures/t.bmp", ns=(time.time_ns(), time.time_ns()))

    batch("out", edit=OptionsEdit(lambda scene, _: save_texture(scene), {}))
    assert drawn_by(lambda: batch("out", edit=OptionsEdit(lambda *_: None, {}), resume=True))


def test_only_the_frames_that_differ_are_drawn(offscreen):
    def save(height, lifted, context=offscreen):
        def scene_at(frame):
            mesh = r.Mesh(
                np.array([[0, 0, 0], [1, 0, 0], [0, height if lifted(frame) else 1, 0]]),
                [[0, 1, 2]],
            )
            return r.Scene(mesh, size=(8, 8), shutter=0.5, samples=2)

        return lambda: r.Animation(scene_at, 3).save("out/#.png", offscreen=context, resume=True)

    save(2, lambda frame: frame == 1)()
    assert drawn_by(save(3, lambda frame: frame == 1)) == {"1.png"}
    # Only its blur shows it.
    assert drawn_by(save(3, lambda frame: frame == 1 or frame > 2)) == {"2.png"}
    with r.Offscreen(size=(9, 9)) as larger:
        assert len(drawn_by(save(3, lambda frame: frame == 1 or frame > 2, larger))) == 3


def test_a_journal_survives_a_line_that_was_cut_off():
    frames("out")
    journal = Journal(Path("out")).path
    journal.write_bytes(journal.read_bytes()[:-9])
    assert len(drawn_by(lambda: frames("out", resume=True))) == 1
    assert not drawn_by(lambda: frames("out", resume=True))


def test_with_nowhere_to_keep_a_journal_everything_is_drawn(monkeypatch):
    monkeypatch.setenv("RENDERER_CACHE", "own.frag")
    frames("out")
    with pytest.warns(r.RendererWarning, match="cannot write it"):
        assert len(drawn_by(lambda: frames("out", resume=True))) == 2
