"""A canvas and a chain of post-processing against the same GLSL in bare moderngl, and the time to
trace a pixel.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import moderngl
import numpy as np

import renderer as r
from renderer.bundled import DEFAULT_SCENE, SHADERS
from renderer.gpu.context import made_current, standalone_context

SIZE = 1280, 720
CANVAS = SHADERS / "workbench" / "clouds.frag"
VERTEX = """#version 330 core
out vec2 v_TexCoord;
void main() {
    v_TexCoord = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0;
    gl_Position = vec4(v_TexCoord * 2.0 - 1.0, 0.0, 1.0);
}"""
HEAD = "#version 330 core\nuniform sampler2D u_Picture; in vec2 v_TexCoord; out vec4 c;\n"
BLUR = (
    "void main() { c = vec4(0); for (int k = -2; k <= 2; k++) c += texture(u_Picture, "
    "v_TexCoord + k * %s) / 5; }"
)
VIGNETTE = (
    "void main() { c = vec4(texture(u_Picture, v_TexCoord).rgb * (1 - length(v_TexCoord - 0.5)), "
    "1); }"
)
CHAIN = [HEAD + text for text in (BLUR % "vec2(0.002, 0)", BLUR % "vec2(0, 0.002)", VIGNETTE)]


def bare(sources):
    """Return a function that draws each shader on the last one's picture, and reads back the
    result, top row first.
    """
    ctx = standalone_context()
    with made_current(ctx):
        programs = [ctx.program(VERTEX, source) for source in sources]
        triangles = [ctx.vertex_array(program, []) for program in programs]
        targets = [ctx.framebuffer(ctx.texture(SIZE, 4)) for _ in range(2)]
        programs[0]["u_Resolution"], programs[0]["u_Mouse"] = SIZE, (SIZE[0] / 2, SIZE[1] / 2)
        for target in targets:
            target.color_attachments[0].repeat_x = target.color_attachments[0].repeat_y = False

    def draw(seconds):
        with made_current(ctx):
            programs[0]["u_Time"] = seconds
            for turn, triangle in enumerate(triangles):
                targets[turn % 2].use()
                targets[1 - turn % 2].color_attachments[0].use()
                triangle.render(moderngl.TRIANGLES, 3)
            pixels = np.frombuffer(targets[turn % 2].read(components=4), np.uint8)
        return pixels.reshape(*SIZE[::-1], 4)[::-1].copy()

    return draw


def in_turns(*functions, rounds=40):
    """Return the median milliseconds of each."""
    times = [[] for _ in functions]
    for number in range(rounds):
        for function, own in zip(functions, times, strict=True):
            started = time.perf_counter()
            function(number)
            own.append(1000 * (time.perf_counter() - started))
    return [statistics.median(own) for own in times]


def measure():
    figures = {}
    with tempfile.TemporaryDirectory() as folder, r.Offscreen(SIZE) as offscreen:
        for name, chain in {"canvas": [], "canvas and three passes": CHAIN}.items():
            post = [Path(folder, f"{number}.frag") for number in range(len(chain))]
            for path, text in zip(post, chain, strict=True):
                path.write_text(text)
            scene, theirs = r.Scene(frag=CANVAS, post=post), bare([CANVAS.read_text(), *chain])

            def ours(seconds, scene=scene):
                return offscreen.render(scene.replace(time=seconds)).image

            assert np.abs(ours(1)[:, :, :3].astype(int) - theirs(1)[:, :, :3]).max() <= 2
            figures[name] = in_turns(ours, theirs)
        welcome = r.load_scene(DEFAULT_SCENE)
        offscreen.render(welcome)

        def trace(number):
            assert r.trace(welcome, 930 + number, 450, offscreen=offscreen)

        figures["first trace"], figures["later traces"] = (
            in_turns(trace, rounds=1),
            in_turns(trace, rounds=9),
        )
    return figures


if __name__ == "__main__":
    print(json.dumps(measure()))
