"""Telling whether a point is inside a solid, by counting the faces that a ray from it passes."""

import numpy as np

from renderer.geometry.crossings import winding_numbers
from renderer.geometry.pockets import TURN
from renderer.geometry.vectors import Floats, Indices, gather


class Interior:
    def __init__(self, positions: Floats, triangles: Indices) -> None:
        self._triangles = triangles
        self._points = np.zeros((len(positions) + 1, 3))  # the last is the point in question
        with np.errstate(all="ignore"):  # a vertex that no face uses may hold anything
            self._points[:-1] = positions @ TURN.T
        corners = gather(self._points, triangles.T)[:2]
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)

    def holds(self, point: Floats) -> bool:
        self._points[-1] = TURN @ point
        place = self._points[-1, :2, None]
        in_line = np.flatnonzero(((self._low <= place) & (place <= self._high)).all(axis=0))
        last, asked = np.array([len(self._points) - 1]), np.zeros_like(in_line)
        return bool(winding_numbers(self._points, self._triangles, last, asked, in_line)[0])
