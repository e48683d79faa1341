import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.headless.opening import open_files
from renderer.render import tiles

RAMP = (
    "uniform vec2 u_Resolution; out vec4 c; void main() { c = vec4(gl_FragCoord.xy / u_Resolution, "
    "0.2, 0); }"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ours.frag", "#version 330 core\n" + RAMP),
        (
            "uv.frag",
            "#version 330\nin vec2 v_TexCoord; out vec3 c; void main() { c = vec3(v_TexCoord, "
            "0.2); }",
        ),
        (
            "toy.glsl",
            "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, 0.2, 0); }",
        ),
        (
            "book.frag",
            "uniform vec2 u_resolution;\n"
            "void main() { gl_FragColor.rgb = vec3(gl_FragCoord.xy / u_resolution, .2); }",
        ),
    ],
)
def test_a_shader_alone_fills_the_picture(cli, write, pixels, name, text):
    assert cli("render", write(name, text, ""), "--size", "51x17", "-o", "a.png") == (0, "", "")
    x, y = pixels(51, 17)
    expected = np.dstack([x / 51, y / 17, np.full_like(x, 0.2), np.ones_like(x)]) * 255
    assert np.abs(np.asarray(Image.open("a.png").convert("RGBA")) - expected).max() <= 0.51


def test_p5s_vertex_shader_gets_its_square(offscreen, write, pixels):
    vert = """attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 at;
    void main() { at = aTexCoord; vec4 positionVec4 = vec4(aPosition, 1.0);
        positionVec4.xy = positionVec4.xy * 2.0 - 1.0; gl_Position = positionVec4; }"""
    write("a.vert", vert, "")
    scene = open_files(
        [write("a.frag", "varying vec2 at; void main() { gl_FragColor = vec4(at, 0, 1); }", "")]
    )
    assert offscreen.render(scene.replace(size=(8, 8))).image[:, :, 0] == pytest.approx(
        pixels(8, 8)[0] / 8 * 255, abs=0.51
    )


def test_one_that_reads_a_mesh_is_shown_on_the_bundled_scene(write):
    assert open_files(
        [write("a.frag", "in vec3 v_Normal; out vec3 c; void main() { c = v_Normal; }")]
    ).objects


def test_tiles_floats_and_samples(offscreen, write, pixels, monkeypatch):
    monkeypatch.setattr(tiles, "TILE", 16)
    scene = r.Scene(frag=write("a.frag", RAMP), size=(40, 24))
    assert paper.linear(offscreen, scene)[:, :, 0] == pytest.approx(
        paper.decode(pixels(40, 24)[0] / 40), abs=1e-4
    )
    edge = "#pragma renderer linear\nout vec3 c; void main() { c = vec3(gl_FragCoord.x < 3.25); }"
    assert paper.linear(offscreen, scene.replace(frag=write("b.frag", edge), samples=4))[
        0, 2:5, 0
    ].tolist() == [
        1,
        0.25,
        0,
    ]


@pytest.mark.parametrize(
    ("declaration", "value", "expected"),
    [
        (
            "uniform int u_Frame; uniform float u_Time, u_TimeStep;",
            "u_Frame, u_Time, u_TimeStep",
            (6, 1.5, 0.25),
        ),
        ("", "iFrame, iTimeDelta, iFrameRate", (6, 0.25, 4)),
        ("uniform vec2 u_mouse; uniform float u_delta;", "u_mouse, u_delta", (5, 2, 0.25)),
        ("", "iMouse.xzw", (5, 5, -2)),
        ("uniform vec2 mouse;", "mouse, 0", (0.5, 0.25, 0)),
        ("uniform vec2 mouse, resolution;", "mouse.x, resolution.y - mouse.y, 0", (5, 2, 0)),
    ],
)
def test_the_clock_and_the_mouse(offscreen, write, declaration, value, expected):
    frag = write(
        "a.frag",
        f"#pragma renderer linear\n{declaration} out vec3 c; void main() {{ c = vec3({value}); }}",
    )
    scene = r.Scene(frag=frag, size=(10, 8), frame=6, time_step=0.25, mouse=(5, 2))
    assert paper.linear(offscreen, scene)[0, 0, :3] == pytest.approx(expected)


def test_a_black_canvas_is_named(offscreen, write):
    frag = write("a.frag", "uniform float glow; out vec3 c; void main() { c = vec3(glow); }")
    with pytest.warns(r.RendererWarning) as caught:
        offscreen.render(r.Scene(frag=frag, size=(8, 8)))
    assert "black" in str(caught[0].message) and "'glow'" in str(caught[1].message)


@pytest.mark.parametrize("kind", ["canvas", "post", "buffer", "tessellation", "instances"])
def test_new_starts_each_kind(cli, offscreen, kind):
    if (
        kind == "tessellation"
        and offscreen.renderer.gpu.ctx.version_code < 400
        and offscreen.renderer.gpu.is_software
    ):
        pytest.skip("needs OpenGL 4")
    status, printed, _ = cli("new", "mine", "--kind", kind)
    words = printed.split("renderer ")[1].split()
    model = [r.bundled.ASSETS / "models" / "sphere.obj"] if words[0].startswith("-") else []
    assert status == 0 and cli("render", *model, *words, "--size", "64x48", "-o", "a.png") == (
        0,
        "",
        "",
    )
    assert len(np.unique(np.asarray(Image.open("a.png")))) > 5
