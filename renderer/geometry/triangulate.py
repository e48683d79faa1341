"""Filling polygons with triangles."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import CHUNK_ROWS, in_threads
from renderer.geometry.indexing import ranges, runs
from renderer.geometry.vectors import Floats, Indices, cross, dot, spokes

_CHUNK_CORNERS = 3 * CHUNK_ROWS


def triangulate(
    positions: Floats, corners: Indices, sizes: Indices
) -> tuple[Indices, NDArray[np.uint32] | None]:
    """Return the triangles that fill polygons, in order and wound alike, and the polygon of each.

    `corners` holds every polygon's vertices, one polygon after another, and `sizes` how many each
    has (3 or more). The second result is None if the polygons are all triangles already.
    """
    if len(corners) == 3 * len(sizes):
        return corners.reshape(-1, 3), None
    corners, ends = np.ascontiguousarray(corners), np.cumsum(sizes, dtype=np.intp)
    triangles = np.empty((len(corners) - 2 * len(sizes), 3), corners.dtype)
    faces = np.empty(len(triangles), np.uint32)

    def fill(polygons: slice) -> bool:
        start, stop = ends[polygons.start] - sizes[polygons.start], ends[polygons.stop - 1]
        own = slice(start - 2 * polygons.start, stop - 2 * polygons.stop)
        numbers = np.arange(polygons.start, polygons.stop, dtype=np.uint32)
        faces[own] = numbers.repeat(sizes[polygons] - 2)
        _fill_mixed(positions, corners[start:stop], sizes[polygons], triangles[own])
        return bool(sizes[polygons].max() > 4 and triangles[own].max() == _spare(triangles))

    cuts = np.searchsorted(ends, np.arange(0, len(corners), _CHUNK_CORNERS), side="right").tolist()
    pieces = [slice(*pair) for pair in pairwise([*cuts, len(sizes)]) if pair[0] < pair[1]]
    if any(list(in_threads(fill, pieces))):
        filled = triangles[:, 0] != _spare(triangles)
        return triangles[filled], faces[filled]
    return triangles, faces


def _spare(triangles: Indices) -> int:
    """Return the index that marks a triangle which its polygon did not need."""
    return int(np.iinfo(triangles.dtype).max)


def _fill_mixed(positions: Floats, corners: Indices, sizes: Indices, triangles: Indices) -> None:
    """Fill the polygons of each size in turn."""
    distinct = np.flatnonzero(np.bincount(sizes)).tolist()
    if len(distinct) == 1:
        polygons = corners.reshape(len(sizes), -1)
        _fill_alike(positions, polygons, triangles.reshape(len(sizes), -1, 3))
        return
    first_corner = np.cumsum(sizes) - sizes
    for size in distinct:
        alike = np.flatnonzero(sizes == size)
        starts = first_corner.take(alike)
        filled = polygons = runs(corners, size)[starts].view(corners.dtype).reshape(-1, size)
        if size > 3:
            filled = np.empty((len(alike), size - 2, 3), corners.dtype)
            _fill_alike(positions, polygons, filled)
        places = runs(triangles, size - 2)
        places[starts - 2 * alike] = filled.reshape(-1).view(places.dtype)


def _fill_alike(positions: Floats, polygons: Indices, triangles: Indices) -> None:
    """Fill polygons of one size. `triangles` is polygons x (size - 2) x 3."""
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
        ears = [
            triangulate_float64(outline, ring_end)
            for outline in _flatten(rays[:, :, folded], normals[:, folded])
        ]
        # Corners that repeat or lie in line may need fewer triangles. With none at all, the fan
        # stays.
        counts = np.array([len(own) for own in ears])
        triangles[folded[counts > 0]] = _spare(triangles)
        corners = polygons.take(np.repeat(folded * size, counts) + np.concatenate(ears))
        triangles.reshape(-1)[ranges(folded * fan.size, counts)] = corners


def _flatten(rays: Floats, normals: Floats) -> Floats:
    """Return polygons x corners x 2: each, counter-clockwise, as seen along its main axis."""
    each = np.arange(normals.shape[1])
    axis = np.abs(normals).argmax(axis=0)
    outlines = np.zeros((len(each), rays.shape[1] + 1, 2))
    outlines[:, 1:, 0] = rays[(axis + 1) % 3, :, each]
    outlines[:, 1:, 1] = rays[(axis + 2) % 3, :, each] * np.sign(normals[axis, each])[:, None]
    return outlines
