"""Looking all round from the eye, to tell whether the default lights must bounce in a room."""

import numpy as np

from renderer.gpu.targets import Rect, RenderTargets, aim, clear, read
from renderer.render.draw_meshes import draw_meshes
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.default_lighting import Room, is_inside
from renderer.scene.placement import Array
from renderer.scene.view import View, look_at, projection

_SIDE = 16  # pixels, of each face of a cube
_ENCLOSED = 2 / 3  # of all directions; open ground fills half, and five walls fill five sixths
_OUTPUTS = ShaderInputs(macros=(("RENDERER_ALBEDO_AT", 0), ("RENDERER_DEPTH_AT", 1)))


def measure_room(frame: ResolvedFrame) -> Room | None:
    """Return None in the open, and where no default light bounces."""
    if frame.scene.indirect == "ambient" or frame.scene.lights is not None:
        return None
    if not is_inside(frame.view, frame.bounds):
        return None
    faces = Rect(0, 0, _SIDE, 6 * _SIDE)
    targets = RenderTargets(frame.gpu.ctx)
    target = targets.get("room", "float", "one float", depth=True, size=faces[2:])
    clear(target)
    for number, view in enumerate(_cube_of_views(frame)):
        aim(target, (0, number * _SIDE, _SIDE, _SIDE))
        draw_meshes(frame, frame.calls, Pass("data", view, _OUTPUTS))

    shares = _shares_of_sphere()
    if shares @ (read(target, faces, 1, channels=1).ravel() > 0) < _ENCLOSED:
        return None
    albedo = shares @ read(target, faces).reshape(-1, 4)[:, :3]
    return Room(min(float(albedo.max()), 1))


def _cube_of_views(frame: ResolvedFrame) -> list[View]:
    """They are along the camera's own axes, so that turning all together changes nothing."""
    eye, near, far = frame.view.eye, frame.view.near / 2, 2.1 * frame.bounds.radius
    near = min(near, far / 100)
    clip_from_view = projection(1, 1, near, far, perspective=True)
    axes = frame.view.view_from_world[:3, :3]
    views = []
    for axis, up in zip(axes, axes[[1, 2, 0]], strict=True):
        for target in (eye + far * axis, eye - far * axis):
            view_from_world = look_at(eye, target, tuple(up))
            views.append(
                View(eye, target, view_from_world, clip_from_view, near, far, perspective=True)
            )
    return views


def _shares_of_sphere() -> Array:
    """Return the solid angle of each pixel of the six faces, as a share of the whole."""
    across = (np.arange(_SIDE) + 0.5) / _SIDE * 2 - 1
    angles = (1 + across**2 + across[:, None] ** 2) ** -1.5
    return np.tile(angles.ravel() / (6 * angles.sum()), 6)
