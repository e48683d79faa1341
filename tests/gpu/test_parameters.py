import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.scene.shaders import Shaders


@pytest.fixture
def shade(offscreen, tmp_path):
    def render(declaration, value, **parameters):
        path = tmp_path / "mine.frag"
        path.write_text(
            f"#version 330\n#pragma renderer linear\n{declaration}\nout vec3 c;\n"
            f"void main() {{ c = vec3({value}); }}"
        )
        return paper.linear(
            offscreen, paper.head_on(paper.square(), frag=path, parameters=parameters)
        )[16, 16, :3]

    return render


@pytest.mark.parametrize(
    ("declaration", "value", "given", "expected"),
    [
        ("uniform float x = 0.25;", "x", None, 0.25),
        ("uniform float x = 0.25;", "x", "-1.5e0", -1.5),
        ("uniform float x = 0.25;", "x", 0, 0),
        ("uniform int x = 2;", "x", 7, 7),
        ("uniform uint x = 2u;", "x", "7", 7),
        ("uniform bool x = true;", "x", None, 1),
        ("uniform bool x = true;", "x", "false", 0),
        ("uniform bool x;", "x", True, 1),
        ("uniform vec3 x;", "x", "1, 2,3", (1, 2, 3)),
        ("uniform vec3 x;", "x", "vec3(1,2,3)", (1, 2, 3)),
        ("uniform vec3 x;", "x", 0.5, 0.5),
        ("uniform vec3 x;", "x", "#808080", paper.decode([128 / 255] * 3)),
        ("uniform ivec2 x;", "x, 0", np.array([4, 5]), (4, 5, 0)),
        ("uniform float x[3] = float[](1., 2., 3.);", "x[0], x[1], x[2]", None, (1, 2, 3)),
        ("uniform float x[3] = float[](1., 2., 3.);", "x[0], x[1], x[2]", [8, 9], (8, 9, 3)),
        ("uniform vec3 x[4];", "x[1]", [[1, 1, 1], [4, 5, 6], [0, 0, 0], [0, 0, 0]], (4, 5, 6)),
        ("uniform mat2 x;", "x[1], 0", [1, 2, 3, 4], (3, 4, 0)),
        ("uniform float x;", "0.5", 3, 0.5),  # declared, and dropped by the compiler
    ],
)
def test_values_and_defaults(shade, declaration, value, given, expected):
    assert shade(declaration, value, **{} if given is None else {"x": given}) == pytest.approx(
        expected, abs=1e-6
    )


def test_a_uniform_with_no_value_and_no_default_is_zero(shade):
    with pytest.warns(r.RendererWarning, match="nothing feeds the uniform 'x', so it is 0"):
        assert shade("uniform float x;", "x") == pytest.approx(0, abs=1e-6)


def test_the_default_returns_when_a_value_is_taken_away(shade):
    assert [shade("uniform float x = 0.25;", "x", **given)[0] for given in ({"x": 1}, {})] == [
        1,
        0.25,
    ]


def test_members_of_structs(shade):
    assert shade("struct S { float a; }; uniform S s;", "s.a", **{"s.a": 2})[0] == 2


def test_a_sampler_takes_a_file_and_notices_when_it_changes(shade, tmp_path):
    for grey, side in ((51, 2), (204, 64)):
        Image.new("L", (side, side), grey).save(tmp_path / "noise.png")
        assert shade(
            "uniform sampler2D x;", "texture(x, vec2(0.5))", x=tmp_path / "noise.png"
        ) == pytest.approx(grey / 255, abs=1e-3)
    color = shade(
        "uniform sampler2D x; // color", "texture(x, vec2(0.5))", x=tmp_path / "noise.png"
    )
    assert color == pytest.approx(paper.decode([0.8] * 3), abs=0.003)


@pytest.mark.parametrize(
    ("declaration", "given", "message"),
    [
        (
            "uniform float u_Amount;",
            {"u_Amout": 1},
            "declares a uniform 'u_Amout'; did you mean 'u_Amount'",
        ),
        ("uniform int u_Amount;", {"u_Amount": 1.5}, "u_Amount is of type int, and cannot be 1.5"),
        ("uniform float u_Amount;", {"u_Amount": "1); discard; //"}, "u_Amount is of type float"),
        ("uniform vec3 u_Amount;", {"u_Amount[1]": 1}, "set an array as a whole"),
        ("uniform vec3 u_Amount;", {"u_Amount": "1,2"}, "u_Amount is of type vec3"),
    ],
)
def test_unusable_values(shade, declaration, given, message):
    with pytest.raises(r.ShaderError, match=message):
        shade(declaration, "u_Amount", **given)


def test_comments_give_ranges_and_mark_colours(offscreen, tmp_path):
    (tmp_path / "a.frag").write_text(
        "#version 330\nuniform float a = 1.0;  // -2..4.5\nuniform vec3 b; /* colour */\n"
        "out vec3 c;\nvoid main() { c = a * b; }"
    )
    with offscreen.current() as gpu:
        slots = gpu.programs.program(
            Shaders.of(r.Scene(frag=tmp_path / "a.frag")), "opaque", ()
        ).slots
    assert (slots["a"].parameter.range, slots["a"].parameter.default) == ((-2, 4.5), (1,))
    assert slots["b"].parameter.is_color and not slots["a"].parameter.is_color
