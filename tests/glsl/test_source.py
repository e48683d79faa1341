"""Includes, macros and errors, through the real compiler."""

import os

import paper
import pytest

import renderer as r

MAIN = "out vec3 c;\nvoid main() { c = vec3(VALUE); }\n"
HEAD = "#version 330\n#pragma renderer linear\n"


@pytest.fixture
def run(offscreen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def render(files, **settings):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        stages = {name[-4:]: name for name in files if name.startswith("a.")}
        return paper.linear(offscreen, paper.head_on(paper.square(), **stages | settings))[
            16, 16, 0
        ]

    return render


def test_includes_nest_and_are_read_once(run):
    files = {
        "a.frag": HEAD
        + '#include "sub/one.glsl"\n#include "sub/two.glsl"\n#define VALUE one()\n'
        + MAIN,
        "sub/one.glsl": '#include "two.glsl"\nfloat one() { return two() + 1.0; }',
        "sub/two.glsl": "float two() { return 2.0; }",
    }
    assert run(files) == 3


def test_the_including_folder_comes_first_then_the_given_ones_then_the_library(run):
    shader = {"a.frag": HEAD + '#include "reflection.glsl"\n#define VALUE PI\n' + MAIN}
    assert run(shader, include=["first"]) == pytest.approx(3.14159, abs=1e-4)
    assert run(shader | {"first/reflection.glsl": "#define PI 2.0"}, include=["first"]) == 2
    assert run(shader | {"reflection.glsl": "#define PI 1.0"}, include=["first"]) == 1


def test_includes_in_comments_and_dead_branches_are_passed_over(run):
    assert (
        run(
            {
                "a.frag": HEAD
                + '/*\n#include "no"\n*/\n#if 0\n#include "no"\n#endif\n#define VALUE 4\n'
                + MAIN
            }
        )
        == 4
    )


def test_a_define_replaces_the_files_own(run):
    assert run({"a.frag": HEAD + "#define VALUE 1.0\n" + MAIN}, defines={"VALUE": "2.0 * 3.0"}) == 6


@pytest.mark.parametrize("value", ["1\n#error injected", "1 // x", "1 \\"])
def test_a_define_stays_one_macro(run, value):
    with pytest.raises(r.ShaderError, match="one line of GLSL"):
        run({"a.frag": HEAD + MAIN}, defines={"VALUE": value})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_as_editors_save_it(run, encoding, newline):
    text = "// Schattierung für Anfänger, déjà vu\n\n" + HEAD + "#define VALUE 5 // größer\n" + MAIN
    assert run({"a.frag": text.replace("\n", newline).encode(encoding)}) == 5


def test_an_edit_shows_in_the_next_frame_even_with_the_same_time_stamp(run, tmp_path):
    files = {"a.frag": HEAD + '#include "v.glsl"\n' + MAIN}
    for value in (1, 2):
        (tmp_path / "v.glsl").write_text(f"#define VALUE {value}")
        os.utime(tmp_path / "v.glsl", (0, 0))
        assert run(files) == value


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.frag": "#version 330\n\n/* two\nlines */\nout vec4 c;\nvoid main() { c = oops; }"},
            r"^a.frag:6: .*oops.*\n    void main",
        ),
        (
            {"a.frag": "// no version\nvoid main() {\n gl_FragColor = oops;\n}"},
            r"^a.frag:3: .*oops",
        ),
        (
            {
                "a.frag": HEAD + '#include "b.glsl"\n' + MAIN,
                "b.glsl": "\n\n#define VALUE 1\nfloat f() { return oops; }",
            },
            r"^b.glsl:4: ",
        ),
        (
            {"a.frag": HEAD + '#include "lib/lights.glsl"\n#line 500\nfloat x = oops;\n' + MAIN},
            r"^a.frag:5: ",
        ),
        ({"a.frag": "void main() {\n gl_FragColor = vec4(1.0);\n"}, r"^a.frag:2: "),
        ({"a.vert": "void main() {\n\n gl_Position = 1.0; }"}, r"^a.vert:3: "),
        (
            {"a.frag": HEAD + '\n#include "gone.glsl"\n' + MAIN},
            r'^a.frag:4: cannot find "gone.glsl"',
        ),
        (
            {"a.frag": HEAD + '#include "b"\n' + MAIN, "b": '#include "c"', "c": '#include "b"'},
            r"cycle: a.frag -> b -> c -> b",
        ),
        (
            {"a.frag": "#version 330\nout vec4 c;\nin vec4 shade;\nvoid main() { c = shade; }"},
            r"^a.frag:3: .*shade",
        ),
        ({"a.frag": "#version 990\n" + MAIN}, r"^a.frag:1: this shader needs GLSL 990"),
        ({"a.frag": ""}, r"^a.frag:1: it has no main"),
        ({"a.geom": "void main() {}"}, r"needs a vertex and a fragment shader"),
    ],
)
def test_errors_name_the_users_file_and_line(run, files, message):
    with pytest.raises(r.ShaderError, match=message):
        run(files)


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_an_error_in_a_lighting_file(run, shading):
    lighting = "\nReflection reflection(vec3 N, vec3 L, vec3 V, Material m) {\n  return oops;\n}"
    with pytest.raises(r.ShaderError, match=r"^mine.glsl:3: "):
        run({"mine.glsl": lighting}, lighting="mine.glsl", shading=shading)


def test_includes_nest_up_to_a_limit(run):
    files = {f"{depth}.glsl": f'#include "{depth - 1}.glsl"' for depth in range(2, 2001)}
    files["1.glsl"] = "#define VALUE 0.5"
    assert run(files | {"a.frag": HEAD + '#include "200.glsl"\n' + MAIN}) == pytest.approx(0.5)
    with pytest.raises(
        r.ShaderError, match=r"^1801.glsl:1: includes nest deeper than the limit of 200"
    ):
        run({"a.frag": HEAD + '#include "2000.glsl"\n' + MAIN})
