"""Whole pictures as arrays, top row first."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.context import is_software
from renderer.gpu.targets import Rect, RenderTargets, read
from renderer.render.output.finish import draw_finished
from renderer.render.output.samples import Moments
from renderer.render.output.tiles import tiles, within
from renderer.render.state import FrameState
from renderer.scene.color import srgb_bytes

_PIXELS_AT_ONCE = 65536


def read_picture(
    frame: FrameState, targets: RenderTargets, linear: bool = False, moments: Moments | None = None
) -> NDArray[Any]:
    """Return height x width x 4 of sRGB bytes, or of `linear` float32."""
    picture = np.empty((frame.size[1], frame.size[0], 4), np.float32 if linear else np.uint8)
    for tile, drawn in draw_finished(frame, targets, list(tiles(frame)), linear=linear, moments=moments):
        if drawn.rect != tile:  # filled while the driver draws
            pixel = np.array(frame.scene.background if linear else srgb_bytes(frame.scene.background), picture.dtype)
            within(picture, tile)[:] = pixel[None].repeat(tile.width, axis=0)
        _read_into(within(picture, drawn.rect), drawn.target)
    return picture


def _read_into(rows: NDArray[Any], target: moderngl.Framebuffer) -> None:
    """A few rows at a time stay in the processor's cache while they are turned over."""
    height, width, _ = rows.shape
    step = (
        height if height * width < 2 * _PIXELS_AT_ONCE or not is_software(target.ctx) else -(-_PIXELS_AT_ONCE // width)
    )
    for y in range(0, height, step):
        rows[y : y + step] = read(target, Rect(0, y, width, min(step, height - y)), dtype=rows.dtype)
