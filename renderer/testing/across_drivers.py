"""Telling a real change from what two drivers do to the same scene.

Drivers round a level either way. They filter a texture, and place a triangle's corners, a little differently, which
moves a pixel by a share of the contrast around it. And they disagree about a sample that lies right on an edge, which
gives a pixel a neighbour's colour. Each function here finds something that none of those explains.

The limits are set above what llvmpipe, softpipe and SwiftShader do to real models; see scripts/comparison_table.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Planes = NDArray[Any]  # channels x height x width, in levels, signed
Levels = NDArray[Any]  # height x width
Mask = NDArray[np.bool_]

VISIBLE = 12  # levels past the tolerance, for a pixel by itself
_CROWD, _CROWD_SIDE = 20, 17  # so many pixels, within a square of this side
_SHAPE = 3  # pixels within 3 x 3
_SPECKS = 2  # which any picture is allowed, since one driver may hit a sliver or a crack that the other misses
_FLIPS, _EDGE_SHARE, _OUTLINE_SHARE = 4, 0.03, 0.04  # likewise, of pixels on edges


def real_changes(before: Planes, after: Planes, tolerance: float, specks: int = _SPECKS) -> Mask:
    """Return the pixels whose difference is more than drivers make."""
    moved = after - before
    levels = np.abs(moved).max(axis=0)
    (low_before, high_before), (low_after, high_after) = _range(before), _range(after)
    # The lesser of the two, so that a fault cannot excuse itself by the contrast that it adds.
    contrast = np.minimum((high_before - low_before).max(axis=0), (high_after - low_after).max(axis=0))
    # How far a pixel is from every colour that the other picture has around it.
    beyond = (after - high_before, low_before - after, before - high_after, low_after - before)
    novelty = np.maximum.reduce(beyond).max(axis=0) - tolerance
    return (
        _patches(moved, contrast, tolerance)
        | _crowds(levels - tolerance, contrast)
        | _shapes(novelty, contrast)
        | _specks(novelty, contrast, specks)
        | _moved_edges(levels - tolerance, contrast)
    )


def black_pixels(picture: Planes, other: Planes, tolerance: float) -> Mask:
    """Return the opaque, pure black pixels of an RGBA picture near which the other has nothing dark. So a NaN shows."""
    is_black = ~picture[:3].any(axis=0) & (picture[3] == 255)
    darkest = _around(other[:3].max(axis=0), np.minimum)
    return np.asarray(is_black & (darkest > tolerance + VISIBLE))


def _patches(moved: Planes, contrast: Levels, tolerance: float) -> Mask:
    """Find blocks that are brighter all over in one channel, or darker: a change of lighting or material."""
    either_way = np.concatenate([moved, -moved])
    found = np.zeros(contrast.shape, bool)
    # The larger a block is, the fainter it may be.
    for side, forgiven in ((3, np.minimum(contrast, 3) + contrast // 6), (9, contrast // 8)):
        all_over = _around(either_way > tolerance + forgiven, np.logical_and, side)
        found |= _around(np.asarray(all_over.any(axis=0)), np.logical_or, side)
    return found


def _crowds(excess: Levels, contrast: Levels) -> Mask:
    """Find many pixels close together that moved more than their contrast explains: stripes, grain or banding."""
    return _in_groups(excess > 1 + contrast // 4, _CROWD, _CROWD_SIDE)


def _shapes(novelty: Levels, contrast: Levels) -> Mask:
    """Find a few pixels together with a colour that is new: a small part or a thin line."""
    return _in_groups(novelty > VISIBLE + contrast // 4, _SHAPE, 3)


def _specks(novelty: Levels, contrast: Levels, allowed: int) -> Mask:
    """Find lone pixels that are far from any colour around them."""
    return _if_more_than(allowed, novelty > 2 * VISIBLE + 3 * contrast)


def _moved_edges(excess: Levels, contrast: Levels) -> Mask:
    """Find differences along too many of the edges: a slight move, a blur, or lost anti-aliasing."""
    edges, outlines = (np.count_nonzero(contrast > least) for least in (VISIBLE, 4 * VISIBLE))
    faint = _if_more_than(_FLIPS + _EDGE_SHARE * edges, excess > 2 + contrast // 8)
    # A texture is full of faint edges, among which a model's outline would be too few to count.
    return faint | _if_more_than(_FLIPS + _OUTLINE_SHARE * outlines, excess > VISIBLE)


def _if_more_than(allowed: float, mask: Mask) -> Mask:
    return mask if np.count_nonzero(mask) > allowed else np.zeros_like(mask)


def _in_groups(mask: Mask, least: int, side: int) -> Mask:
    """Keep the pixels that lie in some square which holds so many."""
    if np.count_nonzero(mask) < least:
        return np.zeros_like(mask)
    counts = _around(np.pad(mask, 1).astype(np.int16), np.add, side)[1:-1, 1:-1]
    return np.asarray(mask & _around(counts >= least, np.logical_or, side))


def _range(planes: Planes) -> tuple[Planes, Planes]:
    return _around(planes, np.minimum), _around(planes, np.maximum)


def _around(values: NDArray[Any], combine: Callable[..., Any], side: int = 3) -> NDArray[Any]:
    """Combine the square of pixels around each one. The border repeats."""
    height, width = values.shape[-2:]
    padded = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(side // 2, side // 2)] * 2, mode="edge")
    rows = functools.reduce(combine, (padded[..., y : y + height, :] for y in range(side)))
    return functools.reduce(combine, (rows[..., x : x + width] for x in range(side)))
