"""Coverage of GLSL. In each shader, a comment says what is expected of its line.

`// missed` marks a statement that must not run, and `// 1/2` how many of its arms are taken. Every
other statement must run, and take every arm.
"""

import re
import textwrap

import moderngl
import numpy as np
import pytest

import renderer as r
from renderer.glsl.coverage.folder import ShaderFolder
from renderer.glsl.coverage.planner import Planner
from renderer.gpu.coverage.hooks import measuring
from renderer.gpu.user_pictures import pixels_of
from renderer.testing.coverage.reports import by_file
from renderer.testing.fixtures import CallGlsl

WHOLE_SCREEN = """#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"""
WHITE = "#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }"


class Folder:
    def __init__(self, path):
        self.path, self.planner = path, Planner(ShaderFolder([path]))

    def write(self, name, text):
        (self.path / name).write_text(textwrap.dedent(text).strip() + "\n")
        return (self.path / name).read_text()

    def measured(self):
        for path in self.path.iterdir():
            self.planner.tally.add_uncompiled(path)
        return {file.path.name: file for file in by_file(self.planner.tally)}

    def check(self):
        files = self.measured()
        assert files.keys() == {path.name for path in self.path.iterdir()}
        for file in files.values():
            assert not file.excuses
            found = {number: "missed" for number, ran in file.lines.items() if not ran}
            for number in {arm.line for arm in file.partial}:
                arms = [taken for arm, taken in file.arms.items() if arm.line == number]
                found[number] = f"{sum(arms)}/{len(arms)}"
            lines = enumerate(file.path.read_text().splitlines(), 1)
            assert found == {n: line.partition("// ")[2] for n, line in lines if "// " in line}


@pytest.fixture
def folder(tmp_path):
    made = Folder(tmp_path)
    with measuring(made.planner):
        yield made


@pytest.fixture
def ctx(folder, whole_opengl):
    with r.context((8, 8)) as made:
        yield made


def fill(ctx, frag, **uniforms):
    program = ctx.program(WHOLE_SCREEN, frag)
    for name, value in uniforms.items():
        program[name] = value
    ctx.vertex_array(program, []).render(vertices=3)
    return program


def test_each_kind_of_statement(folder, ctx):
    frag = """
        #version 330
        uniform int count;
        out vec4 color;
        float never(float x) {
            return x; // missed
        }
        void main() {
            const int size = 2 > 1 ? 3 : 4;
            float sum = 0.0, x = gl_FragCoord.x, unset;
            float table[size > 2 ? 2 : 1];
            if (x < 4.0) sum += 1.0; else if (x > 99.0) // 3/4
                sum += never(x); // missed
            else sum -= 1.0;
            for (int i = 0; i < count; i++)
                if (i == 1) continue;
            for (int i = 0; i < count - 3; i++) // 1/2
                sum++; // missed
            for (;;) { break; }
            while (true) { if (++sum > 5.0) break; }
            do {
                sum *= 0.5;
            } while (sum > 99.0); // 1/2
            sum += max(x > 0.0 ? 1.0 : 2.0, 0.0); // 1/2
            sum = x < 2.0 ? 0.0 : x < 5.0 ? 1.0 : sum;
            switch (count) { // 1/4
                case 2:
                    sum = 9.0; // missed
                case 3:
                    sum += 1.0;
                case 4:
                    sum += 2.0;
            }
            switch (int(x)) { case 0: sum++; break; case 1: case 2: sum--; }
            color = vec4(sum);
        }
    """
    fill(ctx, folder.write("a.frag", frag), count=3)
    folder.check()
    assert sorted(folder.measured()["a.frag"].lines)[:4] == [5, 8, 9, 11]


def test_nothing_runs_after_a_discard(folder, ctx):
    frag = """
        #version 120
        void leave(float x) {
            if (x > 2.0) discard;
        }
        void main() {
            float x = gl_FragCoord.x;
            leave(x);
            if (x > 3.0) // 1/2
                gl_FragColor = vec4(1); // missed
            for (;;) leave(x++);
            gl_FragColor = vec4(0); // missed
        }
    """
    fill(ctx, folder.write("a.frag", frag))
    folder.check()


def test_one_pixel_among_many_probes_is_found(folder, ctx):
    arms = "".join(f"if (place == {k}) // 1/2\nsum += 1.0; // missed\n" for k in range(64, 164))
    arms += "".join(f"if (place == {k})\nsum += 2.0;\n" for k in range(64))
    place = "int place = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y);"
    body = f"float sum = 0.0; {place}\n{arms}color = vec4(sum);"
    frag = f"#version 330\nout vec4 color;\nvoid main() {{\n{body}}}"
    fill(ctx, folder.write("a.frag", frag))
    folder.check()


