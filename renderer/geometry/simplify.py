"""A coarse copy of a mesh, by vertex clustering (Rossignac and Borrel 1993).

It is quick to make, not faithful.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.vectors import Floats, Indices, cross, dot, spokes, sum_by

_SAMPLED = 20_000  # triangles, to estimate the area from
_MAX_CELLS = 1 << 13  # along an axis


class Simplified(NamedTuple):
    positions: Floats
    attributes: dict[str, Floats]
    triangles: Indices
    kept: Indices  # for each triangle, in order, its number in the original


def simplify(
    positions: Floats, triangles: Indices, attributes: dict[str, Floats], wanted: int
) -> Simplified:
    """Return at most about `wanted` triangles.

    The vertices in each cell of a grid move to their mean.

    Those whose "normals" or "uvs" differ much stay apart, at the same place, so creases and seams
    survive.
    """
    low = np.array([axis.min() for axis in positions.T])
    offsets = (positions - low).astype(np.float32)
    sides = spokes(offsets, triangles[:: len(triangles) // _SAMPLED + 1])
    areas = cross(sides[:, 0], sides[:, 1])
    area = float(np.sqrt(dot(areas, areas)).mean()) / 2 * len(triangles)
    width = max(math.sqrt(3 * area / wanted), float(offsets.max()) / _MAX_CELLS) or 1.0
    while True:
        keys = _packed(offsets / width, _MAX_CELLS + 1)
        first, second, third = keys[triangles.T]
        kept = np.flatnonzero((first != second) & (second != third) & (third != first))
        if len(kept) <= 1.2 * wanted:
            break
        width *= math.sqrt(len(kept) / wanted)

    cells = np.unique(keys, return_inverse=True)[1]
    centers = _means(cells, offsets) + low
    used, corners = np.unique(triangles[kept], return_inverse=True)
    kinds = cells[used]
    for name, steps in (("normals", 1.4), ("uvs", 24)):
        if name in attributes:
            coarse = np.rint(attributes[name][used] * steps) % 64
            kinds = kinds * 64 ** coarse.shape[1] + _packed(coarse, 64)
    _, leaders, vertices = np.unique(kinds, return_index=True, return_inverse=True)
    return Simplified(
        centers[cells[used[leaders]]].astype(positions.dtype),
        {name: _means(vertices, values[used]) for name, values in attributes.items()},
        vertices[corners].reshape(-1, 3),
        kept,
    )


def _packed(rows: Floats, base: int) -> NDArray[np.int64]:
    """Return the whole parts of each row as the digits of one number."""
    number = np.zeros(len(rows), np.int64)
    for column in rows.T:
        number = number * base + column.astype(np.int64)
    return number


def _means(labels: Indices, rows: Floats) -> NDArray[Any]:
    counts = np.bincount(labels)
    means: NDArray[Any] = (sum_by(labels, rows.T, len(counts)) / counts).T
    return means
