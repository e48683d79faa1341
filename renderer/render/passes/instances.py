"""Finding where a vertex shader puts its instances, so that the camera and shadows take all in."""

from dataclasses import replace

import moderngl
import numpy as np

from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, RenderTargets, aim, clear, read
from renderer.render.cache import cached
from renderer.render.clock import Moment
from renderer.render.draw_list import DrawCall, DrawList
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import Pass
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Bounds
from renderer.scene.prepared import Submesh
from renderer.scene.view import View

_PIXEL = Rect(0, 0, 1, 1)
_LOWEST = -3e38
# A view that is easily undone, and the same wherever the camera is.
_PLAIN_VIEW = View(
    eye=np.zeros(3),
    target=np.array([0.0, 0, -1]),
    view_from_world=np.eye(4),
    clip_from_view=np.diag([1.0, 1, -1, 1]),
    near=-1,
    far=1,
    perspective=False,
)


def instance_bounds(frame: ResolvedFrame) -> Bounds | None:
    """Return the scene's bounds, or None if the meshes' own will do.

    They are those at time 0, so that they hold still.
    """
    if not frame.draw_list.moves_vertices:
        return None
    everything = frame.draw_list.instances.values()
    repeated = [each for each in everything if each.count > 1 and not each.shaders.between]
    if not repeated:
        return None
    still = replace(frame, clock=Moment(), scene=frame.scene.replace(mouse=None))
    calls = [_outermost(each.calls[0], frame.gpu) for each in repeated]
    pass_ = Pass("bounds", _PLAIN_VIEW, frame.light_inputs, enables=moderngl.BLEND)
    others = [each.bounds for each in everything if each not in repeated]
    return _measure(frame.draw_list, Draws(still, calls, pass_), others)


@cached
def _measure(draw_list: DrawList, draws: Draws, others: list[Bounds]) -> Bounds | None:
    ctx = draws.gpu.ctx
    target = RenderTargets(ctx).get("bounds", "float", "float", size=(1, 1))
    clear(target, (_LOWEST,) * 4)
    aim(target, _PIXEL)
    ctx.blend_equation = moderngl.MAX, moderngl.MAX
    try:
        draws.draw()
    finally:
        ctx.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD
    high, minus_low = (read(target, _PIXEL, index)[0, 0, :3].astype(float) for index in range(2))
    if not np.abs([high, minus_low]).max() < 1e30:
        return None
    return Bounds.around([Bounds.of_box(-minus_low, high), *others])


@cached
def _outermost(call: DrawCall, gpu: Gpu) -> DrawCall:
    """Return a call that draws only a mesh's farthest vertices along each axis, as points."""
    positions = call.mesh.vertex_positions("smooth")
    indices = np.unique([positions.argmin(axis=0), positions.argmax(axis=0)]).astype(np.uint32)
    points = Submesh("points", None, 0, len(indices))
    return replace(call, submesh=points, indices=gpu.ctx.buffer(indices))
