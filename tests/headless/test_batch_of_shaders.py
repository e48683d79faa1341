"""A teacher's folder of namesakes."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import connection
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS
from renderer.headless.labels import labels_for
from renderer.headless.variants import variants_named

GEM = ASSETS / "models" / "gem.obj"
ERROR_TILE = [110, 24, 24, 255]


def shader(path, red="0.2", before=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    body = f"void main() {{ color = vec4({red}, v_Normal.yz * 0.5 + 0.5, 1); }}"
    Path(path).write_text(f"#version 330\n{before}\nin vec3 v_Normal;\nout vec4 color;\n{body}\n")


def test_each_gets_a_picture_or_an_error_and_its_distance(cli, offscreen):
    (
        shader("solution.frag"),
        shader("class/ann/phong.frag"),
        shader("class/cy&lt/phong.frag", "0.2 +"),
    )
    shader("class/bob/phong.frag", "u_Red", "uniform float u_Red;")
    Path("class/bob/notes.pdf").touch()
    options = (
        "--size 48x32 --samples 0 --set u_Red=0.6 --sheet sheet.png --report "
        "marks.json --report marks.html"
    )
    status, out, err = cli(
        "render", GEM, "class", "-o", "out/", "--reference", "solution.frag", *options.split()
    )
    assert (
        status == 1
        and "1 of 4 failed" in err
        and f"passed over 1 file: {Path('class/bob/notes.pdf')}" in err
    )
    assert [line.split()[0] for line in out.splitlines()] == [
        "input",
        "reference",
        "ann",
        "bob",
        "cy&lt",
    ]

    _, ann, bob, cy = json.loads(Path("marks.json").read_text())
    covered = np.count_nonzero(offscreen.render(r.Scene(r.load(GEM), size=(48, 32)), "id").id)
    assert (ann["matches"], ann["pixels"], bob["matches"], bob["pixels"]) == (
        True,
        0,
        False,
        covered,
    )
    assert bob["worst"] == 153 - 51 and bob["mean"] == pytest.approx(102 * covered / (48 * 32))
    assert (
        cy["picture"] is None
        and "phong.frag:5" in cy["error"]
        and cy["error"].count("phong.frag") == 1
    )
    page = Path("marks.html").read_text()
    assert page.count("<tr>") == 5 and page.count("data:image/png") == 9 and "cy&amp;lt" in page
    sheet = np.asarray(Image.open("sheet.png"))
    assert sheet[len(sheet) // 2, -1].tolist() == ERROR_TILE


def test_a_picture_is_a_reference_too(tmp_path, offscreen):
    offscreen.render(r.Scene(r.load(GEM), size=(24, 16))).save(reference := tmp_path / "right.png")
    with ThreadPoolExecutor(1) as pool:
        batches = (
            r.render_batch(GEM, tmp_path / "out", reference=reference, size=(w, 16), executor=pool)
            for w in (24, 30)
        )
        (same,), (wider,) = map(r.distances, batches)
    assert (same.matches, same.worst, wider.matches) == (
        True,
        0,
        False,
    ) and "sizes differ" in wider.error


def test_a_shader_includes_only_what_is_its_own_or_given(cli):
    Path("given").mkdir()
    for path in ("secret.glsl", "given/given.glsl"):
        Path(path).write_text("float hidden() { return 0.5; }")
    includes = {
        "own": "sub/own.glsl",
        "given": "given.glsl",
        "ours": "lib/srgb.glsl",
        "up": "../../secret.glsl",
    }
    includes |= {
        "whole": Path("secret.glsl").absolute().as_posix(),
        "peer": "../own/sub/own.glsl",
        "link": "link.glsl",
    }
    for name, include in includes.items():
        shader(f"class/{name}/a.frag", before=f'#include "{include}"')
    Path("class/own/sub").mkdir(), Path("class/own/sub/own.glsl").write_text("float own;")
    if os.name == "posix":
        Path("class/link/link.glsl").symlink_to(Path("secret.glsl").absolute())
    with ThreadPoolExecutor(1) as pool:
        batch = r.render_batch(
            [GEM, "class"], "out", include=["given"], size=(24, 16), executor=pool
        )
    assert sorted(batch.labels[path] for path in batch.pictures) == ["given", "ours", "own"]
    assert all(
        "may include only" in batch.failures[Path(f"class/{name}/a.frag")]
        for name in ("up", "whole", "peer")
    )
    assert (
        cli("render", GEM, "--frag", "class/up/a.frag", "--size", "24x16", "-o", "alone.png")[0]
        == 0
    )


class HangsOnTheFirst:
    def __reduce__(self):  # a worker cannot import this module
        hang = "(scene.frag.with_name('hangs').touch(), __import__('time').sleep(600))"
        return eval, (f"lambda scene: 'first' in str(scene.frag) and {hang}",)


def test_one_that_hangs_is_stopped_and_the_rest_go_on(tmp_path, monkeypatch):
    shader(first := tmp_path / "first" / "a.frag"), shader(second := tmp_path / "second" / "a.frag")
    hangs, poll = first.with_name("hangs"), connection._ConnectionBase.poll

    def until_it_hangs(pipe, seconds):
        """The time runs out when a job hangs, and never because the machine is busy."""
        assert seconds == 5
        while not poll(pipe, 0.02):
            if hangs.exists():
                hangs.unlink()
                return False
        return True

    monkeypatch.setattr(connection._ConnectionBase, "poll", until_it_hangs)
    batch = r.render_batch(
        [GEM, first, second],
        tmp_path / "out",
        edit=HangsOnTheFirst(),
        size=(24, 16),
        jobs=1,
        timeout=5,
    )
    assert "stopped after 5 seconds" in batch.failures[first] and list(batch.pictures) == [second]


def test_one_shader_with_many_meshes_is_the_shader_of_each(cli):
    shader("tint.frag")
    assert (
        cli(
            "render",
            GEM,
            ASSETS / "models" / "knot.obj",
            "tint.frag",
            "-o",
            "out/",
            "--size",
            "24x16",
            "-j1",
        )[0]
        == 0
    )
    assert {path.name for path in Path("out").iterdir()} == {"gem.png", "knot.png"}
    assert np.asarray(Image.open("out/gem.png"))[8, 12, 0] == 51


def test_a_comparison_goes_on_past_a_broken_shader_and_tells_namesakes_apart(cli):
    shader("ann/phong.frag"), shader("bob/phong.frag", "0.2 +")
    names = "ann/phong.frag,bob/phong.frag"
    status, _, err = cli("render", GEM, "--compare", names, "--size", "48x32", "-o", "sheet.png")
    assert (
        status == 1
        and "phong.frag:5" in err
        and np.asarray(Image.open("sheet.png"))[0, -1].tolist() == ERROR_TILE
    )
    assert [variant.label for variant in variants_named(names)] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ("c/ann/src/a.frag c/bob/src/a.frag", "ann bob"),
        ("c/ann/a.frag c/bob/a.frag c/bob/b.frag", "ann/a.frag bob/a.frag b.frag"),
        ("c/a.frag c/old/a.frag", "a.frag old"),
    ],
)
def test_labels_hold_what_differs(paths, labels):
    assert list(labels_for(map(Path, paths.split())).values()) == labels.split()


def test_with_no_model_a_shader_fills_the_picture(tmp_path):
    (toy := tmp_path / "toy.frag").write_text(
        "void mainImage(out vec4 c, vec2 p) { c = vec4(0.2, p / 24., 1); }"
    )
    with ThreadPoolExecutor(1) as pool:
        batch = r.render_batch(tmp_path, tmp_path / "out", size=(24, 16), executor=pool)
    assert (np.asarray(Image.open(batch.pictures[toy]))[:, :, 0] == 51).all()


def test_an_answer_is_a_folder_whatever_it_holds_and_calls_its_files(cli):
    vertex = """#version 330
        in vec3 a_Position; uniform mat4 u_MvpMatrix; out vec3 v_Normal;
        void main() { gl_Position = u_MvpMatrix * vec4(a_Position, 1); v_Normal = vec3(0.5); }"""
    pairs = [
        ("solution.vert", "solution.frag"),
        ("class/ann/hw1.vert", "class/ann/hw1.frag"),
        ("class/bob/vertex.vert", "class/bob/fragment.frag"),
        ("class/cy/vert.glsl", "class/cy/frag.glsl"),
        ("class/dee/new.vert", "class/dee/new.frag"),
    ]
    for vert, frag in pairs:
        shader(frag)
        Path(vert).write_text(vertex)
    shader("class/dee/old.frag")
    Path("class/ann/teapot.obj").write_bytes(GEM.read_bytes())

    options = "-o out/ --size 48x32 --reference solution.frag --report marks.json -j 1"
    status, _, err = cli("render", GEM, "class", *options.split())
    rows = json.loads(Path("marks.json").read_text())
    assert {row["label"]: row["matches"] for row in rows} == {
        "reference": True,
        "ann": True,
        "bob": True,
        "cy": True,
        "dee/new.frag": True,
        "dee/old.frag": False,
    }
    assert status == 0 and f"passed over 1 file: {Path('class/ann/teapot.obj')}" in err
