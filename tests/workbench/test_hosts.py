"""What hosts give their shaders, and what a canvas is told when it goes wrong."""

import json
import subprocess
import sys
import warnings

import numpy as np
import pytest

import renderer as r

GREEN = [0, 255, 0]


@pytest.fixture
def color(offscreen, write):
    def drawn(text, name="a.glsl", size=(4, 4), **settings):
        scene = r.Scene(frag=write(name, text, version=""), size=size, **settings)
        return offscreen.render(scene).image[-1, 0, :3].tolist()

    return drawn


def test_unset_variables_start_at_zero(color):
    text = """
    struct Hit { float depth; vec2 uvs[2]; };
    Hit nearest; float total, steps[3];
    void add(out float sum, out Hit hit) { sum += .25; hit.uvs[1].y += .25; }
    void mainImage(out vec4 c, vec2 p) {
        for (int i; i < 3; i++) {
            float fresh, given = 1.; Hit hits[2];
            total += fresh + hits[1].uvs[1].x + steps[i];
            fresh = hits[1].uvs[1].x = given * p.x;
            c.b += .2;
        }
        float sum = 9.; Hit hit = Hit(9., vec2[2](p, p));
        add(sum, hit);
        c.rg += vec2(total + nearest.uvs[0].x + hit.depth, 2. * (sum + hit.uvs[1].y));
    }"""
    assert color(text) == [0, 255, 153]


@pytest.mark.parametrize("number", [0.1, -2.5, 1e-6, 65504, 1e6, 1 + 2**-11, 1 + 3 * 2**-11, 0])
def test_half_floats_are_packed_as_numpy_packs_them(color, number):
    with np.errstate(over="ignore"):
        half = np.float16(number)
    bits, exact = half.view(np.uint16), np.float32(half).view(np.uint32)
    text = f"""uniform float x; void mainImage(out vec4 c, vec2 p) {{
        uint packed = packHalf2x16(vec2(0, x));
        uint unpacked = floatBitsToUint(unpackHalf2x16(packed).y);
        c.g = float(packed == {bits}u << 16 && unpacked == {exact}u);
    }}"""
    assert color(text, parameters={"x": number}) == GREEN


def test_normalised_numbers_are_packed(color):
    text = """void mainImage(out vec4 c, vec2 p) {
        c.r = float(packSnorm2x16(vec2(-1, 2)) != 0x7fff8001u);
        c.r += float(packUnorm2x16(vec2(.2, 1)) != 0xffff3333u);
        c.g = float(unpackSnorm2x16(0x7fff8000u) == vec2(-1, 1));
        c.b = unpackUnorm2x16(0x33330000u).y;
    }"""
    assert color(text) == [0, 255, 51]


def test_a_built_in_function_may_be_overloaded(color):
    text = """float sign(float a, float b) { return sign(a - b); }
    mat2 mix(mat2 a, mat2 b, float t) { return mat2(mix(a[0], b[0], t), b[1]); }
    void main() { gl_FragColor = vec4(mix(mat2(0), mat2(1), .2)[0].x, sign(2., 1.), 0, 1); }"""
    assert color(text) == [51, 255, 0]


def test_threes_chunks_and_names(offscreen, write):
    vert = "#include <common>\nvoid main() {\n#include <begin_vertex>\n#include <project_vertex>\n}"
    frag = """#include <common>
    void main() {
        pc_fragColor = vec4(saturate(PI), isOrthographic ? .4 : 0., 0, 1);
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
    }"""
    stages = {"vert": write("a.vert", vert, ""), "frag": write("a.frag", frag, "")}
    scene = r.Scene(r.load("shape:sphere"), size=(9, 9), **stages)
    assert offscreen.render(scene).image[4, 4].tolist() == [255, 0, 0, 255]
    scene.camera.projection = "orthographic"
    assert offscreen.render(scene).image[4, 4].tolist() == [255, 170, 0, 255]


def isf(code, **header):
    return f"/*{json.dumps({'ISFVSN': '2', **header}, indent=1)}*/\n{code}"


def test_isfs_inputs_are_parameters(color):
    inputs = [
        {"NAME": "level", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0, "MAX": 2},
        {"NAME": "on", "TYPE": "bool", "DEFAULT": True},
        {"NAME": "place", "TYPE": "point2D", "DEFAULT": [0, 4]},
    ]
    code = (
        "void main() { gl_FragColor = vec4(level, on, place.y * isf_FragNormCoord.x * TIME, 1); }"
    )
    assert color(isf(code, INPUTS=inputs), "a.fs", time=0.8) == [51, 255, 102]
    assert color(isf(code, INPUTS=inputs), "a.fs", parameters={"level": 1}) == [255, 255, 0]


