"""How far a point is from triangles.

A line or a point counts as a triangle whose corners repeat.
"""

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.vectors import Floats, Indices, cross, dot


def reaching_into(points: Floats, elements: Indices, center: Floats, half_side: float) -> Indices:
    """Return the elements whose boxes touch a cube, by the outcodes of Cohen and Sutherland."""
    # A bit for each face of the cube that a point lies beyond.
    outcodes = np.zeros(len(points), np.uint8)
    for axis, middle in enumerate(center):
        outcodes |= _bit(points[:, axis] < middle - half_side, 2 * axis)
        outcodes |= _bit(points[:, axis] > middle + half_side, 2 * axis + 1)
    a, b, c = (outcodes.take(corner) for corner in elements.T)
    return elements.compress(a & b & c == 0, axis=0)


def distance_to(corners: Floats, point: Floats) -> float:
    """Return the distance from a point to the nearest of n x 3 x 3 triangles, or infinity."""
    starts = (corners - point).T  # axes x corners x triangles, with the point at the origin
    edges = np.roll(starts, -1, axis=1) - starts
    along = np.clip(-dot(starts, edges) / np.maximum(dot(edges, edges), np.finfo(float).tiny), 0, 1)
    on_edges = starts + along * edges
    nearest_squared = dot(on_edges, on_edges).min(initial=np.inf)

    normals = cross(edges[:, 0], edges[:, 1])
    # The point lies over the inside.
    above = (dot(cross(starts, edges), normals[:, None]) > 0).all(axis=0)
    heights_squared = dot(starts[:, 0], normals)[above] ** 2 / dot(normals, normals)[above]
    return float(np.sqrt(heights_squared.min(initial=nearest_squared)))


def _bit(flags: NDArray[np.bool], place: int) -> NDArray[np.uint8]:
    return flags.view(np.uint8) << np.uint8(place)
