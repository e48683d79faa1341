"""Where objects are in the world.

Matrices act on column vectors and are named destination-from-source.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.matrices import matrix33
from renderer.scene.scene import Object, Scene

Array = NDArray[np.float64]

_UPRIGHT = {  # by the axis that points up in a mesh
    "x": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "y": np.eye(3),
    "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))
_FAR = 100  # radii from the origin, past which float32 starts to lose a model's detail


class Bounds(NamedTuple):
    """A box, and a sphere about its centre, that each hold a set of points."""

    low: Array
    high: Array
    center: Array
    radius: float  # never 0, so that a single point can be framed
    corners: Array  # 8 x 4, homogeneous

    @classmethod
    def of_box(cls, low: Array, high: Array, radius: float = np.inf) -> "Bounds":
        radius = min(radius, float(np.linalg.norm(high - low)) / 2) or 1.0
        corners = np.ones((8, 4))
        corners[:, :3] = np.where(_CORNERS, high, low)
        return cls(low, high, (low + high) / 2, radius, corners)

    @classmethod
    def of_points(cls, points: NDArray[Any]) -> "Bounds":
        if not len(points):
            return cls.around([])
        axes = np.ascontiguousarray(points.T)  # NumPy reduces along rows far faster
        low, high = axes.min(1).astype(float), axes.max(1).astype(float)
        offsets = axes - ((low + high) / 2).astype(axes.dtype)[:, None]
        return cls.of_box(low, high, float(np.einsum("ij,ij->j", offsets, offsets).max()) ** 0.5)

    @classmethod
    def around(cls, parts: Sequence["Bounds"]) -> "Bounds":
        if len(parts) < 2:
            return parts[0] if parts else cls.of_box(-np.ones(3), np.ones(3), 1.0)
        lows, highs, centers, radii, _ = map(np.array, zip(*parts, strict=True))
        low, high = lows.min(0), highs.max(0)
        distances = np.linalg.norm(centers - (low + high) / 2, axis=1)
        return cls.of_box(low, high, float((distances + radii).max()))

    def grown(self, margin: float) -> "Bounds":
        return Bounds.of_box(self.low - margin, self.high + margin, self.radius + margin)

    def local_origin(self) -> Array:
        """Return the point to measure from on the GPU: the origin, or the centre if far from it."""
        return self.center if np.abs(self.center).max() > _FAR * self.radius else np.zeros(3)


def translation(offset: Array | Sequence[float]) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def world_from_object(obj: Object) -> Array:
    """Stand the mesh upright, then apply its `scale`, `rotate`, `translate` and `matrix`."""
    linear = np.diag(obj.scale) @ _UPRIGHT[obj.up]
    for axis, degrees in zip(np.eye(3), obj.rotate, strict=True):
        if degrees:
            # pyrr uses row vectors.
            linear = matrix33.create_from_axis_rotation(axis, np.radians(degrees)).T @ linear
    matrix = translation(obj.translate)
    matrix[:3, :3] = linear
    return matrix if obj.matrix is None else np.array(obj.matrix) @ matrix


def transform_points(matrix: Array, points: NDArray[Any]) -> Array:
    """Return n x 3 points after a 4 x 4 transform."""
    moved: Array = (matrix[:3, :3] @ points.T).T + matrix[:3, 3]
    return moved


def normal_matrix(matrix: Array) -> Array:
    """Return the inverse transpose of a transform's linear part, scaled to keep lengths near 1.

    It is made of cofactors, which still exist when a scale of 0 flattens the object.
    """
    linear = matrix[:3, :3] / (np.abs(matrix[:3, :3]).max() or 1)
    once, twice = linear[[1, 2, 0]], linear[[2, 0, 1]]
    cofactors = once[:, [1, 2, 0]] * twice[:, [2, 0, 1]] - once[:, [2, 0, 1]] * twice[:, [1, 2, 0]]
    scaled: Array = cofactors / (np.linalg.norm(cofactors, axis=0).max() or 1)
    return -scaled if cofactors[0] @ linear[0] < 0 else scaled


def placed_bounds(points: NDArray[Any], bounds: Bounds, matrix: Array) -> Bounds:
    """Return the bounds of `points` after a transform, given their `bounds` before it."""
    linear = matrix[:3, :3]
    if np.count_nonzero(linear, axis=1).max() > 1:  # a turned box is no longer tight
        return Bounds.of_points(transform_points(matrix, points))
    corners = bounds.corners @ matrix[:3].T
    radius = bounds.radius * float(np.abs(linear).max())
    return Bounds.of_box(corners.min(0), corners.max(0), radius)


def scene_bounds(scene: Scene) -> Bounds:
    """Return the bounds of the visible objects.

    Drawing keeps a cached copy, as `DrawList.bounds`.
    """
    placed = [
        (obj.mesh.used_positions(), world_from_object(obj)) for obj in scene.objects if obj.visible
    ]
    return Bounds.around(
        [placed_bounds(at, Bounds.of_points(at), matrix) for at, matrix in placed if len(at)]
    )
