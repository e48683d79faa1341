"""The tables from which sources.glsl chooses a glowing triangle, or a part of the environment."""

from collections.abc import Sequence

import numpy as np

from renderer.geometry.vectors import Floats, Indices
from renderer.render.draw_list import DrawCall


def cdf_table(weights: Floats) -> Floats:
    """Return a texel for each choice along the last axis.

    It holds the sum of the probabilities before that choice, and then its own.
    """
    sums = np.cumsum(weights, axis=-1, dtype=float)
    # The probabilities are what is left after this rounding.
    cdf = (sums / sums[..., -1:]).astype(np.float32)
    table = np.zeros((*weights.shape, 4), np.float32)
    table[..., 1:, 0] = cdf[..., :-1]
    table[..., 1] = cdf - table[..., 0]
    return table


def emitter_table(
    calls: Sequence[DrawCall], owners: Indices, areas: Floats, entries: Indices
) -> tuple[Floats, Floats]:
    """Return the table of glowing triangles, and for each call the pdf of the points chosen on it.

    Each triangle has its call in `owners`, and its place in the tree in `entries`.
    """
    emission = np.array([sum(map(abs, call.material.emissive)) for call in calls] or [0.0])
    powers = emission[owners] * areas
    glowing = np.flatnonzero(powers)
    if not len(glowing):
        return cdf_table(np.ones(1)), np.zeros_like(emission)
    table = cdf_table(powers[glowing])
    # In two parts, since a float holds whole numbers only up to 2^24.
    table[:, 2], table[:, 3] = divmod(entries[glowing], 4096)
    return table, emission / powers.sum()
