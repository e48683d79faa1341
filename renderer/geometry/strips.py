"""Triangle strips, fans and polylines as separate triangles and lines."""

import numpy as np

from renderer.geometry.vectors import Indices


def fan_triangles(corners: Indices) -> Indices:
    return np.stack([corners[1:-1], corners[2:], np.full(len(corners) - 2, corners[0])], axis=1)


def strip_triangles(corners: Indices) -> Indices:
    """Every other triangle is turned over, so that all face one way.

    A negative index starts a new strip.

    A triangle that repeats a corner only joins two strips, and is left out.
    """
    places = np.arange(len(corners))
    in_strip = places - np.maximum.accumulate(np.where(corners < 0, places + 1, 0))
    odd = in_strip[:-2] % 2 == 1
    a, b, c = corners[:-2], corners[1:-1], corners[2:]
    triangles = np.stack([a, np.where(odd, c, b), np.where(odd, b, c)], axis=1)
    has_area = (a != b) & (b != c) & (c != a)
    is_in_one_strip = (a >= 0) & (b >= 0) & (c >= 0)
    return triangles.compress(has_area & is_in_one_strip, axis=0)


def polyline_segments(corners: Indices, sizes: Indices) -> Indices:
    """Return the pairs of neighbouring corners in polylines, given how many corners each has."""
    firsts = np.delete(np.arange(len(corners)), np.cumsum(sizes) - 1)
    return np.stack([corners[firsts], corners[firsts + 1]], axis=1)
