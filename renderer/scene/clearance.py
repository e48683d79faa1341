"""The free space round the eye, which decides how far out the near clipping plane can be."""

import numpy as np

from renderer.geometry.distance import distance_to, reaching_into
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array, transform_points

# Times as much is searched as was asked for, so that a moving eye seldom needs a new search.
_SPARE = 3


class Clearance:
    """Measures distances to one placed mesh."""

    def __init__(self, mesh: Mesh, world_from_object: Array) -> None:
        self._mesh, self._world_from_object = mesh, world_from_object
        self._center, self._half_side = np.zeros(3), 0.0  # the cube that was last searched
        self._corners = np.empty((0, 3))  # of the elements in it, three each

    def around(self, eye: Array, limit: float) -> float:
        """Return the distance from the eye to the mesh, or `limit` if that is less."""
        if np.abs(eye - self._center).max() + limit > self._half_side:
            self._search(eye, _SPARE * limit)
        triangles = np.arange(len(self._corners)).reshape(-1, 3)
        nearby = reaching_into(self._corners, triangles, eye, limit)
        return min(distance_to(self._corners[nearby], eye), limit) if len(nearby) else limit

    def _search(self, center: Array, half_side: float) -> None:
        mesh = self._mesh
        with np.errstate(all="ignore"):  # a vertex that no element uses may hold anything
            points = transform_points(self._world_from_object, mesh.positions)
        elements = mesh.triangles, mesh.lines[:, [0, 1, 1]], mesh.points[:, None].repeat(3, axis=1)
        inside = [reaching_into(points, each, center, half_side) for each in elements]
        self._center, self._half_side = center, half_side
        self._corners = points[np.concatenate(inside).ravel()]