def test_through_a_loader_that_pastes_includes_and_defines(folder, ctx):
    library = """
        #define CLIP(v) if (v > 99.0) { v = 99.0; }
        float clipped(float x) {
            CLIP(x); // 1/2
        #if defined(GLSLVIEWER) || LEVEL < 2
            x = 0.0; // missed
        #endif
            return x;
        }
    """
    both = """
        #version 330
        #define LEVEL 1
        #ifdef VERTEX_SHADER
        in float height;
        void main() {
            gl_Position = vec4(0, height < 1.0 ? 0 : 9, 0, 1);
            if (height == 5.0) // 1/2
                gl_Position.x = 1.0; // missed
        }
        #else
        #include "library.glsl"
        layout(std140) uniform Block { float level; };
        out vec4 color;
        void main() {
            color = vec4(level == 7.0 ? clipped(level) : 0.0); // 1/2
        }
        #endif
    """
    ctx.includes["library.glsl"] = folder.write("library.glsl", library)
    text = folder.write("both.glsl", both).replace("LEVEL 1", "LEVEL 2")
    folder.write("unused.frag", "void main() {\ndiscard; // missed\n}")
    program = ctx.program(text.replace("330", "330\n#define VERTEX_SHADER\n#line 2"), text)
    program["Block"].binding = 3
    ctx.buffer(np.full(4, 7, "f4")).bind_to_uniform_block(3)
    heights, indices = ctx.buffer(np.array([0, 2, 5], "f4")), ctx.buffer(np.array([2, 1, 0], "u2"))
    points = ctx.vertex_array(program, [(heights, "f", "height")], indices, 2)
    points.render(moderngl.POINTS, vertices=2, first=1)
    folder.check()


def test_geometry_and_tessellation(folder, ctx):
    if ctx.version_code < 400:
        pytest.skip("tessellation needs OpenGL 4")
    tesc = """
        #version 400
        layout(vertices = 3) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            if (gl_InvocationID == 1)
                gl_TessLevelInner[0] = 3.0;
            float level = gl_InvocationID < 3 ? 1.0 : 0.0; // 1/2
            gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = level;
        }
    """
    tese = """
        #version 400
        layout(triangles) in;
        void main() {
            gl_Position = gl_TessCoord.x > 0.0 ? gl_in[0].gl_Position : gl_in[1].gl_Position;
            if (gl_TessCoord.x > 1.0) // 1/2
                gl_Position *= 2.0; // missed
        }
    """
    geom = """
        #version 400
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        void main() {
            for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
            EndPrimitive();
            if (gl_in[0].gl_Position.w == 0.0) // 1/2
                EndPrimitive(); // missed
        }
    """
    program = ctx.program(
        WHOLE_SCREEN,
        WHITE,
        geometry_shader=folder.write("a.geom", geom),
        tess_control_shader=folder.write("a.tesc", tesc),
        tess_evaluation_shader=folder.write("a.tese", tese),
    )
    ctx.patch_vertices = 3
    ctx.vertex_array(program, []).render(moderngl.PATCHES, 3)
    folder.check()


def test_transform_feedback(folder, ctx):
    vert = """
        #version 330
        out float square;
        void main() {
            square = gl_VertexID < 9 ? gl_VertexID * gl_VertexID : 0; // 1/2
        }
    """
    program = ctx.program(folder.write("a.vert", vert), varyings=["square"])
    ctx.vertex_array(program, []).transform(squares := ctx.buffer(reserve=12), vertices=3)
    assert np.frombuffer(squares.read(), "f4").tolist() == [0, 1, 4]
    folder.check()


def test_state_and_queries_are_as_they_would_have_been(folder, ctx):
    frag = """
        #version 330
        uniform int step;
        out vec4 color;
        void main() {
            if (gl_FragCoord.x > 3.0) // 1/2
                discard; // missed
            if (step == 1) discard;
            color = vec4(0.2);
        }
    """
    text = folder.write("a.frag", frag)
    ctx.enable(moderngl.BLEND)
    ctx.blend_func = moderngl.ONE, moderngl.ONE
    ctx.viewport, ctx.scissor, ctx.fbo.color_mask = (0, 0, 8, 2), (0, 0, 3, 8), (False, True) * 2
    ctx.fbo.use()  # which is when moderngl applies the mask
    with (query := ctx.query(samples=True)):
        for step in (0, 0, 1):
            fill(ctx, text, step=step)
    with query.crender:
        fill(ctx, text, step=0)
    expected = np.zeros((8, 8, 4))
    expected[-2:, :3] = 0, 153, 0, 153
    assert query.samples == 12 and np.array_equal(pixels_of(ctx.fbo), expected)
    folder.check()


def test_files_that_cannot_be_told_apart_are_named_and_not_counted(folder, ctx):
    folder.write("commented.frag", WHITE + " /* another */")
    folder.write("two.frag", WHITE)
    fill(ctx, folder.write("one.frag", WHITE))
    files = folder.measured()
    assert [file.lines for file in files.values()] == [{3: False}] * 3
    assert "two.frag" in files["one.frag"].excuses[0] and not files["commented.frag"].excuses


