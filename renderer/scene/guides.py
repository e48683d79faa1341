"""Lines beside the model that explain it: the grid, the axes, light markers and normals."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from renderer.scene.color import srgb_from_linear
from renderer.scene.mesh import Mesh
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array, Bounds

NORMAL_LENGTH = 0.06  # in radii of the model


def grid(bounds: Bounds, origin: Array) -> Mesh:
    """Return a square grid under the model, with a round spacing.

    `bounds` are measured from `origin`.
    """
    widest = bounds.radius / 3
    decade = 10.0 ** math.floor(math.log10(widest))
    spacing = max(step for step in (decade, 2 * decade, 5 * decade) if step <= widest * 1.001)
    count = math.ceil(1.4 * bounds.radius / spacing)
    middle = np.round((bounds.center + origin) / spacing) * spacing - origin
    middle[1] = bounds.low[1] - 1e-3 * bounds.radius  # clear of a floor that the model has
    steps = range(-count, count + 1)
    ends = [[(k, 0, -count), (k, 0, count), (-count, 0, k), (count, 0, k)] for k in steps]
    return _segments(middle + spacing * np.reshape(ends, (-1, 2, 3)), (0.45, 0.47, 0.5))


def axes(bounds: Bounds) -> Mesh:
    """Return the three axes, from the origin, or from the model's centre if that is far away."""
    start = np.zeros(3) if np.linalg.norm(bounds.center) < 2 * bounds.radius else bounds.center
    colors = [(0.95, 0.25, 0.25), (0.3, 0.85, 0.3), (0.3, 0.5, 1.0)]
    return _segments([(start, start + 1.2 * bounds.radius * axis) for axis in np.eye(3)], colors)


def markers(lights: Sequence[PlacedLight], bounds: Bounds) -> Mesh:
    """Return a star for each light, in its colour, with a stroke along any direction it has."""
    diagonals = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1]]) / 3**0.5
    spokes = np.vstack([np.eye(3), diagonals])
    ends, colors = [], []
    for placed in lights:
        light, place = placed.light, placed.position
        star = [(place - spoke, place + spoke) for spoke in 0.05 * bounds.radius * spokes]
        if placed.beam.direction:
            star.append((place, place + 0.25 * bounds.radius * placed.direction))
        ends += star
        colors += [srgb_from_linear(np.divide(light.color, max(light.color) or 1))] * len(star)
    return _segments(ends, colors)


def normal_vectors(positions: NDArray[Any], normals: NDArray[Any], bounds: Bounds) -> Mesh:
    """Return a stroke along each world-space normal, coloured by its direction."""
    tips = positions + NORMAL_LENGTH * bounds.radius * normals
    return _segments(np.stack([positions, tips], axis=1), 0.55 + 0.45 * normals)


def _segments(ends: ArrayLike, colors: ArrayLike) -> Mesh:
    positions = np.reshape(ends, (-1, 3))
    per_segment = np.broadcast_to(np.reshape(colors, (-1, 3)), (len(positions) // 2, 3))
    lines = np.arange(len(positions), dtype=np.uint32).reshape(-1, 2)
    return Mesh(positions, lines=lines, colors=np.repeat(per_segment, 2, axis=0))
