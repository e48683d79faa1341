"""Telling a real change from what two drivers do to the same scene.

Drivers round a level either way. They filter a texture, and place a triangle's corners, a little
differently, which moves a pixel by a share of the contrast around it. And they disagree about a
sample that lies right on an edge, which gives a pixel a neighbour's colour. All of that moves light
between neighbours, and adds none. Each function here finds something that none of those explains.

The limits are set above what llvmpipe, softpipe and SwiftShader do to real models; see
scripts/comparison_table.
"""

import functools
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Planes = NDArray[Any]  # channels x height x width, in levels, signed
Levels = NDArray[Any]  # height x width
Mask = NDArray[np.bool_]

VISIBLE = 12  # levels past the tolerance, for a pixel by itself
# So many pixels, within a square of this side.
_STRONG_CROWD, _FAINT_CROWD, _CROWD_SIDE = 30, 20, 17
_WIDE_SHARE, _WIDE_SIDE = 0.4, 33
# The side of a square, and by how many one way must outnumber the other there.
_MAJORITIES = (5, 23), (9, 45)
_SHAPE = 3  # pixels within 3 x 3
# Which any picture is allowed, since one driver may hit a sliver or a crack that the other misses.
_SPECKS = 2
_FLIPS, _EDGE_SHARE, _OUTLINE_SHARE = 4, 0.03, 0.04  # likewise, of pixels on edges


def real_changes(before: Planes, after: Planes, tolerance: float, specks: int = _SPECKS) -> Mask:
    """Return the pixels whose difference is more than drivers make."""
    moved = after - before
    levels = np.abs(moved).max(axis=0)
    low_before, high_before = _range(before)
    low_after, high_after = _range(after)
    # The lesser of the two, so that a fault cannot excuse itself by the contrast that it adds.
    contrast_before = (high_before - low_before).max(axis=0)
    contrast_after = (high_after - low_after).max(axis=0)
    contrast = np.minimum(contrast_before, contrast_after)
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


def picture_changes(before: Planes, after: Planes, tolerance: float) -> Mask:
    """Return the real changes between two RGBA pictures, of which more is known than of a pass's
    numbers.
    """
    found = np.zeros(before.shape[1:], bool)
    for picture, other in ((before, after), (after, before)):
        found |= _black_pixels(picture, other, tolerance) | _white_pixels(picture, other, tolerance)
    if before[3].min() == after[3].min() == 255:
        before, after = before[:3], after[:3]
    found |= _drifts(after - before, tolerance) | _bands(before, after, tolerance)
    return found | real_changes(before, after, tolerance)


def _black_pixels(picture: Planes, other: Planes, tolerance: float) -> Mask:
    """Find opaque, pure black pixels near which the other picture has nothing dark.

    So a NaN shows.
    """
    is_black = np.asarray(~picture[:3].any(axis=0) & (picture[3] == 255))
    if not is_black.any():
        return is_black
    darkest = around(other[:3].max(axis=0), np.minimum)
    return np.asarray(is_black & (darkest > tolerance + VISIBLE))


def _white_pixels(picture: Planes, other: Planes, tolerance: float) -> Mask:
    """Find a few pure white pixels near which the other picture has nothing so bright.

    So an infinity shows.
    """
    is_white = np.asarray((picture.min(axis=0) == 255) & (other.min(axis=0) < 255))
    if not is_white.any():
        return is_white
    brightest = around(other[:3].max(axis=0), np.maximum)
    return _if_more_than(_SPECKS, is_white & (brightest < 255 - tolerance - 4 * VISIBLE))


def _drifts(moved: Planes, tolerance: float) -> Mask:
    """Find where pixels moved one way together, however busy the picture is there: a change of
    lighting, or a stain.

    Where drivers differ in a texture, some pixels go up and their neighbours go down.
    """
    votes = (moved > tolerance).view(np.int8) - (moved < -tolerance).view(np.int8)
    far = tolerance + VISIBLE // 2
    found = _blocks(np.concatenate([moved > far, moved < -far]), 3)
    for side, least in _MAJORITIES:
        is_lopsided = np.abs(_totals(votes, side)).max(axis=0) >= least
        if is_lopsided.any():
            found |= around(is_lopsided, np.logical_or, side)
    return found


