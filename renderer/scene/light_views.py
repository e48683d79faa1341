"""The scene as a light sees it, for shadow maps."""

import math

import numpy as np

from renderer.scene.lights import DirectionalLight, SpotLight
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds
from renderer.scene.view import View, look_at, projection

DETAILS = 3  # the most maps that a light has beside those of the whole scene
# In the order that shadows.glsl expects.
_CUBE = [sign * axis for axis in np.eye(3) for sign in (1, -1)]
_BORDER = 1.03  # so that the filter never reads past a tile


def views_of_scene(placed: PlacedLight, scene: Bounds) -> list[View]:
    """Return the fewest views that hold everything that a light can shine on."""
    center, radius = scene.center, scene.radius
    light, position, direction = placed
    if isinstance(light, DirectionalLight):
        return [
            _view(center - 2 * radius * direction, direction, radius, radius, 3 * radius, False)
        ]
    distance = math.dist(position, center)
    far = distance + radius
    near = max(distance - radius, 1e-3 * far)
    to_scene = math.asin(radius / distance) if distance > radius else math.pi
    cone = math.radians(light.angle) if isinstance(light, SpotLight) else math.pi
    if min(to_scene, cone) > math.radians(60):
        return [_view(position, axis, 1, near / 2, far, True) for axis in _CUBE]
    axis = direction if cone < to_scene else (center - position) / distance
    return [_view(position, axis, math.tan(min(to_scene, cone)), near / 2, far, True)]


def detail_view(placed: PlacedLight, center: Array, radius: float) -> View | None:
    """Return a view of a sphere, or None if the light is too near it.

    What lies before it must not be clipped.
    """
    # In steps, so that a camera that moves a little keeps its map.
    radius = 2 ** (math.ceil(4 * math.log2(1.15 * radius)) / 4)
    center = np.round(center / (radius / 8)) * (radius / 8)
    light, position, direction = placed
    if isinstance(light, DirectionalLight):
        return _view(center - 2 * radius * direction, direction, radius, radius, 3 * radius, False)
    distance = math.dist(position, center)
    if distance < 1.25 * radius:
        return None
    axis, half = (center - position) / distance, math.tan(math.asin(radius / distance))
    return _view(position, axis, half, distance - radius, distance + radius, True)


def texel_widths(view: View, side: int, points: Array) -> Array:
    """Return how wide a map's texels are at some points."""
    distances = np.linalg.norm(points - view.eye, axis=-1)
    widths: Array = (
        2
        / view.clip_from_view[0, 0]
        / side
        * (distances if view.perspective else np.ones_like(distances))
    )
    return widths


def _view(eye: Array, axis: Array, half: float, near: float, far: float, perspective: bool) -> View:
    target = eye + far * axis
    clip_from_view = projection(half * _BORDER, half * _BORDER, near, far, perspective)
    return View(eye, target, look_at(eye, target), clip_from_view, near, far, perspective)
