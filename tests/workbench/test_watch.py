import numpy as np
import paper
import pytest

import renderer as r
from renderer.render.inspect.watch_picture import INFINITY_COLOR, NAN_COLOR, NEVER_RAN_COLOR

FRAG = """#define TWICE(x) (2.0 * (x))
out vec4 c;
float half_of(float v) {
    return v / 2.0;
}
void main() {
    float x = gl_FragCoord.x, sum = 0.0;
    for (int i = 0; i < int(x); i++)
        sum += half_of(float(i));
    if (x > 4.0) sum = -sum; else if (x > 2.0) { bool odd = int(x) % 2 == 1; }
    mat2 m = mat2(1, 2,
                  x, 4);
    if (x > 6.0) {
        ivec2 far = ivec2(x, -7);
        sum = sqrt(6.0 - x);
    }
    switch (int(x)) { case 0: x = 9.0; break; default: break; }
    do { x -= 1.0; } while (x > 1.0);
    c = vec4(0.5, -0.25, 2.0, sum);
}"""
X = np.arange(8) + 0.5
SUMS = np.array([sum(range(n)) / 2 for n in range(8)])
NAN = np.nan


@pytest.fixture
def canvas(write):
    return r.Scene(frag=write("a.frag", FRAG), size=(8, 2))


@pytest.mark.parametrize(
    ("line", "expression", "expected"),
    [
        (8, "TWICE(x)", [2 * X]),
        (8, "gl_FragCoord.xy", [X, 0.5]),
        (9, "i", [np.where(X > 1, X - 1.5, NAN)]),
        (10, "sum", [np.where(X > 1, SUMS, NAN)]),
        (5, "return", [np.where(X > 1, (X - 1.5) / 2, NAN)]),
        (11, "sum", [np.where(X > 4, -SUMS, SUMS)]),
        (11, "odd", [[NAN, NAN, 0, 1, NAN, NAN, NAN, NAN]]),
        (12, "m[1]", [X, 4]),
        (15, "far", [np.where(X > 6, X - 0.5, NAN), -7]),
        (18, "x", [[9, *X[1:]]]),
        (19, "x", [[1] + [0.5] * 7]),
        (20, "c.rgb", [0.5, -0.25, 2]),
    ],
)
def test_the_value_just_after_a_line(offscreen, canvas, line, expression, expected):
    padded = np.zeros((8, 4))
    padded[:, : len(expected)] = np.transpose([np.broadcast_to(channel, 8) for channel in expected])
    padded[np.isnan(padded[:, 0])] = NAN
    found = offscreen.render(canvas.replace(watch=f"{canvas.frag}:{line}:{expression}")).watch
    assert found.dtype == np.float32 and found[1] == pytest.approx(padded, nan_ok=True)


def test_the_picture_marks_nan_and_infinity(offscreen, canvas):
    watch = f"{canvas.frag}:10:i == 0 ? sqrt(-x) : i == 1 ? 1.0 / (x - 2.5) : x"
    row = offscreen.render(canvas.replace(watch=watch)).image[0, :, :3]
    assert [tuple(pixel) for pixel in row[:3]] == [NEVER_RAN_COLOR, NAN_COLOR, INFINITY_COLOR]
    assert row[3:, 0] == pytest.approx(np.linspace(0, 255, 5), abs=0.51)


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("turn", [0, 180])
def test_a_lighting_file_and_its_include_on_the_side_that_is_seen(offscreen, write, shading, turn):
    include = write(
        "cosine.glsl",
        "float cosine(vec3 N, vec3 L) {\n    float NoL = dot(N, L);\n    return NoL;\n}",
    )
    text = '#include "cosine.glsl"\nReflection reflection(vec3 N, vec3 L, vec3 V, Material m) {\n'
    lighting = write("a.glsl", text + "return Reflection(vec3(cosine(N, L)), vec3(0)); }")
    scene = paper.head_on(
        r.Object(paper.square(), scale=0.5, rotate=(0, turn, 0)), lighting=lighting, shading=shading
    )
    scene.update(
        lights=[r.DirectionalLight(), r.DirectionalLight(direction=(0, 0.6, -0.8))],
        watch=(include, 2, "NoL"),
    )
    found = offscreen.render(scene).watch
    assert found[16, 16] == pytest.approx([0.8, 0, 0, 0], abs=1e-5) and np.isnan(found[0, 0]).all()


