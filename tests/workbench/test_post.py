import numpy as np
import paper
import pytest

import renderer as r
from renderer.render import tiles

HEAD = (
    "uniform sampler2D u_Picture, u_Depth, u_Normals; uniform vec2 u_Resolution; "
    "in vec2 v_TexCoord; out vec4 c;\n"
)
LINEAR = "#pragma renderer linear\n"


@pytest.fixture
def scene():
    """The ball covers only the middle, so the frame is cropped."""
    camera = r.Camera(eye=(1, 1, 9), target=(0, 0, 0), near=2, far=20)
    return r.Scene(paper.ball(8, 12)[0], size=(60, 40), camera=camera)


def post(write, value, pragma="", name="a.frag"):
    return write(name, f"{pragma}{HEAD}void main() {{ c = {value}; }}")


@pytest.mark.parametrize(
    "text",
    [
        "#version 330 core\nout vec4 FragColor; in vec2 TexCoords; "
        "uniform sampler2D screenTexture;\n"
        "void main() { FragColor = vec4(1.0 - texture(screenTexture, TexCoords).rgb, 1.0); }",
        "#version 330\nin vec2 fragTexCoord; in vec4 fragColor; uniform sampler2D texture0; "
        "uniform vec4 colDiffuse;\n"
        "out vec4 finalColor; void main() {"
        " finalColor = 1.0 - texture(texture0, fragTexCoord) * colDiffuse * fragColor; }",
        "vec4 pixel(vec2 uv) {"
        " return vec4(1.0 - texture(source, gl_FragCoord.xy / vec2(resolution)).rgb, "
        "1.0 + time); }",
        "uniform sampler2D tDiffuse; varying vec2 vUv; "
        "void main() { gl_FragColor = 1.0 - texture2D(tDiffuse, vUv); }",
        "void mainImage(out vec4 c, vec2 p) { c = 1.0 - texture(iChannel0, "
        "p / iChannelResolution[0].xy); }",
    ],
    ids=["LearnOpenGL", "raylib", "F3D", "three.js", "Shadertoy"],
)
def test_a_negative_in_each_style(offscreen, scene, write, text):
    plain, negative = (
        offscreen.render(own).image
        for own in (scene, scene.replace(post=write("a.frag", text, "")))
    )
    assert (negative[:, :, :3] == 255 - plain[:, :, :3]).all() and (negative[:, :, 3] == 255).all()


@pytest.mark.parametrize("tile", [2560, 16])
def test_a_chain_runs_in_order_and_reads_across_tiles(offscreen, scene, write, monkeypatch, tile):
    monkeypatch.setattr(tiles, "TILE", tile)
    shift = post(write, "texture(u_Picture, v_TexCoord + vec2(20, 0) / u_Resolution)")
    mirror = post(
        write, "texture(u_Picture, vec2(1.0 - v_TexCoord.x, v_TexCoord.y))", name="b.frag"
    )
    shifted = offscreen.render(scene).image[:, np.minimum(np.arange(60) + 20, 59)]
    assert (offscreen.render(scene.replace(post=[shift, mirror])).image == shifted[:, ::-1]).all()


@pytest.mark.parametrize("tile", [2560, 16])
def test_depth_and_normals_are_the_data_passes(offscreen, scene, write, monkeypatch, tile):
    monkeypatch.setattr(tiles, "TILE", tile)
    data = offscreen.render(scene, ["depth", "normal"])
    value = "vec4(texture(u_Normals, v_TexCoord).xy, texture(u_Depth, v_TexCoord).r, 1)"
    found = paper.linear(offscreen, scene.replace(post=post(write, value, LINEAR)))
    assert found[:, :, :3] == pytest.approx(
        np.dstack([data.normal[:, :, :2], data.depth]), abs=1e-5
    )


def test_linear_light_is_not_clamped(offscreen, scene, write):
    scene.objects[0].material = r.Material(emissive=8)
    eighth = post(write, "texture(u_Picture, v_TexCoord) / 16.0", LINEAR)
    expected = paper.linear(offscreen, scene)[:, :, :3] / 16
    assert paper.decode(
        offscreen.render(scene.replace(post=eighth)).image[:, :, :3] / 255
    ) == pytest.approx(expected, abs=0.005)


def test_alpha_is_kept_over_a_transparent_background(offscreen, scene, write):
    scene.background = "transparent"
    copy = post(write, "texture(u_Picture, v_TexCoord)")
    assert (offscreen.render(scene.replace(post=copy)).image == offscreen.render(scene).image).all()


def test_glslviewers_background_and_postprocessing(offscreen, scene, write):
    frag = """uniform sampler2D u_scene, u_sceneDepth; uniform vec2 u_resolution;
    void main() {
        vec2 st = gl_FragCoord.xy / u_resolution;
    #if defined(BACKGROUND)
        gl_FragColor = vec4(0.2);
    #elif defined(POSTPROCESSING)
        gl_FragColor = vec4(texture2D(u_scene, st).r, texture2D(u_sceneDepth, st).r, 0, 1);
    #else
        gl_FragColor = vec4(0.6);
    #endif
    }"""
    frame = offscreen.render(scene.replace(frag=write("a.frag", frag, ""), samples=0), "depth")
    assert (frame.image[:, :, 0] == np.where(frame.depth > 0, 153, 51)).all()
    window_depth = (1 / 2 - 1 / np.where(frame.depth > 0, frame.depth, 20)) / (1 / 2 - 1 / 20)
    assert frame.image[:, :, 1] == pytest.approx(255 * window_depth, abs=0.51)


def test_an_error_is_on_its_own_line_and_check_finds_it(cli, write):
    status, _, said = cli(
        "check", write("a.frag", "\nvec4 pixel(vec2 uv) {\n return texture(source, vu); }", "")
    )
    assert status == 1 and "a.frag:3:" in said
    assert "the picture so far" in cli("check", post(write, "texture(u_Picture, v_TexCoord)"))[1]
