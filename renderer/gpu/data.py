"""The data passes: each pixel's normal, depth and object, taken at its centre and never blended."""

from collections.abc import Iterable

import moderngl

from renderer.gpu.canvas import Canvas, aim
from renderer.gpu.inputs import PassInputs
from renderer.gpu.shot import Rect, Shot
from renderer.gpu.stage import Draw
from renderer.gpu.surfaces import draw_meshes
from renderer.scene.view import View


def draw_data(shot: Shot, canvas: Canvas, rect: Rect, ids: bool) -> moderngl.Framebuffer:
    """Return a framebuffer with the normal and depth of `rect` in its first texture, and the id in its second."""
    canvas.fit(rect.width, rect.height)
    target = canvas.target("data", "float", "one float", depth=True)
    target.clear()
    aim(target, shot.viewport(rect))
    inputs = PassInputs(shot, _tightened(shot), renderer_Tile=rect[:2], renderer_Id=0)
    groups: Iterable[tuple[int, list[Draw]]] = [(0, shot.stage.draws)]
    if ids:
        groups = ((number, placed.draws) for number, placed in shot.stage.objects.items())
    for number, draws in groups:
        inputs["renderer_Id"] = number
        draw_meshes(inputs, draws, "data")
    return target


def _tightened(shot: Shot) -> View:
    """Pull clipping planes in to the scene. Orthographic depth is a float32 share of the way between them."""
    view, bounds = shot.view, shot.stage.bounds
    near, far = shot.world_view.depth_span(bounds)
    near, far = max(view.near, near - bounds.radius / 100), min(view.far, far + bounds.radius / 100)
    if view.perspective or shot.stage.moves_vertices or near >= far:
        return view
    clip_from_view = view.clip_from_view.copy()
    clip_from_view[2, 2:] = 2 / (near - far), (near + far) / (near - far)
    return view._replace(clip_from_view=clip_from_view, near=near, far=far)
