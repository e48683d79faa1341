"""Running a shader that follows paths, a little at a time."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import moderngl
import numpy as np

from renderer.errors import RendererWarning
from renderer.geometry.vectors import Floats
from renderer.gpu.device import Gpu
from renderer.gpu.targets import ADD, Rect, aim, clamped, read
from renderer.render.cache import Keyed, cached, key_of
from renderer.render.feeds.values import Feeder
from renderer.render.pass_inputs import ShaderInputs, Uniforms
from renderer.render.passes.reflectance import (
    COLUMNS,
    ROWS,
    defines,
    goes_by_roughness,
    reflectance_of,
)
from renderer.render.path_tracing.jobs import Steps
from renderer.render.path_tracing.programs import traced_program
from renderer.render.path_tracing.sky import sky_inputs
from renderer.render.path_tracing.world import World
from renderer.render.resolved import ResolvedFrame
from renderer.render.uniforms import (
    SECTION_SLACK,
    call_uniforms,
    frame_uniforms,
    section_plane,
    view_uniforms,
)


class Tracer(Keyed):
    """A shader of shaders/path_tracing, with all that it reads of a frame, and nothing else."""

    def __init__(
        self, frame: ResolvedFrame, world: World, name: str, inputs: ShaderInputs, sun_in_sky: bool
    ) -> None:
        """An environment's sun is either found by rays in the sky, or asked as a light."""
        self.gpu = gpu = frame.gpu
        if sun_in_sky:
            frame = replace(frame, sun=None)
        shared = frame_uniforms(frame) | view_uniforms(frame.view)
        shared["u_Bounces"] = frame.scene.bounces
        inputs = ShaderInputs(shared) | inputs | frame.light_inputs | world.inputs
        inputs |= sky_inputs(frame, sun_in_sky) | _section(frame) | _lighting_inputs(frame, world)
        self._program = program = traced_program(gpu, name, world.lightings, inputs.macros)
        self._triangle = gpu.ctx.vertex_array(program.gl, [])
        self._blocks = inputs.blocks
        self.section = inputs.uniforms.get("u_Section", np.zeros(4))  # over 0 where it cuts away

        uniforms = inputs.uniforms
        self._parameters: Uniforms = {}
        fed = None
        if call := next((call for call in world.soup.calls if call.shaders.files), None):
            uniforms = call_uniforms(gpu, call, program, frame.view, inputs)
            feeder = Feeder(frame)
            self._parameters = feeder.values(call, program, uniforms)
            fed = feeder.key(call, program, uniforms)
        self._uniforms = {name: uniforms[name] for name in program.reads & uniforms.keys()}
        self._key = key_of((program, self._uniforms, self._blocks, fed))

    @property
    def key(self) -> object:
        return self._key

    def add_sample(
        self, number: int, total: int, target: moderngl.Framebuffer, **uniforms: Any
    ) -> Steps[None]:
        """Add one path, of a `total` that there will be, to each texel of a framebuffer."""
        ctx = self.gpu.ctx
        uniforms |= self._uniforms
        uniforms["u_Sample"] = int(f"{number:032b}"[::-1], 2)  # with its bits reversed
        uniforms["u_SampleBits"] = (total - 1).bit_length()
        for piece in pieces(self.gpu, target.size):
            self.gpu.write_blocks(self._blocks)
            aim(target, piece)
            ctx.enable_only(moderngl.BLEND)
            ctx.blend_func = ADD
            self._program.bind(uniforms, self._parameters)
            self._triangle.render(moderngl.TRIANGLES, 3)
            ctx.finish()
            yield


def pieces(gpu: Gpu, size: tuple[int, int], cheap: bool = False) -> Iterator[Rect]:
    """Divide a draw, so that no GPU's watchdog takes it for a hang, and a window stays alive."""
    side = (192 if gpu.is_software else 384) * (2 if cheap else 1)
    width = min(size[0], 4 * side // 3)
    height = side * side // width // 16 * 16
    for y in range(0, size[1], height):
        for x in range(0, size[0], width):
            yield Rect(x, y, min(width, size[0] - x), min(height, size[1] - y))


def warn_if_cut_short(sums: moderngl.Framebuffer) -> None:
    """A tracing shader's last output counts the paths that the driver did not let it finish."""
    if read(sums, Rect(0, 0, *sums.size), len(sums.color_attachments) - 1, channels=1).any():
        warnings.warn(
            "indirect: this driver ends a shader after 65,535 turns of its loops, so some paths "
            "lost their light and the picture is too dark; use fewer bounces or lights, "
            "a newer Mesa or a GPU",
            RendererWarning,
            stacklevel=1,
        )


def _lighting_inputs(frame: ResolvedFrame, world: World) -> ShaderInputs:
    """Return what the shaders must know of each light and of each lighting file, a bit each."""
    versions = list(map(frame.gpu.programs.version_of, world.lightings))
    keeps_energy = [defines(version, "KEEPS_ENERGY") for version in versions]
    macros = (
        ("RENDERER_CASTERS", _bits([placed.light.shadow for placed in frame.lights_and_sun])),
        ("RENDERER_RIG", int(frame.scene.lights is None)),
        ("RENDERER_BY_ROUGHNESS", _bits(list(map(goes_by_roughness, versions)))),
        ("RENDERER_EXTENDED", _bits([defines(each, "USES_EXTENSIONS") for each in versions])),
        ("RENDERER_KEEPS_ENERGY", _bits(keeps_energy)),
    )
    if not any(keeps_energy):
        return ShaderInputs(macros=macros)
    kept = np.ones((len(versions), ROWS, COLUMNS), np.float32)
    for number, call in enumerate(world.lit_by):
        if keeps_energy[number]:
            kept[number] = reflectance_of(frame, call).kept
    return ShaderInputs({"u_KeptEnergy": _stacked(world, frame.gpu, kept)}, macros)


@cached
def _stacked(world: World, gpu: Gpu, tables: Floats) -> moderngl.Texture:
    return clamped(gpu.ctx.texture((COLUMNS, len(tables) * ROWS), 1, tables, dtype="f4"))


def _bits(flags: list[bool]) -> int:
    return sum(flag << place for place, flag in enumerate(flags))


def _section(frame: ResolvedFrame) -> ShaderInputs:
    if (section := frame.scene.section) is None:
        return ShaderInputs(macros=(("RENDERER_CUT", 0),))
    distance = abs(section_plane(section, slack=0)[3])
    plane = section_plane(section, SECTION_SLACK * (frame.bounds.radius + distance))
    return ShaderInputs({"u_Section": plane}, (("RENDERER_CUT", 1),))
