"""Running passes/call.frag over arrays."""

from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.glsl.program import ProgramText
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program

_SIDE = 1024  # of the textures; OpenGL 3.3 promises no more


def run_calls(
    gpu: Gpu, text: ProgramText, uniforms: Mapping[str, Any], arguments: NDArray[np.uint32], outputs: int
) -> NDArray[np.uint32]:
    """Return calls x `outputs` words, given calls x inputs."""
    ctx, program = gpu.ctx, Program(gpu.ctx, text)
    triangle = ctx.vertex_array(program.gl, [])
    for slot in program.slots.values():
        if slot.parameter and slot.name in uniforms:
            given, own = uniforms[slot.name], slot.parameter
            slot.set(own.numbers(given) if slot.unit is None else gpu.textures.parameter(own.texture(given), "data"))
        elif slot.name in uniforms:  # declared by the library
            slot.set(np.asarray(uniforms[slot.name]))
        elif slot.unit is not None:
            slot.set(gpu.textures.white)
    ctx.enable_only(0)

    inputs = arguments.shape[1]
    results = np.empty((len(arguments), outputs), np.uint32)
    step = _SIDE * _SIDE // max(inputs, outputs)
    for first in range(0, len(arguments), step):
        given, wanted = arguments[first : first + step].ravel(), results[first : first + step].ravel()
        size = _SIDE, -(-max(given.size, wanted.size) // _SIDE)
        source = ctx.texture(size, 1, np.pad(given, (0, size[0] * size[1] - given.size)), dtype="u4")
        target = ctx.framebuffer([ctx.texture(size, 1, dtype="u4")])
        target.use()
        program.set(renderer_Arguments=source, renderer_Counts=(inputs, outputs))
        triangle.render(moderngl.TRIANGLES, 3)
        wanted[:] = np.frombuffer(target.read(components=1, dtype="u4"), np.uint32, wanted.size)
        ctx.gc()
    return results
