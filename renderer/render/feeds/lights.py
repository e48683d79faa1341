"""The scene's lights, in the forms that other programs' shaders take them."""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from renderer.glsl.inputs import Feed
from renderer.render.resolved import ResolvedFrame
from renderer.scene.lights import DirectionalLight
from renderer.scene.placed_light import PlacedLight, place_light
from renderer.scene.placement import Array

_FAR = 1000  # radii; a directional light stands this far off where a shader wants a position
_NEAR = 3  # or this far, if the shader dims it by distance
_TYPES = "directional", "point", "spot"
_DARK = DirectionalLight(intensity=0, direction=(0, -1, 0))


class Chosen(NamedTuple):
    """The light that one of a shader's gets."""

    placed: PlacedLight
    number: int | None  # among the scene's lights; None if there is none left for it


def lights_for(
    frame: ResolvedFrame, light_type: str | None, offered: Collection[str | None]
) -> list[int]:
    """Return the numbers of the lights for a shader's lights of one type.

    Each goes to the nearest type on offer.
    """

    def nearest(own: str) -> str | None:
        return next(
            (kind for kind in (own, None, "point", "spot", "directional") if kind in offered), None
        )

    return [
        number
        for number, placed in enumerate(frame.lights_and_sun)
        if nearest(_type_of(placed)) == light_type
    ]


def _type_of(placed: PlacedLight) -> str:
    """Return the nearest of the three types that other programs know."""
    return "directional" if placed.is_distant else "spot" if placed.beam.cone else "point"


def choose(frame: ResolvedFrame, feed: Feed, offered: Collection[str | None]) -> Chosen:
    numbers = lights_for(frame, feed.light_type, offered)
    if feed.number < len(numbers):
        return Chosen(frame.lights_and_sun[numbers[feed.number]], numbers[feed.number])
    return Chosen(place_light(_DARK, np.eye(4), frame.bounds), None)


def position(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> Array:
    """Return a point, or with w = 0 the direction towards a directional light."""
    if not placed.is_distant:
        return np.append(placed.position, 1)
    if "homogeneous" in feed.notes:
        return np.append(-placed.direction, 0)
    return np.append(frame.bounds.center - _distance(frame, feed) * placed.direction, 1)


def _distance(frame: ResolvedFrame, feed: Feed) -> float:
    """Return how far off a directional light stands.

    A power that the shader has of its own should fade to 1.
    """
    if "fades" in feed.notes:
        return max(_NEAR * frame.bounds.radius, math.sqrt(feed.constant))
    return _FAR * frame.bounds.radius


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
    if feed.light_type == "spot":
        return 0.02 * np.roll(towards(frame, placed), 1) * (1, -1, 1) - towards(frame, placed)
    return -towards(frame, placed)


def color(frame: ResolvedFrame, placed: PlacedLight, feed: Feed) -> Array:
    light = placed.light
    dimmed = "fades" in feed.notes and placed.is_distant  # though it should not be
    return np.multiply(
        light.color, light.intensity * (_distance(frame, feed) ** 2 if dimmed else 1)
    )


def _cutoff(placed: PlacedLight, feed: Feed, inner: bool) -> float:
    if (cone := placed.beam.cone) is None:  # wide open
        return 180 if "degrees" in feed.notes else -1 if inner else -2
    degrees = cone.outer
    if inner and "soft" in feed.notes:  # the two must differ, since shaders divide by the gap
        degrees = min(cone.inner, 0.999 * cone.outer)
    return degrees if "degrees" in feed.notes else math.cos(math.radians(degrees))


# Those that do not depend on a space.
NUMBERS: dict[str, Callable[[PlacedLight, Feed], Any]] = {
    "light_intensity": lambda placed, feed: placed.light.intensity if "alone" in feed.notes else 1,
    "light_spot_exponent": lambda placed, feed: 0,
    "light_attenuation": lambda placed, feed: placed.beam.attenuation,
    "light_constant": lambda placed, feed: placed.beam.attenuation[0],
    "light_linear": lambda placed, feed: placed.beam.attenuation[1],
    "light_quadratic": lambda placed, feed: placed.beam.attenuation[2],
    "light_cutoff": lambda placed, feed: _cutoff(placed, feed, inner=True),
    "light_outer_cutoff": lambda placed, feed: _cutoff(placed, feed, inner=False),
    "light_enabled": lambda placed, feed: placed.light is not _DARK,
    "light_type": lambda placed, feed: _TYPES.index(_type_of(placed)),
}
