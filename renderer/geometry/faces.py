"""The polygons of a file, recovered from their triangles.

`faces` gives the polygon of each triangle.
"""

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.indexing import run_starts
from renderer.geometry.vectors import Floats, Indices, cross, gather, spokes, sum_by, unit


def area_vectors(positions: Floats, triangles: Indices) -> Floats:
    """Return 3 x triangles: each one's normal, as long as its area."""
    areas = np.empty((3, len(triangles)))

    def measure(rows: slice) -> None:
        sides = spokes(positions, triangles[rows])
        areas[:, rows] = cross(sides[:, 0], sides[:, 1]) / 2

    in_chunks(measure, len(triangles))
    return areas


def face_normals(positions: Floats, triangles: Indices, faces: Indices | None) -> Floats:
    """Return 3 x triangles of float32: each one's polygon's unit normal, or 0 if it has no area."""
    areas = area_vectors(positions, triangles)
    if faces is None:
        return unit(areas).astype(np.float32)
    return unit(sum_by(faces, areas, 0)).astype(np.float32).take(faces, axis=1)


def face_frames(
    positions: Floats, triangles: Indices, faces: Indices | None
) -> tuple[Floats, Floats]:
    """Return, for each triangle, the mean of its polygon's corners, and its unit normal."""
    if faces is None:
        centres = np.empty((len(triangles), 3), np.float32)

        def average(rows: slice) -> None:
            centres[rows] = gather(positions, triangles[rows].T).mean(axis=1, dtype=np.float64).T

        in_chunks(average, len(triangles))
    else:
        # A corner counts once, however many of its polygon's triangles meet there.
        pairs = np.sort(_pack(faces[:, None], triangles), axis=None)
        face, vertex = _unpack(pairs[run_starts(pairs)])
        means = sum_by(face, gather(positions, vertex), 0) / np.maximum(np.bincount(face), 1)
        centres = means.T.astype(np.float32, order="C").take(faces, axis=0)
    normals = face_normals(positions, triangles, faces)
    normals[2, ~normals.any(axis=0)] = 1
    return centres, np.ascontiguousarray(normals.T)


def face_edges(triangles: Indices, faces: Indices | None) -> NDArray[np.uint32]:
    """Return the polygons' edges as pairs of vertices, each once, and with no diagonals."""
    keys = edge_keys(triangles).ravel()
    if faces is None:
        keys.sort()
    else:
        order = np.argsort(keys, kind="stable")
        keys, owners = keys[order], faces[order // 3]
        # A diagonal is an edge that one polygon has twice.
        starts = run_starts(keys) | run_starts(owners)
        keys = keys[starts & np.roll(starts, -1)]
    low, high = _unpack(keys[run_starts(keys)])
    return np.stack([low, high], axis=1).compress(low != high, axis=0)


def edge_keys(triangles: Indices) -> NDArray[np.uint64]:
    """Return a number for the edge from each corner to the next, the same in both directions."""
    following = triangles[:, [1, 2, 0]]
    return _pack(np.minimum(triangles, following), np.maximum(triangles, following))


def _pack(high: Indices, low: Indices) -> NDArray[np.uint64]:
    shifted = high.astype(np.uint64) << np.uint64(32)
    return np.asarray(np.bitwise_or(shifted, low.astype(np.uint32, copy=False), order="C"))


def _unpack(packed: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    return (packed >> np.uint64(32)).astype(np.uint32), packed.astype(np.uint32)
