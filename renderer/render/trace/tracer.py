"""Running a shader that follows paths, a little at a time."""

import copy
import math
import warnings
from collections.abc import Iterator
from typing import Any

import moderngl
import numpy as np

from renderer.errors import RendererWarning
from renderer.gpu.targets import ADD, Rect, aim, read
from renderer.render.feeds.values import Feeder
from renderer.render.passes.lights import upload_lights
from renderer.render.state import FrameState, ShaderInputs
from renderer.render.trace.background import Steps
from renderer.render.trace.programs import traced_program
from renderer.render.trace.sky import sky_inputs
from renderer.render.trace.world import world_of
from renderer.render.uniforms import object_uniforms, scene_uniforms, view_uniforms


def pieces(frame: FrameState, size: tuple[int, int], cheap: bool = False) -> Iterator[Rect]:
    """Divide a draw, so that no GPU's watchdog takes it for a hang, and a window stays alive."""
    side = (192 if frame.gpu.is_software else 384) * (2 if cheap else 1)
    width = min(size[0], 4 * side // 3)
    height = side * side // width // 16 * 16
    for y in range(0, size[1], height):
        for x in range(0, size[0], width):
            yield Rect(x, y, min(width, size[0] - x), min(height, size[1] - y))


class Tracer:
    """A shader of shaders/trace, with everything that it reads of a frame."""

    def __init__(self, frame: FrameState, name: str, inputs: ShaderInputs, with_sun: bool) -> None:
        """The rasteriser makes a light of an environment's sun.

        `with_sun` leaves it in the environment.
        """
        self._frame = frame = copy.copy(frame)
        if with_sun and frame.environment and frame.environment.sun:
            frame.lights = frame.lights[:-1]
        gpu, world = frame.gpu, world_of(frame)
        casters = sum(placed.light.shadow << index for index, placed in enumerate(frame.lights))
        inputs |= upload_lights(frame) | sky_inputs(frame, with_sun) | _section(frame)
        inputs |= ShaderInputs(world.uniforms, world.macros)
        self._program = traced_program(
            frame, name, world.lightings, (*inputs.macros, ("RENDERER_CASTERS", casters))
        )
        self._triangle = gpu.ctx.vertex_array(self._program.gl, [])
        self._uniforms = scene_uniforms(frame) | view_uniforms(frame.view) | inputs.uniforms
        self._uniforms["u_Bounces"] = frame.scene.bounces
        self._parameters: dict[str, Any] = {}
        # The user's own uniforms.
        if call := next((call for call in world.calls if call.shaders.files), None):
            program, given = self._program, {**frame.scene.parameters, **call.parameters}
            self._uniforms |= object_uniforms(call, frame.view) | gpu.materials.uniforms(
                call.material, program
            )
            parameters = gpu.materials.parameters(program, given, call.material.extras)
            self._parameters = Feeder(frame).values(call, program, self._uniforms, parameters)

    def add_sample(
        self, number: int, total: int, target: moderngl.Framebuffer, **uniforms: Any
    ) -> Steps[None]:
        """Add one path, of a `total` that there will be, to each texel of a framebuffer."""
        ctx = self._frame.gpu.ctx
        uniforms |= self._uniforms | {
            "u_Sample": int(f"{number:032b}"[::-1], 2),
            "u_SampleBits": (total - 1).bit_length(),
        }
        for piece in pieces(self._frame, target.size):
            upload_lights(self._frame)
            aim(target, piece)
            ctx.enable_only(moderngl.BLEND)
            ctx.blend_func = ADD
            self._program.bind(uniforms, self._parameters)
            self._triangle.render(moderngl.TRIANGLES, 3)
            ctx.finish()
            yield


def warn_if_cut_short(sums: moderngl.Framebuffer) -> None:
    """A tracing shader's last output counts the paths that the driver did not let it finish."""
    if read(sums, Rect(0, 0, *sums.size), len(sums.color_attachments) - 1, channels=1).any():
        warnings.warn(
            "indirect: this driver ends a shader after 65,535 turns of its loops, "
            "so some paths lost their light and "
            "the picture is too dark; use fewer bounces or lights, a newer Mesa or a GPU",
            RendererWarning,
            stacklevel=1,
        )


def _section(frame: FrameState) -> ShaderInputs:
    if frame.scene.section is None:
        return ShaderInputs(macros=(("RENDERER_CUT", 0),))
    *normal, offset = np.divide(frame.scene.section, math.hypot(*frame.scene.section[:3]))
    slack = 1e-5 * (frame.bounds.radius + abs(offset))  # a face that lies in the plane is kept
    return ShaderInputs({"u_Section": (*normal, -offset - slack)}, (("RENDERER_CUT", 1),))
