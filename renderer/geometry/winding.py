"""Finding where a closed surface has passed through itself and turned inside out, by shooting rays through it."""

import numpy as np

from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Floats, Indices

_SIDE = 127  # rays, at the most
_TESTS = 1 << 12, 1 << 15  # of a ray against a triangle: the least and the most that a mesh is allowed
# A turn that lines up with no axis, so that no ray runs along a face or through an edge.
_TURN = np.array([[0.8018, 0.2673, 0.5345], [-0.5835, 0.5437, 0.6033], [-0.1294, -0.7956, 0.5919]])


def turns_inside_out(positions: Floats, triangles: Indices) -> bool:
    """Say whether some ray of a parallel grid leaves the surface more often than it has entered.

    A pocket that is narrower than the gap between two rays can be missed.
    """
    points = _in_ray_space(positions, triangles)
    rays, numbers = _candidates(points[:2], triangles)
    x, y, z = points.take(triangles.take(numbers, axis=0).T, axis=1)
    x, y = x - rays[0], y - rays[1]
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]  # of the corners, where the ray meets the plane
    leaves, enters = (weights > 0).all(axis=0), (weights < 0).all(axis=0)
    hits = np.flatnonzero(leaves | enters)
    depths = (weights * z).sum(axis=0)[hits] / weights.sum(axis=0)[hits]
    order = np.lexsort((depths, *rays[:, hits].astype(np.uint8)))
    winding = np.cumsum(np.where(enters[hits[order]], 1, -1))  # back at 0 after each ray, since the surface is closed
    return bool((np.diff(depths[order])[winding[:-1] < 0] > 0.01).any())  # a sheet with two sides has no thickness


def _in_ray_space(positions: Floats, triangles: Indices) -> Floats:
    """Return 3 x vertices, in a space where rays run along +Z through whole numbers from 0 to _SIDE."""
    some = _TURN @ positions[triangles[:: len(triangles) // 1024 + 1].ravel()].T
    low, extent = some.min(axis=1, keepdims=True), np.ptp(some, axis=1, keepdims=True)
    scale = _SIDE / (1.02 * np.maximum(extent, extent.max() * 1e-6))
    with np.errstate(all="ignore"):  # a vertex that no face uses may hold anything
        points: Floats = (_TURN * scale).astype(positions.dtype) @ positions.T
        points -= ((low - 0.01 * extent) * scale).astype(points.dtype)
    return points


def _candidates(points: Floats, triangles: Indices) -> tuple[Indices, Indices]:
    """Return 2 x n rays and n triangles: the pairs where the ray passes through the triangle's bounding box."""
    with np.errstate(invalid="ignore"):
        cells = np.ceil(points.clip(0, _SIDE)).astype(np.uint8)

    def boxes(rows: slice) -> Indices:
        corners = cells.take(triangles[rows].T.astype(np.intp, order="C"), axis=1)
        low, high = corners.min(axis=1), corners.max(axis=1)
        own = np.flatnonzero((low < high).all(axis=0))
        return np.vstack([low[:, own], high[:, own], own + rows.start], dtype=np.int32)

    found = np.hstack(in_chunks(boxes, len(triangles)))
    # Keep every step-th row and column of rays, so that the work follows the size of the mesh.
    tests = (found[2:4] - found[:2]).prod(axis=0).sum()
    step = max(int(np.ceil(np.sqrt(tests / np.clip(len(triangles), *_TESTS)))), 1)
    low, high = -(-found[:2] // step), -(-found[2:4] // step)
    width, height = high - low
    box = np.arange(len(width)).repeat(width * height)
    row, column = np.divmod(ranges(np.zeros_like(width), width * height), width[box])
    return (low[:, box] + [column, row]) * step, found[4, box]
