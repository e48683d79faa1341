"""Simple shapes as grids of quads.

Each is centred on the origin, and reaches 1 from it along X and Z.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_TUBE = 0.3  # the radius of the torus's


class Sheet(NamedTuple):
    """Rows x columns x 3 of each. Seen from outside, rows go up and columns go right."""

    positions: Floats
    normals: Floats


def sphere(resolution: int) -> list[Sheet]:
    circle = _arc(np.pi, max(resolution // 2, 2))
    return [_lathe(circle, circle, resolution)]


def torus(resolution: int) -> list[Sheet]:
    circle = _arc(2 * np.pi, max(resolution // 2, 3))
    return [_lathe(np.add((1 - _TUBE, 0), _TUBE * circle), circle, resolution)]


def cylinder(resolution: int) -> list[Sheet]:
    side = np.linspace((1, -1), (1, 1), max(resolution // 3, 1) + 1)
    bottom, top = np.array([(0, -1), (1, -1)]), np.array([(1, 1), (0, 1)])
    return [
        _lathe(side, (1, 0), resolution),
        _lathe(bottom, (0, -1), resolution),
        _lathe(top, (0, 1), resolution),
    ]


def cube(resolution: int) -> list[Sheet]:
    x, y, z = np.eye(3)
    axes = (x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z)
    return [_square(right, up, 1, resolution) for right, up in axes]


def plane(resolution: int) -> list[Sheet]:
    x, _, z = np.eye(3)
    return [_square(x, -z, 0, resolution)]


class Shape(NamedTuple):
    make: Callable[[int], list[Sheet]]
    least: int  # of its resolution, which counts the quads round it or along one side
    usual: int


SHAPES = {
    "sphere": Shape(sphere, 3, 32),
    "torus": Shape(torus, 3, 48),
    "cylinder": Shape(cylinder, 3, 32),
    "cube": Shape(cube, 1, 1),
    "plane": Shape(plane, 1, 1),
}


def triangles_of(sheet: Sheet) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return two triangles for each quad, or one where it meets a pole, and the quad of each."""
    rows, columns, _ = sheet.positions.shape
    lower_left = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    triangles = (lower_left[:, None] + (0, 1, columns + 1, 0, columns + 1, columns)).reshape(-1, 3)
    corners = sheet.positions.reshape(-1, 3)[triangles]
    has_area = (corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)
    return triangles[has_area], np.flatnonzero(has_area) // 2


def _arc(turn: float, steps: int) -> Floats:
    """Return points of the unit circle, anticlockwise from its bottom.

    Rounding makes the ends that meet equal.
    """
    angles = np.linspace(0, turn, steps + 1)
    return np.round(np.transpose([np.sin(angles), -np.cos(angles)]), 12)


def _lathe(profile: ArrayLike, normals: ArrayLike, sides: int) -> Sheet:
    """Turn (radius, height) pairs, and their normals, about Y. The seam is at the back."""
    sines, cosines = _arc(2 * np.pi, sides).T

    def turned(pairs: ArrayLike) -> Floats:
        radius, height = np.broadcast_to(pairs, np.shape(profile)).T[:, :, None]
        return np.dstack(np.broadcast_arrays(-radius * sines, height, radius * cosines))

    return Sheet(turned(profile), turned(normals))


def _square(right: Floats, up: Floats, lift: float, resolution: int) -> Sheet:
    steps, normal = np.linspace(-1, 1, resolution + 1), np.cross(right, up)
    positions = lift * normal + steps[None, :, None] * right + steps[:, None, None] * up
    return Sheet(positions, np.broadcast_to(normal, positions.shape))