VERT = (
    "in vec3 a_Position; uniform mat4 u_MvpMatrix;\nvoid main() {\n"
    "vec2 far = 3.0 * a_Position.xy;\ngl_Position = u_MvpMatrix * vec4(a_Position, 1); }"
)


def test_a_vertex_shaders_value_is_interpolated(cli, write, pixels):
    r.save_scene(
        paper.head_on(paper.square(), vert=write("a.vert", VERT), watch="a.vert:4:far.y"), "a.toml"
    )
    assert (
        cli("render", "a.toml", "-o", "a.npy")
        == cli("render", "a.toml", "--watch", "a.vert:4:far", "-o", "b.npy")
        == (0, "", "")
    )
    expected = 3 * (np.dstack(pixels(32, 32)) / 16 - 1)
    assert np.load("a.npy")[:, :, 0] == pytest.approx(expected[:, :, 1], abs=1e-4)
    assert np.load("b.npy")[:, :, :2] == pytest.approx(expected, abs=1e-4)


def test_post_processing_and_built_in_files(offscreen, write):
    text = (
        "uniform sampler2D u_Picture; in vec2 v_TexCoord; "
        "out vec4 c;\nvoid main() { c = 1.0 - texture(u_Picture, v_TexCoord); }"
    )
    scene = paper.head_on(r.Object(paper.square(), material=r.Material(diffuse=1, specular=0)))
    scene.post = write("a.frag", text), write("b.frag", text)
    assert offscreen.render(scene.replace(watch=(scene.post[1], 3, "c.r"))).watch[3, 3, 0] == 1
    assert offscreen.render(scene.replace(watch="phong.frag:12:N")).watch[3, 3].tolist() == [
        0,
        0,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("watch", "message"),
    [
        ("a.frag:8:nope", r"a\.frag:8: .*nope"),
        ("a.frag:12:m", "only a scalar or a vector"),
        ("a.frag:3:c", "within a function"),
        ("a.frag:99:x", "no code"),
        ("other.frag:8:x", "no shader in use reads this file"),
        ("a.frag:8:x); discard; (x", "one GLSL expression"),
        ("a.frag:x", "FILE:LINE:EXPRESSION"),
    ],
)
def test_mistakes(offscreen, canvas, watch, message):
    with pytest.raises(r.RendererError, match=message):
        offscreen.render(canvas.replace(watch=watch))


def test_a_trace_has_each_line_its_turns_and_the_first_nan(offscreen, canvas):
    trace = r.trace(canvas, 3, 0, offscreen=offscreen)
    by_place = {(value.lines[-1], value.expression): value for value in trace.values}
    assert np.ravel(by_place[10, "sum"].turns).tolist() == [0, 0.5, 1.5]
    assert by_place[11, "odd"].value.tolist() == [True] and by_place[13, "m[1]"].value.tolist() == [
        3.5,
        4,
    ]
    assert by_place[15, "far"].runs == 0 and trace.first_nan is None
    first_nan = r.trace(canvas, 7, 0, offscreen=offscreen).first_nan
    assert (first_nan.lines[-1], first_nan.expression) == (16, "sum")


def test_a_trace_has_the_triangles_three_vertices(offscreen, write, primitive_ids):
    trace = r.trace(
        paper.head_on(paper.square(), vert=write("a.vert", VERT)), 4, 8, offscreen=offscreen
    )
    assert [value.value.tolist() for value in trace.values if value.expression == "far"] == [
        [-3, -3],
        [3, 3],
        [-3, 3],
    ]


def test_the_probe_gives_the_output_as_written(offscreen, canvas):
    probe = r.probe(paper.head_on(paper.square(), frag=canvas.frag), 3, 3, offscreen=offscreen)
    assert probe.output.tolist() == [0.5, -0.25, 2, 1.5]
