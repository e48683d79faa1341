"""Vector arithmetic on arrays whose first axis is x, y, z.

Mesh arrays are n x 3, but NumPy is several times quicker along three long rows than across many
short ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Indices = NDArray[Any]


def gather(rows: Floats, indices: Indices) -> Floats:
    """Return `rows[indices]` with the last axis moved to the front.

    The indices must be in range.
    """
    width = rows.shape[1]
    flat, starts = rows.reshape(-1), np.multiply(indices, width, dtype=np.intp, order="C")
    picked = np.empty((width, *indices.shape), rows.dtype)
    for axis in range(width):
        # The default mode would buffer `out`.
        flat[axis:].take(starts, out=picked[axis], mode="wrap")
    return picked


def spokes(positions: Floats, polygons: Indices) -> Floats:
    """Return the vectors from each polygon's first corner to its others.

    They are axes x (corners - 1) x polygons of float64, so that their products neither overflow nor
    vanish, whatever the model's scale.
    """
    corners = gather(positions, polygons.T)
    return np.subtract(corners[:, 1:], corners[:, :1], dtype=np.float64)


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("i...,i...->...", a, b)
    return product


def cross(a: Floats, b: Floats) -> Floats:
    product = np.empty_like(a, order="C")
    for x, y, z in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.multiply(a[y], b[z], out=product[x])
        product[x] -= a[z] * b[y]
    return product


def unit(vectors: Floats) -> Floats:
    """Return the vectors at length 1. Zero stays zero."""
    lengths = np.sqrt(dot(vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, np.finfo(vectors.dtype).tiny)
    return scaled


def sum_by(labels: Indices, vectors: Floats, count: int) -> Floats:
    """Return, for each label below `count`, the sum of the vectors that bear it."""
    labels = labels.astype(np.intp, copy=False)
    return np.array([np.bincount(labels, axis, count) for axis in vectors], np.float64)
