"""The `call_glsl` fixture."""

import numpy as np
import pytest

import renderer as r

SOURCE = """\
#define COUNT 3
struct Span { float low, high; };
struct Ray { vec3 origin; vec3 direction; Span span; };
uniform float u_Gain = 2.0;
uniform sampler2D u_Map;

float twice(float x) { return x * 2.0; }
vec3 twice(vec3 x) { return x * 20.0; }
vec2 transform(mat3x2 m, vec3 v) { return m * v; }
mat2 outer(const in vec2 a, highp vec2 b) { return outerProduct(a, b); }
uint wrapped(uint a, int b, bool negate) { return a + uint(negate ? -b : b); }
bvec2 signs(ivec2 v) { return lessThan(v, ivec2(0)); }
float total(float values[COUNT]) { return values[0] + 10.0 * values[1] + 100.0 * values[2]; }
Ray advance(Ray ray) { ray.origin += ray.direction * ray.span.low; ray.span.low = 0.0; return ray; }
float split(float x, out float whole, inout int calls) { calls++; return modf(x, whole); }
float gain(float x) { return x * u_Gain; }
float same(float x) { return x; }
float answer() { return float(COUNT); }
vec4 texel(vec2 uv) { return textureLod(u_Map, uv, 0.0); }
"""


@pytest.fixture
def call(call_glsl, tmp_path):
    def run(*arguments, source=SOURCE, name="functions.glsl", **options):
        (tmp_path / name).write_text(source)
        return call_glsl(tmp_path / name, *arguments, **options)

    return run


def test_floats_come_back_bit_for_bit(call):
    values = np.array([0, -1.5, 1e-30, 3e38, np.pi, np.inf, np.nan], np.float32)
    result = call("same", values)
    assert result.dtype == np.float32
    np.testing.assert_array_equal(result, values)


def test_arguments_broadcast_and_matrices_are_indexed_by_row(call):
    matrices, vectors = np.arange(24.0).reshape(4, 1, 2, 3), np.arange(15.0).reshape(5, 3)
    np.testing.assert_array_equal(
        call("transform", matrices, vectors), (matrices @ vectors[..., None])[..., 0]
    )
    np.testing.assert_array_equal(call("outer", [1, 2], [3, 5]), np.outer([1, 2], [3, 5]))


def test_more_calls_than_one_texture_holds_and_none(call):
    values = np.arange(3 * 400_000.0).reshape(-1, 3) % 9973
    np.testing.assert_array_equal(call("twice", values), values * 20)
    assert call("twice", np.empty((0, 3))).shape == (0, 3)


def test_overloads_go_by_shape_or_by_signature(call):
    assert call("twice", 2) == 4
    assert call("twice", [1, 2]).tolist() == [2, 4]
    assert call("twice", [[1, 2, 3]]).tolist() == [[20, 40, 60]]
    assert call("twice(vec3)", [1, 2, 3]).tolist() == [20, 40, 60]
    assert call("twice(float)", [1, 2, 3]).tolist() == [2, 4, 6]


def test_arguments_that_fit_two_overloads_are_refused_unless_those_agree(call):
    with pytest.raises(r.ShaderError, match=r"fit twice\(vec3\) and twice\(float\)"):
        call("twice", [1, 2, 3])
    assert call("twice", [1, 2, 3], source=SOURCE.replace("20.0", "2.0")).tolist() == [2, 4, 6]
    source = "float size(vec2 v) { return length(v); } float size(vec4 v) { return length(v); }"
    with pytest.raises(r.ShaderError, match=r"fit size\(vec2\) and size\(vec4\)"):
        call("size", 1, source=source)


def test_a_sampler_is_a_picture_and_each_call_reads_it_alone(call):
    source = """
        vec4 read(sampler2D map, vec2 uv) { return texture(map, uv); }
        vec4 blurred(sampler2D map) { return textureLod(map, vec2(0.5), 3.0); }
        float sky(samplerCube map, vec3 way) { return texture(map, way).r; }
    """
    random = np.random.default_rng(1)
    pixels = random.uniform(0, 5, (8, 8, 4)).astype(np.float32)
    rows, columns = random.integers(0, 8, (2, 3000))
    uv = np.column_stack([columns + 0.5, 7.5 - rows]) / 8
    np.testing.assert_allclose(call("read", pixels, uv, source=source), pixels[rows, columns])
    assert call("blurred", pixels, source=source) == pytest.approx(pixels.mean((0, 1)), rel=0.01)
    faces = [np.full((4, 4, 3), 51 * face, np.uint8) for face in range(6)]
    ways = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]
    assert call("sky", faces, ways, source=source) == pytest.approx([0, 0.2, 0.4, 0.6], abs=0.01)


def test_derivatives_are_zero_and_that_is_said(call):
    with pytest.warns(r.RendererWarning, match="may use fwidth"):
        result = call("f", [1, 5, 2], source="float f(float x) { return x + fwidth(x); }")
    assert result.tolist() == [1, 5, 2]


