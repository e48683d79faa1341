"""A light made concrete: where it is in the world, its numbers for shaders, and what it sees."""

import math
from typing import NamedTuple

import numpy as np

from renderer.scene.lights import Beam, Light
from renderer.scene.placement import Array, Bounds, translation
from renderer.scene.view import View, look_at, projection

_WORLD = translation((0, 0, 0))
_FORWARD = (0.0, 0.0, -1.0)
_CUBE = [sign * axis for axis in np.eye(3) for sign in (1, -1)]  # as shadows.glsl orders them
_WIDEST_MAP = math.radians(60)  # from its axis; a light that needs more gets a cube of maps
_BORDER = 1.03  # so that the filter never reads past a tile


class PlacedLight(NamedTuple):
    light: Light
    beam: Beam
    position: Array  # a distant light stands on the scene's bounding sphere
    direction: Array  # the unit vector along which it shines
    spread: float = 0.0  # the radius of its disc in the sky, in radians

    @property
    def is_distant(self) -> bool:
        return self.beam.position is None

    def packed(self) -> list[float]:
        """Return a `Light` of shaders/lib/lights.glsl, laid out as std140."""
        if self.is_distant:
            position = [*(-self.direction).tolist(), 0]
        else:
            position = [*self.position.tolist(), 1]
        color = [channel * self.light.intensity for channel in self.light.color]
        cos_inner, cos_outer = self._cone_cosines()
        return [
            *position,
            *color,
            self.spread,
            *self.beam.attenuation,
            cos_inner,
            *self.direction.tolist(),
            cos_outer,
            1 / (self.beam.range or math.inf),
            *(0, 0, 0),  # a struct is a whole number of vec4s
        ]

    def shadow_views(self, scene: Bounds) -> list[View]:
        """Return the fewest views that hold everything that it can shine on."""
        if self.is_distant:
            return [self._parallel_view(scene.center, scene.radius)]
        distance = math.dist(self.position, scene.center)
        far = distance + scene.radius
        near = max(distance - scene.radius, 1e-3 * far) / 2
        to_scene = math.asin(scene.radius / distance) if distance > scene.radius else math.pi
        cone = math.radians(self.beam.cone.outer) if self.beam.cone else math.pi
        half_angle = min(to_scene, cone)
        if half_angle > _WIDEST_MAP:
            return [_view(self.position, axis, 1, near, far, perspective=True) for axis in _CUBE]
        axis = self.direction if cone < to_scene else (scene.center - self.position) / distance
        return [_view(self.position, axis, math.tan(half_angle), near, far, perspective=True)]

    def detail_view(self, center: Array, radius: float) -> View | None:
        """Return a view of a sphere, or None if the light is too near it.

        What lies before the sphere must not be clipped.
        """
        # In steps, so that a camera that moves a little keeps its map.
        radius = 2 ** (math.ceil(4 * math.log2(1.15 * radius)) / 4)
        center = np.round(center / (radius / 8)) * (radius / 8)
        if self.is_distant:
            return self._parallel_view(center, radius)
        distance = math.dist(self.position, center)
        if distance < 1.25 * radius:
            return None
        axis = (center - self.position) / distance
        half = math.tan(math.asin(radius / distance))
        near, far = distance - radius, distance + radius
        return _view(self.position, axis, half, near, far, perspective=True)

    def _parallel_view(self, center: Array, radius: float) -> View:
        eye = center - 2 * radius * self.direction
        return _view(eye, self.direction, radius, radius, 3 * radius, perspective=False)

    def _cone_cosines(self) -> tuple[float, float]:
        if self.beam.cone is None:
            return -2.0, -3.0  # every cosine is above both
        inner, outer = (math.cos(math.radians(angle)) for angle in self.beam.cone)
        return max(inner, outer + 2e-7), outer  # smoothstep is undefined when its edges meet


def place_light(light: Light, world_from_view: Array, bounds: Bounds) -> PlacedLight:
    world_from_light = world_from_view if light.follow_camera else _WORLD
    beam = light.beam()
    x, y, z = beam.direction or _FORWARD
    length = math.hypot(x, y, z)
    direction = world_from_light[:3, :3].dot((x / length, y / length, z / length))
    if beam.position is None:
        position = bounds.center - bounds.radius * direction
    else:
        position = world_from_light[:3] @ (*beam.position, 1.0)
    return PlacedLight(light, beam, position, direction)


def _view(eye: Array, axis: Array, half: float, near: float, far: float, perspective: bool) -> View:
    target = eye + far * axis
    clip_from_view = projection(half * _BORDER, half * _BORDER, near, far, perspective)
    return View(eye, target, look_at(eye, target), clip_from_view, near, far, perspective)
