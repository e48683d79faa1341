"""The sRGB transfer function (IEC 61966-2-1). shaders/lib/srgb.glsl is the GPU's copy."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def linear_from_srgb(srgb: ArrayLike) -> NDArray[Any]:
    """Decode values in 0..1 to linear light."""
    c = np.asarray(srgb)
    curved = ((np.maximum(c, 0) + 0.055) / 1.055) ** 2.4
    return np.asarray(np.where(c <= 0.04045, c / 12.92, curved))


def srgb_from_linear(linear: ArrayLike) -> NDArray[Any]:
    """Clamp linear light to 0..1 and encode it."""
    c = np.clip(linear, 0, 1)
    return np.asarray(np.where(c <= 0.0031308, c * 12.92, 1.055 * c ** (1 / 2.4) - 0.055))


@functools.lru_cache(16)
def srgb_bytes(rgba: tuple[float, ...]) -> tuple[int, ...]:
    """Return a linear colour with straight alpha as the four bytes of a pixel."""
    return tuple(round(255 * value) for value in (*srgb_from_linear(rgba[:3]).tolist(), rgba[3]))


@functools.lru_cache(16)
def linear_from_bytes(pixel: tuple[int, ...]) -> tuple[float, float, float, float]:
    red, green, blue = linear_from_srgb(np.divide(pixel[:3], 255)).tolist()
    return red, green, blue, pixel[3] / 255


def encoded(rgba: tuple[float, ...]) -> tuple[float, float, float, float]:
    """Return a colour's bytes from 0 to 1, as a framebuffer that does no encoding takes them."""
    red, green, blue, alpha = (byte / 255 for byte in srgb_bytes(rgba))
    return red, green, blue, alpha
