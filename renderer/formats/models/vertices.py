"""A model's vertices from the numbers in its file: their precision, colours and indices."""

from typing import Any

import numpy as np

from renderer.geometry.indexing import split_vertices, with_copies
from renderer.geometry.vectors import Floats, Indices

MAX_COORDINATE = 1e30  # a GPU holds no more than 3e38, and transforms need room

# float32 has 24 bits. A model this many of its own widths from the origin keeps 20 for its shape.
_MAX_WIDTHS_AWAY = 16


# Floats that go higher mean 0..255; those that stay lower are only too bright.
WHOLE_BYTES_ABOVE = 16


def narrowed(positions: Floats, used: Indices) -> Floats:
    """Return finite positions as float32, unless that would blur the vertices in `used`."""
    if positions.dtype == np.float32:
        return positions
    # A sample can only make the model seem smaller, which errs towards float64.
    if len(used):
        sample = positions[used[:: len(used) // 4096 + 1]]
    else:
        sample = positions[:: len(positions) // 4096 + 1]
    with np.errstate(over="ignore"):
        width = (sample.max(axis=0) - sample.min(axis=0)).max()
    is_far_out = np.abs(sample).max() / _MAX_WIDTHS_AWAY > width
    if is_far_out or width < 1e-15 or max(positions.max(), -positions.min()) > 1e15:
        return positions
    return positions.astype(np.float32)


def unit_colors(colors: Floats, whole: bool) -> Floats:
    """Return colours in 0..1, given as `whole` numbers of 8 or 16 bits, or else as floats."""
    if colors.dtype == np.uint8 and whole:
        return colors / np.float32(255)
    colors = colors.astype(np.float32)
    if not np.isfinite(colors).all():
        np.nan_to_num(colors, copy=False, nan=1, posinf=1, neginf=0)
    brightest = colors.max(initial=0)
    if whole or brightest > WHOLE_BYTES_ABOVE:
        colors /= 65535 if brightest > 255 else 255
    return colors.clip(0, 1, out=colors)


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
