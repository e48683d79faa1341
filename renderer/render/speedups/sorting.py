"""Blending translucent fragments that were collected in any order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.indexing import run_starts, sort_with_order


class Fragments(NamedTuple):
    pixels: NDArray[Any]  # numbered row by row
    depths: NDArray[np.float32]  # n x 2, as write_layer.glsl gives them
    colors: NDArray[np.float32]  # n x 4, premultiplied


def blend_in_order(fragments: Fragments, picture: NDArray[np.float32]) -> None:
    """Lay each pixel's fragments over one another in the order of their depths."""
    pixels, depths, colors = fragments
    if not len(pixels):
        return
    # The bits of positive floats sort as the floats do.
    by_depth, _ = sort_with_order(depths[:, 0].view(np.uint32))
    by_pixel, pixels = sort_with_order(pixels.take(by_depth))
    order = by_depth.take(by_pixel)
    is_first = np.append(run_starts(pixels), True)
    firsts = np.flatnonzero(is_first[:-1])
    blended = colors.take(order.take(firsts), axis=0)

    # Go back a layer at a time, in the pixels that have one more.
    unfinished = np.arange(len(firsts))
    places = firsts
    last_depths = depths[:, 0].take(order.take(firsts))
    while len(more := np.flatnonzero(~is_first.take(places + 1))):
        unfinished = unfinished.take(more)
        places = places.take(more) + 1
        last_depths = last_depths.take(more)
        depth, nearest = depths.take(order.take(places), axis=0).T
        is_behind = nearest > last_depths  # or else it coincides with the last
        last_depths = np.where(is_behind, depth, last_depths)
        front = blended.take(unfinished, axis=0)
        front += ((1 - front[:, 3]) * is_behind)[:, None] * colors.take(order.take(places), axis=0)
        _rows(blended).put(unfinished, _rows(front))
    _rows(picture).put(pixels.take(firsts), _rows(blended))


def _rows(colors: NDArray[np.float32]) -> NDArray[Any]:
    """NumPy moves whole colours faster as single items."""
    return colors.view("V16")[:, 0]