def test_isfs_passes_have_sizes_and_persist(color):
    passes = [
        {"TARGET": "small", "WIDTH": "floor($WIDTH / 3.0)", "HEIGHT": 1, "FLOAT": True},
        {"TARGET": "trail", "PERSISTENT": True},
    ]
    code = """void main() {
        if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE, 0, 0);
        else gl_FragColor = IMG_THIS_PIXEL(trail) + IMG_PIXEL(small, vec2(0)) / 255.;
    }"""
    assert color(isf(code, PASSES=passes), "a.fs", size=(32, 4), frame=2) == [30, 3, 0]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ('{\n"INPUTS": [,]}', "a.fs:2: ISF's JSON"),
        ('{"INPUTS": [{"NAME": "a; b", "TYPE": "float"}]}', "cannot be a uniform's name"),
        ('{"PASSES": [{"TARGET": "a", "WIDTH": "$NOTHING"}]}', "cannot work out the size"),
    ],
)
def test_a_bad_isf_header_is_named(color, header, cause):
    with pytest.raises(r.ShaderError, match=cause):
        color(f"/*{header}*/ void main() {{ gl_FragColor = vec4(1); }}", "a.fs")


@pytest.mark.filterwarnings("ignore:.*(one flat colour|is guessed)")
def test_isf_filters_as_post_processing(offscreen, write):
    inputs = [{"NAME": "inputImage", "TYPE": "image"}]
    code = "void main() { gl_FragColor = 1. - IMG_THIS_PIXEL(inputImage); }"
    path = write("a.fs", isf(code, INPUTS=inputs), version="")
    scene = r.Scene(post=path, background="red", size=(2, 2))
    assert (offscreen.render(scene).image == (0, 255, 255, 255)).all()
    write("a.fs", isf(code, INPUTS=inputs, PASSES=[{"TARGET": "first"}, {}]), version="")
    with pytest.raises(r.ShaderError, match="passes do not run as post-processing"):
        offscreen.render(scene)


def test_a_transition_takes_its_defaults_from_comments(color):
    text = """uniform float red /* = 0.2 */, unused; uniform vec2 ends; // = vec2(0.0, 1.0);
    vec4 transition(vec2 uv) {
        return mix(getFromColor(uv), getToColor(uv), progress) * vec4(red, ends.y, ratio, 1);
    }"""
    pictures = {"from": np.zeros((1, 1), np.uint8), "to": np.full((1, 1), 255, np.uint8)}
    assert color(text, parameters=pictures, time=0.8, size=(8, 4)) == [20, 102, 204]


def test_panda3ds_matrices_and_view_space_light(offscreen, write):
    light = "uniform struct L { vec4 diffuse; vec4 position; } p3d_LightSource[1];"
    vert = """uniform mat4 p3d_ModelViewMatrix, p3d_ProjectionMatrix; uniform mat3 p3d_NormalMatrix;
    in vec4 p3d_Vertex; in vec3 p3d_Normal; out vec3 P, N;
    void main() {
        P = (p3d_ModelViewMatrix * p3d_Vertex).xyz; N = p3d_NormalMatrix * p3d_Normal;
        gl_Position = p3d_ProjectionMatrix * vec4(P, 1);
    }"""
    frag = f"""#pragma renderer linear
    {light} in vec3 P, N; out vec4 c;
    void main() {{
        vec4 at = p3d_LightSource[0].position;
        c = vec4(max(dot(normalize(N), normalize(at.xyz - P * at.w)), 0.));
    }}"""
    scene = r.Scene(
        r.load("shape:sphere"), size=(24, 24), lights={"position": (3, 4, 2)}, samples=0
    )
    theirs = scene.replace(vert=write("a.vert", vert), frag=write("a.frag", frag))
    scene.update(lighting="lambert", ambient=0)
    right = offscreen.render(scene, ["linear", "id"])
    found = offscreen.render(theirs, "linear").linear
    on = right.id > 0
    assert np.corrcoef(found[on][:, 0], right.linear[on][:, 0])[0, 1] > 0.999


def test_vulkans_layouts(color):
    text = """#version 330
    layout(constant_id = 0) const float RED = 0.2;
    layout(set = 0,
           binding = 0, std140) uniform Block { float green; } block;
    layout(push_constant) uniform Push { float blue; };
    layout(location = 0) out vec4 c;
    void main() { c = vec4(RED, block.green, blue, 1); }"""
    assert color(text, parameters={"green": 1, "blue": 0.4}) == [51, 255, 102]


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("a.gdshader", "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(1); }", "Godot"),
        (
            "a.shader",
            'Shader "A" { SubShader { Pass { CGPROGRAM\n#include "UnityCG.cginc"',
            "Unity",
        ),
        ("a.glsl", "#version 430\nlayout(local_size_x = 8) in;\nvoid main() {}", "compute shader"),
    ],
)
def test_other_languages_are_named(offscreen, write, name, text, what):
    with pytest.raises(r.ShaderError, match=f"{name}: this is .*{what}"):
        offscreen.render(write(name, text, version=""))


