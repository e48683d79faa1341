"""Translucent surfaces, peeled off in layers from the front so that their order never matters."""

from collections.abc import Sequence

import moderngl
import numpy as np

from renderer.glsl.program import Macros
from renderer.gpu.canvas import Canvas, aim, color_of
from renderer.gpu.device import Gpu
from renderer.gpu.inputs import PassInputs
from renderer.gpu.shot import Rect
from renderer.gpu.stage import Draw
from renderer.gpu.surfaces import draw_meshes

MAX_LAYERS = 256
_DRAFT_LAYERS = 3

# Blend functions, for premultiplied colour.
OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
ADD = moderngl.ONE, moderngl.ONE


def draw_translucent(
    inputs: PassInputs, draws: Sequence[Draw], macros: Macros, canvas: Canvas, opaque: moderngl.Framebuffer, rect: Rect
) -> None:
    """Lay every translucent surface that is in front of `opaque` over it."""
    shot, ctx = inputs.shot, inputs.shot.gpu.ctx
    layer, before = (canvas.target(f"layer {k}", "half", "one float", depth=True) for k in (0, 1))
    before.clear()
    box = canvas.band or (0, 0, rect.width, rect.height)
    for number in range(_DRAFT_LAYERS if shot.is_draft else MAX_LAYERS):
        peeled, depths = color_of(before), color_of(before, 1)
        layer.scissor = box
        aim(layer, shot.viewport(rect))
        ctx.enable_only(moderngl.DEPTH_TEST)
        ctx.depth_func = "1"  # always
        shot.gpu.library.run_screen(
            "start_layer", u_Peeled=peeled, u_PeeledDepth=depths, u_OpaqueDepth=opaque.depth_attachment
        )
        ctx.depth_func = "<"
        inputs["renderer_Peeled"], inputs["renderer_PeeledDepth"] = peeled, depths
        inputs["sieve_depth"] = depths if number and shot.scene.wireframe == "off" else None  # its offset moves depths
        if shot.gpu.is_software and shot.gpu.shortcuts:  # where reading back is cheap, and empty pixels are not
            draw_meshes(inputs, draws, "layer", macros)
            box = _found_within(layer, box)
            found = box[2] > 0
        else:
            with shot.gpu.query as query:
                draw_meshes(inputs, draws, "layer", macros)
            found = query.samples > 0
        layer.scissor = canvas.band  # type: ignore[assignment]
        if not found:
            break
        layer, before = before, layer
    blend(shot.gpu, before, opaque, OVER, rect)


def _found_within(layer: moderngl.Framebuffer, box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    """Return the part of `box` in which a layer found a surface. No deeper layer can lie outside it."""
    x, y, width, height = box
    found = np.frombuffer(layer.read(box, 1, 1, dtype="f4"), np.float32).reshape(height, width) <= 1
    columns, rows = (np.flatnonzero(found.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return x, y, 0, 0
    return x + columns[0], y + rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1


def blend(
    gpu: Gpu, source: moderngl.Framebuffer, target: moderngl.Framebuffer, function: tuple[int, int], rect: Rect
) -> None:
    aim(target, (0, 0, rect.width, rect.height))
    gpu.ctx.enable_only(moderngl.BLEND)
    gpu.ctx.blend_func = function
    gpu.library.run_screen("copy", u_Source=color_of(source))
