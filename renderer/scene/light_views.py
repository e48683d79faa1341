"""The scene as a light sees it, for shadow maps."""

import math

import numpy as np

from renderer.scene.lights import DirectionalLight, SpotLight
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array
from renderer.scene.view import View, look_at, projection

_CUBE = [sign * axis for axis in np.eye(3) for sign in (1, -1)]  # in the order that shadows.glsl expects
_BORDER = 1.03  # so that the filter never reads past a tile


def views_of_scene(placed: PlacedLight, center: Array, radius: float) -> list[View]:
    """Return the fewest views that hold everything that a light can shine on within a sphere."""
    light, position, direction = placed
    if isinstance(light, DirectionalLight):
        return [_view(center - 2 * radius * direction, direction, radius, radius, 3 * radius, False)]
    distance = math.dist(position, center)
    far = distance + radius
    near = max(distance - radius, 1e-3 * far)
    to_scene = math.asin(radius / distance) if distance > radius else math.pi
    cone = math.radians(light.angle) if isinstance(light, SpotLight) else math.pi
    if min(to_scene, cone) > math.radians(60):
        return [_view(position, axis, 1, near / 2, far, True) for axis in _CUBE]
    axis = direction if cone < to_scene else (center - position) / distance
    return [_view(position, axis, math.tan(min(to_scene, cone)), near / 2, far, True)]


def _view(eye: Array, axis: Array, half: float, near: float, far: float, perspective: bool) -> View:
    target = eye + far * axis
    clip_from_view = projection(half * _BORDER, half * _BORDER, near, far, perspective)
    return View(eye, target, look_at(eye, target), clip_from_view, near, far, perspective)
