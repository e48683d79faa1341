"""Whole pictures as arrays, top row first."""

from ctypes import c_int, c_uint
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu import raw
from renderer.gpu.context import is_software
from renderer.gpu.targets import Rect, RenderTargets, read, read_into
from renderer.render.frame import Request, draw_frame
from renderer.render.resolved import ResolvedFrame
from renderer.render.tiles import tiles, within
from renderer.scene.color import srgb_bytes
from renderer.scene.sampling import Moments

_PACK_INVERT, _PACK_ROW_LENGTH = 0x8758, 0x0D02


def read_picture(
    frame: ResolvedFrame,
    targets: RenderTargets,
    linear: bool = False,
    moments: Moments | None = None,
) -> NDArray[Any]:
    """Draw a frame, and return height x width x 4 of sRGB bytes, or of `linear` float32."""
    width, height = frame.size
    picture = np.empty((height, width, 4), np.float32 if linear else np.uint8)
    for part in draw_frame(frame, targets, list(tiles(frame)), Request(linear, moments)):
        if part.rect != part.tile:  # filled while the driver draws
            background = frame.scene.background if linear else srgb_bytes(frame.scene.background)
            row = np.array([background], picture.dtype).repeat(part.tile.width, axis=0)
            within(picture, part.tile)[:] = row
        _read_top_first(picture, part.rect, part.target)
    return picture


def _read_top_first(picture: NDArray[Any], rect: Rect, target: moderngl.Framebuffer) -> None:
    """Mesa can turn the rows over as it copies them into their place, which saves a second copy."""
    ctx, box = target.ctx, rect._replace(x=0, y=0)
    if not (is_software(ctx) and "GL_MESA_pack_invert" in ctx.extensions):
        within(picture, rect)[:] = read(target, box, dtype=picture.dtype)
        return
    height, width, _ = picture.shape
    first = (height - rect.y - rect.height) * width + rect.x
    end = first + (rect.height - 1) * width + rect.width
    store = raw.function(ctx, "glPixelStorei", None, c_uint, c_int)
    store(_PACK_INVERT, True)
    store(_PACK_ROW_LENGTH, width)
    try:
        read_into(picture.reshape(-1)[4 * first : 4 * end], target, box)
    finally:
        store(_PACK_INVERT, False)
        store(_PACK_ROW_LENGTH, 0)
