"""A picture that is to be shown as it is, such as the one behind a scene."""

from typing import Any, NamedTuple

import numpy as np

from renderer.scene.material import Map
from renderer.scene.pillow_images import is_pillow_image, pillow_pixels

_OVERSHOOT = 2  # sharpening or a cubic resize goes a little past 1, and never this far


class Photograph(NamedTuple):
    """As a Map, but a bare array of floats is sRGB from 0 to 1, as vision code holds a picture."""

    def parse(self, value: Any) -> Any:
        if is_pillow_image(value):
            value = pillow_pixels(value)
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            levels = np.nan_to_num(value)
            if levels.max(initial=0) > _OVERSHOOT:
                raise ValueError(
                    "expected floats from 0 to 1; divide levels by 255, "
                    "or give linear light as Texture(pixels=...)"
                )
            value = np.rint(np.clip(levels, 0, 1) * np.float32(65535)).astype(np.uint16)
        return Map().parse(value)