def test_a_shader_with_side_effects_runs_only_once(folder, ctx):
    if ctx.version_code < 430:
        pytest.skip("storage buffers need OpenGL 4.3")
    frag = "#version 430\nbuffer Counter { int n; };\nvoid main() { atomicAdd(n, 1); }"
    (counter := ctx.buffer(bytes(4))).bind_to_storage_buffer(0)
    fill(ctx, folder.write("a.frag", frag))
    ctx.memory_barrier()
    assert np.frombuffer(counter.read(), "i4") == 64
    assert "storage buffer" in folder.measured()["a.frag"].excuses[0]


@pytest.mark.parametrize(
    "settings", [{}, {"shadows": True, "wireframe": "over"}, {"opacity": 0.5}], ids=str
)
def test_our_own_programs(folder, settings):
    frag = """
        #version 330 core
        #include "bands.glsl"
        in vec3 v_Normal;
        uniform float u_Bands = 0.0;
        out vec4 color;
        void main() {
            color = vec4(banded(v_Normal, u_Bands), 1);
        }
    """
    bands = """
        vec3 banded(vec3 value, float bands) {
            if (bands == 0.0) // 1/2
                return value; // missed
            return value.y > 0.0 ? floor(value * bands) / bands : vec3(0.5);
        }
    """
    folder.write("a.frag", frag), folder.write("bands.glsl", bands)
    settings = dict(settings)
    material = r.Material(opacity=settings.pop("opacity", 1))
    ball = r.Object(r.load("shape:sphere"), material=material)
    scene = r.Scene(ball, frag=folder.path / "a.frag", parameters={"u_Bands": 4}, **settings)
    with r.Offscreen((32, 32)) as offscreen:
        offscreen.render(scene, "depth")
    folder.check()


def test_calls_count_only_the_rows_that_were_given(folder):
    source = """
        float safe(float x) {
            if (x == 0.0) // 1/2
                return 0.0; // missed
            return 1.0 / x;
        }
    """
    folder.write("a.glsl", source)
    with r.Offscreen() as offscreen:
        assert CallGlsl(offscreen, folder.path)("a.glsl", "safe", [2, 4]).tolist() == [0.5, 0.25]
    folder.check()


def test_the_table_and_the_lcov_file_gather_every_worker(suite, tmp_path):
    (shaders := tmp_path / "shaders").mkdir()
    (shaders / "sign.glsl").write_text(
        "float side(float x) {\n"
        "    if (x > 0.0)\n        return 1.0;\n"
        "    if (x < 0.0)\n        return -1.0;\n"
        "    return 0.0;\n}\n"
    )
    (shaders / "look.frag").write_text("void main() {\ngl_FragColor = vec4(1, 0, 0, 1);\n}")
    module = """
        import pytest

        @pytest.mark.parametrize("x", [1, -1])
        def test_side(call_glsl, x):
            assert call_glsl("shaders/sign.glsl", "side", x) == x

        def test_look(assert_render):
            assert_render("shape:cube", frag="shaders/look.frag", exact=True)
    """
    assert suite("--update-renders", module=module)[0] == 0
    status, said = suite("--glsl-cov", "shaders", "--glsl-cov-lcov", "out/lcov.info", "-n", "2")
    rows = [re.split(r"  +", line) for line in said.replace("\\", "/").splitlines()]
    assert status == 0 and ["TOTAL", "6", "1", "4", "1", "80%"] in rows, said
    assert ["shaders/sign.glsl", "5", "1", "4", "1", "77%", "4 (1/2), 6"] in rows
    records = (tmp_path / "out" / "lcov.info").read_text().split("end_of_record\n")
    assert records[1].split("\n", 1)[1].split() == [
        *("DA:2,1", "DA:3,1", "DA:4,1", "DA:5,1", "DA:6,0", "LF:5", "LH:4"),
        *("BRDA:2,0,0,1", "BRDA:2,0,1,1", "BRDA:4,0,0,1", "BRDA:4,0,1,0", "BRF:4", "BRH:3"),
    ]
    assert "is not a folder" in suite("--glsl-cov", "shadrs")[1]


def test_draws_that_only_work_out_how_to_feed_a_shader_do_not_count(folder):
    frag = """
        #version 330 core
        in vec3 v_Normal, v_Position;
        uniform vec3 lamp;
        out vec4 color;
        void main() {
            color = vec4(vec3(max(dot(normalize(v_Normal), normalize(lamp - v_Position)), 0.0)), 1);
            if (gl_FragCoord.x > 8.0) // 1/2
                color *= 0.99; // missed
        }
    """
    folder.write("a.frag", frag)
    with r.Offscreen((8, 8)) as offscreen:
        offscreen.render(r.Scene(r.load("shape:sphere"), frag=folder.path / "a.frag"))
    folder.check()
