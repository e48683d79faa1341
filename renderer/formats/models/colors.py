"""Colours in whichever range a file has them."""

import numpy as np

from renderer.geometry.vectors import Floats

# Floats that go higher mean 0..255; those that stay lower are only too bright.
WHOLE_BYTES_ABOVE = 16


def unit_colors(colors: Floats, whole: bool) -> Floats:
    """Return colours in 0..1, given as `whole` numbers of 8 or 16 bits, or else as floats."""
    if colors.dtype == np.uint8 and whole:
        return colors / np.float32(255)
    colors = colors.astype(np.float32)
    if not np.isfinite(colors).all():
        np.nan_to_num(colors, copy=False, nan=1, posinf=1, neginf=0)
    brightest = colors.max(initial=0)
    if whole or brightest > WHOLE_BYTES_ABOVE:
        colors /= 65535 if brightest > 255 else 255
    return colors.clip(0, 1, out=colors)
