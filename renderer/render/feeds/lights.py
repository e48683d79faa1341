"""The scene's lights, in the forms that other programs' shaders take them."""

import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from renderer.glsl.inputs import Feed, Level
from renderer.render.resolved import ResolvedFrame
from renderer.scene.lights import DirectionalLight
from renderer.scene.placed_light import PlacedLight, place_light
from renderer.scene.placement import Array

_FAR = 1000  # radii; a directional light stands this far off where a shader wants a position
_NEAR, _NEAREST = 5, 3  # or this far, if the shader dims it by distance
_TYPES = "directional", "point", "spot"
# For a shader's light that is left over. One that takes no colour cannot be put out, so it shines
# from behind the model.
DARK = DirectionalLight(intensity=0, direction=(0.02, 0.01, 1), follow_camera=True)


def lights_for(
    frame: ResolvedFrame, light_type: str | None, offered: Collection[str | None]
) -> list[PlacedLight]:
    """Return the lights for a shader's lights of one type. Each goes to the nearest on offer."""

    def nearest(own: str) -> str | None:
        return next(
            (it for it in (own, None, "point", "spot", "directional") if it in offered), None
        )

    if light_type is None and None not in offered:  # as for one colour that all of them share
        return list(frame.lights_and_sun)
    return [placed for placed in frame.lights_and_sun if nearest(_type_of(placed)) == light_type]


def _type_of(placed: PlacedLight) -> str:
    """Return the nearest of the three types that other programs know."""
    return "directional" if placed.is_distant else "spot" if placed.beam.cone else "point"


def choose(frame: ResolvedFrame, feed: Feed, offered: Collection[str | None]) -> PlacedLight:
    """Return the light that one of a shader's gets."""
    left = lights_for(frame, feed.light_type, offered)[feed.skipped + feed.number :]
    return left[0] if left else place_light(DARK, frame.view.world_from_view, frame.bounds)


def position(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> Array:
    """Return a point, or with w = 0 the direction towards a directional light."""
    if not placed.is_distant:
        way = placed.position - frame.bounds.center
        if placed.beam.cone:  # which must stay aimed at the same place
            way = -placed.direction * np.linalg.norm(way)
        remoteness = (feed.level or Level()).remoteness
        return np.append(placed.position + (remoteness - 1) * way, 1)
    if "homogeneous" in feed.notes:
        return np.append(-placed.direction, 0)
    return np.append(frame.bounds.center - _distance(frame, feed) * placed.direction, 1)


def _distance(frame: ResolvedFrame, feed: Feed) -> float:
    """Return how far off a directional light stands.

    If the shader dims it by distance and takes no colour to make up for that, it stands where it
    has its right level.
    """
    radius, level = frame.bounds.radius, feed.level
    if not (level and level.falloff):
        return _FAR * radius
    if level.is_adjustable:
        return _NEAR * radius
    distances, shares = np.log(level.falloff[::-1]).T
    return max(_NEAREST * radius, math.exp(np.interp(0, shares, distances)))


def gain(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> float:
    """Return what a light's colour is multiplied by. A directional light should not fade at all."""
    level = feed.level or Level()
    if not (placed.is_distant and level.falloff):
        return level.gain
    distances, shares = np.log(level.falloff).T
    at = math.log(_distance(frame, feed))
    # On logarithmic axes, the measured curve goes on straight at both ends.
    first = int(np.clip(np.searchsorted(distances, at) - 1, 0, len(distances) - 2))
    slope = np.diff(shares)[first] / np.diff(distances)[first]
    return min(math.exp(-shares[first] - slope * (at - distances[first])), level.most)


def towards(frame: ResolvedFrame, placed: PlacedLight) -> Array:
    """Return the unit direction to a light from the scene's centre."""
    if placed.is_distant:
        return -placed.direction
    center = frame.bounds.center
    return (placed.position - center) / (math.dist(placed.position, center) or 1)


def axis(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> Array:
    if placed.beam.cone:
        return placed.direction
    # Its cone is wide open. Aimed dead at the model, acos(1.0000001) would be NaN.
    if feed.light_type == "spot" or "cone" in feed.notes:
        aside: Array = frame.view.view_from_world[:3, :3].sum(axis=0)
        return 0.02 * aside - towards(frame, placed)
    return -towards(frame, placed)


def color(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> Array:
    return np.multiply(placed.light.color, placed.light.intensity * gain(frame, placed, feed))


def intensity(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> float:
    return placed.light.intensity * gain(frame, placed, feed) if "alone" in feed.notes else 1


def _cutoff(placed: PlacedLight, feed: Feed, inner: bool) -> float:
    # The two angles must differ, since shaders divide by the gap.
    is_within = inner and "soft" in feed.notes
    if cone := placed.beam.cone:
        degrees = min(cone.inner, 0.999 * cone.outer) if is_within else cone.outer
    else:  # wide open
        degrees = 179 if is_within else 180
    if "degrees" in feed.notes:
        return degrees
    return math.radians(degrees) if "radians" in feed.notes else math.cos(math.radians(degrees))


def _penumbra(placed: PlacedLight, feed: Feed) -> float:
    return _cutoff(placed, feed, inner=False) - _cutoff(placed, feed, inner=True)


# Those that do not depend on a space.
NUMBERS: dict[str, Callable[[PlacedLight, Feed], Any]] = {
    "light_spot_exponent": lambda placed, feed: 0,
    "light_attenuation": lambda placed, feed: placed.beam.attenuation,
    "light_constant": lambda placed, feed: placed.beam.attenuation[0],
    "light_linear": lambda placed, feed: placed.beam.attenuation[1],
    "light_quadratic": lambda placed, feed: placed.beam.attenuation[2],
    "light_cutoff": lambda placed, feed: _cutoff(placed, feed, inner=True),
    "light_outer_cutoff": lambda placed, feed: _cutoff(placed, feed, inner=False),
    "light_penumbra": _penumbra,
    "light_enabled": lambda placed, feed: placed.light is not DARK,
    "light_type": lambda placed, feed: _TYPES.index(_type_of(placed)),
}
