"""The tables from which shaders/path_tracing/sources.glsl chooses a glowing triangle, or a part of
the environment.
"""

from collections.abc import Sequence

import numpy as np

from renderer.geometry.vectors import Floats, Indices
from renderer.render.draw_list import DrawCall


def choice_table(weights: Floats) -> Floats:
    """Return a texel for each choice along the last axis: the sum of the chances before it, and its
    own.
    """
    sums = np.cumsum(weights, axis=-1, dtype=float)
    # The chances are what is left after this rounding.
    sums = (sums / sums[..., -1:]).astype(np.float32)
    table = np.zeros((*weights.shape, 4), np.float32)
    table[..., 1:, 0] = sums[..., :-1]
    table[..., 1] = sums - table[..., 0]
    return table


def emitter_table(
    calls: Sequence[DrawCall], owners: Indices, areas: Floats
) -> tuple[Floats, Floats]:
    """Return the table of glowing triangles, and for each call the pdf of chosen points
    on it.
    """
    glow = np.array([sum(map(abs, call.material.emissive)) for call in calls] or [0.0])
    powers = glow[owners] * areas
    if not len(triangles := np.flatnonzero(powers)):
        return choice_table(np.ones(1)), np.zeros_like(glow)
    table = choice_table(powers[triangles])
    # A float holds whole numbers only up to 2^24.
    table[:, 2], table[:, 3] = divmod(triangles, 4096)
    return table, glow / powers.sum()