HOST = """/* host
entry = "shade"
[inputs]
beat = "time"
*/
uniform float beat;
vec3 opposite(vec3 color) { return 1.0 - color; }
void main() { gl_FragColor = vec4(shade(), 1.0); }
"""


def test_a_user_adds_a_host_with_one_file(tmp_path, write, color):
    (tmp_path / "hosts").mkdir()
    text = "vec3 shade() { return opposite(vec3(1, 0, beat)); }"
    write("hosts/mine.glsl", HOST)
    assert color(text, time=0.8) == [0, 255, 51]
    write("hosts/mine.glsl", HOST.replace("entry", "entyr"))
    with pytest.raises(r.ShaderError, match=r"mine\.glsl: a host has no key 'entyr'.*entry"):
        color(text)


def test_the_invalid_view_marks_a_canvas(color):
    text = "void mainImage(out vec4 c, vec2 p) { c = vec4(sqrt(p.x - iTime)); }"
    assert color(text, view="invalid", time=1) == [255, 0, 255]
    assert color(text, view="invalid", time=-9) == [255, 0, 0]


def test_a_long_loop_runs_whole_or_is_named(offscreen, color, recwarn):
    if "llvmpipe" not in offscreen.device_name:
        pytest.skip("only llvmpipe is watched")
    warnings.simplefilter("always")  # or recwarn would drop the same words the second time
    text = """uniform int count; void mainImage(out vec4 c, vec2 p) {
        int n = 0;
        for (int i = 0; i < count; i++) n += int(p.x > 0.);
        c.g = float(n == count); c.b = p.x / 4.;
    }"""
    is_whole = color(text, parameters={"count": 70_000})[1] == 255
    assert is_whole != any("cut its loops short" in str(each.message) for each in recwarn)
    recwarn.clear()
    assert color(text, parameters={"count": 1000})[1] == 255 and not recwarn

    nested = text.replace("n += int", "for (int j = 0; j < count; j++) n += int")
    nested = nested.replace("n == count", "n == count * count")
    ball = {"objects": r.load("shape:sphere"), "camera": {"eye": (0, 0, 1.2)}}
    is_whole = color(nested, parameters={"count": 300}, **ball)[1] == 255
    assert is_whole != any("cut its loops short" in str(each.message) for each in recwarn)


def test_a_shadertoy_takes_the_branches_that_a_browser_takes(color):
    text = """void mainImage(out vec4 c, vec2 p) {
    #if defined(GL_ES) && __VERSION__ == 300
        c.g = float(HW_PERFORMANCE);
    #else
        c.b = 1.;
    #endif
    }"""
    assert color(text) == GREEN
    assert color(f"#version 330\n{text}") == [0, 0, 255]
    assert color(text, defines={"HW_PERFORMANCE": "0.2"}) == [0, 51, 0]


def test_an_entry_may_be_a_macro(color):
    assert color("#define mainImage(c, p) c.g = 2. * p.x") == GREEN


def test_shadertoys_assertions_and_line_numbers(color):
    text = """#define HERE __LINE__
    void mainImage(out vec4 c, vec2 p) { st_assert(HERE == 2);
        st_assert(p.x > 1., 1);
        c.b = 1.;
    }"""
    assert color(text) == GREEN


@pytest.mark.skipif(sys.platform == "win32", reason="it has no supervising process")
def test_a_shader_that_overflows_the_compiler_is_named(write, tmp_path):
    terms = "+".join(["p.x"] * 40_000)
    path = write("long.glsl", f"void mainImage(out vec4 c, vec2 p) {{ c.r = {terms}; }}")
    command = [sys.executable, "-m", "renderer", "render", path, "--size", "1x1", "-o", "a.png"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 or "long.glsl" in done.stderr


def test_the_first_nan_is_followed_into_its_buffer_and_back_to_its_frame(offscreen, write):
    spreads = """#iChannel0 "self"
    void mainImage(out vec4 c, vec2 p) {
        c = texelFetch(iChannel0, ivec2(max(p.x - 1., 0.), p.y), 0);
        if (iFrame == 2 && p == vec2(1.5, .5))
            c.x = sqrt(-p.x);
    }"""
    shows = """#iChannel0 "file://spreads.glsl"
    vec4 look(sampler2D buffer, vec2 uv) {
        return texture(buffer, uv);
    }
    void mainImage(out vec4 c, vec2 p) {
        for (int i = 0; i < 2; i++) c += look(iChannel0, vec2(4.5 + 3. * float(i), .5) / 8.);
    }"""
    write("spreads.glsl", spreads)
    scene = r.Scene(frag=write("shows.glsl", shows), size=(8, 8), frame=5)
    trace = r.trace(scene, 0, 0, offscreen=offscreen)
    assert (trace.first_nan.path.name, trace.first_nan.lines[-1]) == ("spreads.glsl", 5)
    origin = trace.nan_origin
    assert (origin.pass_name, origin.pixel, origin.frame) == ("buffer spreads", (1, 7), 2)
