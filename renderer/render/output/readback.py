"""Whole pictures as arrays, top row first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import RenderTargets, read
from renderer.render.output.finish import draw_finished
from renderer.render.output.samples import Moments
from renderer.render.output.tiles import tiles, within
from renderer.render.state import FrameState
from renderer.scene.color import srgb_bytes


def read_picture(
    frame: FrameState, targets: RenderTargets, linear: bool = False, moments: Moments | None = None
) -> NDArray[Any]:
    """Return height x width x 4 of sRGB bytes, or of `linear` float32."""
    picture = np.empty((frame.size[1], frame.size[0], 4), np.float32 if linear else np.uint8)
    for tile, drawn in draw_finished(frame, targets, list(tiles(frame)), linear=linear, moments=moments):
        if drawn.rect != tile:  # filled while the driver draws
            pixel = np.array(frame.scene.background if linear else srgb_bytes(frame.scene.background), picture.dtype)
            within(picture, tile)[:] = pixel[None].repeat(tile.width, axis=0)
        within(picture, drawn.rect)[:] = read(drawn.target, drawn.rect._replace(x=0, y=0), dtype=picture.dtype)
    return picture
