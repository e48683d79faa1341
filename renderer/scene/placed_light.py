"""A light made concrete: where it is in the world, even if it follows the camera."""

import math
from typing import NamedTuple

from renderer.scene.lights import DirectionalLight, Light, PointLight
from renderer.scene.placement import Array, Bounds, translation

_WORLD = translation((0, 0, 0))


class PlacedLight(NamedTuple):
    light: Light
    position: Array  # a directional light stands on the scene's bounding sphere
    direction: Array  # the unit vector along which it shines


def place_light(light: Light, world_from_view: Array, bounds: Bounds) -> PlacedLight:
    world_from_light = world_from_view if light.follow_camera else _WORLD
    x, y, z = getattr(light, "direction", DirectionalLight.direction)
    length = math.hypot(x, y, z)
    direction = world_from_light[:3, :3].dot((x / length, y / length, z / length))
    if isinstance(light, PointLight):
        return PlacedLight(light, world_from_light[:3] @ (*light.position, 1.0), direction)
    return PlacedLight(light, bounds.center - bounds.radius * direction, direction)
