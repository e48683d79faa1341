"""Running passes/call.frag over arrays."""

import math
from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.glsl.program import ProgramText
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Slot

_SIDE = 1024  # of the textures; OpenGL 3.3 promises no more


def run_calls(
    gpu: Gpu,
    text: ProgramText,
    uniforms: Mapping[str, Any],
    arguments: NDArray[np.uint32],
    outputs: int,
    takes_derivatives: bool,
) -> NDArray[np.uint32]:
    """Return calls x `outputs` words, given calls x inputs."""
    ctx, program = gpu.ctx, gpu.programs.link(text)
    triangle = ctx.vertex_array(program.gl, [])
    parameters = gpu.materials.parameters(program, uniforms, {}, as_stored=True)
    of_library = [
        slot for slot in program.slots.values() if slot.name in uniforms and not slot.parameter
    ]
    values: dict[str, Any] = {
        slot.input: _numbers(slot, uniforms[slot.name]) for slot in of_library
    }
    ctx.enable_only(0)
    # Derivatives are taken within 2 x 2 pixels, and choose a texture's mipmap. If all four make the
    # same call they are 0, and no call's result depends on another's.
    has_pictures = any(each.type.startswith("sampler") for each in program.parameters.values())
    block = 2 if takes_derivatives or has_pictures else 1
    side = _SIDE // block

    inputs = arguments.shape[1]
    results = np.empty((len(arguments), outputs), np.uint32)
    step = side * side // max(inputs, outputs)
    for first in range(0, len(arguments), step):
        given, wanted = arguments[first : first + step], results[first : first + step].ravel()
        rows = math.ceil(max(given.size, wanted.size) / side)
        padded = np.pad(given.ravel(), (0, side * rows - given.size))
        target = ctx.framebuffer([ctx.texture((side * block, rows * block), 1, dtype="u4")])
        target.use()
        values["renderer_Arguments"] = ctx.texture((side, rows), 1, padded, dtype="u4")
        values["renderer_Counts"] = inputs, outputs
        program.bind(values | {"renderer_Calls": len(given), "renderer_Block": block}, parameters)
        triangle.render(moderngl.TRIANGLES, 3)
        pixels = np.frombuffer(target.read(components=1, dtype="u4"), np.uint32)
        wanted[:] = pixels.reshape(rows * block, -1)[::block, ::block].ravel()[: wanted.size]
        ctx.gc()
    return results


def _numbers(slot: Slot, value: object) -> NDArray[Any]:
    """Return a value for a uniform that the library declares. One number fills a vector."""
    numbers, count = np.asarray(value), slot.uniform.dimension
    if numbers.dtype.kind not in "biuf" or numbers.size not in (1, count):
        raise ShaderError(f"uniform {slot.name} is of type {slot.type}, and cannot be {value!r}")
    return np.full(count, numbers.item()) if numbers.size == 1 else numbers
