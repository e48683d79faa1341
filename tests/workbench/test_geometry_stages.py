import os

import numpy as np
import paper
import pytest

import renderer as r
from renderer.glsl.source import Driver
from renderer.glsl.stages import reader_for
from renderer.glsl.traits import survey
from renderer.scene.shaders import Shaders

V400 = "#version 400 core\n"
CONTROL = """layout(vertices = 3) out; in vec3 v_Position[]; out vec3 P[]; patch out float height;
void main() { P[gl_InvocationID] = v_Position[gl_InvocationID]; height = 0.5;
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 48;
}"""
EVALUATION = """layout(triangles) in; in vec3 P[]; patch in float height; out vec3 v_Normal;
    uniform mat4 u_MvpMatrix;
void main() { vec3 p = mat3(P[0], P[1], P[2]) * gl_TessCoord; v_Normal = vec3(0, 0, 1);
    gl_Position = u_MvpMatrix * vec4(p.xy, height * (1 - p.x * p.x), 1); }"""
ROW = """in vec3 a_Position; uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix;
void main() { vec4 P = u_ModelMatrix * vec4(a_Position, 1) + gl_InstanceID * vec4(10, 0, 1, 0);
    gl_Position = u_ProjectionMatrix * u_ViewMatrix * P; }"""


@pytest.fixture
def arch(offscreen, write):
    with offscreen.current() as gpu:
        if gpu.programs.glsl_version < 400:
            pytest.skip("needs OpenGL 4")
    return {"tesc": write("a.tesc", CONTROL, V400), "tese": write("a.tese", EVALUATION, V400)}


def test_the_data_passes_and_the_probe_follow_tessellation(offscreen, arch, pixels):
    scene, x = paper.head_on(paper.square(), **arch), pixels(32, 32)[0] / 16 - 1
    assert offscreen.render(scene, "depth").depth == pytest.approx(1 - 0.5 * (1 - x * x), abs=2e-3)
    assert r.probe(scene, 16, 16, offscreen=offscreen).position[2] == pytest.approx(0.5, abs=2e-3)


def test_shadows_follow_it(offscreen, arch):
    """The flat square would hide nothing from so low a light.

    The arch's shadow ends at x = 1.25.
    """
    floor = r.Object(paper.square(), scale=3, translate=(0, 0, -0.001))
    scene = paper.head_on(floor, r.Object(paper.square(), **arch), shadows=True, size=(200, 200))
    scene.update(lights=[r.DirectionalLight(direction=(2, 0, -1))])
    scene.camera.eye = 0, 0, 2
    lit = paper.linear(offscreen, scene)[100, :, 0]
    assert lit[157] < 0.02 and lit[167] == pytest.approx(0.7 / 5**0.5, abs=0.01)


def test_check_reads_tessellation_files(cli, arch, write):
    assert "a.tesc + a.tese: ok" in cli("check", arch["tesc"])[1]
    write("a.tese", EVALUATION.replace("p.xy", "q.xy"), V400)
    assert "a.tese:5:" in cli("check", arch["tesc"])[2]


def test_what_tessellation_cannot_do_is_named(write):
    def surveyed(newest=460, **stages):
        shaders = Shaders.of(
            r.Scene(**{kind: write(f"a.{kind}", text) for kind, text in stages.items()})
        )
        survey(shaders, reader_for(shaders, Driver(newest)))

    with pytest.raises(r.ShaderError, match=r"needs OpenGL 4\.0, and this driver has 3\.3"):
        surveyed(330, tese=EVALUATION)
    with pytest.raises(r.ShaderError, match="needs an evaluation shader"):
        surveyed(tesc=CONTROL)
    with pytest.raises(r.ShaderError, match="only 3 vertices"):
        surveyed(tese="void main() { gl_Position = gl_in[15].gl_Position; }")


def test_every_instance_is_framed_probed_and_shadowed(offscreen, whole_opengl, write):
    row = r.Object(paper.square(), instances=4, vert=write("a.vert", ROW))
    scene = r.Scene(row, size=(200, 100), camera=r.Camera(orbit=(0, 0)))
    frame = offscreen.render(scene, ["position", "id"])
    assert np.unique(frame.position[frame.id > 0][:, 2].round(2)).tolist() == [0, 1, 2, 3]
    y, x = np.argwhere(frame.position[:, :, 2] > 2.5)[0]
    assert r.probe(scene, x, y, offscreen=offscreen).position[2] == pytest.approx(3, abs=0.01)

    floor = r.Object(paper.square(), scale=0.5, translate=(30, 0, -1))
    scene = paper.head_on(row, floor, shadows=True)
    scene.camera.update(eye=(30, 0, -0.75), target=(30, 0, -1), near=0.01)
    assert paper.linear(offscreen, scene)[16, 16, 0] == 0
    row.instances = 3
    assert paper.linear(offscreen, scene)[16, 16, 0] > 0.5


def test_instances_that_nothing_places_are_named(offscreen):
    with pytest.warns(r.RendererWarning, match="instances: drew only one"):
        offscreen.render(paper.head_on(r.Object(paper.square(), instances=4)))


@pytest.mark.skipif(
    "force_gl_renderer" in os.environ, reason="llvmpipe under another name hides its limit from us"
)
def test_a_draw_that_tessellates_into_many_vertices(offscreen, arch, pixels):
    """400 patches of 1,800 vertices each."""
    x = np.linspace(-1, 1, 201)
    positions = np.array([(own, y, 0) for own in x for y in (-1, 1)])
    strip = r.Mesh(
        positions, (2 * np.arange(200)[:, None, None] + [[0, 2, 3], [0, 3, 1]]).reshape(-1, 3)
    )
    depth = offscreen.render(paper.head_on(strip, **arch), "depth", image=False).depth
    assert depth == pytest.approx(1 - 0.5 * (1 - (pixels(32, 32)[0] / 16 - 1) ** 2), abs=2e-3)
