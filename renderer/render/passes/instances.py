"""Finding where a vertex shader puts an object's instances, so that the camera and the shadows take
in all of them.
"""

import copy
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, aim, read
from renderer.render.draw_list import DrawCall, DrawList
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.lights import upload_lights
from renderer.render.state import FrameState, Pass
from renderer.scene.placement import Bounds
from renderer.scene.prepared import Submesh

_PIXEL = Rect(0, 0, 1, 1)
_LOWEST = -3e38
_measured: WeakKeyDictionary[DrawList, tuple[Hashable, Bounds | None]] = WeakKeyDictionary()


def instance_bounds(frame: FrameState) -> Bounds | None:
    """Return the scene's bounds at time 0, so that they hold still; or None if the meshes' own will
    do.
    """
    if not frame.draw_list.moves_vertices:
        return None
    objects = [
        each
        for each in frame.draw_list.instances.values()
        if each.count > 1 and not each.shaders.between
    ]
    if not objects:
        return None
    versions = [frame.gpu.programs.version_of(each.shaders) for each in objects]
    key = *versions, repr([frame.scene.parameters, *(each.parameters for each in objects)])
    if _measured.get(frame.draw_list, [None])[0] != key:
        measured = _measure(frame, [each.calls[0] for each in objects])
        others = [each.bounds for each in frame.draw_list.instances.values() if each not in objects]
        _measured[frame.draw_list] = key, measured and Bounds.around([measured, *others])
    return _measured[frame.draw_list][1]


def _measure(frame: FrameState, calls: list[DrawCall]) -> Bounds | None:
    ctx, still = frame.gpu.ctx, copy.copy(frame)
    still.scene = frame.scene.replace(time=0, frame=0)
    target = RenderTargets(ctx).get("bounds", "float", "float", size=(1, 1))
    target.clear(color=(_LOWEST,) * 4)
    aim(target, _PIXEL)
    # A view that is easily undone: under perspective, float32 loses the depth of what is far
    # outside the planes.
    view = frame.view._replace(
        clip_from_view=np.diag([1.0, 1, -1, 1]), perspective=False, logarithmic=False
    )
    ctx.blend_equation = moderngl.MAX, moderngl.MAX
    try:
        draw_meshes(
            still,
            [_outermost(ctx, call) for call in calls],
            Pass("bounds", view, upload_lights(frame), enables=moderngl.BLEND),
        )
    finally:
        ctx.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD
    high, minus_low = (read(target, _PIXEL, index)[0, 0, :3].astype(float) for index in range(2))
    return Bounds.of_box(-minus_low, high) if np.abs([high, minus_low]).max() < 1e30 else None


def _outermost(ctx: moderngl.Context, call: DrawCall) -> DrawCall:
    """Return a call that draws only a mesh's farthest vertices along each axis, as points."""
    positions = call.mesh.vertex_positions("smooth")
    indices = np.unique([positions.argmin(axis=0), positions.argmax(axis=0)]).astype(np.uint32)
    return call._replace(
        submesh=Submesh("points", None, 0, len(indices)), indices=ctx.buffer(indices)
    )
