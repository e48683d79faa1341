"""Moving a camera. Each function takes the view that the camera gives now, and edits the camera."""

import math

import numpy as np

from renderer.geometry.matrices import matrix33
from renderer.scene.camera import Camera
from renderer.scene.placement import Array, Bounds
from renderer.scene.view import View

_STEEPEST = math.radians(89.9)  # at the pole itself, the camera would forget which way it faces
_NEAREST, _FARTHEST = 1e-4, 1e4  # in radii of the scene


def place(camera: Camera, eye: Array, target: Array) -> None:
    camera.update(eye=eye, target=target)


def orbit(camera: Camera, view: View, around: float, above: float) -> None:
    """Turn about the target by these degrees."""
    distance = math.dist(view.eye, view.target)
    place(camera, view.target + distance * turned(camera, view, around, above), view.target)


def turned(camera: Camera, view: View, around: float, above: float) -> Array:
    """Return the way from the target to the eye after a turn by these degrees, which stops short of
    the poles.
    """
    up = np.divide(camera.up, math.hypot(*camera.up))
    right, _, back = view.view_from_world[:3, :3]
    level = np.cross(right, up) @ matrix33.create_from_axis_rotation(up, math.radians(around))
    level = level / np.linalg.norm(level)
    elevation = math.asin(np.clip(back @ up, -1, 1)) + math.radians(above)
    elevation = np.clip(elevation, -_STEEPEST, _STEEPEST)
    return np.asarray(math.cos(elevation) * level + math.sin(elevation) * up)


def pan(camera: Camera, view: View, start: Array, end: Array) -> None:
    """Carry what is at `start` to `end`, both in normalised device coordinates, at the target's
    depth.
    """
    step = unproject(view, start, view.target) - unproject(view, end, view.target)
    place(camera, view.eye + step, view.target + step)


def zoom(camera: Camera, view: View, bounds: Bounds, factor: float, cursor: Array) -> None:
    """Multiply the distance to the target. Whatever is under the cursor stays there."""
    radii = math.dist(view.eye, view.target) / bounds.radius
    factor = float(np.clip(factor, min(_NEAREST / radii, 1), max(_FARTHEST / radii, 1)))
    fixed = unproject(view, cursor, view.target)
    place(camera, fixed + (view.eye - fixed) * factor, fixed + (view.target - fixed) * factor)


def approach(
    camera: Camera, view: View, bounds: Bounds, factor: float, goal: Array, close: float
) -> None:
    """Multiply the distance to a point.

    Within `close` of it the steps keep their length, and so pass it.
    """
    distance = math.dist(view.eye, goal)
    back = view.view_from_world[2, :3]
    factor = min(factor, max(_FARTHEST * bounds.radius / distance, 1))
    step = (goal - view.eye) / distance * (1 - factor) * max(distance, close)
    ahead = math.dist(view.eye, view.target) * (factor if distance > close else 1)
    # Beyond a wall, the pivot moves on towards what is now in sight.
    ahead = max(ahead, 0.25 * float((view.eye + step - goal) @ back))
    place(camera, view.eye + step, view.eye + step - ahead * back)


def set_pivot(camera: Camera, view: View, point: Array) -> None:
    """Slide sideways until `point` is the target."""
    back = view.view_from_world[2, :3]
    depth = (view.eye - point) @ back if view.perspective else math.dist(view.eye, view.target)
    place(camera, point + depth * back, point)


def frame(camera: Camera, view: View) -> None:
    """Show the whole model, from the same side."""
    x, y, z = view.view_from_world[2, :3].tolist()
    around = math.atan2(x, z)
    above = math.atan2(y, math.hypot(x, z))
    camera.update(eye=None, target=None, orbit=np.degrees([around, above]))


def look_from(camera: Camera, around: float, above: float) -> None:
    camera.update(eye=None, target=None, orbit=(around, above))
    vars(camera).pop("up", None)


def project(view: View, point: Array) -> Array | None:
    """Return a point's normalised device coordinates, or None if it is behind the eye."""
    clip = view.clip_from_world @ (*point, 1)
    return clip[:2] / clip[3] if clip[3] > 0 else None


def unproject(view: View, ndc: Array, level_with: Array) -> Array:
    """Return the point that appears at `ndc` and is as deep in the view as `level_with`."""
    depth = view.view_from_world[2] @ (*level_with, 1)
    on_axis = view.clip_from_view @ (0, 0, depth, 1)
    across = (ndc * on_axis[3] - on_axis[:2]) / view.clip_from_view.diagonal()[:2]
    point: Array = view.world_from_view[:3] @ (*across, depth, 1)
    return point
