"""Choosing the precision that a model's positions are kept in."""

import numpy as np

from renderer.geometry.vectors import Floats, Indices

MAX_COORDINATE = 1e30  # a GPU holds no more than 3e38, and transforms need room

# float32 has 24 bits. A model this many of its own widths from the origin keeps 20 for its shape.
_MAX_WIDTHS_AWAY = 16


def narrowed(positions: Floats, used: Indices) -> Floats:
    """Return finite positions as float32, unless that would blur the vertices in `used`."""
    if positions.dtype == np.float32:
        return positions
    # A sample can only make the model seem smaller, which errs towards float64.
    sample = (
        positions[used[:: len(used) // 4096 + 1]]
        if len(used)
        else positions[:: len(positions) // 4096 + 1]
    )
    with np.errstate(over="ignore"):
        width = (sample.max(axis=0) - sample.min(axis=0)).max()
    if (
        np.abs(sample).max() / _MAX_WIDTHS_AWAY > width
        or width < 1e-15
        or max(positions.max(), -positions.min()) > 1e15
    ):
        return positions
    return positions.astype(np.float32)
