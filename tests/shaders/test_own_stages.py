"""What the renderer adds round a user's own vertex, geometry and fragment shaders."""

import numpy as np
import paper
import pytest

import renderer as r

PLACE = "in vec4 a_Position; uniform mat4 u_MvpMatrix;"
PLAIN_VERT = PLACE + "void main() { gl_Position = u_MvpMatrix * a_Position; }"
WHITE_FRAG = "out vec4 color; void main() { color = vec4(1.0); }"
COPY_GEOM = """
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
void main() {
    for (int k = 0; k < 3; k++) { gl_Position = gl_in[k].gl_Position; EmitVertex(); }
}
"""


@pytest.fixture
def stages(tmp_path):
    """Write shaders, and return the settings that name them."""

    def write(**texts):
        for stage, text in texts.items():
            (tmp_path / f"own.{stage}").write_text(f"#version 330 core\n{text}")
        return {stage: tmp_path / f"own.{stage}" for stage in texts}

    return write


@pytest.mark.parametrize("shading", ["gouraud", "phong"])
def test_the_stock_lighting_uses_the_varyings_that_a_vertex_shader_writes(
    offscreen, stages, shading
):
    vert = """
    out vec3 v_Position, v_Normal, v_Color;
    out vec2 v_TexCoord;
    void main() {
        gl_Position = u_MvpMatrix * a_Position;
        v_Position = vec3(1.0, 0.0, -1.0);
        v_Normal = vec3(0.0, 3.0, 4.0);
        v_Color = vec3(1.0, 0.5, 0.25);
        v_TexCoord = vec2(0.75, 0.25);
    }"""
    texels = np.array([[255, 0], [0, 200]], np.uint8)  # that coordinate is the lower right one's
    material = r.Material(diffuse=1, specular=0, diffuse_map=texels, opacity=0.5)
    obj = r.Object(
        paper.square(colors=[(1, 1, 1)] * 4), material=material, **stages(vert=PLACE + vert)
    )
    scene = paper.head_on(obj, shading=shading, lights=[r.PointLight(position=(0, 1, 1))])
    NoL = np.dot((0, 0.6, 0.8), paper.unit([-1, 1, 2]))
    expected = NoL * paper.decode(200 / 255) * np.array([1, 0.5, 0.25])
    assert paper.linear(offscreen, scene)[16, 16] == pytest.approx([*expected, 0.5], abs=0.003)


@pytest.mark.parametrize("shading", ["gouraud", "phong"])
def test_the_back_of_a_vertex_shaders_surface_is_lit(offscreen, stages, shading):
    obj = r.Object(paper.square(), rotate=(0, 120, 0), material=r.Material(diffuse=1, specular=0))
    scene = paper.head_on(obj, shading=shading, **stages(vert=PLAIN_VERT))
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx(0.5, abs=0.002)


def test_any_multiple_of_gl_position_is_the_same_point(offscreen, stages):
    vert = PLACE + "void main() { gl_Position = 3.0 * (u_MvpMatrix * a_Position); }"
    frag = (
        "#pragma renderer linear\nin vec3 v_Position; out vec3 color; "
        "void main() { color = v_Position; }"
    )
    scene = paper.head_on(paper.square(), **stages(vert=vert, frag=frag))
    assert paper.linear(offscreen, scene)[3, 24, :2] == pytest.approx(
        [8.5 / 16, 12.5 / 16], abs=0.002
    )


def test_as_a_vec4_a_position_has_w_1_and_a_normal_w_0(offscreen, stages):
    frag = """#pragma renderer linear
    in vec4 v_Position, v_Normal; out vec3 color;
    void main() { color = vec3(v_Position.w, v_Normal.w, v_Normal.z); }"""
    scene = paper.head_on(paper.square(), **stages(vert=PLAIN_VERT, frag=frag))
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx([1, 0, 1], abs=0.002)


@pytest.mark.parametrize(
    ("frag", "expected"),
    [
        ("out float color; void main() { color = 0.5; }", (0.5, 0, 0)),
        ("out vec2 color; void main() { color = vec2(0.5, 0.2); }", (0.5, 0.2, 0)),
        ("out vec3 color; void main() { color = vec3(0.5, 0.2, 0.03); }", (0.5, 0.2, 0.03)),
        ("void main() { gl_FragColor.rgb = vec3(0.5, 0.2, 0.03); }", (0.5, 0.2, 0.03)),
    ],
    ids=["float", "vec2", "vec3", "gl_FragColor"],
)
def test_channels_that_a_shader_does_not_write_are_black_and_opaque(
    offscreen, stages, frag, expected
):
    scene = paper.head_on(paper.square(), **stages(frag=f"#pragma renderer translucent\n{frag}"))
    assert paper.linear(offscreen, scene)[16, 16] == pytest.approx(
        [*paper.decode(expected), 1], abs=0.001
    )


@pytest.mark.parametrize("turn", [20, 200], ids=["front", "back"])
@pytest.mark.parametrize("more", [{}, {"geom": COPY_GEOM}], ids=["pair", "trio"])
def test_the_probe_finds_the_surface_under_shaders_that_tell_it_nothing(
    offscreen, stages, more, turn
):
    obj = r.Object(
        paper.square(), rotate=(0, turn, 0), **stages(vert=PLAIN_VERT, frag=WHITE_FRAG, **more)
    )
    scene = paper.head_on(obj, size=(64, 64), camera=r.Camera(eye=(-1, 2, 4), target=(0, 0, 0)))
    origin, direction = (rays[20, 44] for rays in paper.rays(scene.camera, scene.size))
    N = paper.rotation((0, 20, 0)) @ (0, 0, 1)
    P = origin - direction * (origin @ N) / (direction @ N)
    probe = r.probe(scene, 44, 20, offscreen=offscreen)
    assert np.array([probe.position, probe.N]) == pytest.approx(np.array([P, N]), abs=0.003)
    if not more:  # a geometry shader passes no texture coordinates on
        assert probe.uv == pytest.approx((P @ paper.rotation(obj.rotate))[:2] / 2 + 0.5, abs=0.003)


def test_gl_fragcoord_counts_across_all_the_tiles_of_a_wide_picture(offscreen, stages):
    frag = (
        "#pragma renderer linear\nout vec3 color; "
        "void main() { color = vec3(gl_FragCoord.x / 9000.0); }"
    )
    scene = paper.head_on(paper.square(), size=(9000, 2), **stages(frag=frag))
    scene.camera.pixel_aspect = 1e-3
    scene.objects[0].scale = 5
    assert paper.linear(offscreen, scene)[0, :, 0] == pytest.approx(
        (np.arange(9000) + 0.5) / 9000, abs=0.002
    )
