"""Telling a real change in a picture from the noise between drivers.

Drivers round a level either way, and disagree about a sample that lies right on an edge. Neither makes
a patch of pixels that all move one way, nor a shape that the other picture lacks, nor touches many of
the edges. Those three are what count as a change.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.formats.images.reader import channel_of, read_pixels

Picture = NDArray[np.uint8]  # height x width x RGBA, top row first
Mask = NDArray[np.bool_]

TOLERANCE = 1  # levels of 255
_VISIBLE = 12  # levels past the tolerance, for a pixel that is not part of a patch
_SHAPE = 3  # pixels within 3 x 3
_EDGE_SHARE = 0.03
_SPECKS = 4  # pixels, which any picture is allowed


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    expected: Picture
    actual: Picture
    levels: NDArray[np.uint8]  # each pixel's largest difference in any channel
    changed: Mask  # the pixels whose difference is not noise
    passed: bool

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.changed))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """Say how many pixels differ, by how much and where."""
        if self.expected.shape != self.actual.shape:
            sizes = ("{1}x{0}".format(*picture.shape) for picture in (self.expected, self.actual))
            return "the sizes differ: expected {}, got {}".format(*sizes)
        noise = np.count_nonzero(self.levels) - self.count
        if not self.count:
            return f"the same but for noise in {noise:,} pixels" if noise else "identical"
        levels, (rows, columns) = self.levels[self.changed], _box(self.changed)
        y, x = np.unravel_index(np.argmax(self.levels * self.changed), self.levels.shape)
        return (
            f"{self.count:,} of {self.levels.size:,} pixels differ ({100 * self.count / self.levels.size:.2g}%), "
            f"by {levels.mean():.1f} of 255 levels on average and {levels.max()} at most, "
            f"within x {columns.start}..{columns.stop - 1}, y {rows.start}..{rows.stop - 1} from the top left\n"
            f"worst at x {x}, y {y}: expected RGBA {tuple(self.expected[y, x].tolist())}, "
            f"got {tuple(self.actual[y, x].tolist())}"
        )

    def difference(self) -> Picture:
        """Return the expected picture dimmed, with changes from red (slight) to yellow, and strong noise in blue."""
        shown = np.full((*self.levels.shape, 4), 255, np.uint8)
        shown[:, :, :3] = _planes(self.expected, self.levels.shape)[1, :, :, None] // 4
        shown[self.levels > _VISIBLE, :3] = 60, 120, 255
        shown[self.changed, :3] = 255, 0, 0
        shown[self.changed, 1] = np.minimum(self.levels[self.changed], 63) * 4
        return shown


def compare(
    expected: Picture, actual: Picture, *, tolerance: int = TOLERANCE, max_pixels: int = 0, exact: bool = False
) -> Comparison:
    """Compare two RGBA pictures. They pass if at most `max_pixels` have changed.

    Differences of up to `tolerance` levels never count. With `exact`, every difference does.
    """
    if not (0 <= tolerance <= 255 and max_pixels >= 0):
        raise SettingError("tolerance must be from 0 to 255, and max_pixels 0 or more")
    shape = max(expected.shape[0], actual.shape[0]), max(expected.shape[1], actual.shape[1])
    if np.array_equal(expected, actual):
        return Comparison(expected, actual, np.zeros(shape, np.uint8), np.zeros(shape, bool), True)
    before, after = (_planes(picture, shape, premultiply=not exact) for picture in (expected, actual))
    levels = (np.maximum(before, after) - np.minimum(before, after)).max(axis=0)
    changed = levels > (0 if exact else tolerance)
    if not exact and changed.any():
        visible = tolerance + _VISIBLE
        specks = levels > visible
        near = (slice(None), *(slice(max(span.start - 1, 0), span.stop + 1) for span in _box(changed)))
        changed[near[1:]] = _patches(before[near], after[near], tolerance) | _shapes(before[near], after[near], visible)
        if np.count_nonzero(specks) > _SPECKS + _EDGE_SHARE * _edge_pixels(before, visible):
            changed |= specks
    passed = expected.shape == actual.shape and np.count_nonzero(changed) <= max_pixels
    return Comparison(expected, actual, levels, changed, bool(passed))


def read_picture(path: Path) -> Picture:
    return as_picture(read_pixels(path, keep_alpha=True))


def as_picture(pixels: NDArray[Any]) -> Picture:
    """Return grey, RGB or RGBA pixels of 8 or 16 bits as RGBA bytes."""
    if pixels.dtype not in (np.uint8, np.uint16) or pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] > 4:
        raise SettingError(f"expected a picture of uint8, height x width x 1 to 4, not {pixels.dtype} {pixels.shape}")
    if pixels.dtype == np.uint16:
        pixels = np.rint(pixels / np.float32(257)).astype(np.uint8)
    if pixels.shape[2:] == (4,):
        return pixels
    picture = np.empty((*pixels.shape[:2], 4), np.uint8)
    for channel in range(4):
        picture[:, :, channel] = channel_of(np.atleast_3d(pixels), channel)[:, :, 0]
    return picture


def _planes(picture: Picture, shape: tuple[int, ...], premultiply: bool = True) -> NDArray[np.uint8]:
    """Return 4 x height x width. Premultiplied, a pixel's colour counts only as much as it shows."""
    planes = np.zeros((4, *shape), np.uint8)
    planes[:, : picture.shape[0], : picture.shape[1]] = np.moveaxis(picture, 2, 0)
    if premultiply and planes[3].min() < 255:
        planes[:3] = (planes[:3].astype(np.uint16) * planes[3] + 127) // 255
    return planes


def _patches(before: NDArray[np.uint8], after: NDArray[np.uint8], tolerance: int) -> Mask:
    """Find every block of 3 x 3 pixels that is brighter all over in one channel, or darker."""
    moved = np.concatenate([_excess(after, before), _excess(before, after)]) > tolerance
    return _around(np.logical_or.reduce(_around(moved, np.logical_and)), np.logical_or)


def _shapes(before: NDArray[np.uint8], after: NDArray[np.uint8], visible: int) -> Mask:
    """Find runs of pixels with a colour that the other picture has nowhere next to them, such as a thin line."""
    new = np.zeros(before.shape[1:], bool)
    for one, other in ((before, after), (after, before)):
        beyond = _excess(one, _around(other, np.maximum)) | _excess(_around(other, np.minimum), one)
        new |= beyond.max(axis=0) > visible
    crowded = _around(np.pad(new, 1).view(np.uint8), np.add)[1:-1, 1:-1] >= _SHAPE
    return np.asarray(new & _around(crowded, np.logical_or))


def _edge_pixels(planes: NDArray[np.uint8], visible: int) -> int:
    contrast = _around(planes, np.maximum) - _around(planes, np.minimum)
    return int(np.count_nonzero(contrast.max(axis=0) > visible))


def _excess(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.maximum(a, b) - b


def _around(values: NDArray[Any], combine: Callable[..., Any]) -> NDArray[Any]:
    """Combine each pixel with its 8 neighbours. The border repeats."""
    padded = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(1, 1), (1, 1)], mode="edge")
    rows = combine(combine(padded[..., :-2, :], padded[..., 1:-1, :]), padded[..., 2:, :])
    return np.asarray(combine(combine(rows[..., :-2], rows[..., 1:-1]), rows[..., 2:]))


def _box(mask: Mask) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
