"""Sorting triangles into small clusters, so that a hidden one can be skipped whole."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.indexing import sort_with_order
from renderer.geometry.vectors import Floats, Indices

_BITS = 10  # of each coordinate, in a Morton code
_AIM = 64  # triangles in a cluster, at the least, on average


class Clusters(NamedTuple):
    order: Indices  # of the triangles
    starts: Indices  # where each cluster starts in that order, and where the last one ends
    centers: Floats  # 3 x clusters, of spheres that hold them
    radii: Floats


def cluster(positions: Floats, triangles: Indices) -> Clusters:
    """Group triangles by the cells of an octree, at the level where one holds about a hundred."""
    axes = np.ascontiguousarray(positions.T, np.float32)
    order, codes = sort_with_order(_morton_codes(axes).take(triangles[:, 0]))
    changes = codes[1:] ^ codes[:-1]
    most = len(codes) // _AIM
    cell = next(1 << bit for bit in range(32) if np.count_nonzero(changes >= 1 << bit) <= most)
    starts = np.union1d(np.flatnonzero(changes >= cell) + 1, np.arange(0, len(codes), 16 * _AIM))
    centers, radii = _spheres(axes, triangles.take(order, axis=0), starts)
    return Clusters(order, np.append(starts, len(codes)), centers, radii)


def _spheres(axes: Floats, triangles: Indices, starts: Indices) -> tuple[Floats, Floats]:
    low, high = np.empty((2, 3, len(starts)))
    for axis, values in enumerate(axes):
        values = values.take(triangles.ravel())
        low[axis] = np.minimum.reduceat(values, 3 * starts)
        high[axis] = np.maximum.reduceat(values, 3 * starts)
    return (low + high) / 2, np.linalg.norm(high - low, axis=0) / 2


def _morton_codes(axes: Floats) -> NDArray[np.uint32]:
    """Interleave the bits of each point's coordinates, so that near points get near codes."""
    numbers = np.arange(1 << _BITS, dtype=np.uint32)
    bits = [(numbers >> bit & 1) << 3 * bit for bit in range(_BITS)]
    spread = np.sum(bits, axis=0, dtype=np.uint32)
    axes = np.nan_to_num(axes, posinf=0, neginf=0)  # a vertex that no face uses may hold anything
    low = axes.min(axis=1, keepdims=True)
    offsets = axes - low
    last_cell = (1 << _BITS) - 1
    cells = (offsets * (last_cell / (float(offsets.max()) or 1))).astype(np.intp)
    x, y, z = spread.take(cells)
    return np.asarray(x | y << 1 | z << 2)
