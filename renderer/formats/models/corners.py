"""Vertices from corners that have an index for each attribute, as in Collada and FBX."""

from typing import Any

import numpy as np

from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.vectors import Floats, Indices


def vertices_of_corners(
    attributes: dict[str, tuple[Floats, Indices]],
) -> tuple[dict[str, Any], Indices, Indices]:
    """Give a position a vertex for each combination of the other attributes that it is used with.

    Each attribute is its rows, and each corner's index among them. Returns the vertices' arrays,
    each corner's vertex, and each vertex's index among the positions.
    """
    positions, corners = attributes["positions"]
    if len(corners) > len(positions):
        indices = {"positions": np.arange(len(positions))}
    else:  # many meshes may each use a little of one long list
        used, corners = np.unique(corners, return_inverse=True)
        indices = {"positions": used}
    for name, (_, wanted) in attributes.items():
        if name != "positions":
            corners, keys, copied = split_vertices(corners, wanted, len(indices["positions"]))
            indices = {other: with_copies(own, copied) for other, own in indices.items()}
            indices[name] = keys
    arrays = {name: attributes[name][0][own] for name, own in indices.items()}
    return arrays, corners.astype(np.uint32, copy=False), indices["positions"]
