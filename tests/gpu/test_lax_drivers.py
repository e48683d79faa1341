"""Course work relies on what its author's driver lets pass. It must draw here as it did there."""

import pytest

import renderer as r

VERT = "#version 330\nin vec4 a_Position; uniform mat4 u_MVP; {} void main() {{ {} {} }}"
PLACED = "gl_Position = u_MVP * a_Position;"
GREEN = [0, 255, 0]


@pytest.fixture
def color(offscreen, tmp_path):
    def draw(outputs, writes, frag):
        (tmp_path / "a.vert").write_text(VERT.format(outputs, PLACED, writes))
        (tmp_path / "a.frag").write_text(f"#version 330\n{frag}")
        stages = {"vert": tmp_path / "a.vert", "frag": tmp_path / "a.frag"}
        scene = r.Scene(r.Object(r.load("shape:sphere")), size=(16, 16), **stages)
        return offscreen.render(scene).image[8, 8, :3].tolist()

    return draw


def showing(inputs, green):
    return f"{inputs} out vec4 o; void main() {{ o = vec4(0, {green}, 0, 1); }}"


@pytest.mark.parametrize(
    ("outputs", "inputs", "unset"),
    [
        ("out float d;", "in float d;", "d"),
        ("out vec2 d[2];", "in vec2 d[2];", "d[1].y"),
        ("out Block { float d; } OUT;", "in Block { float d; } IN;", "IN.d"),
    ],
)
def test_an_output_that_is_never_written_is_zero(color, outputs, inputs, unset):
    assert color(outputs, "", showing(inputs, f"1.0 / (1.0 + {unset})")) == GREEN


@pytest.mark.parametrize("members", ["vec3 c; float g;", "float g;", "float g; vec4 c, more;"])
def test_two_blocks_may_differ_in_what_is_not_read(color, members):
    outputs, writes = "out Block { vec4 c; float g; } OUT;", "OUT.g = 1.0;"
    assert color(outputs, writes, showing(f"in Block {{ {members} }} IN;", "IN.g")) == GREEN


def test_so_may_two_variables(color):
    assert color("out vec4 c;", "c = vec4(1);", showing("in vec3 c;", "1")) == GREEN


def test_but_not_in_what_is_read(color):
    outputs, inputs = "out Block { vec4 c; } OUT;", "in Block { vec3 c; } IN;"
    with pytest.raises(r.ShaderError, match="Block"):
        color(outputs, "OUT.c = vec4(1);", showing(inputs, "IN.c.g"))


def test_gl_fragcolor_may_be_declared_as_an_array(color):
    writes = "gl_FragColor[0] = vec4(0, 1, 0, 1); gl_FragColor[1] = vec4(1);"
    assert color("", "", f"out vec4 gl_FragColor[2]; void main() {{ {writes} }}") == GREEN


@pytest.mark.parametrize("layout", ["", "layout(location = 1)"])
def test_an_integer_is_flat_without_saying_so(color, layout):
    extension = "\n#extension GL_ARB_separate_shader_objects : enable\n" if layout else ""
    outputs, inputs = (f"{extension} {layout} {storage} int n;" for storage in ("out", "in"))
    assert color(outputs, "n = 3;", showing(inputs, "n - 2")) == GREEN
