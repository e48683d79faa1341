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
    down, around = _down(height)[:, None], _down(height, 2 * height) - np.float32(np.pi)
    return np.dstack(
        np.broadcast_arrays(
            np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)
        )
    )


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
    down, apart = _down(height), np.arange(width, dtype=np.float32) * np.float32(2 * np.pi / width)
    upper = down[: height // 2, None]  # the lower half's weights are their mirror image
    cosines = (np.cos(upper) * np.cos(down))[:, :, None] + (np.sin(upper) * np.sin(down))[
        :, :, None
    ] * np.cos(apart)
    weights = kernel(np.minimum(cosines, 1)) * solid_angles(height)[:, None]
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    by_frequency = np.fft.rfft(weights).real.transpose(2, 0, 1)
    spectrum = np.ascontiguousarray(np.fft.rfft(panorama, axis=1).transpose(1, 0, 2)).view(
        np.float32
    )
    halves = by_frequency @ spectrum, (by_frequency @ spectrum[:, ::-1])[:, ::-1]
    summed = np.fft.irfft(np.concatenate(halves, axis=1).view(np.complex64), axis=0).transpose(
        1, 0, 2
    )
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
    return rest, Sun(
        mean / length, light.sum(axis=0) * length, max((2 - 2 * length) ** 0.5, 1.3 / height)
    )


def harmonics(panorama: Panorama) -> NDArray[Any]:
    """Return the nine spherical harmonics of the irradiance over pi (Ramamoorthi and Hanrahan
    2001), as 9 x 3.
    """
    x, y, z = np.moveaxis(directions(len(panorama)), 2, 0)
    bands = [
        (1, [0.282095 + 0 * x]),
        (2 / 3, [-0.488603 * y, 0.488603 * z, -0.488603 * x]),
        (
            1 / 4,
            [1.092548 * y * x, -1.092548 * y * z, 0.315392 * (3 * z * z - 1), -1.092548 * z * x],
        ),
        (1 / 4, [0.546274 * (x * x - y * y)]),
    ]
    basis = np.array([cosine_lobe * function for cosine_lobe, band in bands for function in band])
    return np.tensordot(basis * solid_angles(len(panorama))[:, None], panorama, 2)


def _down(height: int, count: int | None = None) -> NDArray[np.float32]:
    return ((np.arange(count or height) + 0.5) * np.pi / height).astype(np.float32)
