"""Where drivers differ, and what happens when one fails."""

import subprocess
import sys

import numpy as np
import pytest
from paper import head_on, linear, square

import renderer as r
from renderer.errors import OpenGLError
from renderer.gpu import context, health


def glowing(color, opacity=1, **settings):
    material = {"emissive": color, "diffuse": 0, "specular": 0, "opacity": opacity}
    return head_on(r.Object(square(), material=material), **settings)


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_light_beyond_a_half_float_is_white(offscreen, opacity):
    image = offscreen.render(glowing((1e6, 1e6, 3e4), opacity, tone_map=True)).image
    assert (image[:, :, :3] >= 254).all()


def test_a_hidden_face_does_not_show_along_a_fold(offscreen):
    front, back = (
        r.Object(
            r.Mesh([[-0.7, -0.8, 0], [0.75, 0.83, 0], [-0.9, 0.9, z]], [[0, 1, 2]]),
            material=material,
        )
        for z, material in (
            (0.5, {"diffuse": "red", "unlit": True}),
            (-0.5, {"diffuse": "lime", "unlit": True}),
        )
    )
    # Of 27 pixels along the fold.
    assert linear(offscreen, head_on(front, back, samples=4))[:, :, 1].sum() < 1


def test_the_linear_pass_keeps_it(offscreen):
    assert np.allclose(
        linear(offscreen, glowing((1e6, 1e6, 3e4)))[:, :, :3], (1e6, 1e6, 3e4), rtol=1e-5
    )


@pytest.mark.parametrize("shading", ["flat", "gouraud"])
@pytest.mark.parametrize("turn", [0, 180])
def test_either_side_is_lit_at_vertices_with_shadows_on(offscreen, shading, turn):
    sheet = r.Object(square(), material={"diffuse": 0.5, "specular": 0}, rotate=(0, turn, 0))
    scene = head_on(sheet, shading=shading, shadows=True, lights=[{"direction": (0, 0, -1)}])
    assert np.allclose(linear(offscreen, scene)[8:24, 8:24, :3], 0.5, atol=1e-3)


def test_an_error_is_reported(offscreen, gl_errors):
    with offscreen.current() as gpu:
        gpu.ctx.enable_direct(0xBAD)
    assert "GL_INVALID_ENUM" in gl_errors
    gl_errors.clear()


@pytest.mark.parametrize(
    ("code", "cause"), [(health.OUT_OF_MEMORY, "out of memory"), (health.LOST, "lost")]
)
def test_a_context_that_has_failed_gives_no_more_pictures(monkeypatch, code, cause):
    with r.Offscreen() as offscreen:
        codes = iter([code])
        monkeypatch.setitem(vars(offscreen.renderer.gpu.ctx), "glGetError", lambda: next(codes, 0))
        for _ in range(2):  # the driver says it only once
            with pytest.raises(OpenGLError, match=cause):
                offscreen.render(glowing("red"))


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_real_lack_of_memory_is_named(offscreen):
    if not offscreen.device_name.startswith("llvmpipe"):
        pytest.skip("needs a driver whose textures are in the process's own memory")
    script = """if True:
        import psutil, resource, renderer as r
        from renderer.gpu.targets import RenderTargets
        with r.Offscreen().current() as gpu:
            limit = psutil.Process().memory_info().vms + (100 << 20)
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
            RenderTargets(gpu.ctx).get("large", "float", size=(4096, 4096))
    """
    errors = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    ).stderr
    assert "ran out of memory" in errors.splitlines()[-1]


def test_a_context_that_is_lost_in_silence_gives_none(monkeypatch):
    monkeypatch.setattr("moderngl.Framebuffer.read_into", lambda *_, **__: None)
    with r.Offscreen() as offscreen, pytest.raises(OpenGLError, match="lost"):
        offscreen.render(glowing("red"))


@pytest.mark.parametrize("level", [0x5A, 0xA5])
def test_a_pixel_that_looks_unwritten_is_no_failure(offscreen, level):
    scene = r.Scene(background="#" + f"{level:x}" * 4, size=(4, 4), samples=0)
    assert (offscreen.render(scene).image == level).all()


@pytest.mark.parametrize(
    ("names", "asked", "chosen"),
    [
        (["GeForce", "llvmpipe"], None, "GeForce"),
        (["llvmpipe", "Radeon"], None, "Radeon"),
        (["llvmpipe", "softpipe"], None, "llvmpipe"),
        (["GeForce", "Radeon", "llvmpipe"], "software", "llvmpipe"),
        (["GeForce"], "software", None),
    ],
)
def test_the_choice_of_device(monkeypatch, names, asked, chosen):
    class Device:
        def __init__(self, name):
            self.name, self.info = name, {"GL_RENDERER": name}
            alive.add(name)

        def release(self):
            alive.remove(self.name)

    alive = set()
    monkeypatch.setattr(context, "each_device", lambda: map(Device, names))
    if chosen:
        assert context.standalone_context(asked).name == chosen
    else:
        with pytest.raises(OpenGLError, match="no device here draws in software"):
            context.standalone_context(asked)
    assert alive == {chosen} - {None}
