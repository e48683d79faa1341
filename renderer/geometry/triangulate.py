"""Filling polygons with triangles."""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from renderer.geometry.chunks import CHUNK_ROWS, in_chunks
from renderer.geometry.indexing import ranges
from renderer.geometry.vectors import Floats, Indices, cross, dot, spokes


def triangulate(positions: Floats, corners: Indices, sizes: Indices) -> tuple[Indices, NDArray[np.uint32] | None]:
    """Return the triangles that fill polygons, in order and wound alike, and the polygon of each.

    `corners` holds every polygon's vertices, one polygon after another, and `sizes` how many each has
    (3 or more). The second result is None if the polygons are all triangles already.
    """
    if len(corners) == 3 * len(sizes):
        return corners.reshape(-1, 3), None
    distinct = np.flatnonzero(np.bincount(sizes)).tolist()
    if len(distinct) == 1:
        triangles = _fill_alike(positions, corners.reshape(len(sizes), -1)).reshape(-1, 3)
    else:
        first_corner = np.cumsum(sizes) - sizes
        first_triangle = first_corner - 2 * np.arange(len(sizes))
        triangles = np.empty((len(corners) - 2 * len(sizes), 3), corners.dtype)
        for size in distinct:
            alike = np.flatnonzero(sizes == size)
            polygons = sliding_window_view(corners, size)[first_corner[alike]]
            places = sliding_window_view(triangles.reshape(-1), 3 * (size - 2), writeable=True)
            places[3 * first_triangle[alike]] = _fill_alike(positions, polygons).reshape(len(alike), -1)
    faces = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes - 2 if len(distinct) > 1 else distinct[0] - 2)
    if distinct[-1] > 4 and not (filled := triangles[:, 0] != _spare(triangles)).all():
        return triangles[filled], faces[filled]
    return triangles, faces


def _spare(triangles: Indices) -> int:
    """Return the index that marks a triangle which its polygon did not need."""
    return int(np.iinfo(triangles.dtype).max)


def _fill_alike(positions: Floats, polygons: Indices) -> Indices:
    """Fill polygons of one size. Returns polygons x (size - 2) x 3."""
    count, size = polygons.shape
    triangles = np.empty((count, size - 2, 3), polygons.dtype)
    in_chunks(partial(_fill_chunk, positions, polygons, triangles), count, max(1, 2 * CHUNK_ROWS // size))
    return triangles


def _fill_chunk(positions: Floats, polygons: Indices, triangles: Indices, rows: slice) -> None:
    polygons, triangles = polygons[rows], triangles[rows]
    size = polygons.shape[1]
    fan = np.stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)], axis=1)
    triangles[:] = polygons.take(fan, axis=1)
    if size == 3:
        return
    # A fan is right if all its triangles face the way that the polygon does.
    rays = spokes(positions, polygons)
    areas = cross(rays[:, :-1], rays[:, 1:])
    if size == 4:
        folded = np.flatnonzero(dot(areas[:, 0], areas[:, 1]) <= 0)
        triangles[folded] = polygons[folded][:, (fan + 1) % 4]  # the other diagonal
        return
    normals = areas.sum(axis=1)
    folded = np.flatnonzero((dot(areas, normals[:, None]) <= 0).any(axis=0) & normals.any(axis=0))
    if len(folded):
        from mapbox_earcut import triangulate_float64

        ring_end = np.array([size], np.uint32)
        ears = [triangulate_float64(outline, ring_end) for outline in _flatten(rays[:, :, folded], normals[:, folded])]
        # Corners that repeat or lie in line may need fewer triangles. With none at all, the fan stays.
        counts = np.array([len(own) for own in ears])
        triangles[folded[counts > 0]] = _spare(triangles)
        corners = polygons.take(np.repeat(folded * size, counts) + np.concatenate(ears))
        triangles.reshape(-1)[ranges(folded * fan.size, counts)] = corners


def _flatten(rays: Floats, normals: Floats) -> Floats:
    """Return polygons x corners x 2: each outline seen along its normal's main axis, counter-clockwise."""
    each = np.arange(normals.shape[1])
    axis = np.abs(normals).argmax(axis=0)
    outlines = np.zeros((len(each), rays.shape[1] + 1, 2))
    outlines[:, 1:, 0] = rays[(axis + 1) % 3, :, each]
    outlines[:, 1:, 1] = rays[(axis + 2) % 3, :, each] * np.sign(normals[axis, each])[:, None]
    return outlines
