from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r

CORE = "#version 330 core\n"
COUNTER = """uniform sampler2D u_doubleBuffer0;
void main() {
#ifdef DOUBLE_BUFFER_0
    gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) + 1.0;
#else
    gl_FragColor =
        vec4(texture2D(u_doubleBuffer0, vec2(0.5)).r / 255.0, 0.5, gl_FragCoord.x / 999.0, 1);
#endif
}"""


def test_a_canvas_steps_resets_and_starts_again_on_a_save(window, folder):
    Path("a.frag").write_text(COUNTER)
    user = window("a.frag", "--frame", 4, "--size", "400x500")
    assert (user.picture() == user.rendered(r.Scene(frag="a.frag", frame=4, size=(400, 500)))).all()
    user.press("Step")
    assert user.picture()[9, 9, 0] == 6
    user.do("key Home")
    assert user.picture()[9, 9, 0] == 1
    user.do("key period")
    Path("a.frag").write_text(COUNTER.replace("+ 1.0", "+ 7.0"))
    user.until(lambda: user.picture()[9, 9, 0] == 7)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "uniform vec2 u_mouse; void main() { gl_FragColor = vec4(u_mouse / 255.0, 0.2, 1); }",
            (90, 119, 51),
        ),
        (
            "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.xy, -iMouse.z, 0) / 255.0; }",
            (70, 139, 30),
        ),
    ],
)
def test_the_mouse_under_each_convention(window, text, expected):
    Path("a.frag").write_text(text)
    user = window("a.frag", "--size", "300x200", "--no-ui")
    user.drag((30, 40), (70, 60))
    user.do("mousemove 90 80")
    assert tuple(user.picture()[190, 290]) == expected


def test_post_processing_is_what_render_writes_and_a_broken_one_is_left_out(window):
    Path("a.frag").write_text("vec4 pixel(vec2 uv) { return 1.0 - texture(source, uv); }")
    user = window("sphere.obj", "--post", "a.frag", "--size", "300x200", "--no-ui")
    scene = r.Scene(r.load("sphere.obj"), size=(300, 200))
    assert (user.picture() == user.rendered(scene.replace(post="a.frag"))).all()
    Path("b.frag").write_text("vec4 pixel(vec2 uv) { return oops; }")
    user = window("sphere.obj", "--post", "b.frag", "--size", "300x200", "--no-ui")
    assert (user.picture() == user.rendered(scene)).all() and "b.frag:1" in user.state.errors[
        "draw"
    ]


def test_the_source_view_shows_values_finds_a_nan_and_watches_a_variable(window):
    Path("a.frag").write_text(
        CORE
        + (
            "out vec3 c;\nvoid main() {\nfloat x = gl_FragCoord.x;\n"
            "c = vec3(sqrt(100.0 - x) / 9.0);\n}"
        )
    )
    user = window("a.frag", "--size", "600x700")
    user.do("key e")
    user.click(200, 20)
    source = user.viewer.inspector.source
    assert (
        source.values[4][0].value.tolist() == [200.5] and "First NaN: a.frag:5, c" in user.widgets
    )
    user.press("x")
    width = user.viewer.viewport.layout().area[0]
    assert user.picture()[9, :, 0] == pytest.approx(np.linspace(0, 255, width), abs=0.51)
    user.press("Stop watching x")
    assert user.scene.watch is None


def test_a_sampler_is_picked_and_no_unused_lighting_is_shown(window):
    Image.new("RGB", (2, 2), (9, 99, 199)).save("blue.png")
    Path("a.frag").write_text(
        CORE + "uniform sampler2D skin; out vec4 c; void main() { c = texture(skin, vec2(0)); }"
    )
    user = window("sphere.obj", "a.frag", "--size", "400x600")
    assert "lighting" not in user.widgets and "eye angle" not in user.widgets
    user.press("skin")
    user.press(f"{Path.cwd().name}/blue.png")
    assert tuple(user.picture()[300, 200]) == (9, 99, 199)


def test_a_running_shader_gets_the_keys_under_the_cursor(window):
    Path("a.frag").write_text(
        "#define KEY(code, row) texelFetch(iChannel0, ivec2(code, row), 0).x\n"
        "void mainImage(out vec4 c, vec2 p) { c = vec4(KEY(37, 0), KEY(32, 2), .2, 1); }"
    )
    user = window("a.frag", "--frame", 0, "--size", "300x200", "--no-ui")
    for commands, color in (
        ("mousemove 90 80 key space keydown Left", (255, 0, 51)),  # the first starts the time
        ("keyup Left key space", (0, 255, 51)),
        ("key space", (0, 0, 51)),
    ):
        user.desktop.send(commands)
        user.until(lambda color=color: tuple(user.picture()[9, 9]) == color)


def test_an_animated_picture_plays(window):
    red, green = (Image.new("RGB", (2, 2), color) for color in ("red", "lime"))
    red.save("a.gif", save_all=True, append_images=[green], duration=[300, 60_000])
    Path("a.frag").write_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }")
    user = window("a.frag", "--set", "iChannel0=a.gif", "--time", 0, "--size", "64x64", "--no-ui")
    user.desktop.send("key space")
    user.until(lambda: tuple(user.picture()[9, 9]) == (0, 255, 0))


def test_first_nan_leads_into_a_buffer_and_each_pass_is_timed(window):
    Path("Buffer A.glsl").write_text("void mainImage(out vec4 c, vec2 p) {\nc.x = sqrt(-p.x);\n}")
    Path("Image.glsl").write_text(
        "void mainImage(out vec4 c, vec2 p) {\nc = texture(iChannel0, p / iResolution.xy);\n}"
    )
    user = window("Image.glsl", "--size", "400x500")
    times = user.viewer.painter.pass_times()
    assert list(times) == ["buffer Buffer A", "canvas"] and all(times.values())
    user.do("key e")
    user.click(30, 30)
    user.press(next(label for label in user.widgets if "NaN" in label or label == "nan"))
    assert user.viewer.inspector.source.path.name == "Buffer A.glsl"
