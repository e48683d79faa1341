"""Shaders that are valid GLSL, though no pattern could read them before their macros are
expanded.
"""

import paper
import pytest

import renderer as r

HEAD = "#version 330\n#pragma renderer linear\n"
MAIN = "out vec3 c;\nvoid main() { c = vec3(VALUE); }\n"

# Each writes 2.
VALID = {
    "an output by a macro": (
        "#define OUT(x) out vec4 x\nOUT(c);\nvoid main() { c = vec4(2, 2, 2, 1); }"
    ),
    "main by a macro": "#define ENTRY void main()\nout vec3 c;\nENTRY { c = vec3(2); }",
    "a varying in a false branch": "#ifdef NO\nin vec3 nobodys;\n#endif\n#define VALUE 2\n" + MAIN,
    "arguments over lines": "#define ADD(a, b) ((a) + (b))\n#define VALUE ADD(0.5,\\\n1.5)\n"
    + MAIN,
    "a call over lines": (
        "#define ADD(a, b) a + b\nout vec3 c;\nvoid main() { c = vec3(ADD\n(0.5,\n1.5)); }"
    ),
    "a comment inside a directive": "#define VALUE 1.0 /* one\n and */ + 1.0\n" + MAIN,
    "pasting": "#define V(n) vec##n\nout V(3) c;\nvoid main() { c = V(3)(2); }",
    "signs stay apart": "#define N -1\n#define VALUE 1-N\n" + MAIN,
    "a number's letters": "#define e 7\n#define f 9\n#define VALUE 20.e-1 * 1.0f\n" + MAIN,
    "conditions": (
        "#define A 3\n#if A * 2 < 6\n#error no\n#elif defined(A) && !B\n#define VALUE 2\n#endif\n"
    )
    + MAIN,
    "the version": "#if __VERSION__ == 330\n#define VALUE 2\n#endif\n" + MAIN,
    "a macro that names itself": "const float x = 1.0;\n#define x x * 2.0\n#define VALUE x\n"
    + MAIN,
    "redefining": "#define VALUE 1\n#undef VALUE\n#define VALUE 2\n#line 700\n#\n" + MAIN,
    "a macro with one of our names": (
        "#define color 2\n#define main_ 1\n#define mix no\n#define VALUE color\n"
    )
    + MAIN,
    "two outputs": (
        "layout(location = 1) out vec3 b; layout(location = 0) out vec3 c; "
        "void main() { c = vec3(2); }"
    ),
    "an array of outputs": "out vec3 c[2];\nvoid main() { c[0] = vec3(2); c[1] = vec3(5); }",
    "an integer output": "out ivec3 c;\nvoid main() { c = ivec3(2); }",
    "gl_FragCoord again": "in vec4 gl_FragCoord;\n#define VALUE gl_FragCoord.x / 8.25\n" + MAIN,
    "a prototype": "float two(void);\n#define VALUE two()\n" + MAIN + "float two() { return 2.0; }",
    "a list of uniforms": (
        "uniform float a = max(1.0, 0.0), b[2] = float[](0.0, 1.0);\n#define VALUE a + b[1]\n"
    )
    + MAIN,
    "a local with a host's name": "float f(float iTime) { float v_normal = iTime; return v_normal; "
    "}\n"
    "#define VALUE f(2.0)\n" + MAIN,
}


@pytest.fixture
def run(offscreen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def render(text, **settings):
        (tmp_path / "a.frag").write_text(HEAD + text)
        return paper.linear(offscreen, paper.head_on(paper.square(), frag="a.frag", **settings))[
            16, 16, 0
        ]

    return render


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", VALID)
def test_valid_glsl_gets_through(run, case):
    assert run(VALID[case]) == pytest.approx(2, abs=0.01)


def test_a_uniform_by_a_macro_can_be_set(run):
    assert (
        run("#define KNOB(x) uniform float x = 1.0\nKNOB(VALUE);\n" + MAIN, parameters={"VALUE": 3})
        == 3
    )


@pytest.mark.parametrize("name", ["N", "L", "color", "m"])
def test_a_define_leaves_our_own_shaders_alone(offscreen, name):
    scene = paper.head_on(paper.ball()[0])
    assert (
        offscreen.render(scene.replace(defines={name: 3})).image == offscreen.render(scene).image
    ).all()


def test_headers_that_all_include_each_other_are_read_once(run, tmp_path):
    for number in range(30):
        others = "".join(f"#include h{other}.glsl\n" for other in range(30))
        guarded = (
            f"#ifndef H{number}\n#define H{number}\n{others}const float h{number} = {number}.0;\n"
            "#endif\n"
        )
        (tmp_path / f"h{number}.glsl").write_text(guarded)
    assert run("#include h0.glsl\n#define VALUE h29\n" + MAIN) == 29


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "#define F(a, b) a\nout vec3 c;\nvoid main() { c = F(1,\n2);\nc = oops; }",
            r"a.frag:7: .*oops",
        ),
        ("#if 1\n" + MAIN, "a.frag:3: this has no #endif"),
        ("#if 1 +\n#endif\n" + MAIN, "a.frag:3: cannot evaluate"),
        ("#error too slow\n" + MAIN, "a.frag:3: too slow"),
        (
            "".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(40)) + "M0\n",
            "a.frag:43: .* limit",
        ),
        ("#include <bsdfs>\n" + MAIN, "a.frag:3: three.js's chunk.* not supported"),
        (
            "uniform image2D i;\n#define VALUE imageSize(i).x\n" + MAIN,
            "a.frag:3: images are not supported",
        ),
        ("buffer B { float VALUE; };\n" + MAIN, "a.frag:3: storage buffers.* not supported"),
        ("#define VALUE gl_ClipPlane[0]\n" + MAIN, "a.frag:5: .* not supported"),
    ],
)
def test_errors_are_on_the_users_lines(run, text, message):
    with pytest.raises(r.ShaderError, match=message):
        run(text)


def test_call_glsl_reads_macros_too(call_glsl, tmp_path):
    text = (
        "#define QUAT vec4\n#if 0\nfloat flip(float q);\n#endif\n"
        "QUAT flip(QUAT q) { return QUAT(-q.xyz, q.w); }"
    )
    (tmp_path / "quat.glsl").write_text(text)
    assert call_glsl(tmp_path / "quat.glsl", "flip", [(1, 2, 3, 4)]).tolist() == [[-1, -2, -3, 4]]
