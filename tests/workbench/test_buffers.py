import numpy as np
import paper
import pytest

import renderer as r

SHOW = (
    "#pragma renderer linear\nuniform sampler2D a; in vec2 v_TexCoord; "
    "out vec3 c;\nvoid main() { c = texture(a, v_TexCoord).rgb; }"
)
SUM = """uniform sampler2D a; uniform int u_Frame; uniform float u_Time, step_ = 1; out vec4 c;
void main() {
    c = texelFetch(a, ivec2(gl_FragCoord.xy), 0);
    c += vec4(step_, u_Frame, u_Time, 0);
}"""


@pytest.fixture
def scene(write):
    return r.Scene(
        frag=write("show.frag", SHOW),
        buffers=[{"name": "a", "frag": write("a.frag", SUM)}],
        size=(8, 4),
    )


def first(offscreen, scene):
    return paper.linear(offscreen, scene)[0, 0, :3]


def test_a_frame_is_the_same_whatever_was_drawn_before(offscreen, scene):
    for frame, step in [(0, 1), (9, 1), (10, 1), (10, 1), (3, 1), (4, -2), (200, -2)]:
        found = first(offscreen, scene.replace(frame=frame, parameters={"step_": step}))
        frames = frame * (frame + 1) / 2
        assert found == pytest.approx([(frame + 1) * step, frames, frames / 60], rel=1e-5)


def test_an_edit_starts_them_again(offscreen, scene, write):
    first(offscreen, scene.replace(frame=5))
    write("a.frag", SUM.replace("step_ = 1", "step_ = 10"))
    assert first(offscreen, scene.replace(frame=6))[0] == 70


def test_a_sequence_runs_one_frame_for_each_picture(offscreen, scene):
    animation = r.Animation.over_time(scene, 2, 3, fps=4)
    assert animation.render(offscreen, 3, "linear").linear[0, 0, :3] == pytest.approx(
        [4, 6, 2 + 2.25 + 2.5 + 2.75]
    )
    assert r.Animation(lambda _: scene, 9).render(offscreen, 4, "linear").linear[0, 0, 0] == 5


def test_a_shadertoy_with_its_common_file_and_channels(cli, write, tmp_path):
    write("Common.glsl", "#define LAST(channel) texelFetch(channel, ivec2(0), 0)")
    write(
        "Buffer A.glsl",
        "void mainImage(out vec4 c, vec2 p) { c = iFrame == 0 ? vec4(1) : LAST(iChannel0).wwww; }",
    )
    write(
        "Buffer B.glsl",
        "void mainImage(out vec4 c, "
        "vec2 p) { c.w = LAST(iChannel0).x + LAST(iChannel1).w + iResolution.x - 2.; }",
    )
    write(
        "Image.glsl",
        "#pragma renderer linear\nvoid mainImage(out vec4 c, vec2 p) { c = LAST(iChannel0).wwww; }",
    )
    toml = """frag = "Image.glsl"\nbind = { iChannel0 = "B" }\nbuffers = [
        { name = "A", frag = "Buffer A.glsl", bind = { iChannel0 = "B" } },
        {name = "B", frag = "Buffer B.glsl", size = [3, 3], bind = {iChannel0="A", iChannel1="B"}},
    ]"""
    r.save_scene(r.load_scene(write("toy.toml", toml)), tmp_path / "copy.toml")
    assert cli("render", "copy.toml", "--frame", 3, "--size", "4x4", "-o", "a.npy") == (0, "", "")
    assert np.load("a.npy")[0, 0, 0] == 23  # b = 2, and then b = a + b + 1, where a is the last b


def test_glslviewers_buffers(offscreen, write):
    frag = """#pragma renderer linear
    uniform sampler2D u_buffer0; // 6x2
    uniform sampler2D u_doubleBuffer0;
    uniform vec2 u_resolution;
    void main() {
    #ifdef DOUBLE_BUFFER_0
        gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) + texture2D(u_buffer0, vec2(0.5));
    #elif defined(BUFFER_0)
        gl_FragColor = vec4(u_resolution, -1, 0);
    #else
        gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5));
    #endif
    }"""
    assert first(
        offscreen, r.Scene(frag=write("a.frag", frag, ""), size=(8, 8), frame=2)
    ).tolist() == [18, 6, -3]


def test_a_meshs_vertex_shader_reads_one_in_every_pass(offscreen, scene, write):
    vert = """in vec3 a_Position; uniform mat4 u_MvpMatrix; uniform sampler2D height;
    void main() {
        gl_Position = u_MvpMatrix * vec4(a_Position.xy, texture(height, vec2(0)).r / -10.0, 1); }"""
    made = paper.head_on(
        paper.square(),
        vert=write("a.vert", vert),
        buffers=scene.buffers,
        bind={"height": "a"},
        frame=2,
    )
    assert offscreen.render(made, "depth").depth[16, 16] == pytest.approx(1.3, abs=1e-4)


def test_a_buffers_line_can_be_watched(offscreen, scene):
    watched = scene.replace(frame=4, watch=f"{scene.buffers[0].frag}:4:c.xy")
    assert offscreen.render(watched).watch[1, 1].tolist() == [4, 6, 0, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frame": 10**6}, "at most 100,000 frames"),
        ({"buffers": [{"name": "a"}]}, "needs a name and a frag"),
        ({"buffers": [{"name": "a", "frag": "x"}] * 2}, "a different name"),
        ({"buffers": [{"name": "a", "frag": "gone.frag"}]}, "gone.frag: no such shader"),
    ],
)
def test_mistakes(offscreen, scene, change, message):
    with pytest.raises(r.RendererError, match=message):
        offscreen.render(scene.replace(**change))


def test_a_simulation_that_starts_flat_says_how_to_run_it(offscreen, scene):
    with pytest.warns(r.RendererWarning) as caught:
        offscreen.render(scene.replace(size=(32, 32)))
    assert any("--frame N" in str(each.message) for each in caught)


def test_a_discarded_pixel_keeps_its_value(offscreen, write):
    """Each frame writes one more column, with its own number, and discards the rest."""
    step = """uniform sampler2D A; uniform int u_Frame;
    void main() {
        if (int(gl_FragCoord.x) != u_Frame) discard;
        gl_FragColor = vec4(1.0 + texelFetch(A, ivec2(max(u_Frame - 1, 0), 0), 0).r);
    }"""
    show = """#pragma renderer linear
    uniform sampler2D A;
    void main() { gl_FragColor = texelFetch(A, ivec2(gl_FragCoord.xy), 0); }"""
    buffer = r.Buffer(name="A", frag=write("step.frag", step))
    scene = r.Scene(frag=write("show.frag", show), buffers=buffer, size=(6, 1), frame=3)
    assert offscreen.render(scene, "linear").linear[0, :, 0].tolist() == [1, 2, 3, 4, 0, 0]
