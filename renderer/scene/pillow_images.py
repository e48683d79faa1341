"""Taking a Pillow image wherever an array of pixels is taken."""

import sys
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image


def is_pillow_image(value: object) -> "TypeGuard[Image]":
    """Pillow is slow to import, and whoever has one of its images has imported it."""
    pillow = sys.modules.get("PIL.Image")
    return pillow is not None and isinstance(value, pillow.Image)


def pillow_pixels(image: "Image") -> NDArray[Any]:
    """Return grey or RGB, with any alpha, where NumPy would give a palette's indices or CMYK."""
    if image.mode.startswith("I;16"):
        return np.asarray(image).astype(np.uint16)
    if image.mode in ("I", "F"):
        return np.asarray(image)
    colors = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode = f"{colors}A" if image.has_transparency_data else colors
    return np.asarray(image if image.mode == mode else image.convert(mode))
