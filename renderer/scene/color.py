"""The sRGB transfer function (IEC 61966-2-1). shaders/lib/srgb.glsl is the GPU's copy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def linear_from_srgb(srgb: ArrayLike) -> NDArray[Any]:
    """Decode values in 0..1 to linear light."""
    c = np.asarray(srgb)
    return np.where(c <= 0.04045, c / 12.92, ((np.maximum(c, 0) + 0.055) / 1.055) ** 2.4)


def srgb_from_linear(linear: ArrayLike) -> NDArray[Any]:
    """Clamp linear light to 0..1 and encode it."""
    c = np.clip(linear, 0, 1)
    return np.where(c <= 0.0031308, c * 12.92, 1.055 * c ** (1 / 2.4) - 0.055)