def test_macros(call):
    source = """
        #define TAU 6.25
        #define saturate(x) clamp(x, 0.0, 1.0)
        #define SIZE(v) length(v)
        #define HALF(n) (n / 2)
        #define ABOVE(a, b) greaterThan(a, b)
        #define READ(map, uv) texture2D(map, uv).r
        #define SWAP(a, b) a += b; b = a - b; a -= b;
    """
    assert call("TAU", source=source) == 6.25
    assert call("saturate", [-1, 0.5, 2], source=source).tolist() == [0, 0.5, 1]
    assert call("SIZE", [[3, 4], [0, 2]], source=source).tolist() == [5, 2]
    assert (call("HALF", 7, source=source), call("HALF(int)", 7, source=source)) == (3.5, 3)
    assert call("ABOVE", [1, 4], [2, 3], source=source).tolist() == [False, True]
    white = np.full((1, 1), 255, np.uint8)
    assert call("READ(sampler2D, vec2)", white, [0, 0], source=source) == 1
    with pytest.raises(r.ShaderError, match=r"fit SIZE\(vec2\) and SIZE\(float\)"):
        call("SIZE", [3, 4], source=source)
    with pytest.raises(r.ShaderError, match="SWAP gives no value"):
        call("SWAP", 1, 2, source=source)


def test_integers_booleans_and_arrays(call):
    assert call("wrapped", 2**32 - 1, 3, [False, True]).tolist() == [2, 2**32 - 4]
    assert call("signs", [-1, 1]).tolist() == [True, False]
    assert call("total", [[1, 2, 3], [4, 5, 6]]).tolist() == [321, 654]


def test_structs_are_dicts_and_missing_fields_are_zero(call):
    ray = call("advance", {"direction": [0, 0, 1], "span": {"low": [2, 3], "high": 9}})
    assert ray["origin"].tolist() == [[0, 0, 2], [0, 0, 3]]
    assert {name: value.tolist() for name, value in ray["span"].items()} == {
        "low": [0, 0],
        "high": [9, 9],
    }


def test_out_parameters_follow_the_result(call):
    assert call("split", 2.25, 7) == (0.25, 2, 8)


def test_uniforms_and_defines(call):
    assert call("gain", 3) == 6
    assert call("gain", 3, uniforms={"u_Gain": 5}) == 15
    assert call("answer", defines={"COUNT": 4}) == 4
    pixels = np.array([[[255, 0, 51]]], np.uint8)
    assert call("texel", [0.5, 0.5], uniforms={"u_Map": pixels}) == pytest.approx([1, 0, 0.2, 1])


@pytest.mark.parametrize(
    ("name", "start", "main"),
    [
        (
            "a.vert",
            "#version 330\nlayout(location = 0) in vec3 at;",
            "if (true) { gl_Position = vec4(at, 1); }",
        ),
        ("a.frag", "#version 330\nflat in vec3 at; out vec4 color;", "color = vec4(at, 1);"),
        ("old.frag", "precision mediump float; varying vec3 at;", "gl_FragColor = vec4(at, 1);"),
    ],
)
def test_a_function_of_a_whole_shader(call, name, start, main):
    source = (
        f"{start}\nvoid main() {{\n{main}\n}}\n"
        "float square(float x) { return x * x + 0.0 * at.x; }"
    )
    assert call("square", 3, source=source, name=name) == 9


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("twise", 1), {}, "no function 'twise'; did you mean 'twice'"),
        (("f",), {"source": "#ifdef NEW\nint f() { return 1; }\n#endif"}, "an #if that is false"),
        (("same", 1, 2), {}, "expected 1 arguments, not 2"),
        (("outer", [1, 2, 3], [1, 2]), {}, r"a needs a shape that ends in \(2,\), not \(3,\)"),
        (("outer", np.ones((3, 2)), np.ones((4, 2))), {}, "broadcast"),
        (("signs", [0.5, 1]), {}, "v needs whole numbers"),
        (("advance", {"orign": 1}), {}, "ray has no field 'orign'; did you mean 'origin'"),
        (("advance", 1), {}, "ray is a struct; pass a dict"),
        (
            ("gain", 1),
            {"uniforms": {"u_gain": 1}},
            "declares a uniform 'u_gain'; did you mean 'u_Gain'",
        ),
        (("f", 1), {"source": "\n\nfloat f(float x) {\n  return y;\n}"}, r"functions.glsl:4: .*y"),
        (
            ("f", 1),
            {"source": "float f(sampler2D map) { return 1.0; }"},
            "map needs a picture",
        ),
        (
            ("f", 1),
            {"source": "float f(sampler3D map) { return 1.0; }"},
            "a sampler3D cannot be passed",
        ),
    ],
)
def test_mistakes_are_named(call, arguments, options, message):
    with pytest.raises(r.ShaderError, match=message):
        call(*arguments, **options)
