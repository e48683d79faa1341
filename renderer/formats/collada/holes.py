"""Filling polygons of which some have holes."""

import numpy as np
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from renderer.geometry.triangulate import triangulate
from renderer.geometry.vectors import Floats, Indices


def triangulate_rings(
    positions: Floats, corners: Indices, sizes: Indices, is_hole: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """Do as `triangulate` does. A ring that is a hole belongs to the last outline before it."""
    polygon_of_ring = np.cumsum(~is_hole) - 1
    is_plain = ~np.isin(polygon_of_ring, polygon_of_ring[is_hole])
    triangles, faces = triangulate(positions, corners[is_plain.repeat(sizes)], sizes[is_plain])
    all_triangles = [triangles]
    all_faces = [polygon_of_ring[is_plain][slice(None) if faces is None else faces]]

    starts = np.append(0, np.cumsum(sizes))
    for polygon in np.unique(polygon_of_ring[is_hole]).tolist():
        first, last = np.searchsorted(polygon_of_ring, [polygon, polygon + 1])
        own = corners[starts[first] : starts[last]]
        ears = _fill(positions[own], np.cumsum(sizes[first:last], dtype=np.uint32))
        all_triangles.append(own[ears])
        all_faces.append(np.full(len(ears), polygon))

    order = np.argsort(faces := np.concatenate(all_faces), kind="stable")
    return np.concatenate(all_triangles)[order], faces[order]


def _fill(points: Floats, ring_ends: NDArray[np.uint32]) -> Indices:
    """Look along the normal's main axis, from the side where the outline runs counter-clockwise."""
    points = points - points[0]
    outline = points[: ring_ends[0]]
    normal = np.cross(outline, np.roll(outline, -1, axis=0)).sum(axis=0)
    axis = int(np.abs(normal).argmax())
    flat = points[:, [(axis + 1) % 3, (axis + 2) % 3]] * (1, np.sign(normal[axis]))
    return np.asarray(triangulate_float64(flat, ring_ends)).reshape(-1, 3)
