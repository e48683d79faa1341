"""Translucent surfaces, peeled off in layers from the front so that their order never matters."""

import moderngl
import numpy as np

from renderer.gpu.targets import OVER, Rect, RenderTargets, color_of
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.opaque import shaded_calls, surface_offset
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.view import View

MAX_LAYERS = 256
_DRAFT_LAYERS = 3


def draw_translucent(
    frame: FrameState,
    view: View,
    inputs: ShaderInputs,
    targets: RenderTargets,
    opaque: moderngl.Framebuffer,
    rect: Rect,
) -> None:
    """Lay every translucent surface that is in front of `opaque` over it."""
    calls = [call for call in shaded_calls(frame) if frame.is_translucent(call)]
    if not calls:
        return
    gpu, ctx = frame.gpu, frame.gpu.ctx
    layer, before = (targets.get(f"layer {k}", "half", "one float", depth=True) for k in (0, 1))
    before.clear()
    box = targets.band or (0, 0, rect.width, rect.height)
    for _ in range(_DRAFT_LAYERS if frame.is_draft else MAX_LAYERS):
        peeled, depths = color_of(before), color_of(before, 1)
        layer.scissor = box
        frame.aim(layer, rect)
        ctx.enable_only(moderngl.DEPTH_TEST)
        ctx.depth_func = "1"  # always
        gpu.programs.run_screen(
            "start_layer", u_Peeled=peeled, u_PeeledDepth=depths, u_OpaqueDepth=opaque.depth_attachment
        )
        ctx.depth_func = "<"
        own = inputs | ShaderInputs({"renderer_Peeled": peeled, "renderer_PeeledDepth": depths})
        draw_meshes(frame, calls, Pass("layer", view, own, surface_offset(frame)))
        box = _found_within(layer, box)
        layer.scissor = targets.band  # type: ignore[assignment]
        if not box[2]:
            break
        layer, before = before, layer
    gpu.blend(before, opaque, OVER, rect)


def _found_within(layer: moderngl.Framebuffer, box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    """Return the part of `box` in which a layer found a surface. No deeper layer can lie outside it."""
    x, y, width, height = box
    found = np.frombuffer(layer.read(box, 1, 1, dtype="f4"), np.float32).reshape(height, width) <= 1
    columns, rows = (np.flatnonzero(found.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return x, y, 0, 0
    return x + columns[0], y + rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1
