"""Comparing two pictures.

One driver draws a scene the same way every time, so between two of its pictures any change beyond
rounding counts. Between two drivers' pictures, across_drivers.py decides what does.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import SettingError
from renderer.formats.images.reader import channel_of, read_pixels
from renderer.testing.across_drivers import VISIBLE, Mask, around, picture_changes

Picture = NDArray[np.uint8]  # height x width x RGBA, top row first

TOLERANCE = 1  # levels of 255
RTOL = 1e-4  # of a pass's numbers
_MARGIN = 2  # pixels around the differences, for their contrast
MARK = 0, 255, 0
_CELLS = 40  # along a picture's longer side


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
        levels = self.levels[self.changed]
        y, x = np.unravel_index(np.argmax(self.levels * self.changed), self.levels.shape)
        return (
            f"{self._how_many()}, "
            f"by {levels.mean():.1f} of 255 levels on average and {levels.max()} at most, "
            f"{self._where()}\n"
            f"worst at x {x}, y {y}: expected RGBA {tuple(self.expected[y, x].tolist())}, "
            f"got {tuple(self.actual[y, x].tolist())}"
        )

    def difference(self) -> Picture:
        """Return the expected picture dimmed, with changes from red (slight) to yellow, strong
        noise in blue, and a green frame round each change that is small enough to be overlooked.
        """
        shown = np.full((*self.levels.shape, 4), 255, np.uint8)
        green = _planes(self.expected, self.levels.shape, not hides_color(self.expected))[1]
        shown[:, :, :3] = green[:, :, None] // 4
        shown[self.levels > VISIBLE, :3] = 60, 120, 255
        shown[_frames_around(self.changed), :3] = MARK
        shown[self.changed, :3] = 255, 0, 0
        shown[self.changed, 1] = np.minimum(self.levels[self.changed], 63) * 4
        return shown

    def _how_many(self) -> str:
        share = 100 * self.count / self.levels.size
        return (
            f"{self.count:,} of {self.levels.size:,} pixels differ "
            f"({share:.{2 if share < 99 else 3}g}%)"
        )

    def _where(self) -> str:
        rows, columns = _box(self.changed)
        return (
            f"within x {columns.start}..{columns.stop - 1}, "
            f"y {rows.start}..{rows.stop - 1} from the top left"
        )


def compare(
    expected: Picture,
    actual: Picture,
    *,
    same_driver: bool = False,
    tolerance: int = TOLERANCE,
    max_pixels: int = 0,
    exact: bool = False,
    alpha_is_coverage: bool = True,
) -> Comparison:
    """Compare two RGBA pictures. They pass if at most `max_pixels` have changed.

    Differences of up to `tolerance` levels never count. With `exact`, every difference does. Where
    `alpha_is_coverage`, a pixel's colour counts only as much as it shows.
    """
    if not (0 <= tolerance <= 255 and max_pixels >= 0):
        raise SettingError("tolerance must be from 0 to 255, and max_pixels 0 or more")
    shape = max(expected.shape[0], actual.shape[0]), max(expected.shape[1], actual.shape[1])
    if np.array_equal(expected, actual):
        return Comparison(expected, actual, np.zeros(shape, np.uint8), np.zeros(shape, bool), True)
    premultiply = alpha_is_coverage and not (exact or hides_color(expected) or hides_color(actual))
    before, after = (_planes(picture, shape, premultiply) for picture in (expected, actual))
    levels = (np.maximum(before, after) - np.minimum(before, after)).max(axis=0)
    changed = levels > (0 if exact else tolerance)
    if not (exact or same_driver) and changed.any():
        box = _box(levels > 0)
        near = tuple(slice(max(span.start - _MARGIN, 0), span.stop + _MARGIN) for span in box)
        before = before[:, *near].astype(np.int16)
        after = after[:, *near].astype(np.int16)
        changed[near] &= picture_changes(before, after, tolerance)
    passed = expected.shape == actual.shape and np.count_nonzero(changed) <= max_pixels
    return Comparison(expected, actual, levels, changed, bool(passed))


def hides_color(picture: Picture) -> bool:
    """Tell whether a picture has colour under an alpha of 0, where no viewer shows it."""
    return bool(picture[picture[:, :, 3] == 0].any())


def read_picture(path: Path) -> Picture:
    return as_picture(read_pixels(path, keep_alpha=True))


def as_picture(pixels: NDArray[Any]) -> Picture:
    """Return grey, RGB or RGBA pixels of 8 or 16 bits as RGBA bytes."""
    is_a_picture = pixels.ndim in (2, 3) and np.atleast_3d(pixels).shape[2] <= 4
    if pixels.dtype not in (np.uint8, np.uint16) or not is_a_picture:
        raise SettingError(
            "expected a picture of uint8, height x width x 1 to 4, "
            f"not {pixels.dtype} {pixels.shape}"
        )
    if pixels.dtype == np.uint16:
        pixels = np.rint(pixels / np.float32(257)).astype(np.uint8)
    if pixels.shape[2:] == (4,):
        return pixels
    picture = np.empty((*pixels.shape[:2], 4), np.uint8)
    for channel in range(4):
        picture[:, :, channel] = channel_of(np.atleast_3d(pixels), channel)[:, :, 0]
    return picture


def _planes(picture: Picture, shape: tuple[int, ...], premultiply: bool) -> NDArray[np.uint8]:
    """Return 4 x height x width."""
    planes = np.zeros((4, *shape), np.uint8)
    planes[:, : picture.shape[0], : picture.shape[1]] = np.moveaxis(picture, 2, 0)
    if premultiply and planes[3].min() < 255:
        planes[:3] = (planes[:3].astype(np.uint16) * planes[3] + 127) // 255
    return planes


def _frames_around(changed: Mask) -> Mask:
    """Return an outline round the changes, if they are few.

    It follows a grid that grows with the picture, so it is still seen in one that is shrunk to fit.
    """
    height, width = changed.shape
    side = max(max(height, width) // _CELLS, 3)
    rows, columns = np.nonzero(changed)
    if len(rows) > changed.size // 100:
        return np.zeros_like(changed)
    cells = np.zeros((height // side + 1, width // side + 1), bool)
    cells[rows // side, columns // side] = True
    inside = around(cells, np.logical_or).repeat(side, axis=0).repeat(side, axis=1)[:height, :width]
    thickness = side // 8 + 1
    return np.asarray(inside & ~around(inside, np.logical_and, 2 * thickness + 1, "constant"))


def _box(mask: Mask) -> tuple[slice, slice]:
    rows = np.flatnonzero(mask.any(axis=1))
    columns = np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
