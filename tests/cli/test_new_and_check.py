import shlex
from pathlib import Path

import pytest

from renderer.bundled import ASSETS


@pytest.mark.parametrize(
    ("words", "files"),
    [
        (["mine"], ["mine.glsl"]),
        (["my shader.frag"], ["my shader.frag"]),
        (["mine.vert"], ["mine.vert"]),
        (["mine", "--kind", "pair"], ["mine.frag", "mine.vert"]),
        (["mine.geom"], ["mine.frag", "mine.geom", "mine.vert"]),
    ],
)
def test_a_starter_checks_and_runs_by_the_command_that_is_printed(cli, request, words, files):
    if "mine.geom" in files:
        request.getfixturevalue("whole_opengl")
    status, printed, _ = cli("new", *words)
    assert status == 0 and sorted(path.name for path in Path().iterdir()) == files
    assert cli("check", *files)[0] == 0
    options = shlex.split(printed.splitlines()[-1])[1:]
    assert cli(
        "render", ASSETS / "models" / "gem.obj", "-o", "a.png", "--size", "16x16", *options
    ) == (0, "", "")


def test_new_never_overwrites(cli):
    Path("mine.frag").write_text("precious")
    status, _, error = cli("new", "mine", "--kind", "pair")
    assert status == 1 and "already exists" in error
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [
        ("mine.frag", "precious")
    ]


def test_check_reports_every_bad_file_and_goes_on(cli):
    Path("bad.frag").write_text("void main() {\n  gl_FragColor = oops;\n}")
    Path("good.frag").write_text("void main() { gl_FragColor = vec4(TINT); }")
    Path("functions.glsl").write_text("\n\nfloat f() { return nope; }")
    status, printed, errors = cli(
        "check", "bad.frag", "gone.frag", "functions.glsl", "good.frag", "-D", "TINT=1.0"
    )
    assert (status, printed) == (1, "good.frag: ok\n")
    assert all(
        part in errors
        for part in ("bad.frag:2:", "gone.frag:1:1: error: no such", "functions.glsl:3:")
    )


def test_check_links_one_stage_of_each_kind_whatever_their_names(cli):
    Path("a.vs").write_text(
        "varying vec3 tone; void main() { tone = vec3(1.0); gl_Position = vec4(0.0); }"
    )
    Path("b.fs").write_text("\nvarying vec2 tone; void main() { gl_FragColor = tone.xyxy; }")
    status, _, errors = cli("check", "a.vs", "b.fs")
    assert status == 1 and "tone" in errors and "vec2" in errors
