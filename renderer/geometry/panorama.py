"""Sums over an equirectangular picture, whose centre is -Z and whose top row is +Y."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Panorama = NDArray[np.float32]  # height x 2 height x 3
# A weight, by the cosine of the angle from the centre.
Kernel = Callable[[NDArray[np.float32]], NDArray[np.float32]]

_SUN_RADIUS = np.radians(6)  # at most
_SUN_SHARE = 0.12  # of all the light, at least


class Sun(NamedTuple):
    direction: NDArray[np.float64]  # towards it
    irradiance: NDArray[np.float64]  # on a surface that faces it
    spread: float  # the root mean square of its light's angle from that direction


@functools.lru_cache(4)
def directions(height: int) -> NDArray[np.float32]:
    """Return the unit vector through each texel's centre."""
    down = _polar_angles(height)[:, None]
    around = _polar_angles(height, 2 * height) - np.float32(np.pi)
    x = np.sin(down) * np.sin(around)
    y = np.cos(down)
    z = -np.sin(down) * np.cos(around)
    return np.dstack(np.broadcast_arrays(x, y, z))


def solid_angles(height: int) -> NDArray[np.float32]:
    """Return that of a texel in each row."""
    return (-np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * np.pi / height).astype(np.float32)


def halved(panorama: Panorama) -> Panorama:
    """Average each 2 x 2 texels by their solid angles, so that no light is gained or lost."""
    weights = solid_angles(len(panorama)).reshape(-1, 2, 1, 1)
    weights /= 2 * weights.sum(axis=1, keepdims=True)
    rows = panorama[0::2] * weights[:, 0] + panorama[1::2] * weights[:, 1]
    half: Panorama = rows[:, 0::2] + rows[:, 1::2]
    return half


def convolved(panorama: Panorama, kernel: Kernel) -> Panorama:
    """Return the weighted mean around every direction.

    Along a row the weights only shift, so for each pair of rows that is one product of Fourier
    transforms.
    """
    height, width, _ = panorama.shape
    down = _polar_angles(height)
    apart = np.arange(width, dtype=np.float32) * np.float32(2 * np.pi / width)
    upper = down[: height // 2, None]  # the lower half's weights are their mirror image
    # By the spherical law of cosines, as rows x rows x columns apart.
    vertical = np.cos(upper) * np.cos(down)
    level = np.sin(upper) * np.sin(down)
    cosines = vertical[:, :, None] + level[:, :, None] * np.cos(apart)
    weights = kernel(np.minimum(cosines, 1)) * solid_angles(height)[:, None]
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    by_frequency = np.fft.rfft(weights).real.transpose(2, 0, 1)
    rows = np.fft.rfft(panorama, axis=1).transpose(1, 0, 2)  # frequencies x rows x channels
    # The weights are real, so they multiply the real and imaginary parts alike.
    spectrum = np.ascontiguousarray(rows).view(np.float32)
    upper_half = by_frequency @ spectrum
    lower_half = (by_frequency @ spectrum[:, ::-1])[:, ::-1]
    filtered = np.concatenate([upper_half, lower_half], axis=1).view(np.complex64)
    summed = np.fft.irfft(filtered, axis=0).transpose(1, 0, 2)
    return np.ascontiguousarray(np.maximum(summed, 0), np.float32)


def without_sun(panorama: Panorama) -> tuple[Panorama, Sun | None]:
    """Take out a small strong source, if there is one.

    As a light of its own it can cast a shadow.
    """
    height = len(panorama)
    brightness, areas = panorama @ np.ones(3, np.float32), solid_angles(height)
    row, column = np.unravel_index(brightness.argmax(), brightness.shape)
    reach = int(1.3 * _SUN_RADIUS / np.pi * height) + 1
    rows = slice(max(int(row) - reach, 0), int(row) + reach + 1)
    cosines = directions(height)[rows] @ directions(height)[row, column]
    disc = cosines > np.cos(_SUN_RADIUS)
    sky = panorama[rows][~disc & (cosines > np.cos(1.3 * _SUN_RADIUS))].mean(axis=0)
    excess = np.maximum(panorama[rows][disc] - sky, 0)
    light = excess * np.broadcast_to(areas[rows, None], disc.shape)[disc][:, None].astype(float)
    if light.sum() <= _SUN_SHARE * float(brightness.sum(axis=1) @ areas):
        return panorama, None
    rest = panorama.copy()
    rest[rows][disc] -= excess
    mean = np.average(directions(height)[rows][disc], axis=0, weights=light.sum(axis=1))
    length = min(float(np.linalg.norm(mean)), 1)
    spread = max((2 - 2 * length) ** 0.5, 1.3 / height)
    return rest, Sun(direction=mean / length, irradiance=light.sum(axis=0) * length, spread=spread)


def harmonics(panorama: Panorama) -> NDArray[Any]:
    """Return the nine spherical harmonics of the irradiance over pi, as 9 x 3.

    See Ramamoorthi and Hanrahan 2001.
    """
    x, y, z = np.moveaxis(directions(len(panorama)), 2, 0)
    band_0 = [0.282095 + 0 * x]
    band_1 = [-0.488603 * y, 0.488603 * z, -0.488603 * x]
    band_2 = [
        1.092548 * y * x,
        -1.092548 * y * z,
        0.315392 * (3 * z * z - 1),
        -1.092548 * z * x,
        0.546274 * (x * x - y * y),
    ]
    # Convolving with the cosine lobe multiplies each band by a constant.
    basis = np.concatenate([band_0, 2 / 3 * np.array(band_1), 1 / 4 * np.array(band_2)])
    return np.tensordot(basis * solid_angles(len(panorama))[:, None], panorama, 2)


def _polar_angles(height: int, count: int | None = None) -> NDArray[np.float32]:
    """Return the angle from +Y to the middle of each row. A `count` goes on in the same steps."""
    return ((np.arange(count or height) + 0.5) * np.pi / height).astype(np.float32)