def _bands(before: Planes, after: Planes, tolerance: float) -> Mask:
    """Find pixels that have far fewer distinct levels in one picture than in the other: lost
    precision.
    """
    found = np.zeros(before.shape[1:], bool)
    for one, other in zip(before, after, strict=True):
        differs = np.abs(other - one) > tolerance
        fewer, more = sorted(_distinct_levels(plane[differs]) for plane in (one, other))
        if more > 3 * max(fewer, 8):
            found |= differs
    return found


def _distinct_levels(values: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.bincount(values)))


def _patches(moved: Planes, contrast: Levels, tolerance: float) -> Mask:
    """Find blocks that are brighter all over in one channel, or darker: a change of lighting or
    material.
    """
    either_way = np.concatenate([moved, -moved])
    found = np.zeros(contrast.shape, bool)
    # The larger a block is, the fainter it may be.
    for side, forgiven in ((3, np.minimum(contrast, 3) + contrast // 6), (9, contrast // 8)):
        found |= _blocks(either_way > tolerance + forgiven, side)
    return found


def _crowds(excess: Levels, contrast: Levels) -> Mask:
    """Find many pixels close together that moved more than their contrast explains: stripes or
    grain.

    A mirror magnifies the rounding of its normal map, so the edge of a reflection frays by a pixel
    or two. So a faint crowd counts only where much of the picture around it has moved too.
    """
    strong = _in_groups(excess > 1 + around(contrast, np.maximum) // 2, _STRONG_CROWD, _CROWD_SIDE)
    faint = _in_groups(excess > 1 + contrast // 4, _FAINT_CROWD, _CROWD_SIDE)
    if faint.any():
        faint &= _in_groups(excess > 0, int(_WIDE_SHARE * _WIDE_SIDE**2), _WIDE_SIDE)
    return strong | faint


def _shapes(novelty: Levels, contrast: Levels) -> Mask:
    """Find a few pixels together with a colour that is new: a small part or a thin line."""
    return _in_groups(novelty > VISIBLE + contrast // 4, _SHAPE, 3)


def _specks(novelty: Levels, contrast: Levels, allowed: int) -> Mask:
    """Find lone pixels that are far from any colour around them."""
    return _if_more_than(allowed, novelty > 2 * VISIBLE + 3 * contrast)


def _moved_edges(excess: Levels, contrast: Levels) -> Mask:
    """Find differences along too many of the edges: a slight move, a blur, or lost
    anti-aliasing.
    """
    edges, outlines = (np.count_nonzero(contrast > least) for least in (VISIBLE, 4 * VISIBLE))
    faint = _if_more_than(_FLIPS + _EDGE_SHARE * edges, excess > 2 + contrast // 8)
    # A texture is full of faint edges, among which a model's outline would be too few to count.
    return faint | _if_more_than(_FLIPS + _OUTLINE_SHARE * outlines, excess > VISIBLE)


def _blocks(masks: Mask, side: int) -> Mask:
    """Return the pixels of each square that one of several masks covers whole."""
    centres = np.asarray(around(masks, np.logical_and, side).any(axis=0))
    return around(centres, np.logical_or, side) if centres.any() else centres


def _if_more_than(allowed: float, mask: Mask) -> Mask:
    return mask if np.count_nonzero(mask) > allowed else np.zeros_like(mask)


def _in_groups(mask: Mask, least: int, side: int) -> Mask:
    """Keep the pixels that lie in some square which holds so many."""
    if np.count_nonzero(mask) < least:
        return np.zeros_like(mask)
    counts = _totals(mask.astype(np.int16), side)
    return np.asarray(mask & around(counts >= least, np.logical_or, side))


def _totals(values: NDArray[Any], side: int) -> NDArray[Any]:
    """Add up the square of pixels around each one. There is nothing past the border."""
    return around(values, np.add, side, "constant")


def _range(planes: Planes) -> tuple[Planes, Planes]:
    return around(planes, np.minimum), around(planes, np.maximum)


def around(
    values: NDArray[Any],
    combine: np.ufunc,
    side: int = 3,
    border: Literal["edge", "constant"] = "edge",
) -> NDArray[Any]:
    """Combine the square of pixels around each one. By default, the border repeats."""
    height, width = values.shape[-2:]
    reach = side // 2
    padding = [(0, 0)] * (values.ndim - 2) + [(reach, reach)] * 2
    padded = np.pad(values, padding, mode=border)
    rows = functools.reduce(combine, (padded[..., y : y + height, :] for y in range(side)))
    return functools.reduce(combine, (rows[..., x : x + width] for x in range(side)))
