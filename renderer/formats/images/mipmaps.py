"""The mipmaps of an 8-bit picture.

Drivers make their own, but each rounds in its own way, and some always up. After five levels that
is two steps in a normal map, which moves a highlight. Mesa's software drivers also take longer than
this.
"""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Floats
from renderer.scene.color import linear_from_srgb, srgb_from_linear

Bytes = NDArray[np.uint8]  # height x width x channels

_CHUNK_VALUES = 1 << 16  # of a level, made at a time
_STEPS = 1 << 14  # of linear light, which tell apart the darkest sRGB bytes with room to spare


def mipmaps(pixels: Bytes, srgb: bool) -> Iterator[Bytes]:
    """Yield the levels below a picture, down to one texel.

    Each texel is the mean of the area that it covers.
    """
    while max(pixels.shape[:2]) > 1:
        yield (pixels := _next_level(pixels, srgb))


def _next_level(pixels: Bytes, srgb: bool) -> Bytes:
    height, width, channels = pixels.shape
    level = np.empty((max(height // 2, 1), max(width // 2, 1), channels), np.uint8)
    to_linear, to_srgb = _tables()

    def make(rows: slice) -> None:
        above = pixels[2 * rows.start : 2 * rows.stop + height % 2]
        halved = _halved(to_linear.take(above) if srgb else above, rows.start, height)
        for channel in range(channels):  # NumPy is slow across a last axis that is so short
            # Halves go to the even side.
            means = np.rint(_halved(halved[:, :, channel].T, 0, width).T)
            level[rows, :, channel] = to_srgb.take(means.astype(np.intp)) if srgb else means

    in_chunks(make, len(level), max(_CHUNK_VALUES // level[0].size, 1))
    return level


def _halved(values: Floats, first: int, side: int) -> Floats:
    """Halve the first axis, of which `values` is a part that starts at new texel `first`."""
    if side == 1:
        return values
    if side % 2 == 0:
        means = np.add(values[0::2], values[1::2], dtype=np.float32)
        means *= 0.5
        return means
    # A new texel covers one old one whole, and shares those on either side.
    count = side // 2
    places = np.arange(len(values) // 2, dtype=np.float32) + first
    places = np.expand_dims(places, tuple(range(1, values.ndim)))
    sums = (
        (count - places) * values[:-1:2]
        + np.float32(count) * values[1::2]
        + (places + 1) * values[2::2]
    )
    return np.asarray(sums / side)


@functools.cache
def _tables() -> tuple[Floats, Bytes]:
    to_linear = linear_from_srgb(np.arange(256) / 255) * _STEPS
    to_srgb = srgb_from_linear(np.arange(_STEPS + 1) / _STEPS) * 255
    return to_linear.astype(np.float32), np.rint(to_srgb).astype(np.uint8)
